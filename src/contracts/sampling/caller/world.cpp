#include "contracts/sampling/caller/world.hpp"

#include <algorithm>

namespace cairn::contracts {

using machine::Word;

World::World(const Library& library, const machine::Executable& executable, Budget& budget)
    : library_(&library), executable_(&executable), budget_(&budget), machine_(executable, &machine::Request::usual) {
  while (machine_.place() != program::Place{library.program.start, library.idle} && machine_.step()) budget.tick();
  for (const Library::Global& global : library.globals)
    roots.push_back(
        {kNone, global.type, machine_.memory().address_of({program::Operand::Kind::global, global.number})});
  take_snapshot();
}

uint32_t World::number(int64_t value) {
  run({Command::Kind::number, {slots_, value}});
  return slots_++;
}

uint32_t World::allocate(int64_t bytes, const Gift& gift) {
  run({Command::Kind::allocate, {slots_, bytes}});
  Gift& kept = gifts[held(slots_).block] = gift;
  kept.slot = slots_;
  return slots_++;
}

uint32_t World::address(program::Operand::Kind kind, uint32_t index) {
  run({Command::Kind::address, {slots_, library_->address_number(kind, index)}});
  return slots_++;
}

uint32_t World::fetch(uint32_t cell) {
  const Cell& own = snapshot_->cells[cell];
  if (own.parent == kNone) {
    const Root& root = roots[own.root];
    return root.slot != kNone
               ? root.slot
               : address(program::Operand::Kind::global, root.address.block - count(library_->program.functions));
  }
  const Cell& parent = snapshot_->cells[own.parent];
  const uint32_t from = fetch(own.parent);
  const uint32_t slot = parent.parent == kNone ? slots_++ : from;
  run({Command::Kind::load, {slot, from, own.parent_offset - parent.entry}});
  return slot;
}

Observation World::call(uint32_t signature, const std::vector<int64_t>& arguments, uint32_t& results,
                        const Environment& environment) {
  results = slots_;
  slots_ += count(library_->interface.signatures[signature].results);
  Command command{Command::Kind::call, {results}, signature};
  command.operands.insert(command.operands.end(), arguments.begin(), arguments.end());
  Observation observation;
  run(std::move(command), environment, &observation);
  return observation;
}

Word World::held(uint32_t slot) const {
  const Word slots =
      machine_.memory().address_of({program::Operand::Kind::global, library_->slots, slot * library_->word()});
  return machine_.memory().peek(slots, library_->program.pointer_bits);
}

/// A real callback is consistent, and code may rely on that. Two keys share each hash, so that chains grow.
int64_t World::answer_as_callback() const {
  const auto& frame = machine_.frames().back();
  const auto key_of = [&](uint32_t parameter) {
    const Word word = machine_.register_of(frame, parameter);
    const auto gift = gifts.find(word.block);
    return gift != gifts.end() ? gift->second.key : word.is_pointer() ? word.number + word.block : word.number;
  };
  const uint32_t parameters = library_->program.functions[frame.place.function].parameters;
  if (parameters < 2) return parameters == 0 ? 0 : key_of(0) / 2 & INT32_MAX;
  const bool is_equality = (frame.place.function - library_->first_callback) % 2 == 1;
  return key_of(0) == key_of(1) ? (is_equality ? 1 : 0) : is_equality ? 0 : key_of(0) < key_of(1) ? -1 : 1;
}

void World::run(Command command, const Environment& environment, Observation* observation) {
  size_t next = 0;
  machine_.take_inputs_from([&](const machine::Request& request) {
    if (request.choice == program::Choice::heap) return next++ == 0 ? command.code() : command.operands[next - 2];
    const bool is_callback =
        request.place.function >= library_->first_callback && request.choice == program::Choice::value;
    const int64_t answer = is_callback ? answer_as_callback() : environment ? environment(request) : request.usual();
    return command.answers.emplace_back(std::clamp(answer, request.lowest, request.highest));
  });
  while (machine_.step() && machine_.place() != program::Place{library_->program.start, library_->idle}) {
    budget_->tick();
    if (machine_.frames().size() == 1) continue;
    *observation = observe(machine_, *executable_, library_->first_callback, *budget_);
    if (machine_.frames().size() > 1) break;
  }
  machine_.take_inputs_from({});
  last_ = std::make_shared<Step>(Step{std::move(command), last_, length() + 1});
}

std::vector<Command> World::script() const {
  std::vector<Command> commands;
  for (const Step* step = last_.get(); step != nullptr; step = step->before.get()) commands.push_back(step->command);
  std::ranges::reverse(commands);
  return commands;
}

std::vector<int64_t> inputs_of(const std::vector<Command>& script) {
  std::vector<int64_t> inputs;
  for (const Command& command : script) {
    inputs.push_back(command.code());
    inputs.insert(inputs.end(), command.operands.begin(), command.operands.end());
    inputs.insert(inputs.end(), command.answers.begin(), command.answers.end());
  }
  inputs.push_back(Command().code());
  return inputs;
}

}  // namespace cairn::contracts
