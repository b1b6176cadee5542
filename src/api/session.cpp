// An SMT-LIB dialogue with the caller.
#include "api/answer.hpp"
#include "dialogue/dialogue.hpp"

namespace cairn::api {

namespace detail {

struct Conversation {
  std::mutex mutex;
  dialogue::Dialogue dialogue{true};

  /// Runs the commands up to the first that fails or gets no answer in time.
  void run(const Source& source, Findings& findings, std::string& replies, Budget& budget) {
    findings.verdict = Verdict::yes;
    SExprReader reader(source, budget);
    while (const std::optional<SExpr> command = reader.next()) {
      if (SmtScript::is_check_sat(*command)) {
        check(source, *command, findings, replies, budget);
      } else {
        replies += dialogue.execute(source, *command, budget);
        if (command->starts_with("exit")) return;
      }
    }
  }

  void check(const Source& source, const SExpr& command, Findings& findings, std::string& replies, Budget& budget) {
    dialogue.prepare_check(source, command, budget);
    // This stands if a limit ends the call.
    const size_t start = replies.size();
    replies += "unknown\n";
    dialogue.set_reason_unknown("a limit was reached");
    findings.verdict = Verdict::unknown;
    findings.reason.clear();
    findings.heap.reset();
    findings.proof_checked = false;
    try {
      dialogue::Dialogue::Checked checked = dialogue.check(false, budget);
      replies.replace(start, std::string::npos, checked.satisfiable() ? "sat\n" : "unsat\n");
      findings.verdict = checked.satisfiable() ? Verdict::yes : Verdict::no;
      findings.keep_evidence(checked.solution);
    } catch (const BudgetExhausted&) {
      throw;
    } catch (const GiveUp& reason) {
      findings.reason = reason.what();
    }
    dialogue.set_reason_unknown(findings.reason);
  }
};

}  // namespace detail

Session::Session() : conversation_(std::make_shared<detail::Conversation>()) {}

Answer Session::run(std::string_view commands, const Limits& limits) const {
  const std::lock_guard lock(conversation_->mutex);
  std::string replies;
  return detail::answer_within(
      limits, "commands",
      [&](detail::Findings& findings, Budget& budget) {
        conversation_->run(Source("commands", std::string(commands)), findings, replies, budget);
      },
      [&](detail::Findings& findings) {
        findings.replies = std::move(replies);
        if (findings.verdict != Verdict::error) return;
        const Diagnostic& fault = findings.diagnostics.back();
        findings.replies +=
            dialogue::Dialogue::error_reply({.message = fault.message, .line = fault.line, .column = fault.column});
      });
}

}  // namespace cairn::api
