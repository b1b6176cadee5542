#include "cli/session/session.hpp"

#include <fmt/core.h>

#include <thread>

#include "cli/session/terminal.hpp"
#include "report/sarif/baseline_file.hpp"
#include "support/system/process_tree.hpp"

namespace cairn::cli {

using report::Report;

namespace {

Report failure_of(const std::exception& exception, const std::string& input) {
  // A signal also ends compilers and reads, which is no fault of the input.
  if (is_cancelled()) return report::unknown("cancelled");
  if (const auto* error = dynamic_cast<const InputError*>(&exception)) {
    Diagnostic diagnostic = error->diagnostic();
    if (diagnostic.file.empty()) diagnostic.file = input;
    return report::error(std::move(diagnostic));
  }
  if (dynamic_cast<const GiveUp*>(&exception) != nullptr) return report::unknown(exception.what());
  if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr)
    return report::unknown("the machine's memory is used up");
  return report::unknown(std::string("internal error: ") + exception.what());
}

void handle_input(Results& results, const std::function<void()>& work) {
  try {
    work();
  } catch (const Cancelled&) {
    return;
  } catch (const std::exception& exception) {
    results.add(failure_of(exception, results.input()));
  }
}

std::optional<std::set<std::string>> baseline_of(const CommonOptions& options) {
  if (options.baseline.empty()) return std::nullopt;
  Budget budget(options.limits);
  try {
    return report::read_baseline(Source::read(options.baseline, budget), budget);
  } catch (const GiveUp& reason) {
    if (is_cancelled()) throw Cancelled();
    throw InputError(kIoError, std::string("the baseline cannot be read: ") + reason.what(), options.baseline);
  }
}

}  // namespace

Report Results::ask(const std::function<Report(Budget&)>& question) const {
  if (is_cancelled()) throw Cancelled();
  Budget budget(options_->limits);
  Report result;
  try {
    result = question(budget);
  } catch (const std::exception& exception) {
    result = failure_of(exception, input_);
  }
  if (options_->stats) {
    const double seconds = budget.elapsed_seconds();
    const auto megabytes = static_cast<int64_t>(resident_megabytes());
    result.fields.raw("stats", JsonObject()
                                   .raw("seconds", fmt::format("{:.6f}", seconds))
                                   .number("steps", static_cast<int64_t>(budget.steps()))
                                   .number("megabytes", megabytes)
                                   .text());
    result.stats = fmt::format("{}: {:.6f} s, {} steps, {} MB\n", input_, seconds, budget.steps(), megabytes);
  }
  return result;
}

bool Results::prepare(const std::function<void(Budget&)>& work) {
  Report failure = ask([&](Budget& budget) {
    work(budget);
    return Report();
  });
  if (failure.verdict.empty()) return true;
  add(std::move(failure));
  return false;
}

void Results::describe(std::string name, JsonObject fields) {
  const std::lock_guard lock(*mutex_);
  name_ = std::move(name);
  fields_ = std::move(fields);
}

std::vector<Report> Results::rehearse(const std::function<void(Results&)>& work) const {
  Results aside(*options_, input_, immediate_, *mutex_, *findings_);
  aside.is_rehearsal_ = true;
  handle_input(aside, [&] { work(aside); });
  return std::move(aside.kept_);
}

std::vector<Diagnostic> Results::take_warnings() {
  const std::lock_guard lock(*mutex_);
  return std::exchange(warnings_, {});
}

void Results::warn(Diagnostic warning) {
  const std::lock_guard lock(*mutex_);
  warning.severity = Severity::warning;
  warnings_.push_back(std::move(warning));
}

void Results::warn(std::string message) {
  warn({.id = std::string(kUsageError), .message = std::move(message), .file = input_});
}

void Results::add(Report report) {
  if (!name_.empty()) report.label = report.label.empty() ? name_ : name_ + ": " + report.label;
  report.fields.merge(fields_);
  record(std::move(report), std::nullopt);
}

void Results::add_as(Report report, const std::string& reply) { record(std::move(report), fit_for_output(reply)); }

void Results::record(Report report, const std::optional<std::string>& reply) {
  const std::lock_guard lock(*mutex_);
  report.diagnostics.insert(report.diagnostics.begin(), warnings_.begin(), warnings_.end());
  warnings_.clear();
  if (is_rehearsal_) return kept_.push_back(std::move(report));
  has_reported_cancellation_ = report.reason == "cancelled";
  status_ = worst(status_, style().sarif ? findings_->identify(input_, report) : report.status);
  if (options_->json) {
    out_ += fit_for_output(to_json(report, input_));
  } else {
    out_ += reply ? *reply : to_text(report, input_, options_->inputs.size() > 1, output_has_colour());
    for (const Diagnostic& diagnostic : report.diagnostics) errors_ += render(diagnostic);
    errors_ += report.stats;
  }
  if (const report::Style wanted = style(); wanted.dot || wanted.html || wanted.sarif)
    kept_.push_back(std::move(report));
  if (immediate_) print();
}

void Results::say(const std::string& text) {
  const std::lock_guard lock(*mutex_);
  if (!options_->json) out_ += fit_for_output(text);
  if (immediate_) print();
}

void Results::finish() {
  for (const Diagnostic& warning : warnings_) errors_ += render(warning);
  warnings_.clear();
  print();
}

void Results::abandon() {
  if (!has_reported_cancellation_) add(report::unknown("cancelled"));
  finish();
}

void Results::print() {
  print_messages(errors_);
  if (options_->html != "-" && options_->sarif != "-") print_output(out_);
  errors_.clear();
  out_.clear();
}

Session::Session(const CommonOptions& options, std::function<void()> clean_up)
    : options_(options),
      findings_(baseline_of(options)),
      files_(options),
      last_words_([this, clean_up = std::move(clean_up)] {
        mutex_.lock();  // for good: nothing more is to be printed
        write_results_so_far();
        if (clean_up) clean_up();
      }) {}

void Session::print_those_ready() {
  for (auto first = unprinted_.begin(); first != unprinted_.end() && first->second.is_done;
       first = unprinted_.erase(first)) {
    Results& ready = first->second.results;
    ready.finish();
    status_ = worst(status_, ready.status());
    for (const Report& report : ready.reports()) files_.add(ready.input(), report);
  }
}

void Session::write_results_so_far() {
  if (is_finished_) return;
  try {
    // The entries stay, since their threads may still look at them.
    for (auto& [number, entry] : unprinted_) {
      entry.is_done ? entry.results.finish() : entry.results.abandon();
      for (const Report& report : entry.results.reports()) files_.add(entry.results.input(), report);
    }
  } catch (const LostOutput&) {  // NOLINT(bugprone-empty-catch): the files can still be written
  }
  files_.write();
}

void Session::run(const std::vector<std::string>& inputs, const std::function<Handler()>& make_handler) {
  const size_t threads = std::min<size_t>(options_.jobs, inputs.size());
  size_t next = 0;
  std::optional<LostOutput> lost;
  const auto work = [&] {
    Handler handler;
    for (std::unique_lock lock(mutex_); !is_cancelled() && next < inputs.size();) {
      const size_t number = next++;
      Entry& entry =
          unprinted_.emplace(number, Entry{{options_, inputs[number], threads == 1, mutex_, findings_, number}})
              .first->second;
      try {
        lock.unlock();
        handle_input(entry.results, [&] {
          if (!handler) handler = make_handler();
          handler(entry.results);
        });
        lock.lock();
        entry.is_done = true;
        if (!lost) print_those_ready();
      } catch (const LostOutput& failure) {
        if (!lock) lock.lock();
        lost = failure;
        cancel_work();
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < threads) helpers.emplace_back(work);
    work();
  }
  if (lost) throw LostOutput(*lost);
}

void Session::name_input_in_sarif(std::string path) {
  const std::lock_guard lock(mutex_);
  files_.name_input_in_sarif(std::move(path));
}

int Session::finish() {
  const std::lock_guard lock(mutex_);
  is_finished_ = true;
  return static_cast<int>(files_.write() ? status_ : report::Status::bad_input);
}

int run_inputs(const CommonOptions& options, const Handler& handler) {
  Session session(options);
  session.run(options.inputs, [&] { return handler; });
  return session.finish();
}

}  // namespace cairn::cli
