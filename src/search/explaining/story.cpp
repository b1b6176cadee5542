#include "search/explaining/story.hpp"

#include <fmt/core.h>

#include <map>

namespace cairn::search {

using machine::Word;
using program::Instruction;
using program::Op;

namespace {

constexpr size_t kDecisionsShown = 2;
constexpr size_t kCallsShown = 6;
constexpr size_t kFirstEpisodes = 3;
constexpr size_t kMostEpisodes = 8;

}  // namespace

void Story::follow(uint64_t steps, Budget& budget) {
  catch_up();
  while (machine_.steps() < steps && machine_.ending() == machine::Ending::running) {
    watch_step();
    budget.tick(machine_.take_effort());
  }
}

void Story::catch_up() {
  const std::vector<machine::Interpreter::Frame>& frames = machine_.frames();
  if (scenes_.size() > frames.size()) scenes_.resize(frames.size());
  while (scenes_.size() < frames.size()) {
    const size_t depth = scenes_.size();
    scenes_.push_back({depth > 0 ? frames[depth - 1].place : program::Place(), frames[depth].place.function, ++clock_});
  }
}

bool Story::is_about_block(Word word) const { return word.is_pointer() && machine_.memory()[word.block].born == born_; }

std::string Story::name_of(Word address) const {
  const machine::Block& block = machine_.memory()[address.block];
  std::string field;
  if (block.record != kNone && program_.records[block.record].size > 0) {
    const program::Record& record = program_.records[block.record];
    const auto found = std::ranges::find(record.fields, address.number % record.size, &program::Record::Field::offset);
    if (found != record.fields.end()) field = found->name;
  }
  const std::string variable = block.storage == machine::Storage::local ? instruction_at(program_, block.created).text
                               : block.storage == machine::Storage::global
                                   ? program_.globals[address.block - program_.functions.size()].name
                                   : "";
  if (!variable.empty()) return "'" + variable + "'";
  return field.empty() ? "another block" : "the field '" + field + "' of a block";
}

std::string Story::event_of_store(const Instruction& store) const {
  Word address = machine_.peek(store.operands[0]);
  if (!address.is_pointer() || store.bits != program_.pointer_bits) return "";
  address.number += store.offset;
  const machine::Block& block = machine_.memory()[address.block];
  // The arguments of a variadic call lie in a local that has no name.
  if (block.storage == machine::Storage::local && instruction_at(program_, block.created).text.empty()) return "";
  const bool stores = is_about_block(machine_.peek(store.operands[1]));
  if (stores == is_about_block(machine_.memory().peek(address, store.bits))) return "";
  return stores ? "a pointer to the block is stored in " + name_of(address)
                : "the pointer to the block in " + name_of(address) + " is overwritten";
}

std::string Story::event_of_move(const Instruction& move) const {
  constexpr int64_t kMostBytes = 256;
  const Word to = machine_.peek(move.operands[0]);
  const Word from = machine_.peek(move.operands[1]);
  const Word size = machine_.peek(move.operands[2]);
  if (!to.is_pointer() || !from.is_pointer() || !size.is_integer()) return "";
  for (int64_t offset = 0; offset < std::min(size.number, kMostBytes); offset += program_.pointer_bits / 8) {
    if (is_about_block(machine_.memory().peek({from.number + offset, from.block}, program_.pointer_bits)))
      return "a pointer to the block is copied into " + name_of({to.number + offset, to.block});
  }
  return "";
}

void Story::watch_step() {
  if (machine_.is_deciding()) {
    machine_.step();
    scenes_of_others_[thread_] = std::move(scenes_);
    scenes_ = std::move(scenes_of_others_[thread_ = machine_.threads()->current]);
    return catch_up();
  }
  const program::Place place = machine_.place();
  const Instruction& instruction = instruction_at(program_, place);
  if (instruction.op == Op::store || instruction.op == Op::move) {
    std::string event = instruction.op == Op::store ? event_of_store(instruction) : event_of_move(instruction);
    if (!event.empty()) add(std::move(event), false);
  }
  if (instruction.op == Op::allocate && machine_.memory().blocks_made() == born_) add("the block is allocated", true);
  if (instruction.op == Op::free && is_about_block(machine_.peek(instruction.operands[0])))
    add("the block is freed", true);
  machine_.step();
  if (instruction.op == Op::input && instruction.choice == program::Choice::allocation &&
      machine_.register_of(machine_.frames().back(), instruction.result).number == 0)
    add("the allocation fails", true);
  if (instruction.role == program::Role::condition && !program_.functions[place.function].is_library()) {
    std::deque<Decision>& decisions = scenes_.back().decisions;
    std::erase_if(decisions, [&](const Decision& earlier) { return earlier.place == place; });
    decisions.push_back({place, machine_.place().pc, ++clock_});
    if (decisions.size() > kDecisionsShown) decisions.pop_front();
  }
  if (instruction.op >= Op::call) catch_up();
}

std::vector<Story::Entry> Story::lead_up() const {
  std::vector<Entry> entries;
  for (size_t depth = scenes_.size() - std::min(scenes_.size(), kCallsShown); depth < scenes_.size(); ++depth) {
    const Scene& scene = scenes_[depth];
    const program::Function& function = program_.functions[scene.function];
    if (depth > 0 && !function.is_library())
      entries.push_back({scene.step, {scene.site, "call of " + function.name, thread_}});
    for (const auto& [place, next, step] : scene.decisions) {
      uint32_t pc = next;
      for (int jumps = 0; jumps < 8 && !acts(function.code[pc].op); ++jumps)
        pc = function.code[pc].op == Op::jump ? function.code[pc].target : pc + 1;
      const uint32_t line = function.code[pc].position.line;
      if (line != function.code[place.pc].position.line)
        entries.push_back({step, {place, fmt::format("the condition leads to line {}", line), thread_}});
    }
  }
  return entries;
}

void Story::add(std::string event, bool essential) {
  Episode episode{lead_up(), essential};
  episode.entries.push_back({++clock_, {machine_.own_frame().place, std::move(event), thread_}});
  episodes_.push_back(std::move(episode));
  if (episodes_.size() <= kMostEpisodes) return;
  const auto spare = std::find_if(episodes_.begin() + kFirstEpisodes, episodes_.end() - 1,
                                  [](const Episode& one) { return !one.essential; });
  episodes_.erase(spare != episodes_.end() - 1 ? spare : episodes_.begin() + kFirstEpisodes);
}

std::vector<Waypoint> Story::finish() {
  episodes_.push_back({lead_up(), true});
  std::map<uint64_t, Waypoint> entries;
  for (const Episode& episode : episodes_) {
    for (const auto& [step, waypoint] : episode.entries) entries.try_emplace(step, waypoint);
  }
  std::vector<Waypoint> path;
  for (const auto& [step, waypoint] : entries) {
    if (instruction_at(program_, waypoint.place).position.file != kNone) path.push_back(waypoint);
  }
  return path;
}

}  // namespace cairn::search
