#include "contracts/assuming/callbacks.hpp"

#include <set>

#include "contracts/proving/exploration.hpp"
#include "contracts/proving/unfolding.hpp"

namespace cairn::contracts {

namespace {

constexpr uint64_t kStepsForCallback = 200'000;

/// All memory but the locals is read-only, so it is left to forbid new blocks, and to stop where the function returns.
/// The exception is the item of a destructor, which is the state's ghost.
class CallbackMonitor : public ProofMonitor {
 public:
  using ProofMonitor::ProofMonitor;

  void on_allocate(State& state, Object& /*cell*/) override { raise(state, "it allocates"); }
  bool follows(const State& state, bool returning) override {
    if (!returning || state.frames.size() > 1 || state.summary.valid()) return true;
    for (const Value& item : state.ghosts) {
      if (!item.is_pointer() || state.objects[item.id].form != Form::freed) raise(state, "it may not free its item");
    }
    return false;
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

Value new_item(const Field& item, Heaps& heaps, State& state, Choices& choices) {
  const uint32_t object = state.add({});
  Unfolder(heaps, state, choices).block(object, item, false, [](const LinearTerm& size) {
    return Linear(size.constant);
  });
  return Value::pointer(object);
}

/// The functions that are proved from every state in which `pass` has changed their arguments, which are any numbers.
template <class Pass>
std::vector<uint32_t> proved_functions(const analysis::Subject& subject, Budget& budget, const Pass& pass) {
  const Abstraction abstraction{{.summaries = false, .owning = false}};
  const Shapes none;
  const auto is_proved = [&](uint32_t number) {
    const program::Function& function = subject.program.functions[number];
    Heaps heaps(subject, none, {}, abstraction.precision, budget);
    Proof proof;
    CallbackMonitor(heaps, kNone, proof)
        .explore(abstraction, kStepsForCallback, budget, [&](analysis::Explorer& explorer) {
          for_each_case(state_before(subject, number), [&](State& state, Choices& choices) {
            for (Object& global : state.objects) {
              global.fields.clear();
              global.read_only = true;
            }
            for (uint32_t i = 0; i < function.parameters; ++i)
              state.registers[i] = state.integer(analysis::Range::all(function.registers[i].bits));
            pass(function, heaps, state, choices);
            explorer.start(std::move(state));
          });
        });
    return proof.status == Proof::Status::proved;
  };
  std::vector<uint32_t> proved;
  std::ranges::copy_if(with_address_taken(subject.program), std::back_inserter(proved), is_proved);
  return proved;
}

}  // namespace

std::vector<uint32_t> harmless_functions(const analysis::Subject& subject, const std::optional<Field>& item,
                                         Budget& budget) {
  const auto pass = [&](const program::Function& function, Heaps& heaps, State& state, Choices& choices) {
    for (uint32_t i = 0; item && i < std::min(function.parameters, 2U); ++i) {
      if (!function.registers[i].pointer) continue;
      const bool is_twice = i == 1 && state.registers[0].is_pointer() && choices.either();
      state.registers[i] = is_twice ? state.registers[0] : new_item(*item, heaps, state, choices);
      state.objects[state.registers[i].id].storage = Storage::environment;
      state.objects[state.registers[i].id].read_only = true;
    }
  };
  return proved_functions(subject, budget, pass);
}

std::vector<uint32_t> destructors_for(const analysis::Subject& subject, const Field& item, Budget& budget) {
  const auto pass = [&](const program::Function& function, Heaps& heaps, State& state, Choices& choices) {
    if (function.parameters != 1 || !function.registers[0].pointer) throw GiveUp("it takes no item");
    state.registers[0] = new_item(item, heaps, state, choices);
    state.ghosts = {state.registers[0]};
  };
  return proved_functions(subject, budget, pass);
}

}  // namespace cairn::contracts
