#include "contracts/proving/proof.hpp"

#include "analysis/explore/explorer.hpp"
#include "analysis/state/reach.hpp"
#include "contracts/proving/description.hpp"
#include "contracts/proving/production.hpp"

namespace cairn::contracts {

namespace {

using analysis::Alarm;
using program::Op;

/// Looks for lost blocks, in which borrowed ones do not count, and describes the states at the end. A state's note is
/// the case of the precondition that it has come from, and its ghosts are the values of the variables.
class ContractMonitor : public analysis::Monitor {
 public:
  ContractMonitor(Heaps& heaps, uint32_t stub, Describer& describer, Proof& proof)
      : heaps_(heaps), stub_(stub), describer_(describer), proof_(proof) {}

  void on_free(State& state, const Object& cell) override {
    if (cell.read_only) raise(state, "what is freed may be constant, or someone else's");
  }

  bool follows(const State& state, bool /*returning*/) override {
    proof_.visited[heaps_.subject.executable.number_of(state.place())] = true;
    return true;
  }

  bool on_garbage(State& state) override {
    const std::vector<bool> reached = reached_from(state, roots_of(state), heaps_);
    for (size_t number = 0; number < reached.size(); ++number) {
      const Object& object = state.objects[number];
      state.may_have_lost = state.may_have_lost || (!reached[number] && object.form <= Form::part &&
                                                    object.mark != kBorrowed && object.storage != Storage::environment);
    }
    if (state.may_have_lost && !state.numbers.is_contradictory()) raise(state, "a block may be lost");
    return false;
  }

  bool on_end(State& state, std::vector<State>& /*next*/) override {
    const program::Instruction& end = instruction_at(heaps_.subject.program, state.place());
    if (state.numbers.is_contradictory()) return true;
    proof_.may_fail_assertion = proof_.may_fail_assertion || end.op == Op::error;
    if (state.place().function != stub_) return true;
    clear_dead(state, heaps_.subject, false, true);
    on_garbage(state);
    std::vector<Value> values = state.ghosts;
    values.insert(values.begin(), Value());
    for (size_t variable = 1; variable < values.size(); ++variable) {
      if (proof_.contract.variables[variable].kind == Variable::Kind::result)
        values[variable] = state.registers[end.operands[0].index];
    }
    const Case& before = proof_.contract.before[state.notes[0]];
    describer_.add(std::move(state), std::move(values), before);
    return true;
  }

 private:
  [[noreturn]] void raise(const State& state, const char* what) const {
    throw alarm_at(heaps_.subject.program, state, Alarm::Kind::leak, what);
  }

  Heaps& heaps_;
  uint32_t stub_;
  Describer& describer_;
  Proof& proof_;
};

std::vector<bool> counted_shapes(const Shapes& shapes, const Contract& contract) {
  std::vector<bool> counted(shapes.size());
  for (const Shape& shape : shapes) {
    for (const Variant& variant : shape.variants) {
      for (const Field& field : variant.fields) {
        if (field.counter != kNone) counted[field.shape] = true;
      }
    }
  }
  for (const Case& one : contract.before) {
    for (const Claim& claim : one.claims) {
      if (claim.length && shapes[claim.shape].is_recursive()) counted[claim.shape] = true;
    }
  }
  return counted;
}

/// All that the library keeps of earlier calls and that a module can see is `errno`.
State state_before(const analysis::Subject& subject, uint32_t stub) {
  State state = subject.initial_state();
  state.frames = {{{stub, 0}}};
  state.registers.assign(subject.program.functions[stub].registers.size(), {});
  for (size_t global = 0; global < state.globals.size(); ++global) {
    if (state.globals[global].is_pointer() && subject.program.globals[global].name.find("errno") != std::string::npos)
      state.objects[state.globals[global].id].fields.clear();
  }
  return state;
}

void start(analysis::Explorer& explorer, Heaps& heaps, uint32_t stub, const Contract& contract, Budget& budget) {
  const program::Function& function = heaps.subject.program.functions[stub];
  for (uint32_t number = 0; number < count(contract.before); ++number) {
    bool is_satisfiable = false;
    for_each_case(state_before(heaps.subject, stub), [&](State& state, Choices& choices) {
      budget.tick(100);
      std::vector<Value> values(contract.variables.size());
      for (size_t variable = 1; variable < values.size(); ++variable) {
        const Variable& own = contract.variables[variable];
        if (own.kind == Variable::Kind::global) values[variable] = state.globals[own.global];
        if (variable <= function.parameters && !own.is_pointer)
          values[variable] = state.integer(analysis::Range::all(function.registers[variable - 1].bits));
      }
      produce(contract, contract.before[number], heaps, state, choices, values);
      if (state.numbers.is_contradictory()) return;
      for (uint32_t i = 0; i < function.parameters; ++i) {
        if (values[i + 1].is_undefined()) values[i + 1] = any_value(contract.variables[i + 1], heaps, state);
        state.registers[i] = values[i + 1];
      }
      state.ghosts.assign(values.begin() + 1, values.end());
      state.notes = {number};
      is_satisfiable = true;
      explorer.start(std::move(state));
    });
    if (!is_satisfiable) throw GiveUp("no state satisfies a case of the precondition");
  }
}

}  // namespace

Proof prove(const analysis::Subject& subject, const Shapes& shapes, uint32_t stub, uint32_t result_shape,
            Contract contract, const Abstraction& abstraction, uint64_t steps, Budget& budget) {
  Proof proof{.contract = std::move(contract), .visited = std::vector<bool>(subject.executable.size())};
  Heaps heaps(subject, shapes, counted_shapes(shapes, proof.contract), abstraction.precision, budget);
  heaps.forgets_stale_links = abstraction.forgets_stale_links;
  Describer describer(proof.contract, heaps, result_shape);
  ContractMonitor monitor(heaps, stub, describer, proof);
  analysis::Explorer explorer(subject, analysis::Property::termination, heaps, abstraction.precision, monitor, budget);
  try {
    bool is_finished = false;
    budget.attempt(2 * steps, [&] {
      start(explorer, heaps, stub, proof.contract, budget);
      is_finished = explorer.run(steps);
    });
    if (is_finished) describer.finish();
    proof.status = is_finished ? Proof::Status::proved : Proof::Status::unfinished;
    proof.is_tidy = describer.is_tidy();
  } catch (const Alarm& alarm) {
    proof.status = alarm.kind == Alarm::Kind::foreign       ? Proof::Status::needs_whole_heap
                   : alarm.kind == Alarm::Kind::unsupported ? Proof::Status::unsupported
                                                            : Proof::Status::alarm;
    proof.problem = to_text(subject.program, alarm);
    proof.place = alarm.place;
  } catch (const FootprintTooSmall&) {
    proof.status = Proof::Status::needs_more_memory;
    proof.problem = "it may overwrite a pointer to memory that its precondition leaves out";
  } catch (const BudgetExhausted&) {
    throw;
  } catch (const GiveUp& reason) {
    proof.status = Proof::Status::alarm;
    proof.problem = reason.what();
  }
  proof.states = explorer.size();
  return proof;
}

}  // namespace cairn::contracts
