#include "analysis/input_builder.hpp"

#include <algorithm>
#include <numeric>

#include "forest/draft.hpp"

namespace cairn::analysis {

using program::Op;
using program::Operand;

namespace {

constexpr size_t kMaxModes = 200;

class InputBuilder {
 public:
  InputBuilder(program::Program& program, const Precondition& precondition, Budget& budget)
      : program_(program),
        definitions_(precondition.definitions),
        graphs_(precondition.graphs),
        budget_(budget),
        layouts_(layouts_of(definitions_, program)),
        modes_of_(definitions_.predicates.size()) {}

  void run(const std::vector<Formula>& cases, program::Writer& out,
           const std::function<void(const Formula&, const std::vector<Operand>&)>& then) {
    for (const Formula& formula : cases) find_modes(definitions_.reachable_from(formula));
    first_function_ = count(program_.functions);
    std::vector<Plan> plans;
    for (const Formula& formula : cases) std::ranges::move(plans_of(formula), std::back_inserter(plans));
    if (plans.empty()) throw InputError(kUsageError, "no heap satisfies the precondition");
    choose(out, plans, [&](const Plan& plan) { then(*plan.formula, build(out, plan, {Operand::integer(0)})); });
    for (const Mode& mode : modes_) {
      program::Writer function(program::kInputChoice + definitions_.predicates[mode.predicate].name);
      std::vector<Operand> parameters{Operand::integer(0)};
      while (parameters.size() < mode.uses.size()) parameters.push_back(function.add_register(64));
      function.function.parameters = count(parameters) - 1;
      choose(function, mode.plans, [&](const Plan& plan) {
        build(function, plan, parameters);
        function.emit(Op::ret);
      });
      program_.functions.push_back(std::move(function.function));
    }
  }

 private:
  /// What an unfolding does with a variable.
  struct Use {
    Var same = 0;  ///< the first variable that is equal to it; the rest is noted there
    uint64_t fields = 0;
    RecordId record;

    bool operator==(const Use&) const = default;
  };
  /// A rule with a mode for each of its calls.
  struct Plan {
    const Formula* formula;
    std::vector<uint32_t> calls;
    std::vector<Use> uses;

    bool operator==(const Plan&) const = default;
  };
  struct Mode {
    PredicateId predicate;
    std::vector<Use> uses;
    std::vector<Plan> plans;
  };

  /// False if a field would be owned twice, or one of nil.
  bool complete(Plan& plan) const {
    const Formula& formula = *plan.formula;
    std::vector<Use>& uses = plan.uses;
    for (Var variable = 0; variable < count(formula.variables); ++variable) uses.push_back({variable});
    const auto unite = [&](Var a, Var b) {
      const auto [kept, merged] = std::minmax({uses[a].same, uses[b].same});
      for (Use& use : uses) use.same = use.same == merged ? kept : use.same;
    };
    const auto own = [&](Var variable, RecordId record, uint64_t fields) {
      Use& use = uses[uses[variable].same];
      const bool clash = use.same == kNil || (use.fields & fields) != 0 || (use.fields != 0 && use.record != record);
      use = {use.same, use.fields | fields, record};
      return !clash;
    };
    for (const VarPair& pair : formula.equal) unite(pair.left, pair.right);
    for (size_t i = 0; i < plan.calls.size(); ++i) {
      const Vars& arguments = formula.calls[i].arguments;
      for (size_t j = 0; j < arguments.size(); ++j) {
        const Var same = modes_[plan.calls[i]].uses[j + 1].same;
        unite(arguments[j], same == kNil ? kNil : arguments[same - 1]);
      }
    }
    for (const PointsTo& cell : formula.cells) {
      if (!own(cell.source, cell.record, cell.whole() ? UINT64_MAX : uint64_t{1} << cell.only_field)) return false;
    }
    for (size_t i = 0; i < plan.calls.size(); ++i) {
      for (size_t j = 0; j < formula.calls[i].arguments.size(); ++j) {
        const Use& use = modes_[plan.calls[i]].uses[j + 1];
        if (use.fields != 0 && !own(formula.calls[i].arguments[j], use.record, use.fields)) return false;
      }
    }
    return std::ranges::none_of(formula.distinct,
                                [&](const VarPair& pair) { return uses[pair.left].same == uses[pair.right].same; });
  }

  std::vector<Plan> plans_of(const Formula& formula) const {
    const bool parts = !graphs_ && !std::ranges::all_of(formula.cells, &PointsTo::whole);
    if (parts || !formula.addresses.empty())
      throw GiveUp(
          "a precondition with single fields or their addresses is not supported; build the input with a driver");
    std::vector<size_t> sizes;
    sizes.reserve(formula.calls.size());
    for (const cairn::Call& call : formula.calls) sizes.push_back(modes_of_[call.predicate].size());
    std::vector<Plan> plans;
    if (std::ranges::count(sizes, 0) > 0) return plans;
    std::vector<size_t> choice(sizes.size());
    do {
      budget_.tick(20 + formula.variables.size());
      Plan plan{&formula};
      for (size_t i = 0; i < choice.size(); ++i) plan.calls.push_back(modes_of_[formula.calls[i].predicate][choice[i]]);
      if (complete(plan)) plans.push_back(std::move(plan));
      if (plans.size() > kMaxModes) throw GiveUp("the precondition has too many cases");
    } while (forest::next_choice(choice, sizes));
    return plans;
  }

  void find_modes(const std::vector<PredicateId>& predicates) {
    for (bool changed = true; std::exchange(changed, false);) {
      for (const PredicateId predicate : predicates) {
        for (const Formula& rule : definitions_.predicates[predicate].rules) {
          for (Plan& plan : plans_of(rule)) changed = add_plan(predicate, std::move(plan)) || changed;
        }
      }
    }
    // Small choices then give small heaps.
    for (Mode& mode : modes_)
      std::ranges::sort(mode.plans, {},
                        [](const Plan& plan) { return std::tuple(plan.calls.size(), plan.calls, plan.formula); });
  }

  bool add_plan(PredicateId predicate, Plan plan) {
    const std::vector<Use> uses(plan.uses.begin(), plan.uses.begin() + plan.formula->free_count + 1);
    std::vector<uint32_t>& known = modes_of_[predicate];
    auto found = std::ranges::find_if(known, [&](uint32_t mode) { return modes_[mode].uses == uses; });
    if (found == known.end()) {
      if (modes_.size() == kMaxModes) throw GiveUp("the precondition has too many cases");
      found = known.insert(known.end(), count(modes_));
      modes_.push_back({predicate, uses});
    }
    std::vector<Plan>& plans = modes_[*found].plans;
    if (std::ranges::count(plans, plan) > 0) return false;
    plans.push_back(std::move(plan));
    return true;
  }

  template <class Then>
  static void choose(program::Writer& out, const std::vector<Plan>& plans, const Then& then) {
    for (size_t i = 0; i + 1 < plans.size(); ++i)
      out.when(out.compute(Op::equal, {out.input(1, 0, 1, program::kInputChoice), Operand::integer(0)}, 1),
               [&] { then(plans[i]); });
    then(plans.back());
  }

  const Layout& layout_of(RecordId record) const {
    if (layouts_[record.index].record == kNone)
      throw InputError(kTypeError, "the program has no struct or class '" + definitions_.records[record].name +
                                       "', which the precondition needs");
    return layouts_[record.index];
  }

  Operand new_cell(program::Writer& out, const Formula& formula, Var variable, const Use& use) const {
    if (use.fields == 0 && !graphs_)
      throw GiveUp("the precondition leaves '" + formula.variables[variable].name +
                   "' neither nil nor allocated, which is not supported");
    const uint32_t record = use.fields != 0 ? layout_of(use.record).record : kNone;
    const Operand size = Operand::integer(record != kNone ? program_.records[record].size : 0);
    const Operand cell = out.compute(Op::allocate, {size}, program_.pointer_bits);
    out.function.code.back().record = record;
    if (program_.garbage_collected) out.emit(Op::fill, {cell, Operand::integer(0), size});
    return cell;
  }

  static Operand sum_of(program::Writer& out, const LinearTerm& term, const std::vector<Operand>& values) {
    Operand sum = Operand::integer(term.constant);
    for (const Monomial& monomial : term.monomials) {
      const Operand value = values[monomial.variable];
      sum = out.compute(
          Op::add,
          {monomial.coefficient == 1 ? value
                                     : out.compute(Op::multiply, {value, Operand::integer(monomial.coefficient)}, 64),
           sum},
          64);
    }
    return sum;
  }

  /// An equation over earlier variables gives the value; otherwise the environment does.
  static Operand new_integer(program::Writer& out, const Formula& formula, const std::vector<Operand>& values) {
    const Var variable = count(values);
    for (const Constraint& constraint : formula.arithmetic) {
      const int64_t factor = constraint.term.coefficient(variable);
      if (constraint.relation == Relation::equal && std::abs(factor) == 1 &&
          constraint.term.monomials.back().variable == variable)
        return sum_of(out, constraint.term.scaled(-factor).add(variable, 1), values);
    }
    return out.input(32, INT32_MIN, INT32_MAX, program::kInputChoice);
  }

  /// The calls come before the rule's own fields are written, so that a callee reaches little of the heap.
  std::vector<Operand> build(program::Writer& out, const Plan& plan, std::vector<Operand> values) const {
    const Formula& formula = *plan.formula;
    std::vector<unsigned> mentions(formula.variables.size());
    formula.each_variable([&](Var variable) { ++mentions[variable]; });
    std::vector<bool> open(mentions.size());
    for (const PointsTo& cell : formula.cells) {
      for (const Var value : cell.values)
        open[value] = !graphs_ && formula.is_existential(value) && mentions[value] == 1 && !program_.garbage_collected;
    }
    for (Var variable = count(values); variable < count(formula.variables); ++variable) {
      const Use& use = plan.uses[variable];
      if (use.same != variable || open[variable] || (mentions[variable] == 0 && formula.is_existential(variable))) {
        values.push_back(values[use.same != variable ? use.same : kNil]);
      } else {
        values.push_back(formula.is_pointer(variable) ? new_cell(out, formula, variable, use)
                                                      : new_integer(out, formula, values));
      }
    }
    const auto exclude = [&](Op op, Operand a, Operand b) {
      out.when(out.compute(op, {a, b}, 64), [&] { out.emit(Op::cut); });
    };
    for (const VarPair& pair : formula.distinct) exclude(Op::equal, values[pair.left], values[pair.right]);
    for (const auto& [term, relation] : formula.arithmetic)
      exclude(relation == Relation::equal      ? Op::unequal
              : relation == Relation::distinct ? Op::equal
                                               : Op::less,
              Operand::integer(0), sum_of(out, term, values));
    for (size_t i = 0; i < plan.calls.size(); ++i) {
      std::vector<Operand> operands{{Operand::Kind::function, first_function_ + plan.calls[i]}};
      for (const Var argument : formula.calls[i].arguments) operands.push_back(values[argument]);
      out.emit(Op::call, operands);
    }
    for (const PointsTo& cell : formula.cells) {
      for (uint32_t i = 0; i < count(cell.values); ++i) {
        const program::Record::Field& field = layout_of(cell.record).fields[cell.field_of(i)];
        const uint8_t bits = 8 * std::min(field.size, 8U);
        const Operand value = values[cell.values[i]];
        if (open[cell.values[i]]) continue;
        if (!field.pointer && bits < 32) exclude(Op::unequal, out.compute(Op::truncate, {value}, bits), value);
        out.emit(Op::store, {values[cell.source], field.pointer ? value : out.compute(Op::truncate, {value}, bits)},
                 bits)
            .offset = field.offset;
      }
    }
    return values;
  }

  program::Program& program_;
  const Definitions& definitions_;
  bool graphs_;
  Budget& budget_;
  std::vector<Layout> layouts_;
  std::vector<Mode> modes_;
  IdVector<PredicateId, std::vector<uint32_t>> modes_of_;
  uint32_t first_function_ = 0;
};

}  // namespace

void build_input(program::Program& program, const Precondition& precondition, program::Writer& out,
                 const std::function<void(const Formula&, const std::vector<Operand>&)>& then, Budget& budget) {
  InputBuilder(program, precondition, budget).run(precondition.cases, out, then);
}

std::vector<bool> owned_parameters(const Definitions& definitions, PredicateId predicate) {
  std::vector<std::vector<bool>> owned;
  for (const Predicate& each : definitions.predicates) owned.emplace_back(each.parameters.size());
  for (bool changed = true; std::exchange(changed, false);) {
    for (const PredicateId number : definitions.predicates.ids()) {
      const auto own = [&](Var variable) {
        if (variable != kNil && variable <= owned[number.index].size() && !owned[number.index][variable - 1])
          changed = owned[number.index][variable - 1] = true;
      };
      for (const Formula& rule : definitions.predicates[number].rules) {
        for (const PointsTo& cell : rule.cells) own(cell.source);
        for (const cairn::Call& call : rule.calls) {
          for (size_t i = 0; i < call.arguments.size(); ++i)
            own(owned[call.predicate.index][i] ? call.arguments[i] : kNil);
        }
      }
    }
  }
  return owned[predicate.index];
}

}  // namespace cairn::analysis
