#include "contracts/assuming/given_monitor.hpp"

#include <algorithm>

#include "analysis/state/reach.hpp"
#include "contracts/assuming/making.hpp"
#include "contracts/assuming/matching.hpp"
#include "contracts/assuming/stand_ins.hpp"
#include "contracts/language/predicates.hpp"
#include "contracts/proving/exploration.hpp"

namespace cairn::contracts {

namespace {

program::IntegerType integer_type(const program::Type& type, unsigned bits) {
  return {static_cast<uint8_t>(bits), type.kind == program::Type::Kind::integer && type.integer.is_unsigned};
}

/// In the proof of a function, a state's ghosts are the values of the free
/// variables of the precondition, and its notes say which of those are unsigned, and how wide.
class GivenMonitor : public ProofMonitor {
 public:
  GivenMonitor(const GivenTask& task, Heaps& heaps, GivenProof& result, Budget& budget)
      : ProofMonitor(heaps, task.stub, result.proof),
        task_(task),
        program_(heaps.subject.program),
        signature_(task.signature),
        uses_(result.uses),
        budget_(budget) {}

  void start(analysis::Explorer& explorer) {
    if (signature_ == nullptr) return explorer.start(heaps().subject.initial_state());
    const GivenContract& contract = *task_.contract;
    set_variables(contract.names.size());
    bool is_satisfiable = false;
    for (const Clause& clause : contract.before) {
      for_each_case(state_before(heaps().subject, task_.stub), [&](State& state, Choices& choices) {
        enter(contract, clause, state, choices);
        if (state.numbers.is_contradictory()) return;
        is_satisfiable = true;
        explorer.start(std::move(state));
      });
    }
    if (!is_satisfiable) throw GiveUp("no state satisfies its precondition, so the contract says nothing");
  }

  bool takes_moments() const override { return true; }

  void on_moment(State state, std::vector<State>& next) override {
    const uint32_t function = task_.meaning.original_of(state.place().function);
    const auto signature = std::ranges::find(task_.interface.declared, function, &program::Signature::function);
    if (signature != task_.interface.declared.end()) return call(*signature, state, next);
    ++state.frames.back().place.pc;
    if (function == task_.meaning.item_callbacks[0]) require_items(state, 2);
    if (function == task_.meaning.destructors[0]) require_items(state, 1);
    if (function == task_.meaning.item_callbacks[0] || function == task_.meaning.callbacks[0]) return_anything(state);
    next.push_back(std::move(state));
  }

  void on_access(State& state, Object& cell, bool /*writing*/) override {
    for (const StructLayout& layout : task_.given.layouts) {
      if (layout.is_opaque && layout.form.record == cell.record)
        raise(state, "the program looks into '" + layout.form.struct_name + "', whose layout it does not declare");
    }
  }

 private:
  Valuation valuation_for(State& state, Choices& choices) {
    budget_.tick(60 + 4 * state.objects.size());
    return {task_.given, task_.meaning, heaps(), state, choices};
  }

  Binding binding_for(const Value& value, uint32_t type, const program::Register& place, Valuation& values) const {
    return {value.is_undefined() ? values.any_bits(place.bits) : heaps().subject.resolved(value, values.state),
            integer_type(task_.interface.types[type], place.bits)};
  }

  void return_anything(State& state) const {
    const program::Place site = state.frames[state.frames.size() - 2].place;
    const program::Instruction& instruction = instruction_at(program_, site);
    state.frames.back().place.pc = kStepsToReturn;
    if (instruction.results == 0) return;
    const unsigned bits = program_.functions[site.function].registers[instruction.result].bits;
    state.registers.back() = state.integer(analysis::Range::all(bits));
  }

  void call(const program::Signature& signature, const State& caller, std::vector<State>& next) {
    const program::Function& function = program_.functions[signature.function];
    const std::vector<GivenContract>& all = task_.given.by_function.at(signature.function);
    if (!all[0].obstacle.empty()) throw GiveUp(all[0].obstacle);
    const bool has_items =
        task_.meaning.has_chosen_items() || (task_.contract != nullptr && speaks_of_items(task_.contract->supplement));
    const auto is_allowed = [&](const GivenContract& one) {
      return &one == all.data() || (one.obstacle.empty() && (has_items || !speaks_of_items(one.supplement)) &&
                                    (task_.uses_cells || !names_cells(one.supplement)));
    };
    if (std::ranges::count(uses_, function.name) == 0) uses_.push_back(function.name);
    for_each_case(caller, [&](State& state, Choices& choices) {
      Valuation values = valuation_for(state, choices);
      std::vector<Binding> arguments(1);
      for (uint32_t i = 0; i < function.parameters; ++i)
        arguments.push_back(binding_for(state.registers[state.frames.back().first_register + i],
                                        signature.parameters[i].type, function.registers[i], values));
      const auto fits = [&](const GivenContract& one) {
        return is_allowed(one) &&
               std::ranges::any_of(one.before, [&](const Clause& clause) { return match(clause, arguments, values); });
      };
      const auto chosen = std::find_if(all.rbegin(), all.rend(), fits);
      if (state.numbers.is_contradictory()) return;
      if (chosen == all.rend()) raise(state, "the precondition is not proved");
      const GivenContract& contract = *chosen;
      values.bindings.resize(contract.names.size() + 1);
      const size_t known = next.size();
      for (const Clause& clause : contract.after) come_back(signature, clause, values, next);
      if (next.size() == known && !contract.after.empty()) raise(state, "no case of the postcondition fits");
    });
  }

  void come_back(const program::Signature& signature, const Clause& clause, const Valuation& before,
                 std::vector<State>& next) {
    for_each_case(before.state, [&](State& state, Choices& choices) {
      Valuation values = valuation_for(state, choices);
      values.parcels = before.parcels;
      std::vector<Binding> free = before.bindings;
      const Var result = count(free);
      if (signature.results.size() == 1 && !signature.results[0].pointer)
        free.push_back(binding_for({}, signature.result, signature.results[0], values));
      try {
        make(clause, std::move(free), values);
        if (clause.has_other_blocks)
          throw GiveUp("it leaves blocks, or a change to the C library's state, that it does not describe");
        free_the_rest(values);
      } catch (const BudgetExhausted&) {
        throw;
      } catch (const GiveUp& reason) {
        if (state.numbers.is_contradictory()) return;
        raise(before.state, std::string("by the postcondition, ") + reason.what());
      }
      if (state.numbers.is_contradictory()) return;
      const uint32_t first = state.frames.back().first_register + count(signature.parameters);
      for (size_t i = 0; i < signature.results.size(); ++i) {
        const Value value = result <= clause.formula.free_count ? values[result].value : Value();
        state.registers[first + i] = value.is_undefined() ? values.any_bits(signature.results[i].bits) : value;
      }
      state.glimpses.clear();
      forget_errno(heaps().subject, state);
      state.frames.back().place.pc = kStepsToReturn;
      next.push_back(std::move(state));
    });
  }

  /// The module's variables hold anything, but for what the precondition says of those that it names.
  void hand_over_globals(const GivenContract& contract, const Clause& clause, std::vector<Binding>& free,
                         Valuation& values) const {
    for (uint32_t global = 0; global < count(values.state.globals); ++global) {
      const Value address = values.state.globals[global];
      const program::Global& own = program_.globals[global];
      if (!address.is_pointer() || own.library || own.constant) continue;
      values.state.objects[address.id].fields.clear();
      for (Var variable = count(signature_->parameters) + 1; variable < count(free); ++variable) {
        if (contract.names[variable - 1] != identifier(own.name) || !clause.formula.is_pointer(variable)) continue;
        free[variable] = {address};
        values.parcels.push_back({Parcel::Kind::cell, address.id, 0, own.size});
      }
    }
  }

  void enter(const GivenContract& contract, const Clause& clause, State& state, Choices& choices) {
    const program::Function& function = program_.functions[signature_->function];
    const Interpretation any{{task_.meaning.callbacks[0]},
                             {task_.meaning.item_callbacks[0]},
                             {task_.meaning.destructors[0]},
                             task_.meaning.own_function};
    Valuation values(task_.given, any, heaps(), state, choices);
    values.copies = kCopies;
    budget_.tick(100);
    std::vector<Binding> free(contract.names.size() + 1);
    for (uint32_t i = 0; i < function.parameters; ++i) {
      if (!clause.formula.is_pointer(i + 1))
        free[i + 1] = binding_for({}, signature_->parameters[i].type, function.registers[i], values);
    }
    hand_over_globals(contract, clause, free, values);
    if (clause.has_other_blocks) throw GiveUp("its precondition has blocks that it does not describe");
    make(clause, std::move(free), values);
    if (!std::ranges::all_of(values.parcels, &Parcel::is_returned))
      throw GiveUp("a case of its precondition does not own a global that it names");
    for (Var variable = 1; variable <= contract.names.size(); ++variable) {
      Binding& own = values[variable];
      if (own.number && !(state.numbers.holds(INT64_MAX - *own.number) && state.numbers.holds(*own.number - INT64_MIN)))
        throw GiveUp("'" + contract.names[variable - 1] + "' may not fit 64 bits");
      if (own.number) own = {Value::of(state.numbers.term(*own.number))};
      if (!own.is_bound()) own = {clause.formula.is_pointer(variable) ? values.any_pointer() : values.any_bits(64)};
      state.ghosts.push_back(own.value);
      state.notes.push_back(own.type.is_unsigned ? own.type.bits : 0);
      if (variable <= function.parameters) state.registers[variable - 1] = own.value;
    }
    state.ghosts.insert(state.ghosts.end(), values.apart.begin(), values.apart.end());
  }

  /// Whether the parcels are all blocks of the heap, so that nothing is lost, and else only globals that were handed
  /// over.
  bool is_all(const Clause& clause, const Valuation& values) const {
    const auto is_foreign = [&](const Parcel& parcel) {
      const Object& own = values.state.objects[parcel.object];
      return parcel.kind != Parcel::Kind::constant && own.storage != Storage::heap &&
             std::ranges::count(values.state.ghosts, Value::pointer(parcel.object)) == 0;
    };
    if (std::ranges::any_of(values.parcels, is_foreign) || (heaps().leaves_more && !clause.has_other_blocks))
      return false;
    for (uint32_t object = 0; !clause.has_other_blocks && object < count(values.state.objects); ++object) {
      const Object& own = values.state.objects[object];
      const auto is_its = [&](const Parcel& parcel) {
        return parcel.object == object && parcel.kind != Parcel::Kind::constant && parcel.offset == 0;
      };
      if (own.form <= Form::part && own.storage == Storage::heap && std::ranges::none_of(values.parcels, is_its))
        return false;
    }
    const auto is_complete = [&](const Parcel& parcel) {
      const Object& own = values.state.objects[parcel.object];
      return parcel.kind == Parcel::Kind::spine || !owns_blocks(values.state, own, heaps());
    };
    return clause.has_other_blocks || std::ranges::all_of(values.parcels, is_complete);
  }

  void on_finish(State& end, const Value& result) override {
    const GivenContract& contract = *task_.contract;
    for_each_case(end, [&](State& state, Choices& choices) {
      Valuation values = valuation_for(state, choices);
      std::vector<Binding> free(1);
      for (size_t i = 0; i < variables(); ++i)
        free.push_back(
            {state.ghosts[i], {static_cast<uint8_t>(state.notes[i] != 0 ? state.notes[i] : 64), state.notes[i] != 0}});
      if (signature_->results.size() == 1)
        free.push_back(binding_for(result, signature_->result, signature_->results[0], values));
      const auto holds = [&](const Clause& clause) { return match(clause, free, values) && is_all(clause, values); };
      if (std::ranges::none_of(contract.after, holds) && !state.numbers.is_contradictory())
        throw GiveUp("the postcondition is not proved, or does not own all that is left of the heap");
    });
  }

  const GivenTask& task_;
  const program::Program& program_;
  const program::Signature* signature_;  ///< null for a whole program
  std::vector<std::string>& uses_;
  Budget& budget_;
};

}  // namespace

GivenProof explore_with_contracts(const GivenTask& task, Heaps& heaps, const Abstraction& abstraction, uint64_t steps,
                                  Budget& budget) {
  GivenProof result{{.visited = std::vector<bool>(heaps.subject.executable.size())}};
  GivenMonitor monitor(task, heaps, result, budget);
  monitor.explore(abstraction, steps, budget, [&](analysis::Explorer& explorer) { monitor.start(explorer); });
  return result;
}

}  // namespace cairn::contracts
