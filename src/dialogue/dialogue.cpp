#include "dialogue/dialogue.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/smtlib/translation.hpp"
#include "support/text.hpp"

namespace cairn::dialogue {

namespace {

/// Up to this many cases, multiplying out is as quick as a search among them.
constexpr size_t kFewCases = 16;
/// Without predicates a tree is always decided, so the engines get just enough steps for a proof that is easy.
constexpr uint64_t kStepsWithoutPredicates = 300'000;
constexpr uint64_t kLeastStepsForCore = 2'000'000;

std::string text_of(const SExpr& expression) {
  if (!expression.is_list())
    return expression.kind == SExpr::Kind::symbol ? smt_symbol(expression.text) : std::string(expression.text);
  std::vector<std::string> items;
  for (const SExpr& item : expression.items) {
    const bool is_reserved =
        items.empty() && item.kind == SExpr::Kind::symbol &&
        (item.is("as") || item.is("_") || item.is("!") || item.is("let") || item.is("exists") || item.is("forall"));
    items.push_back(is_reserved ? std::string(item.text) : text_of(item));
  }
  return "(" + join(items, " ") + ")";
}

}  // namespace

std::map<std::string, std::string, std::less<>> Dialogue::default_options() {
  return {{":print-success", "false"},
          {":global-declarations", "false"},
          {":incremental", "true"},
          {":produce-assignments", "true"},
          {":produce-models", "true"},
          {":produce-unsat-assumptions", "true"},
          {":produce-unsat-cores", "true"},
          {":random-seed", "0"},
          {":verbosity", "0"}};
}

std::string Dialogue::error_reply(const Diagnostic& fault) {
  return fmt::format("(error {})\n",
                     smt_string(fmt::format("line {} column {}: {}", fault.line, fault.column, fault.message)));
}

std::string Dialogue::execute(const Source& source, const SExpr& command, Budget& budget) {
  if (command.starts_with("exit")) return success();
  if (script_.execute(source, command, budget) == SmtScript::Outcome::other) return reply_to(source, command, budget);
  if (!command.starts_with("set-info")) {
    model_.reset();
    is_refuted_ = false;
  }
  std::string reply = success();
  if (command.starts_with("reset")) options_ = default_options();
  return reply;
}

void Dialogue::prepare_check(const Source& source, const SExpr& command, Budget& budget) {
  const std::vector<smtlib::TermPtr> terms = script_.assumptions_of(source, command, budget);
  assumptions_.clear();
  for (const smtlib::TermPtr& term : terms)
    assumptions_.push_back({term, text_of(command.items[1].items[assumptions_.size()])});
  model_.reset();
  is_refuted_ = false;
  reason_unknown_.clear();
}

Dialogue::Checked Dialogue::check(bool want_proof, Budget& budget) {
  std::vector<smtlib::TermPtr> assertions = script_.assertions();
  for (const Assumption& assumption : assumptions_) assertions.push_back(assumption.term);
  const uint64_t before = budget.steps();
  Checked checked = check(assertions, want_proof, model_, budget);
  steps_of_check_ = budget.steps() - before;
  is_refuted_ = !checked.satisfiable();
  return checked;
}

/// Symbolic heaps with few cases go straight to their engines, and everything else is solved as a tree.
Dialogue::Checked Dialogue::check(const std::vector<smtlib::TermPtr>& assertions, bool want_proof,
                                  std::unique_ptr<Model>& model, Budget& budget) {
  const bool has_predicates = !script_.scope().recursions.empty();
  Checked checked{script_.query(assertions, want_proof ? smtlib::kMaxCases : has_predicates ? kFewCases : 1, budget)};
  const auto solve_flat = [&] {
    checked.solution = boolean::solve(definitions(), checked.query, want_proof, budget);
    const std::optional<solver::Witness>& witness = checked.solution.answer.witness;
    if (witness && witness->has_whole_heap()) model = std::make_unique<Model>(script_.scope(), *witness->heap);
  };
  if (checked.query.unsupported.empty()) {
    if (has_predicates) {
      solve_flat();
      return checked;
    }
    const uint64_t size = checked.query.left.variables.size();
    if (budget.venture(want_proof ? UINT64_MAX : kStepsWithoutPredicates + 64 * size * size, solve_flat))
      return checked;
  }
  try {
    auto reader = std::make_unique<smtlib::TreeReader>(script_.scope(), assertions, budget);
    // Only for a query that is no symbolic heap does the checker expect the certificate of a tree.
    checked.solution = boolean::solve(reader->problem(), Query::Kind::satisfiability,
                                      want_proof && !checked.query.unsupported.empty(), budget);
    checked.query = {.as_refutation = true};
    if (checked.satisfiable())
      model = std::make_unique<Model>(script_.scope(), std::move(reader), *checked.solution.verdict->model);
  } catch (const BudgetExhausted&) {
    throw;
  } catch (const GiveUp&) {
    checked.query = script_.query(assertions, smtlib::kMaxCases, budget);
    if (want_proof || !checked.query.unsupported.empty()) throw;
    solve_flat();
  }
  return checked;
}

Model& Dialogue::model(const Source& source, const SExpr& command) const {
  if (!model_)
    source.fail(command.text, kUsageError,
                "there is no model: the last command that counts was no 'check-sat' with the answer 'sat', or the "
                "model is too large");
  return *model_;
}

std::string Dialogue::info(std::string_view keyword) const {
  const std::map<std::string_view, std::string> facts{
      {":name", smt_string("Cairn")},
      {":version", smt_string(CAIRN_VERSION)},
      {":authors", smt_string("The Cairn contributors")},
      {":error-behavior", continues_ ? "continued-execution" : "immediate-exit"},
      {":assertion-stack-levels", std::to_string(script_.level())},
      {":reason-unknown", smt_string(reason_unknown_)}};
  return facts.contains(keyword) ? fmt::format("({} {})\n", keyword, facts.at(keyword)) : "unsupported\n";
}

std::string Dialogue::values(const Source& source, const SExpr& terms, Budget& budget) {
  Model& found = model(source, terms);
  std::vector<std::string> pairs;
  pairs.reserve(terms.items.size());
  for (const SExpr& term : terms.items)
    pairs.push_back(
        fmt::format("({} {})", text_of(term), found.value_text(script_.term_of(source, term, budget), budget)));
  return fmt::format("({})\n", join(pairs, " "));
}

std::string Dialogue::assignment(const Source& source, const SExpr& command, Budget& budget) {
  Model& found = model(source, command);
  std::vector<std::string> pairs;
  for (const auto& [name, term] : script_.scope().labels) {
    if (term->sort == "Bool") pairs.push_back(fmt::format("({} {})", smt_symbol(name), found.value_text(term, budget)));
  }
  return fmt::format("({})\n", join(pairs, " "));
}

/// Leaves out runs of candidates, of half the length each time, wherever the rest is still refuted about as quickly.
std::string Dialogue::core(const Source& source, const SExpr& command, bool of_assumptions, Budget& budget) {
  if (!is_refuted_)
    source.fail(command.text, kUsageError, "the last command that counts was no 'check-sat' with the answer 'unsat'");
  std::vector<smtlib::TermPtr> fixed;
  std::vector<Assumption> candidates;
  for (const auto& [term, name] : script_.scope().assertions) {
    if (of_assumptions || name.empty())
      fixed.push_back(term);
    else
      candidates.push_back({term, smt_symbol(name)});
  }
  for (const Assumption& assumption : assumptions_) {
    if (of_assumptions)
      candidates.push_back(assumption);
    else
      fixed.push_back(assumption.term);
  }
  for (auto run = std::ssize(candidates); run > 0; run /= 2) {
    for (ptrdiff_t start = 0; start < std::ssize(candidates);) {
      std::vector<Assumption> fewer = candidates;
      fewer.erase(fewer.begin() + start, fewer.begin() + std::min(start + run, std::ssize(fewer)));
      std::vector<smtlib::TermPtr> assertions = fixed;
      for (const Assumption& kept : fewer) assertions.push_back(kept.term);
      bool refuted = false;
      std::unique_ptr<Model> unused;
      budget.venture(kLeastStepsForCore + 4 * steps_of_check_,
                     [&] { refuted = !check(assertions, false, unused, budget).satisfiable(); });
      if (refuted)
        candidates = std::move(fewer);
      else
        start += run;
    }
  }
  std::vector<std::string> names;
  std::ranges::transform(candidates, std::back_inserter(names), &Assumption::text);
  return fmt::format("({})\n", join(names, " "));
}

std::string Dialogue::set_or_get_option(const Source& source, const SExpr& command) {
  const bool sets = command.starts_with("set-option");
  if (command.items.size() != (sets ? 3 : 2) || command.items[1].kind != SExpr::Kind::keyword)
    source.fail(command.text, kSyntaxError,
                fmt::format("'{}' takes a keyword{}", command.items[0].text, sets ? " and a value" : ""));
  const auto option = options_.find(command.items[1].text);
  if (option == options_.end()) return "unsupported\n";
  if (!sets) return option->second + "\n";
  const SExpr& value = command.items[2];
  if ((option->second == "true" || option->second == "false") && !value.is("true") && !value.is("false"))
    source.fail(value.text, kSyntaxError, "expected 'true' or 'false'");
  option->second = value.text;
  return success();
}

std::string Dialogue::reply_to(const Source& source, const SExpr& command, Budget& budget) {
  const std::string_view name = command.items[0].text;
  const auto argument = [&](SExpr::Kind kind, std::string_view what) -> const SExpr& {
    if (command.items.size() != 2 || command.items[1].kind != kind)
      source.fail(command.text, kSyntaxError, fmt::format("'{}' takes {}", name, what));
    return command.items[1];
  };
  try {
    if (name == "get-model") return model(source, command).text(budget);
    if (name == "get-value") return values(source, argument(SExpr::Kind::list, "a list of terms"), budget);
    if (name == "get-assignment") return assignment(source, command, budget);
  } catch (const BudgetExhausted&) {
    throw;
  } catch (const GiveUp& reason) {
    source.fail(command.text, kUsageError, fmt::format("a value is not known: {}", reason.what()));
  }
  if (name == "get-unsat-core" || name == "get-unsat-assumptions")
    return core(source, command, name != "get-unsat-core", budget);
  if (name == "get-info") return info(argument(SExpr::Kind::keyword, "a keyword").text);
  if (name == "echo") return fmt::format("{}\n", argument(SExpr::Kind::string, "a string").text);
  return name == "set-option" || name == "get-option" ? set_or_get_option(source, command) : "unsupported\n";
}

}  // namespace cairn::dialogue
