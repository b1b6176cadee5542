// What the commands share: asking a question within the limits, and printing results in the order of the inputs.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "report/report.hpp"

namespace cairn::cli {

/// Thrown in place of a further question once the work is cancelled.
struct Cancelled {};

/// The results for one input.
class Results {
 public:
  /// With `immediate`, they are printed as they come. Otherwise they wait for print().
  Results(const Options& options, std::string input, bool immediate)
      : options_(&options), input_(std::move(input)), immediate_(immediate) {}

  const Options& options() const { return *options_; }
  const std::string& input() const { return input_; }
  /// Whether no other input is being worked on.
  bool is_immediate() const { return immediate_; }
  report::Style style() const {
    return {options_->json, !options_->dot.empty(), options_->explain, !options_->html.empty(),
            !options_->sarif.empty()};
  }

  /// Runs a question with a budget of its own. Bad input and giving up become reports too.
  report::Report ask(const std::function<report::Report(Budget&)>& question) const;

  /// The warning goes out with the next report, or after the last.
  void warn(Diagnostic warning);
  /// About the input as a whole.
  void warn(std::string message);
  void add(report::Report report);
  /// For a dialogue, in which text has a form of its own: counts the report, and prints `reply` unless JSON is wanted.
  void add_as(report::Report report, const std::string& reply);
  /// Text that is no result. It is left out of JSON.
  void say(const std::string& text);

  /// Prints what is left, once the input is done. Throws LostOutput, as do the three above.
  void finish();
  report::Status status() const { return status_; }
  /// For the files that `--dot`, `--html` and `--sarif` name.
  const std::vector<report::Report>& reports() const { return kept_; }

 private:
  void record(report::Report report, const std::string& text);
  void print();

  const Options* options_;
  std::string input_;
  bool immediate_;
  std::vector<Diagnostic> warnings_;
  std::string out_;
  std::string errors_;
  std::vector<report::Report> kept_;
  report::Status status_ = report::Status::holds;
};

/// Handles one input. It may throw InputError.
using Handler = std::function<void(Results&)>;

/// Runs the inputs, on `--jobs` threads with a handler each, and returns the exit status.
int run_inputs(const Options& options, const std::function<Handler()>& make_handler);

}  // namespace cairn::cli
