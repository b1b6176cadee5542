#include "cli/logic/smtlib_dialogue.hpp"

#include <fmt/core.h>

namespace cairn::cli {

bool SmtlibDialogue::run(const Source& source) {
  reading_ = Budget(results_.options().limits);
  try {
    SExprReader reader(source, reading_);
    while (const std::optional<SExpr> command = reader.next()) {
      has_commands_ = true;
      const std::string_view name = command->items.empty() ? "" : command->items[0].text;
      has_questions_ = has_questions_ || name.starts_with("check-sat") || name.starts_with("get-") || name == "echo";
      if (SmtScript::is_check_sat(*command)) {
        check_sat(source, *command);
      } else if (const std::string reply = dialogue_.execute(source, *command, reading_); !reply.empty()) {
        results_.say(reply);
      }
      if (name == "exit") return false;
    }
    return true;
  } catch (const InputError& error) {
    results_.add_as(report::error(error.diagnostic()), dialogue::Dialogue::error_reply(error.diagnostic()));
    return interactive_;
  }
}

void SmtlibDialogue::run_file(const Source& source) {
  run(source);
  if (has_questions_ || results_.status() == report::Status::bad_input) return;
  if (!has_commands_) throw InputError(kUsageError, "the script has no commands", source.name());
  results_.warn("the script has no 'check-sat', so there is nothing to answer");
}

void SmtlibDialogue::check_sat(const Source& source, const SExpr& command) {
  dialogue_.prepare_check(source, command, reading_);
  report::Report report = results_.ask([&](Budget& budget) {
    const auto [query, solution] = dialogue_.check(listener_.wants_proofs, budget);
    return listener_.describe(dialogue_.definitions(), query, solution, budget);
  });
  if (report.status == report::Status::unknown) listener_.note_unknown();
  reading_ = Budget(results_.options().limits);
  dialogue_.set_reason_unknown(report.reason);
  const std::string reply =
      (results_.options().inputs.size() > 1 ? results_.input() + ": " : "") + report.verdict + "\n";
  // The standard leaves no room for the reason in the reply.
  if (!report.reason.empty() && !results_.options().json)
    report.stats += fmt::format("{}: unknown: {}\n", results_.input(), report.reason);
  results_.add_as(std::move(report), reply);
}

}  // namespace cairn::cli
