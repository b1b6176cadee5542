#include "cli/smtlib_dialogue.hpp"

#include <fmt/core.h>

#include "logic/notation.hpp"
#include "report/smtlib_model.hpp"

namespace cairn::cli {

bool SmtlibDialogue::run(const Source& source) {
  reading_ = Budget(results_.options().limits);
  try {
    SExprReader reader(source, reading_);
    while (const std::optional<SExpr> command = reader.next()) {
      has_commands_ = true;
      if (command->starts_with("exit")) {
        results_.say(success());
        return false;
      }
      execute(source, *command);
    }
    return true;
  } catch (const InputError& error) {
    const Diagnostic& fault = error.diagnostic();
    const std::string message = fmt::format("line {} column {}: {}", fault.line, fault.column, fault.message);
    results_.add_as(report::error(fault), fmt::format("(error {})\n", smt_string(message)));
    return interactive_;
  }
}

void SmtlibDialogue::run_file(const Source& source) {
  run(source);
  if (has_questions_ || results_.status() == report::Status::bad_input) return;
  if (!has_commands_) throw InputError(kUsageError, "the script has no commands", source.name());
  results_.warn("the script has no 'check-sat', so there is nothing to answer");
}

void SmtlibDialogue::execute(const Source& source, const SExpr& command) {
  const std::string_view name = command.is_list() && !command.items.empty() ? command.items[0].text : "";
  has_questions_ = has_questions_ || name.starts_with("check-sat") || name.starts_with("get-") || name == "echo";
  if (SmtScript::is_check_sat(command)) {
    check_sat(source, command);
    return;
  }
  switch (script_.execute(source, command, reading_)) {
    case SmtScript::Outcome::other: results_.say(reply_to(source, command)); break;
    case SmtScript::Outcome::done:
      if (!command.starts_with("set-info")) model_.reset();
      results_.say(success());
      if (command.starts_with("reset")) options_[":print-success"] = "false";
  }
}

void SmtlibDialogue::check_sat(const Source& source, const SExpr& command) {
  const std::vector<smtlib::TermPtr> assumptions = script_.assumptions_of(source, command, reading_);
  model_.reset();
  report::Report report = results_.ask([&](Budget& budget) {
    const Query query = script_.query(assumptions, budget);
    return decide_(script_.document().definitions, query, budget, model_);
  });
  reading_ = Budget(results_.options().limits);
  reason_unknown_ = report.reason;
  const std::string reply =
      (results_.options().inputs.size() > 1 ? results_.input() + ": " : "") + report.verdict + "\n";
  // The standard leaves no room for the reason in the reply.
  if (!report.reason.empty() && !results_.options().json)
    report.stats += fmt::format("{}: unknown: {}\n", results_.input(), report.reason);
  results_.add_as(std::move(report), reply);
}

const Heap& SmtlibDialogue::model(const Source& source, const SExpr& command) const {
  if (!model_)
    source.fail(command.text, kUsageError,
                "there is no model: the last command that counts was no 'check-sat' with the answer 'sat', or the "
                "model is too large");
  return *model_;
}

std::string SmtlibDialogue::info(std::string_view keyword) const {
  const std::map<std::string_view, std::string> facts{
      {":name", smt_string("Cairn")},
      {":version", smt_string(CAIRN_VERSION)},
      {":authors", smt_string("The Cairn contributors")},
      {":error-behavior", interactive_ ? "continued-execution" : "immediate-exit"},
      {":assertion-stack-levels", std::to_string(script_.level())},
      {":reason-unknown", smt_string(reason_unknown_)}};
  return facts.contains(keyword) ? fmt::format("({} {})\n", keyword, facts.at(keyword)) : "unsupported\n";
}

std::string SmtlibDialogue::values(const Source& source, const SExpr& terms) const {
  const Heap& heap = model(source, terms);
  std::vector<std::string> pairs;
  for (const SExpr& term : terms.items) {
    const Value* value = term.is_list() ? nullptr : heap.find_variable(term.text);
    if (value == nullptr) source.fail(term.text, kUsageError, "'get-value' takes declared constants only");
    const std::string& sort = script_.scope().functions.find(term.text)->second->sort;
    pairs.push_back(fmt::format("({} {})", smt_symbol(term.text), report::smtlib_value(heap, *value, sort)));
  }
  return fmt::format("({})\n", join(pairs, " "));
}

std::string SmtlibDialogue::reply_to(const Source& source, const SExpr& command) {
  const std::string_view name = command.items[0].text;
  const auto argument = [&](SExpr::Kind kind, size_t size, std::string_view what) -> const SExpr& {
    if (command.items.size() != size || command.items[1].kind != kind)
      source.fail(command.text, kSyntaxError, fmt::format("'{}' takes {}", name, what));
    return command.items[1];
  };
  if (name == "get-model") return report::smtlib_model(script_.scope(), model(source, command));
  if (name == "get-value") return values(source, argument(SExpr::Kind::list, 2, "a list of constants"));
  if (name == "get-info") return info(argument(SExpr::Kind::keyword, 2, "a keyword").text);
  if (name == "echo") return fmt::format("{}\n", argument(SExpr::Kind::string, 2, "a string").text);
  if (name != "set-option" && name != "get-option") return "unsupported\n";
  const bool sets = name == "set-option";
  const auto option =
      options_.find(argument(SExpr::Kind::keyword, sets ? 3 : 2, sets ? "a keyword and a value" : "a keyword").text);
  if (option == options_.end()) return "unsupported\n";
  if (!sets) return option->second + "\n";
  option->second = command.items[2].text;
  return success();
}

}  // namespace cairn::cli
