// Prints the replies to the commands of an SMT-LIB script, each question within the limits.
#pragma once

#include "cli/session/session.hpp"
#include "dialogue/dialogue.hpp"

namespace cairn::cli {

class SmtlibDialogue {
 public:
  /// Is told of each `check-sat`.
  struct Listener {
    std::function<report::Report(const Definitions&, const Query&, const boolean::Solution&, Budget&)> describe;
    std::function<void()> note_unknown;
    bool wants_proofs = false;
  };

  /// After a faulty command, an `interactive` dialogue goes on, since the other side sees the error. A file ends there:
  /// later answers would be about another problem than the one written.
  SmtlibDialogue(Results& results, Listener listener, bool interactive)
      : results_(results), listener_(std::move(listener)), interactive_(interactive), dialogue_(interactive) {}

  /// Runs the commands in `source`, and tells whether more may follow.
  bool run(const Source& source);
  /// Runs a whole script, and complains if it asks nothing. Throws InputError.
  void run_file(const Source& source);

 private:
  void check_sat(const Source& source, const SExpr& command);

  Results& results_;
  Listener listener_;
  bool interactive_;
  bool has_commands_ = false;
  bool has_questions_ = false;
  Budget reading_;  ///< for the commands up to the next question
  dialogue::Dialogue dialogue_;
};

}  // namespace cairn::cli
