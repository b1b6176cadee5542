#include "cli/session.hpp"

#include <fmt/core.h>

#include <map>
#include <mutex>
#include <thread>

#include "cli/interruption.hpp"
#include "cli/report_files.hpp"
#include "cli/terminal.hpp"
#include "support/process_tree.hpp"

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

void Results::warn(Diagnostic warning) {
  warning.severity = Severity::warning;
  warnings_.push_back(std::move(warning));
}

void Results::warn(std::string message) {
  warn({.id = std::string(kUsageError), .message = std::move(message), .file = input_});
}

void Results::add(Report report) {
  const std::string text =
      options_->json ? "" : to_text(report, input_, options_->inputs.size() > 1, output_has_colour());
  record(std::move(report), text);
}

void Results::add_as(Report report, const std::string& reply) { record(std::move(report), fit_for_output(reply)); }

void Results::record(Report report, const std::string& text) {
  report.diagnostics.insert(report.diagnostics.begin(), warnings_.begin(), warnings_.end());
  warnings_.clear();
  status_ = worst(status_, report.status);
  out_ += options_->json ? fit_for_output(to_json(report, input_)) : text;
  if (!options_->json) {
    for (const Diagnostic& diagnostic : report.diagnostics) errors_ += render(diagnostic);
    errors_ += report.stats;
  }
  if (const report::Style wanted = style(); wanted.dot || wanted.html || wanted.sarif)
    kept_.push_back(std::move(report));
  if (immediate_) print();
}

void Results::say(const std::string& text) {
  if (!options_->json) out_ += fit_for_output(text);
  if (immediate_) print();
}

void Results::finish() {
  for (const Diagnostic& warning : warnings_) errors_ += render(warning);
  warnings_.clear();
  print();
}

void Results::print() {
  print_messages(errors_);
  if (options_->html != "-" && options_->sarif != "-") print_output(out_);
  errors_.clear();
  out_.clear();
}

int run_inputs(const Options& options, const std::function<Handler()>& make_handler) {
  const size_t threads = std::min<size_t>(options.jobs, options.inputs.size());
  std::atomic<size_t> next_input = 0;
  std::mutex mutex;  // guards the rest
  std::map<size_t, Results> waiting;
  size_t printed = 0;
  report::Status status = report::Status::holds;
  ReportFiles files(options);
  std::optional<LostOutput> lost;

  const auto print_those_ready = [&] {
    for (; !lost && waiting.contains(printed); waiting.erase(printed++)) {
      Results& ready = waiting.at(printed);
      ready.finish();
      status = worst(status, ready.status());
      for (const Report& report : ready.reports()) files.add(ready.input(), report);
    }
  };
  const auto work = [&] {
    Handler handler;
    try {
      for (size_t index = 0; !is_cancelled() && (index = next_input++) < options.inputs.size();) {
        Results results(options, options.inputs[index], threads == 1);
        handle_input(results, [&] {
          if (!handler) handler = make_handler();
          handler(results);
        });
        const std::lock_guard lock(mutex);
        waiting.emplace(index, std::move(results));
        print_those_ready();
      }
    } catch (const LostOutput& failure) {
      const std::lock_guard lock(mutex);
      lost = failure;
      cancel_work();
    }
  };
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < threads) helpers.emplace_back(work);
    work();
  }
  if (lost) throw LostOutput(*lost);
  return static_cast<int>(files.write() ? status : report::Status::bad_input);
}

}  // namespace cairn::cli
