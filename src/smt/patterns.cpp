#include "smt/patterns.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

namespace cairn::smt {

namespace {

constexpr size_t kMostMultiPatterns = 8;
constexpr uint32_t kLoopingWeight = 5;
constexpr uint32_t kLooseVariables = 1U << 30U;

bool is_arithmetic(Op op) { return op >= Op::sum && op <= Op::to_real; }

/// Z3 refuses connectives in patterns, so closed ones get names.
std::optional<Term> matchable(Terms& terms, Term term) {
  const Terms::Node& node = terms[term];
  if (node.arguments.empty()) return term;
  if (node.op != Op::apply && !is_arithmetic(node.op)) {
    return node.free == 0 ? std::optional(terms.name(term)) : std::nullopt;
  }
  // Small closed terms are as quickly looked through as named.
  constexpr uint32_t kDeepest = 8;
  uint32_t depth = 0;
  for (Term inner = term; !terms[inner].arguments.empty() && depth <= kDeepest; inner = terms[inner].arguments[0])
    ++depth;
  if (node.free == 0 && depth > kDeepest) return terms.name(term);
  TermList arguments;
  for (const Term argument : node.arguments) {
    const std::optional<Term> part = matchable(terms, argument);
    if (!part) return {};
    arguments.push_back(*part);
  }
  const Symbol twin = node.op == Op::apply ? terms[Symbol{node.data}].in_patterns : Symbol();
  return twin.valid() ? terms.apply(twin, arguments) : terms.rebuild(term, arguments);
}

class Inference {
 public:
  Inference(Terms& terms, TermSpan variables) : terms_(terms), variables_(variables) {}

  TermList run(TermSpan sources) {
    for (const Term source : sources) visit(source, {});
    TermList singles;
    TermList partial;
    for (const Term candidate : candidates_)
      (covered(candidate) == variables_.size() ? singles : partial).push_back(candidate);
    for (const Term single : singles) add({single});
    // As in Viper, they count beside the single ones. Without those that are part of one, they would add no match.
    const auto is_apart = [&](Term part) {
      return std::ranges::none_of(singles, [&](Term one) { return contains(one, part); });
    };
    if (patterns_.empty() || std::ranges::any_of(partial, is_apart)) combine(partial, {});
    return std::move(patterns_);
  }

  /// After run().
  bool loops() const {
    return std::ranges::any_of(candidates_, [&](Term candidate) { return loops(candidate); });
  }

  /// After run(): a pattern in which new variables, which are added, stand for arithmetic.
  std::optional<Term> loose_pattern(TermList& variables) {
    TermList parts;
    TermList added;
    for (size_t most = variables_.size(); most > 0; --most) {
      for (const Term application : applications_) {
        TermList more = added;
        const std::optional<Term> part = loosened(application, more);
        const size_t before = covered(terms_.pattern(parts));
        if (!part || terms_[Symbol{terms_[application].data}].never_triggers) continue;
        parts.push_back(*part);
        if (covered(terms_.pattern(parts)) >= before + most) {
          added = std::move(more);
        } else {
          parts.pop_back();
        }
      }
    }
    added.insert(added.begin(), variables_.begin(), variables_.end());
    const std::optional<Term> pattern = make_pattern(terms_, added, parts);
    if (pattern) variables = std::move(added);
    return pattern;
  }

 private:
  std::optional<Term> loosened(Term term, TermList& added) {
    const Terms::Node& node = terms_[term];
    if (terms_.mentions(term, inner_variables_)) return {};
    if (node.op == Op::variable || !terms_.mentions(term, variables_)) return term;
    if (node.op != Op::apply) return added.emplace_back(terms_.variable(kLooseVariables + count(added), node.sort));
    TermList arguments;
    for (const Term argument : node.arguments) arguments.push_back(*loosened(argument, added));
    return terms_.rebuild(term, arguments);
  }

  bool contains(Term whole, Term part) const {
    return whole == part ||
           (terms_.mentions(whole, variables_) &&
            std::ranges::any_of(terms_[whole].arguments, [&](Term inner) { return contains(inner, part); }));
  }

  size_t covered(Term term) const {
    return std::ranges::count_if(variables_, [&](Term one) { return terms_.mentions(term, std::array{one}); });
  }

  struct Shape {
    bool plain = true;       ///< only applications stand above the variables
    size_t best_inside = 0;  ///< the most variables that a candidate in the term covers
  };

  Shape visit(Term term, const TermList& inner_variables) {
    const Terms::Node& node = terms_[term];
    if (!terms_.mentions(term, variables_)) return {!terms_.mentions(term, inner_variables)};
    if (node.op == Op::variable) return {};
    if (const auto found = shapes_.find(term); found != shapes_.end()) return found->second;
    Shape shape{node.op == Op::apply && terms_[Symbol{node.data}].interpretation.empty()};
    if (node.op == Op::forall || node.op == Op::exists) {
      TermList more = inner_variables;
      std::ranges::copy(terms_.variables_of(term), std::back_inserter(more));
      if (std::ranges::find_first_of(more, variables_) != more.end()) return shapes_[term] = shape;
      inner_variables_.insert(inner_variables_.end(), more.begin(), more.end());
      visit(node.arguments[0], more);
      return shapes_[term] = shape;
    }
    for (const Term argument : node.arguments) {
      const Shape part = visit(argument, inner_variables);
      shape = {shape.plain && part.plain, std::max(shape.best_inside, part.best_inside)};
    }
    if (node.op == Op::apply) applications_.push_back(term);
    if (shape.plain && !terms_[Symbol{node.data}].never_triggers && covered(term) > shape.best_inside) {
      candidates_.push_back(term);
      shape.best_inside = covered(term);
    }
    return shapes_[term] = shape;
  }

  bool matches(Term pattern, Term term, bool& grows) const {
    if (std::ranges::count(variables_, pattern) > 0) {
      grows = grows || (terms_[term].op != Op::variable && terms_.mentions(term, variables_));
      return true;
    }
    if (!terms_.mentions(pattern, variables_)) return pattern == term;
    return terms_.is_application_of(term, Symbol{terms_[pattern].data}) &&
           std::ranges::equal(terms_[pattern].arguments, terms_[term].arguments,
                              [&](Term a, Term b) { return matches(a, b, grows); });
  }

  bool loops(Term candidate) const {
    return std::ranges::any_of(applications_, [&](Term other) {
      bool grows = false;
      return matches(candidate, other, grows) && grows;
    });
  }

  void add(const TermList& parts) {
    if (const std::optional<Term> pattern = make_pattern(terms_, variables_, parts)) patterns_.push_back(*pattern);
  }

  void combine(const TermList& partial, TermList chosen) {
    const auto missing = std::ranges::find_if(variables_, [&](Term variable) {
      return std::ranges::none_of(chosen, [&](Term part) { return terms_.mentions(part, std::array{variable}); });
    });
    if (missing == variables_.end()) return add(chosen);
    const size_t before = patterns_.size();
    for (const Term candidate : partial) {
      if (patterns_.size() >= kMostMultiPatterns || !terms_.mentions(candidate, std::array{*missing})) continue;
      chosen.push_back(candidate);
      combine(partial, chosen);
      chosen.pop_back();
      // A variable that no candidate mentions stays uncovered whatever is chosen here.
      if (patterns_.size() == before) return;
    }
  }

  Terms& terms_;
  TermSpan variables_;
  absl::flat_hash_map<Term, Shape> shapes_;
  TermList inner_variables_;
  TermList applications_;
  TermList candidates_;
  TermList patterns_;
};

}  // namespace

std::optional<Term> make_pattern(Terms& terms, TermSpan variables, TermSpan parts) {
  TermList usable;
  for (const Term part : parts) {
    if (!terms.mentions(part, variables)) continue;
    const std::optional<Term> term = matchable(terms, part);
    if (!term || terms[*term].op != Op::apply || !terms[Symbol{terms[*term].data}].interpretation.empty()) return {};
    usable.push_back(*term);
  }
  const Term pattern = terms.pattern(usable);
  const auto covered = [&](Term variable) { return terms.mentions(pattern, std::array{variable}); };
  return std::ranges::all_of(variables, covered) ? std::optional(pattern) : std::nullopt;
}

TermList infer_patterns(Terms& terms, TermSpan variables, TermSpan sources) {
  return Inference(terms, variables).run(sources);
}

Terms::Substitution shift_to_arguments(Terms& terms, TermSpan variables, Term source) {
  Terms::Substitution shift;
  absl::flat_hash_set<Term> seen;
  for (TermList open{source}; !open.empty();) {
    const Term term = open.back();
    open.pop_back();
    const Terms::Node& node = terms[term];
    if (node.op >= Op::forall || !terms.mentions(term, variables) || !seen.insert(term).second) continue;
    open.insert(open.end(), node.arguments.rbegin(), node.arguments.rend());
    for (const Term argument : node.op == Op::apply ? TermSpan(node.arguments) : TermSpan()) {
      if (terms[argument].op != Op::sum) continue;
      for (const auto& [part, factor] : terms.linear_form(argument).parts) {
        const bool unit = factor == Rational{1} || factor == Rational{-1};
        const bool taken = std::ranges::count(shift, part, &std::pair<Term, Term>::first) > 0;
        if (!unit || taken || std::ranges::count(variables, part) == 0) continue;
        const Term offset = terms.minus(argument, terms.scaled(factor, part));
        if (!terms.mentions(offset, variables))
          shift.emplace_back(part, terms.scaled(factor, terms.minus(part, offset)));
      }
    }
  }
  return shift;
}

Term quantify_with_patterns(Terms& terms, Op op, TermList variables, TermList patterns, Term body, uint32_t weight) {
  if (!patterns.empty()) return terms.quantify(op, variables, patterns, body, weight);
  std::erase_if(variables, [&](Term variable) { return !terms.mentions(body, std::array{variable}); });
  if (variables.empty()) return body;
  for (const bool shifting : {false, true}) {
    const Term form = shifting ? terms.substitute(body, shift_to_arguments(terms, variables, body)) : body;
    Inference inference(terms, variables);
    patterns = inference.run(std::array{form});
    if (!patterns.empty())
      return terms.quantify(op, variables, patterns, form,
                            inference.loops() ? std::max(weight, kLoopingWeight) : weight);
  }
  Inference inference(terms, variables);
  inference.run(std::array{body});
  if (TermList more; const std::optional<Term> loose = inference.loose_pattern(more)) {
    return terms.quantify(op, more, std::array{*loose}, body, std::max(weight, kLoopingWeight));
  }

  const bool guarded = terms[body].op == Op::implication;
  const Term guard = guarded ? terms[body].arguments[0] : kTrue;
  const Term inner = guarded ? terms[body].arguments[1] : body;
  if (op != Op::forall || terms[inner].op != op || terms.mentions(guard, terms.variables_of(inner)) ||
      std::ranges::find_first_of(variables, terms.variables_of(inner)) != variables.end()) {
    return terms.quantify(op, variables, {}, body, weight);
  }
  std::ranges::copy(terms.variables_of(inner), std::back_inserter(variables));
  for (const Term given : terms.patterns_of(inner)) {
    if (const auto pattern = make_pattern(terms, variables, terms[given].arguments)) patterns.push_back(*pattern);
  }
  return quantify_with_patterns(terms, op, variables, patterns, terms.implies(guard, terms[inner].arguments[0]),
                                weight);
}

}  // namespace cairn::smt
