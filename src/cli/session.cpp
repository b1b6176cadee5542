#include "cli/session.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <map>
#include <mutex>
#include <thread>

#include "support/source.hpp"

namespace cairn::cli {

using report::Report;

namespace {

Report guarded(const std::function<Report()>& work, const std::string& input) {
  try {
    return work();
  } catch (const InputError& error) {
    Diagnostic diagnostic = error.diagnostic();
    if (diagnostic.file.empty()) diagnostic.file = input;
    return report::error(std::move(diagnostic));
  } catch (const GiveUp& reason) {
    return report::unknown(reason.what());
  } catch (const std::bad_alloc&) {
    return report::unknown("the machine's memory is used up");
  }
}

}  // namespace

Report Results::ask(const std::function<Report(Budget&)>& question) const {
  Budget budget(options_->limits);
  Report result = guarded([&] { return question(budget); }, input_);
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

void Results::add(Report report) {
  const std::string text = options_->json ? "" : to_text(report, input_, options_->inputs.size() > 1);
  add_as(std::move(report), text);
}

void Results::add_as(Report report, const std::string& reply) {
  report.diagnostics.insert(report.diagnostics.begin(), warnings_.begin(), warnings_.end());
  warnings_.clear();
  status_ = worst(status_, report.status);
  dot_ += report.dot;
  if (options_->json) {
    out_ += to_json(report, input_);
  } else {
    for (const Diagnostic& diagnostic : report.diagnostics) errors_ += render(diagnostic);
    errors_ += report.stats;
  }
  say(reply);
}

void Results::say(const std::string& text) {
  if (!options_->json) out_ += text;
  if (immediate_) print();
}

void Results::print() {
  std::fwrite(errors_.data(), 1, errors_.size(), stderr);
  std::fwrite(out_.data(), 1, out_.size(), stdout);
  if (!out_.empty()) std::fflush(stdout);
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
  std::string dot;

  const auto work = [&] {
    Handler handler;
    for (size_t index = next_input++; index < options.inputs.size(); index = next_input++) {
      Results results(options, options.inputs[index], threads == 1);
      Report failure = guarded(
          [&] {
            if (!handler) handler = make_handler();
            handler(results);
            return Report();
          },
          results.input());
      if (!failure.verdict.empty()) results.add(std::move(failure));
      const std::lock_guard lock(mutex);
      waiting.emplace(index, std::move(results));
      for (; waiting.contains(printed); waiting.erase(printed++)) {
        Results& ready = waiting.at(printed);
        ready.print();
        status = worst(status, ready.status());
        dot += ready.dot();
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < threads) helpers.emplace_back(work);
    work();
  }

  if (!options.dot.empty() && dot.empty()) {
    std::fputs(render({.severity = Severity::warning,
                       .message = "there is no heap to draw, so " + options.dot + " was not written"})
                   .c_str(),
               stderr);
  } else if (options.dot == "-") {
    std::fwrite(dot.data(), 1, dot.size(), stdout);
  } else if (!options.dot.empty()) {
    write_file(options.dot, dot);
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw InputError(kIoError, "cannot write to standard output");
  return static_cast<int>(status);
}

}  // namespace cairn::cli
