// What the commands share: asking a question within the limits, and printing results in the order of the inputs.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "cli/options/common_options.hpp"
#include "cli/session/interruption.hpp"
#include "cli/session/report_files.hpp"
#include "report/report.hpp"
#include "report/sarif/findings.hpp"

namespace cairn::cli {

/// Thrown in place of a further question once the work is cancelled.
struct Cancelled {};

/// The results for one input.
class Results {
 public:
  /// With `immediate`, they are printed as they come. Otherwise they wait for finish(). They change under `mutex` only,
  /// so that another thread can take them as they are.
  Results(const CommonOptions& options, std::string input, bool immediate, std::recursive_mutex& mutex,
          report::Findings& findings, size_t number = 0)
      : options_(&options),
        input_(std::move(input)),
        immediate_(immediate),
        mutex_(&mutex),
        findings_(&findings),
        number_(number) {}

  const CommonOptions& options() const { return *options_; }
  const std::string& input() const { return input_; }
  /// Of the input, from 0.
  size_t number() const { return number_; }
  /// Whether no other input is being worked on.
  bool is_immediate() const { return immediate_; }
  report::Style style() const {
    return {.json = options_->json,
            .dot = !options_->dot.empty(),
            .html = !options_->html.empty(),
            .sarif = !options_->sarif.empty() || !options_->baseline.empty()};
  }

  /// Runs a question with a budget of its own. Bad input and giving up become reports too.
  report::Report ask(const std::function<report::Report(Budget&)>& question) const;
  /// The same for work on which questions depend. Tells whether it was done; if not, that is a result.
  bool prepare(const std::function<void(Budget&)>& work);

  /// From now on, each report has `name`, unless it is empty, in front of its label, and has `fields` in its JSON.
  void describe(std::string name, JsonObject fields);
  /// Returns the reports that `work` adds, and neither prints nor counts them.
  std::vector<report::Report> rehearse(const std::function<void(Results&)>& work) const;

  /// The warning goes out with the next report, or after the last.
  void warn(Diagnostic warning);
  /// About the input as a whole.
  void warn(std::string message);
  /// Removes the warnings that are not printed yet, so that the caller can attach them to another input's report.
  std::vector<Diagnostic> take_warnings();
  void add(report::Report report);
  /// For a dialogue, in which text has a form of its own: counts the report, and prints `reply` unless JSON is wanted.
  void add_as(report::Report report, const std::string& reply);
  /// Text that is no result. It is left out of JSON.
  void say(const std::string& text);

  /// Prints what is left, once the input is done. Throws LostOutput, as do the three above.
  void finish();
  /// Like finish(), after a signal that the work has not obeyed in time. It adds the result `unknown: cancelled`.
  void abandon();
  report::Status status() const { return status_; }
  /// For the files that `--dot`, `--html` and `--sarif` name.
  const std::vector<report::Report>& reports() const { return kept_; }

 private:
  /// `reply` takes the place of the usual text.
  void record(report::Report report, const std::optional<std::string>& reply);
  void print();

  const CommonOptions* options_;
  std::string input_;
  bool immediate_;
  std::recursive_mutex* mutex_;
  report::Findings* findings_;
  size_t number_;
  std::string name_;
  JsonObject fields_;
  bool is_rehearsal_ = false;
  bool has_reported_cancellation_ = false;
  std::vector<Diagnostic> warnings_;
  std::string out_;
  std::string errors_;
  std::vector<report::Report> kept_;
  report::Status status_ = report::Status::holds;
};

/// Handles one input. It may throw InputError.
using Handler = std::function<void(Results&)>;

/// The results of one command. If a signal comes and the work does not end, they are still written.
class Session {
 public:
  /// `clean_up` is called in that case only, from another thread. Throws InputError for a bad baseline.
  explicit Session(const CommonOptions& options, std::function<void()> clean_up = {});

  /// Runs the inputs, on `--jobs` threads with a handler each. Throws LostOutput.
  void run(const std::vector<std::string>& inputs, const std::function<Handler()>& make_handler);
  void name_input_in_sarif(std::string path);
  /// Writes the files, and returns the exit status.
  int finish();

 private:
  struct Entry {
    Results results;
    bool is_done = false;
  };

  void print_those_ready();
  void write_results_so_far();

  const CommonOptions& options_;
  std::recursive_mutex mutex_;         ///< guards the rest
  std::map<size_t, Entry> unprinted_;  ///< by the number of the input
  report::Status status_ = report::Status::holds;
  report::Findings findings_;
  ReportFiles files_;
  bool is_finished_ = false;
  LastWords last_words_;
};

/// A session on the inputs of the options. Returns the exit status.
int run_inputs(const CommonOptions& options, const Handler& handler);

}  // namespace cairn::cli
