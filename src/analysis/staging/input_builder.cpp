#include "analysis/staging/input_builder.hpp"

#include <algorithm>
#include <numeric>

#include "forest/draft.hpp"

namespace cairn::analysis {

using program::Op;
using program::Operand;

namespace {

constexpr size_t kMaxModes = 200;

/// For each variable, whether it is an existential that one field holds and nothing else mentions.
std::vector<bool> open_variables(const Formula& formula) {
  const std::vector<uint32_t> mentions = formula.use_counts();
  std::vector<bool> open(mentions.size());
  for (const PointsTo& cell : formula.cells) {
    for (const Var value : cell.values) open[value] = formula.is_existential(value) && mentions[value] == 1;
  }
  return open;
}

bool has_field(const Layout& layout, const program::Record::Field& field) {
  return std::ranges::count(layout.fields, field.offset, &program::Record::Field::offset) > 0;
}

/// The values are in use until then, so that the cells of a heap which is given up do not count as lost.
void cut_when(program::Writer& out, Op op, Operand a, Operand b, const std::vector<Operand>& values) {
  out.when(out.compute(op, {a, b}, 64), [&] { out.emit(Op::cut, values); });
}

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
      program::Writer function("<heap>" + definitions_.predicates[mode.predicate].name);
      function.function.author = program::Author::precondition;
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
      out.when(out.compute(Op::equal, {out.heap_choice(1, 0, 1), Operand::integer(0)}, 1), [&] { then(plans[i]); });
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
    if (!program_.garbage_collected || record == kNone) return cell;
    out.emit(Op::fill, {cell, Operand::integer(0), size}, 8);
    for (const program::Record::Field& field : program_.records[record].fields) {
      if (!has_field(layout_of(use.record), field)) leave_open(out, cell, field);
    }
    return cell;
  }

  /// In C the field is left uninitialised. A missing selector of a graph is null.
  void leave_open(program::Writer& out, Operand cell, const program::Record::Field& field) const {
    if (!program_.garbage_collected || (field.pointer && graphs_)) return;
    const Operand value = field.pointer || field.type.bits == 64
                              ? out.compute(Op::opaque, {}, 64)
                              : out.heap_choice(32, field.type.lowest(), field.type.highest());
    out.emit(Op::store, {cell, value}, 64).offset = field.offset;
  }

  static Operand sum_of(program::Writer& out, const LinearTerm& term, const std::vector<Operand>& values) {
    const auto exactly = [&](Op op, Operand a, Operand b) {
      const Operand result = out.compute(op, {a, b}, 64);
      out.function.code.back().is_signed = true;
      out.function.code.back().role = program::Role::exact;
      return result;
    };
    Operand sum = Operand::integer(term.constant);
    for (const auto& [variable, coefficient] : term.monomials) {
      sum = exactly(
          Op::add,
          coefficient == 1 ? values[variable] : exactly(Op::multiply, values[variable], Operand::integer(coefficient)),
          sum);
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
    return out.heap_choice(64, INT64_MIN, INT64_MAX);
  }

  /// The calls come before the rule's own fields are written, so that a callee reaches little of the heap.
  std::vector<Operand> build(program::Writer& out, const Plan& plan, std::vector<Operand> values) const {
    const Formula& formula = *plan.formula;
    const std::vector<uint32_t> mentions = formula.use_counts();
    const std::vector<bool> open = graphs_ ? std::vector<bool>(mentions.size()) : open_variables(formula);
    for (Var variable = count(values); variable < count(formula.variables); ++variable) {
      const Use& use = plan.uses[variable];
      if (use.same != variable || open[variable] || (mentions[variable] == 0 && formula.is_existential(variable))) {
        values.push_back(values[use.same != variable ? use.same : kNil]);
      } else {
        values.push_back(formula.is_pointer(variable) ? new_cell(out, formula, variable, use)
                                                      : new_integer(out, formula, values));
      }
    }
    const auto exclude = [&](Op op, Operand a, Operand b) { cut_when(out, op, a, b, values); };
    for (const VarPair& pair : formula.distinct) exclude(Op::equal, values[pair.left], values[pair.right]);
    for (const auto& [term, relation] : formula.arithmetic) {
      const Op violation = relation == Relation::equal      ? Op::unequal
                           : relation == Relation::distinct ? Op::equal
                                                            : Op::less;
      // A bound on one variable is tested on that variable, whose range it then narrows.
      const bool is_bound = term.monomials.size() == 1 && std::abs(term.monomials[0].coefficient) == 1;
      if (!is_bound) {
        exclude(violation, Operand::integer(0), sum_of(out, term, values));
      } else if (term.monomials[0].coefficient == 1) {
        exclude(violation, Operand::integer(checked_multiply(term.constant, -1)), values[term.monomials[0].variable]);
      } else {
        exclude(violation, values[term.monomials[0].variable], Operand::integer(term.constant));
      }
    }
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
        if (open[cell.values[i]]) {
          leave_open(out, values[cell.source], field);
          continue;
        }
        const Operand stored = field.pointer ? value : fitted(out, value, field.type, bits, values);
        out.emit(Op::store, {values[cell.source], stored}, bits).offset = field.offset;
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

Operand fitted(program::Writer& out, Operand value, program::IntegerType type, uint8_t bits,
               const std::vector<Operand>& held) {
  if (type.is_other)
    throw GiveUp("a precondition on a bit-field, a floating-point number or a struct's value is not supported");
  cut_when(out, Op::less, value, Operand::integer(type.lowest()), held);
  cut_when(out, Op::less, Operand::integer(type.highest()), value, held);
  return bits < 64 ? out.compute(Op::truncate, {value}, bits) : value;
}

std::vector<program::Record::Field> open_pointers(const program::Program& program, const Precondition& precondition) {
  const std::vector<Layout> layouts = layouts_of(precondition.definitions, program);
  std::vector<program::Record::Field> fields;
  const auto look_at = [&](const Formula& formula) {
    const std::vector<bool> open = open_variables(formula);
    for (const PointsTo& cell : formula.cells) {
      Layout known{layouts[cell.record.index].record};
      for (size_t i = 0; known.record != kNone && i < cell.values.size(); ++i) {
        if (!open[cell.values[i]]) known.fields.push_back(layouts[cell.record.index].fields[i]);
      }
      if (known.record == kNone) continue;
      std::ranges::copy_if(
          program.records[known.record].fields, std::back_inserter(fields),
          [&](const program::Record::Field& field) { return field.pointer && !has_field(known, field); });
    }
  };
  for (size_t i = 0; !precondition.graphs && i < precondition.cases.size(); ++i) {
    look_at(precondition.cases[i]);
    for (const PredicateId predicate : precondition.definitions.reachable_from(precondition.cases[i]))
      std::ranges::for_each(precondition.definitions.predicates[predicate].rules, look_at);
  }
  return fields;
}

std::set<std::pair<uint32_t, uint32_t>> constrained_fields(const Definitions& definitions, const Formula& formula) {
  std::set<std::pair<uint32_t, uint32_t>> fields;
  for (const PredicateId predicate : definitions.reachable_from(formula)) {
    for (const Formula& rule : definitions.predicates[predicate].rules) {
      const std::vector<bool> open = open_variables(rule);
      for (const PointsTo& cell : rule.cells) {
        for (uint32_t i = 0; i < count(cell.values); ++i) {
          if (!open[cell.values[i]]) fields.emplace(cell.record.index, cell.field_of(i));
        }
      }
    }
  }
  return fields;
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
