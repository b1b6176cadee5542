#include "cc/lowering/passes/temporaries.hpp"

#include <algorithm>
#include <map>

#include "support/ids.hpp"

namespace cairn::cc {

namespace {

constexpr size_t kFewRegisters = 24;
constexpr uint32_t kLongestSharedStretch = 256;

/// From one instruction to another, both included.
struct Stretch {
  uint32_t first = kNone;
  uint32_t last = 0;

  void include(uint32_t pc) {
    first = std::min(first, pc);
    last = std::max(last, pc);
  }
};

/// For each register, the stretch outside of which it is dead, or none if that is not plain to see. It begins with an
/// assignment, and control enters it nowhere else.
std::vector<Stretch> short_lives(const program::Function& function) {
  std::vector<Stretch> lives(function.registers.size());
  std::vector<Stretch> jumps_to(function.code.size());
  std::vector<bool> pinned(lives.size());
  for (uint32_t pc = 0; pc < count(function.code); ++pc) {
    const program::Instruction& instruction = function.code[pc];
    for (const program::Operand& operand : instruction.operands) {
      if (!operand.is_register()) continue;
      if (lives[operand.index].first == kNone) pinned[operand.index] = true;
      lives[operand.index].include(pc);
    }
    for (uint32_t i = 0; i < instruction.results; ++i) {
      lives[instruction.result + i].include(pc);
      // A temporal formula finds a variable in memory by the register with its address.
      const bool is_variable = instruction.op == program::Op::local && !instruction.text.empty();
      if (instruction.results > 1 || is_variable) pinned[instruction.result + i] = true;
    }
    for (const uint32_t target : {instruction.target, instruction.otherwise}) {
      if (target < jumps_to.size()) jumps_to[target].include(pc);
    }
  }
  for (uint32_t reg = 0; reg < count(lives); ++reg) {
    Stretch& life = lives[reg];
    const auto comes_from_outside = [&](const Stretch& jumps) {
      return jumps.first < life.first || jumps.last > life.last;
    };
    if (pinned[reg] || reg < function.parameters || !function.registers[reg].name.empty() || life.first == kNone ||
        life.last - life.first > kLongestSharedStretch ||
        std::any_of(jumps_to.begin() + life.first + 1, jumps_to.begin() + life.last + 1, comes_from_outside))
      life = {};
  }
  return lives;
}

}  // namespace

void share_temporaries(program::Function& function) {
  // Any call may come back to a landing, which no stretch shows.
  const bool has_landing = std::ranges::count(function.code, program::Op::landing, &program::Instruction::op) > 0;
  if (function.registers.size() <= kFewRegisters || has_landing) return;
  const std::vector<Stretch> lives = short_lives(function);
  std::vector<program::Register> kept;
  std::vector<uint32_t> renaming(lives.size(), kNone);
  const auto keep = [&](uint32_t reg) {
    renaming[reg] = count(kept);
    kept.push_back(function.registers[reg]);
  };
  for (uint32_t reg = 0; reg < count(lives); ++reg) {
    if (lives[reg].first == kNone) keep(reg);
  }
  // For each kind of register, those that are shared, by the end of their latest life.
  std::map<std::pair<uint8_t, bool>, std::multimap<uint32_t, uint32_t>> shared;
  for (uint32_t pc = 0; pc < count(function.code); ++pc) {
    program::Instruction& instruction = function.code[pc];
    for (program::Operand& operand : instruction.operands) {
      if (operand.is_register()) operand.index = renaming[operand.index];
    }
    if (instruction.results == 0) continue;
    const uint32_t reg = instruction.result;
    if (renaming[reg] == kNone) {
      auto& pool = shared[{function.registers[reg].bits, function.registers[reg].pointer}];
      if (pool.empty() || pool.begin()->first >= pc) {
        keep(reg);
      } else {
        renaming[reg] = pool.extract(pool.begin()).mapped();
      }
      pool.emplace(lives[reg].last, renaming[reg]);
    }
    instruction.result = renaming[reg];
  }
  function.registers = std::move(kept);
}

}  // namespace cairn::cc
