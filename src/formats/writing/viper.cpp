// Viper has neither disjunctions nor existentials over permissions. So the rules of a predicate become a tree of
// conditionals, on comparisons that every rule decides, and an existential becomes the field that holds it. Where that
// fails, the predicate gets a last parameter: a ghost object whose fields hold the rule's number and the existentials.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "formats/exports.hpp"
#include "formats/writers.hpp"
#include "logic/names.hpp"
#include "logic/notation.hpp"
#include "support/partition.hpp"

namespace cairn {

namespace {

std::vector<std::string> viper_keywords() {
  return {"acc",
          "adt",
          "apply",
          "applying",
          "assert",
          "asserting",
          "assume",
          "axiom",
          "Bool",
          "constraining",
          "decreases",
          "define",
          "domain",
          "else",
          "elseif",
          "ensures",
          "epsilon",
          "exhale",
          "exists",
          "false",
          "field",
          "fold",
          "folding",
          "forall",
          "forperm",
          "fresh",
          "function",
          "goto",
          "if",
          "import",
          "in",
          "inhale",
          "Int",
          "interpretation",
          "intersection",
          "invariant",
          "label",
          "let",
          "lhs",
          "Map",
          "method",
          "Multiset",
          "new",
          "none",
          "null",
          "old",
          "package",
          "packaging",
          "Perm",
          "perm",
          "predicate",
          "quasihavoc",
          "quasihavocall",
          "range",
          "Rational",
          "Ref",
          "refute",
          "requires",
          "result",
          "returns",
          "Seq",
          "Set",
          "setminus",
          "subset",
          "true",
          "unfold",
          "unfolding",
          "union",
          "unique",
          "var",
          "wand",
          "while",
          "wildcard",
          "write"};
}

const char* viper_type(Sort sort) { return sort == Sort::integer ? "Int" : "Ref"; }

/// What all predicates share.
struct ViperProgram {
  const Definitions& definitions;
  NamePool names{viper_keywords()};
  std::map<std::pair<std::string, Sort>, std::string> fields;
  std::vector<bool> has_ghost;
  std::set<std::pair<PredicateId, uint32_t>> always_allocated;

  const std::string& field(const std::string& wish, Sort sort) {
    const auto [known, is_new] = fields.try_emplace({wish, sort});
    if (is_new) known->second = names.take(wish);
    return known->second;
  }
  const std::string& field(const PointsTo& cell, uint32_t value) {
    const uint32_t index = cell.field_of(value);
    const Record& record = definitions.records[cell.record];
    return field(record.is_tuple() ? fmt::format("f{}", index + 1) : record.fields[index].name,
                 record.fields[index].sort);
  }
};

/// One rule on the way down the tree of conditionals. The terms are expressions that can be evaluated there.
class ViperRule {
 public:
  ViperRule(ViperProgram& program, const Formula& rule, const std::vector<std::string>& parameters)
      : program_(&program), rule_(&rule), classes_(rule.variables.size()), unread_(rule.cells) {
    for (const auto& [left, right] : rule.equal) classes_.merge(left, right);
    add_term("null", kNil);
    for (Var parameter = 1; parameter <= rule.free_count; ++parameter) add_term(parameters[parameter - 1], parameter);
  }

  size_t term_count() const { return terms_.size(); }
  const std::string& text(size_t term) const { return terms_[term].first; }

  bool allocates(Var variable) {
    const auto same = [&](Var other) { return classes_.find(other) == classes_.find(variable); };
    if (std::ranges::any_of(rule_->cells, [&](const PointsTo& cell) { return cell.whole() && same(cell.source); }))
      return true;
    for (const Call& call : rule_->calls) {
      for (uint32_t i = 0; i < call.arguments.size(); ++i) {
        if (same(call.arguments[i]) && program_->always_allocated.contains({call.predicate, i})) return true;
      }
    }
    return false;
  }

  /// Whether the rule makes the two terms equal, or distinct.
  std::optional<bool> decides(size_t first, size_t second) {
    const Var a = terms_[first].second;
    const Var b = terms_[second].second;
    if (a == b) return true;
    const auto separates = [&](VarPair pair) {
      return std::minmax({classes_.find(pair.left), classes_.find(pair.right)}) == std::minmax({a, b});
    };
    const auto is_source = [&](const PointsTo& cell) { return classes_.find(cell.source) == b; };
    if (std::ranges::any_of(rule_->distinct, separates) ||
        (a == kNil && (allocates(b) || std::ranges::any_of(rule_->cells, is_source))))
      return false;
    return std::nullopt;
  }
  void assume(const std::string& condition) { assumed_.insert(condition); }

  const PointsTo* unread_cell_at(size_t term) {
    const auto found = std::ranges::find(unread_, terms_[term].second,
                                         [&](const PointsTo& cell) { return classes_.find(cell.source); });
    return found == unread_.end() ? nullptr : &*found;
  }

  /// The permissions to the cell at the term. Its fields become terms.
  std::string read(size_t term) {
    const PointsTo* cell = unread_cell_at(term);
    std::vector<std::string> permissions;
    for (uint32_t i = 0; i < cell->values.size(); ++i) {
      add_term(text(term) + "." + program_->field(*cell, i), cell->values[i]);
      permissions.push_back("acc(" + terms_.back().first + ")");
    }
    if (permissions.empty())
      permissions.push_back("acc(" + text(term) + "." + program_->field("cell", Sort::pointer) + ")");
    unread_.erase(unread_.begin() + (cell - unread_.data()));
    return join(permissions, " && ");
  }

  /// What is left of the rule. Nothing if that needs a ghost and `ghost` is empty.
  std::optional<std::string> finish(const std::string& ghost) {
    std::vector<std::string> parts;
    uint32_t ghost_fields = 0;
    const auto ghost_field = [&](Sort sort) {
      const std::string wish = fmt::format("ghost_{}{}", sort == Sort::integer ? "int" : "ref", ++ghost_fields);
      const std::string place = ghost + "." + program_->field(wish, sort);
      parts.push_back("acc(" + place + ")");
      return place;
    };
    for (size_t term = 0; term < terms_.size(); ++term) {
      while (unread_cell_at(term) != nullptr) parts.push_back(read(term));
      if (term + 1 < terms_.size() || solve_equation()) continue;
      Var unknown = kNone;
      rule_->each_variable([&](Var variable) {
        if (unknown == kNone && !is_known(variable)) unknown = variable;
      });
      if (unknown != kNone) add_term(ghost_field(rule_->variables[unknown].sort), unknown);
    }
    const auto require = [&](const std::string& condition) {
      if (assumed_.insert(condition).second) parts.push_back(condition);
    };
    for (const auto& [term, variable] : terms_) {
      if (value(variable) != term) require(term + " == " + value(variable));
    }
    for (const auto& [left, right] : rule_->distinct) {
      if (!assumed_.contains(value(right) + " != " + value(left))) require(value(left) + " != " + value(right));
    }
    for (const Constraint& constraint : rule_->arithmetic) {
      if (std::ranges::count(solved_, &constraint) > 0) continue;
      const bool ordered = constraint.relation == Relation::at_most;
      require(sum(constraint.term) + (ordered ? " <= 0" : constraint.relation == Relation::equal ? " == 0" : " != 0"));
    }
    for (const Call& call : rule_->calls) {
      std::vector<std::string> arguments;
      for (const Var argument : call.arguments) arguments.push_back(value(argument));
      if (program_->has_ghost[call.predicate.index]) arguments.push_back(ghost_field(Sort::pointer));
      parts.push_back(
          fmt::format("{}({})", program_->definitions.predicates[call.predicate].name, join(arguments, ", ")));
    }
    if (ghost_fields > 0 && ghost.empty()) return std::nullopt;
    return parts.empty() ? "true" : join(parts, " && ");
  }

 private:
  using Term = std::pair<std::string, Var>;

  void add_term(std::string text, Var variable) { terms_.emplace_back(std::move(text), classes_.find(variable)); }
  bool is_known(Var variable) { return std::ranges::count(terms_, classes_.find(variable), &Term::second) > 0; }
  const std::string& value(Var variable) {
    return std::ranges::find(terms_, classes_.find(variable), &Term::second)->first;
  }

  std::string sum(const LinearTerm& term) {
    std::string result;
    const auto append = [&](int64_t factor, const std::string& operand) {
      result += factor < 0 ? (result.empty() ? "-" : " - ") : (result.empty() ? "" : " + ");
      if (operand.empty() || std::abs(factor) != 1)
        result += std::to_string(std::abs(factor)) + (operand.empty() ? "" : " * ");
      result += operand;
    };
    for (const auto& [variable, coefficient] : term.monomials) append(coefficient, value(variable));
    if (term.constant != 0 || result.empty()) append(term.constant, "");
    return result;
  }

  /// Makes a term of an integer that an equation fixes.
  bool solve_equation() {
    for (const Constraint& constraint : rule_->arithmetic) {
      const auto is_unknown = [&](const Monomial& monomial) { return !is_known(monomial.variable); };
      const auto& monomials = constraint.term.monomials;
      if (constraint.relation != Relation::equal || std::ranges::count_if(monomials, is_unknown) != 1) continue;
      const auto [variable, coefficient] = *std::ranges::find_if(monomials, is_unknown);
      if (std::abs(coefficient) != 1) continue;
      add_term("(" + sum(constraint.term.scaled(-coefficient).add(variable, 1)) + ")", variable);
      solved_.push_back(&constraint);
      return true;
    }
    return false;
  }

  ViperProgram* program_;
  const Formula* rule_;
  Partition classes_;
  std::vector<PointsTo> unread_;
  std::vector<Term> terms_;
  std::set<std::string> assumed_;
  std::vector<const Constraint*> solved_;
};

std::string viper_conditional(const std::string& condition, const std::string& yes, const std::string& no,
                              const std::string& indent) {
  if (yes == "true" && condition.find(" == ") != std::string::npos) {
    std::string negated = condition;
    negated[negated.find(" == ") + 1] = '!';
    return fmt::format("({} ==>\n{}  {})", negated, indent, no);
  }
  return fmt::format("({}\n{}  ? {}\n{}  : {})", condition, indent, yes, indent, no);
}

/// The rules have the same terms.
std::optional<std::string> without_ghost(std::vector<ViperRule> rules, const std::string& indent) {
  if (rules.size() == 1) return rules[0].finish("");
  for (size_t second = 1; second < rules[0].term_count(); ++second) {
    for (size_t first = 0; first < second; ++first) {
      const auto votes = [&](bool equal) {
        return std::ranges::count_if(rules, [&](ViperRule& rule) { return rule.decides(first, second) == equal; });
      };
      if (votes(true) == 0 || votes(false) == 0 || votes(true) + votes(false) < std::ssize(rules)) continue;
      const auto condition = [&](bool equal) {
        return rules[0].text(second) + (equal ? " == " : " != ") + rules[0].text(first);
      };
      const auto branch = [&](bool equal) {
        std::vector<ViperRule> chosen;
        for (ViperRule& rule : rules) {
          if (rule.decides(first, second) == equal) chosen.emplace_back(rule).assume(condition(equal));
        }
        return without_ghost(std::move(chosen), indent + "  ");
      };
      const std::optional<std::string> yes = branch(true);
      const std::optional<std::string> no = branch(false);
      return yes && no ? std::optional(viper_conditional(condition(true), *yes, *no, indent)) : std::nullopt;
    }
  }
  for (size_t term = 1; term < rules[0].term_count(); ++term) {
    if (std::ranges::any_of(rules, [&](ViperRule& rule) { return rule.unread_cell_at(term) == nullptr; })) continue;
    std::set<std::string> permissions;
    for (ViperRule& rule : rules) permissions.insert(rule.read(term));
    const std::optional<std::string> rest = permissions.size() == 1 ? without_ghost(rules, indent) : std::nullopt;
    return rest ? std::optional(fmt::format("{} &&\n{}{}", *permissions.begin(), indent, *rest)) : std::nullopt;
  }
  return std::nullopt;
}

std::optional<std::string> viper_predicate(ViperProgram& program, PredicateId id) {
  const Predicate& predicate = program.definitions.predicates[id];
  NamePool locals = NamePool::inside(program.names);
  std::vector<std::string> names;
  std::vector<std::string> declarations;
  for (const Variable& parameter : predicate.parameters) {
    names.push_back(locals.take(parameter.name));
    declarations.push_back(names.back() + ": " + viper_type(parameter.sort));
  }
  std::vector<ViperRule> rules;
  rules.reserve(predicate.rules.size());
  for (const Formula& rule : predicate.rules) rules.emplace_back(program, rule, names);
  std::optional<std::string> body;
  if (program.has_ghost[id.index]) {
    const std::string ghost = locals.take("ghost");
    declarations.push_back(ghost + ": Ref");
    body = rules.back().finish(ghost);
    const std::string choice = rules.size() > 1 ? ghost + "." + program.field("ghost_rule", Sort::integer) : "";
    for (size_t number = rules.size() - 1; number > 0; --number)
      body = fmt::format("({} == {} ? {} :\n   {})", choice, number, *rules[number - 1].finish(ghost), *body);
    if (rules.size() > 1) body = fmt::format("acc({}) &&\n  {}", choice, *body);
  } else {
    body = without_ghost(std::move(rules), "  ");
  }
  if (!body) return std::nullopt;
  return fmt::format("\npredicate {}({}) {{\n  {}\n}}\n", predicate.name, join(declarations, ", "), *body);
}

/// The greatest fixed point.
void find_always_allocated(ViperProgram& program) {
  const auto& predicates = program.definitions.predicates;
  for (const PredicateId id : predicates.ids()) {
    for (uint32_t i = 0; i < predicates[id].parameters.size(); ++i) program.always_allocated.emplace(id, i);
  }
  const auto is_refuted = [&](std::pair<PredicateId, uint32_t> claim) {
    return std::ranges::any_of(predicates[claim.first].rules, [&](const Formula& rule) {
      return !ViperRule(program, rule, std::vector<std::string>(rule.free_count)).allocates(claim.second + 1);
    });
  };
  while (std::erase_if(program.always_allocated, is_refuted) > 0) {
  }
}

}  // namespace

std::string write_viper_predicates(const Document& document) {
  const Document plain = prepared_for_writing(
      {document.definitions, document.first_predicate, {}, document.undefined_calls}, viper_keywords());
  ViperProgram program{plain.definitions};
  program.has_ghost.resize(plain.definitions.predicates.size());
  for (const Predicate& predicate : plain.definitions.predicates) {
    program.names.take(predicate.name);
    if (std::ranges::any_of(predicate.rules, [](const Formula& rule) { return !rule.addresses.empty(); }))
      throw InputError(kUsageError,
                       fmt::format("'{}' takes the address of a field, which Viper cannot", predicate.name));
  }
  find_always_allocated(program);
  // A parameter must not be named like a field, so the text is final once a pass finds no new ghost and no new field.
  std::string predicates;
  for (bool changed = true; std::exchange(changed, false);) {
    const size_t fields = program.fields.size();
    predicates.clear();
    for (const PredicateId id : writing_order(plain)) {
      const std::optional<std::string> text = viper_predicate(program, id);
      if (!text) changed = program.has_ghost[id.index] = true;
      predicates += text.value_or("");
    }
    changed |= program.fields.size() > fields;
  }
  std::string text;
  for (const auto& [key, name] : program.fields) text += fmt::format("field {}: {}\n", name, viper_type(key.second));
  return text + predicates;
}

}  // namespace cairn
