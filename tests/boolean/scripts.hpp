// Runs SMT-LIB scripts and .sl files in this process.
#pragma once

#include <string>

#include "dialogue/dialogue.hpp"
#include "harness/text.hpp"

namespace cairn::harness {

/// What the script prints, on one line. A question that needs more steps is `unknown`.
inline std::string replies_of(const std::string& script, uint64_t steps = 100'000'000) {
  dialogue::Dialogue dialogue(false);
  const Source source("test.smt2", script);
  Budget budget;
  SExprReader reader(source, budget);
  std::string replies;
  while (const std::optional<SExpr> command = reader.next()) {
    if (!SmtScript::is_check_sat(*command)) {
      replies += dialogue.execute(source, *command, budget);
      continue;
    }
    dialogue.prepare_check(source, *command, budget);
    if (!budget.venture(steps, [&] { replies += dialogue.check(false, budget).satisfiable() ? "sat\n" : "unsat\n"; }))
      replies += "unknown\n";
  }
  std::ranges::replace(replies, '\n', ' ');
  return replies.substr(0, replies.size() - 1);
}

/// `yes`, `no` or `unknown` for each query of the file.
inline std::string answers_of(const std::string& text, uint64_t steps = 100'000'000) {
  const Document document = parse(text, "test.sl");
  std::string answers;
  for (const Query& query : document.queries) {
    Budget budget;
    if (!budget.venture(steps, [&] {
          answers += boolean::solve(document.definitions, query, false, budget).answer.holds ? " yes" : " no";
        }))
      answers += " unknown";
  }
  return answers.substr(1);
}

}  // namespace cairn::harness
