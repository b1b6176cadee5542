// Answers the commands of an SMT-LIB script one by one.
#pragma once

#include <map>

#include "cli/session.hpp"
#include "formats/smtlib.hpp"
#include "logic/heap.hpp"

namespace cairn::cli {

/// Decides a query and reports on it. Sets `model` if there is one.
using Decide = std::function<report::Report(const Definitions&, const Query&, Budget&, std::optional<Heap>& model)>;

class SmtlibDialogue {
 public:
  /// After a faulty command, an `interactive` dialogue goes on, since the other side sees the error. A file ends there:
  /// later answers would be about another problem than the one written.
  SmtlibDialogue(Results& results, Decide decide, bool interactive)
      : results_(results), decide_(std::move(decide)), interactive_(interactive) {}

  /// Runs the commands in `source`, and tells whether more may follow.
  bool run(const Source& source);
  /// Runs a whole script, and complains if it asks nothing. Throws InputError.
  void run_file(const Source& source);

 private:
  void execute(const Source& source, const SExpr& command);
  void check_sat(const Source& source, const SExpr& command);
  std::string reply_to(const Source& source, const SExpr& command);
  std::string info(std::string_view keyword) const;
  std::string values(const Source& source, const SExpr& terms) const;
  const Heap& model(const Source& source, const SExpr& command) const;
  std::string success() const { return options_.at(":print-success") == "true" ? "success\n" : ""; }

  Results& results_;
  Decide decide_;
  bool interactive_;
  bool has_commands_ = false;
  bool has_questions_ = false;
  Budget reading_;  ///< for the commands up to the next question
  SmtScript script_;
  std::optional<Heap> model_;
  std::string reason_unknown_;
  std::map<std::string, std::string, std::less<>> options_{
      {":print-success", "false"}, {":produce-models", "true"}, {":random-seed", "0"}, {":verbosity", "0"}};
};

}  // namespace cairn::cli
