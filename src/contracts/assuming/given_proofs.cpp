#include "contracts/assuming/given_proofs.hpp"

#include <fmt/format.h>

#include "analysis/state/reach.hpp"
#include "analysis/state/text.hpp"
#include "contracts/assuming/making.hpp"
#include "contracts/assuming/matching.hpp"
#include "contracts/assuming/stand_ins.hpp"
#include "contracts/language/predicates.hpp"
#include "contracts/proving/exploration.hpp"

namespace cairn::contracts {

namespace {

constexpr uint64_t kStepsForAttempt = 6'000'000;

program::IntegerType integer_type(const program::Type& type, unsigned bits) {
  return {static_cast<uint8_t>(bits), type.kind == program::Type::Kind::integer && type.integer.is_unsigned};
}

}  // namespace

/// Carries out the calls of declared functions. In the proof of a function, a state's ghosts are the values of the free
/// variables of the precondition, and its notes say which of those are unsigned, and how wide.
class GivenMonitor : public ProofMonitor {
 public:
  GivenMonitor(const GivenProver& prover, const program::Signature* signature, Heaps& heaps, uint32_t stub,
               GivenProof& result, Budget& budget)
      : ProofMonitor(heaps, stub, result.proof),
        prover_(prover),
        program_(heaps.subject.program),
        signature_(signature),
        uses_(result.uses),
        budget_(budget) {}

  void start(analysis::Explorer& explorer, uint32_t stub) {
    if (signature_ == nullptr) return explorer.start(heaps().subject.initial_state());
    const GivenContract& contract = *prover_.contract_of(signature_->function);
    bool is_satisfiable = false;
    for (const Clause& clause : contract.before) {
      for_each_case(state_before(heaps().subject, stub), [&](State& state, Choices& choices) {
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
    const uint32_t function = state.place().function;
    const auto signature = std::ranges::find(prover_.interface_.declared, function, &program::Signature::function);
    if (signature != prover_.interface_.declared.end()) return call(*signature, state, next);
    ++state.frames.back().place.pc;
    if (function == prover_.callbacks_[0]) return_anything(state);
    next.push_back(std::move(state));
  }

  void on_access(State& state, Object& cell, bool /*writing*/) override {
    for (const StructLayout& layout : prover_.given_.layouts) {
      if (layout.is_opaque && layout.form.record == cell.record)
        raise(state, "the program looks into '" + layout.form.struct_name + "', whose layout it does not declare");
    }
  }

 private:
  Valuation valuation_for(State& state, Choices& choices) {
    budget_.tick(60 + 4 * state.objects.size());
    return {prover_.given_, prover_.callbacks_, heaps(), state, choices};
  }

  Binding binding_for(const Value& value, uint32_t type, const program::Register& place, Valuation& values) const {
    return {value.is_undefined() ? values.any_bits(place.bits) : heaps().subject.resolved(value, values.state),
            integer_type(prover_.interface_.types[type], place.bits)};
  }

  void return_anything(State& state) const {
    const program::Place site = state.frames[state.frames.size() - 2].place;
    const program::Instruction& instruction = instruction_at(program_, site);
    state.frames.back().place.pc = kStepsToReturn;
    if (instruction.results == 0) return;
    const unsigned bits = program_.functions[site.function].registers[instruction.result].bits;
    state.registers[state.frames.back().first_register] = state.integer(analysis::Range::all(bits));
  }

  void call(const program::Signature& signature, const State& caller, std::vector<State>& next) {
    const program::Function& function = program_.functions[signature.function];
    const GivenContract& contract = *prover_.contract_of(signature.function);
    if (!contract.obstacle.empty()) throw GiveUp(contract.obstacle);
    if (std::ranges::count(uses_, function.name) == 0) uses_.push_back(function.name);
    for_each_case(caller, [&](State& state, Choices& choices) {
      Valuation values = valuation_for(state, choices);
      std::vector<Binding> arguments(1);
      for (uint32_t i = 0; i < function.parameters; ++i)
        arguments.push_back(binding_for(state.registers[state.frames.back().first_register + i],
                                        signature.parameters[i].type, function.registers[i], values));
      const bool holds =
          std::ranges::any_of(contract.before, [&](const Clause& clause) { return match(clause, arguments, values); });
      if (state.numbers.is_contradictory()) return;
      if (!holds) raise(state, "the precondition is not proved");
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
        if (clause.has_other_blocks) throw GiveUp("it leaves blocks that it does not describe");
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
    const std::vector<uint32_t> any_callback{prover_.callbacks_[0]};
    Valuation values(prover_.given_, any_callback, heaps(), state, choices);
    budget_.tick(100);
    std::vector<Binding> free(contract.names.size() + 1);
    for (uint32_t i = 0; i < function.parameters; ++i) {
      if (!clause.formula.is_pointer(i + 1))
        free[i + 1] = binding_for({}, signature_->parameters[i].type, function.registers[i], values);
    }
    hand_over_globals(contract, clause, free, values);
    if (clause.has_other_blocks) throw GiveUp("its precondition has blocks that it does not describe");
    make(clause, std::move(free), values);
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
  }

  /// Whether the parcels are all blocks of the heap, so that nothing is lost.
  bool is_all(const Clause& clause, const Valuation& values) const {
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
    const GivenContract& contract = *prover_.contract_of(signature_->function);
    for_each_case(end, [&](State& state, Choices& choices) {
      Valuation values = valuation_for(state, choices);
      std::vector<Binding> free(1);
      for (size_t i = 0; i < state.ghosts.size(); ++i)
        free.push_back(
            {state.ghosts[i], {static_cast<uint8_t>(state.notes[i] != 0 ? state.notes[i] : 64), state.notes[i] != 0}});
      if (signature_->results.size() == 1)
        free.push_back(binding_for(result, signature_->result, signature_->results[0], values));
      const auto holds = [&](const Clause& clause) { return match(clause, free, values) && is_all(clause, values); };
      if (std::ranges::none_of(contract.after, holds) && !state.numbers.is_contradictory())
        throw GiveUp("the postcondition is not proved, or does not own all that is left of the heap");
    });
  }

  const GivenProver& prover_;
  const program::Program& program_;
  const program::Signature* signature_;  ///< null for a whole program
  std::vector<std::string>& uses_;
  Budget& budget_;
};

GivenProver::GivenProver(const ContractFile& file, program::Module& module, Budget& budget)
    : path_(file.path()),
      given_(file.fit(module, budget)),
      interface_(module.interface),
      is_counted_(given_.shapes.size()) {
  add_stand_ins(module);
  callbacks_ = add_callback(module.program);
  for (const auto& [function, contract] : given_.by_function) {
    for (const auto* clauses : {&contract.before, &contract.after}) {
      for (const Clause& clause : *clauses) {
        for (const SpineAtom& spine : clause.spines)
          is_counted_[spine.shape] = is_counted_[spine.shape] || spine.length != kNone;
      }
    }
  }
}

const GivenContract* GivenProver::contract_of(uint32_t function) const {
  const auto found = given_.by_function.find(function);
  return found != given_.by_function.end() ? &found->second : nullptr;
}

GivenProof GivenProver::prove(const analysis::Subject& subject, const program::Signature* signature, uint32_t stub,
                              Budget& budget) const {
  std::vector<Abstraction> attempts(4, {{.paths = 512, .owning = false}});
  attempts[1].precision.summaries = attempts[2].precision.summaries = false;
  attempts[1].precision.fine_arrays = attempts[2].precision.splits_all = attempts[3].forgets_stale_links = true;
  attempts[1].precision.whole_heap = attempts[2].precision.whole_heap = true;
  GivenProof first;
  for (const Abstraction& abstraction : attempts) {
    GivenProof result{{.visited = std::vector<bool>(subject.executable.size())}};
    Heaps heaps(subject, given_.shapes, is_counted_, abstraction.precision, budget);
    GivenMonitor monitor(*this, signature, heaps, stub, result, budget);
    monitor.explore(abstraction, kStepsForAttempt, budget,
                    [&](analysis::Explorer& explorer) { monitor.start(explorer, stub); });
    Proof& proof = result.proof;
    if (subject.tracer)
      subject.tracer(fmt::format("with contracts, {}; {} states; {}", to_text(abstraction.precision), proof.states,
                                 proof.problem));
    proof.states += first.proof.states;
    if (proof.status == Proof::Status::proved || proof.status == Proof::Status::unsupported) return result;
    first.proof.states = proof.states;
    if (first.proof.problem.empty() || first.proof.status == Proof::Status::needs_whole_heap) first = std::move(result);
  }
  if (first.proof.problem.empty()) first.proof.problem = "the invariants did not settle";
  return first;
}

GivenProof GivenProver::prove_program(const analysis::Subject& subject, Budget& budget) const {
  return prove(subject, nullptr, kNone, budget);
}

GivenProof GivenProver::prove_function(const analysis::Subject& subject, const program::Signature& signature,
                                       uint32_t stub, Budget& budget) const {
  const GivenContract& contract = *contract_of(signature.function);
  if (!contract.obstacle.empty()) return {{.status = Proof::Status::unsupported, .problem = contract.obstacle}};
  return prove(subject, &signature, stub, budget);
}

}  // namespace cairn::contracts
