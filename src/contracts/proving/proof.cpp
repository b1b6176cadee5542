#include "contracts/proving/proof.hpp"

#include "contracts/proving/description.hpp"
#include "contracts/proving/exploration.hpp"
#include "contracts/proving/production.hpp"

namespace cairn::contracts {

namespace {

/// Describes the states at the end. A state's note is the case of the precondition that it has come from, and its
/// ghosts are the values of the variables.
class DescribingMonitor : public ProofMonitor {
 public:
  DescribingMonitor(Heaps& heaps, uint32_t stub, Describer& describer, Proof& proof)
      : ProofMonitor(heaps, stub, proof), describer_(describer), contract_(proof.contract) {
    set_variables(contract_.variables.size() - 1);
    for (const Case& one : contract_.before) {
      for (const Claim& claim : one.claims) note_callback(claim.payload);
    }
    for (const Shape& shape : heaps.shapes) {
      for (const Variant& variant : shape.variants) {
        for (const Field& field : variant.fields) note_callback(field);
      }
    }
  }

  bool follows(const State& state, bool returning) override {
    if (returning && item_callbacks_.contains(state.place().function)) require_items(state, 2);
    return ProofMonitor::follows(state, returning);
  }

  bool takes_moments() const override { return destructor_ != kNone; }

  void on_moment(State state, std::vector<State>& next) override {
    if (state.place().function == destructor_) require_items(state, 1);
    ++state.frames.back().place.pc;
    next.push_back(std::move(state));
  }

 private:
  void note_callback(const Field& field) {
    if (field.is_item) item_callbacks_.insert(field.functions.begin(), field.functions.end());
    if (field.is_destructor) destructor_ = field.functions[0];
  }

  void on_finish(State& state, const Value& result) override {
    std::vector<Value> values = state.ghosts;
    values.resize(variables());
    values.insert(values.begin(), Value());
    for (size_t variable = 1; variable < values.size(); ++variable) {
      if (contract_.variables[variable].kind == Variable::Kind::result) values[variable] = result;
    }
    const Case& before = contract_.before[state.notes[0]];
    describer_.add(std::move(state), std::move(values), before);
  }

  Describer& describer_;
  const Contract& contract_;
  std::set<uint32_t> item_callbacks_;
  uint32_t destructor_ = kNone;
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
      const std::vector<Value> apart = produce(contract, contract.before[number], heaps, state, choices, values);
      if (state.numbers.is_contradictory()) return;
      for (uint32_t i = 0; i < function.parameters; ++i) {
        if (values[i + 1].is_undefined()) values[i + 1] = any_value(contract.variables[i + 1], heaps, state);
        state.registers[i] = values[i + 1];
      }
      state.ghosts.assign(values.begin() + 1, values.end());
      state.ghosts.insert(state.ghosts.end(), apart.begin(), apart.end());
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
  Describer describer(proof.contract, heaps, result_shape);
  DescribingMonitor(heaps, stub, describer, proof)
      .explore(abstraction, steps, budget,
               [&](analysis::Explorer& explorer) { start(explorer, heaps, stub, proof.contract, budget); });
  if (proof.status == Proof::Status::proved) describer.finish();
  proof.is_tidy = describer.is_tidy();
  return proof;
}

}  // namespace cairn::contracts
