#include "contracts/assuming/callbacks.hpp"

#include <set>

#include "contracts/proving/exploration.hpp"
#include "contracts/proving/unfolding.hpp"

namespace cairn::contracts {

namespace {

constexpr uint64_t kStepsForCallback = 200'000;

/// All memory but the locals is read-only, so it is left to forbid new blocks, and to stop where the function returns.
class CallbackMonitor : public ProofMonitor {
 public:
  using ProofMonitor::ProofMonitor;

  void on_allocate(State& state, Object& /*cell*/) override { raise(state, "it allocates"); }
  bool follows(const State& state, bool returning) override {
    return !returning || state.frames.size() > 1 || state.summary.valid();
  }

 private:
  void on_finish(State& /*state*/, const Value& /*result*/) override {}
};

std::set<uint32_t> with_address_taken(const program::Program& program) {
  std::set<uint32_t> taken;
  const auto note = [&](const program::Operand& operand) {
    if (operand.kind == program::Operand::Kind::function) taken.insert(operand.index);
  };
  for (const program::Function& function : program.functions) {
    for (const program::Instruction& one : function.code)
      std::for_each(one.operands.begin() + (one.op == program::Op::call ? 1 : 0), one.operands.end(), note);
  }
  for (const program::Global& global : program.globals) {
    for (const program::Initializer& item : global.content) note(item.value);
  }
  return taken;
}

void pass_arguments(const program::Function& function, const std::optional<Field>& item, Heaps& heaps, State& state,
                    Choices& choices) {
  for (uint32_t i = 0; i < function.parameters; ++i) {
    Value& argument = state.registers[i];
    if (!item || i >= 2 || !function.registers[i].pointer) {
      argument = state.integer(analysis::Range::all(function.registers[i].bits));
    } else if (i == 1 && state.registers[0].is_pointer() && choices.either()) {
      argument = state.registers[0];
    } else {
      argument = Value::pointer(state.add({}));
      Unfolder(heaps, state, choices).block(argument.id, *item, false, [](const LinearTerm& size) {
        return Linear(size.constant);
      });
      state.objects[argument.id].storage = Storage::environment;
    }
  }
}

bool is_harmless(const analysis::Subject& subject, uint32_t function, const std::optional<Field>& item,
                 Budget& budget) {
  const Abstraction abstraction{{.summaries = false, .owning = false}};
  const Shapes none;
  Heaps heaps(subject, none, {}, abstraction.precision, budget);
  Proof proof;
  CallbackMonitor(heaps, kNone, proof)
      .explore(abstraction, kStepsForCallback, budget, [&](analysis::Explorer& explorer) {
        for_each_case(state_before(subject, function), [&](State& state, Choices& choices) {
          for (Object& global : state.objects) global.fields.clear();
          pass_arguments(subject.program.functions[function], item, heaps, state, choices);
          for (Object& object : state.objects) object.read_only = true;
          explorer.start(std::move(state));
        });
      });
  return proof.status == Proof::Status::proved;
}

}  // namespace

std::vector<uint32_t> harmless_functions(const analysis::Subject& subject, const std::optional<Field>& item,
                                         Budget& budget) {
  std::vector<uint32_t> harmless;
  std::ranges::copy_if(with_address_taken(subject.program), std::back_inserter(harmless),
                       [&](uint32_t function) { return is_harmless(subject, function, item, budget); });
  return harmless;
}

}  // namespace cairn::contracts
