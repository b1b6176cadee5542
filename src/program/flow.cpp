#include "program/flow.hpp"

#include <algorithm>
#include <numeric>

namespace cairn::program {

namespace {

Graph successors_in(const Function& function, bool only_proofs) {
  Graph graph(function.code.size());
  for (uint32_t pc = 0; pc < count(function.code); ++pc) {
    const Instruction& instruction = function.code[pc];
    if (!ends_block(instruction.op)) graph[pc].push_back(pc + 1);
    if (instruction.target != kNone) graph[pc].push_back(instruction.target);
    if (instruction.otherwise != kNone && !(only_proofs && instruction.role == Role::proving))
      graph[pc].push_back(instruction.otherwise);
  }
  return graph;
}

/// Any call may come back to a landing.
void add_unwinding(const Function& function, Graph& graph) {
  for (uint32_t landing = 0; landing < count(graph); ++landing) {
    for (uint32_t pc = 0; function.code[landing].op == Op::landing && pc < count(graph); ++pc) {
      if (function.code[pc].op == Op::call) graph[pc].push_back(landing);
    }
  }
}

}  // namespace

Flow::Flow(const Program& program) : program_(&program), functions_(program.functions.size()) {
  for (uint32_t function = 0; function < count(functions_); ++function) {
    const Function& source = program.functions[function];
    Graph successors = successors_in(source, false);
    add_unwinding(source, successors);
    find_live(function, successors);
    successors = successors_in(source, true);
    functions_[function].proved = reachable(successors, {0});
    for (uint32_t pc = 0; pc < count(successors); ++pc) {
      if (!functions_[function].proved[pc]) successors[pc].clear();
    }
    find_loops(function, std::move(successors));
  }
  find_calls();
}

void Flow::find_live(uint32_t function, const Graph& successors) {
  const Function& source = program_->functions[function];
  const size_t words = source.registers.size() / 64 + 1;
  std::vector<uint64_t> live(words * (source.code.size() + 1));
  std::vector<uint64_t> now(words);
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t pc = count(source.code); pc-- > 0;) {
      const Instruction& instruction = source.code[pc];
      std::ranges::fill(now, 0);
      for (const uint32_t next : successors[pc]) {
        for (size_t word = 0; word < words; ++word) now[word] |= live[next * words + word];
      }
      for (uint32_t reg = instruction.result; reg - instruction.result < instruction.results; ++reg)
        now[reg / 64] &= ~(uint64_t{1} << (reg % 64));
      for (const Operand& operand : instruction.operands) {
        if (operand.is_register()) now[operand.index / 64] |= uint64_t{1} << (operand.index % 64);
      }
      changed = changed || !std::equal(now.begin(), now.end(), &live[pc * words]);
      std::ranges::copy(now, &live[pc * words]);
    }
  }
  for (uint32_t reg = 0; reg < count(source.registers); ++reg) {
    for (size_t pc = 0; source.registers[reg].watched && pc <= source.code.size(); ++pc)
      live[pc * words + reg / 64] |= uint64_t{1} << (reg % 64);
  }
  functions_[function].words = words;
  functions_[function].live = std::move(live);
}

// The loops of a part of the graph are its strongly connected components, each headed by its first instruction; the
// inner ones remain when the heads are taken out. This also covers jumps into the middle of a loop.
void Flow::find_loops(uint32_t function, Graph graph) {
  const Function& source = program_->functions[function];
  PerFunction& found = functions_[function];
  std::vector<uint32_t> incoming(graph.size());
  for (const auto& targets : graph) {
    for (const uint32_t target : targets) ++incoming[target];
  }
  for (const uint32_t edges : incoming) found.join.push_back(edges > 1);
  found.loop_at.assign(graph.size(), kNone);
  if (source.author == Author::library_unrolled) return;
  const size_t first_loop = loops_.size();
  for (size_t known = SIZE_MAX; known != loops_.size();) {
    known = loops_.size();
    const Components components = strongly_connected_components(graph);
    std::vector<bool> headed(graph.size());
    for (uint32_t head = 0; head < count(graph); ++head) {
      if (!components.cyclic[head] || headed[components.number[head]]) continue;
      headed[components.number[head]] = true;
      Loop loop{{function, head}, source.code[head].position, std::vector<bool>(graph.size())};
      for (uint32_t pc = 0; pc < count(graph); ++pc) loop.body[pc] = components.number[pc] == components.number[head];
      // The jump back carries the position of the loop's keyword.
      for (uint32_t pc = head; pc < count(graph); ++pc) {
        if (loop.body[pc] && source.code[pc].target == head) loop.position = source.code[pc].position;
      }
      loops_.push_back(std::move(loop));
      graph[head].clear();
    }
  }
  std::ranges::sort(loops_.begin() + static_cast<ptrdiff_t>(first_loop), loops_.end(), {}, &Loop::head);
  for (size_t loop = first_loop; loop < loops_.size(); ++loop) found.loop_at[loops_[loop].head.pc] = loop;
}

void Flow::find_calls() {
  std::vector<uint32_t> taken;  // the functions whose address a call through a pointer may find
  const auto note = [&](const Operand& operand) {
    if (operand.kind == Operand::Kind::function) taken.push_back(operand.index);
  };
  for (const Global& global : program_->globals) {
    for (const Initializer& item : global.content) note(item.value);
  }
  for (const Function& function : program_->functions) {
    for (const Instruction& instruction : function.code) {
      const auto& operands = instruction.operands;
      std::for_each(operands.begin() + (instruction.op == Op::call ? 1 : 0), operands.end(), note);
    }
  }
  for (const Function& function : program_->functions) {
    const std::vector<bool>& proved = functions_[calls_.size()].proved;
    std::vector<uint32_t>& callees = calls_.emplace_back();
    for (const Instruction& instruction : function.code) {
      if (instruction.op != Op::call || !proved[&instruction - function.code.data()]) continue;
      const Operand& callee = instruction.operands[0];
      if (callee.kind == Operand::Kind::function) {
        callees.push_back(callee.index);
      } else {
        callees.insert(callees.end(), taken.begin(), taken.end());
      }
    }
  }
  const Components components = strongly_connected_components(calls_);
  std::vector<uint32_t> starts{program_->start};
  if (program_->has_threads()) starts.push_back(program_->thread_start);
  const std::vector<bool> called = reachable(calls_, starts);
  for (uint32_t function = 0; function < count(functions_); ++function) {
    functions_[function].recursive = components.cyclic[function];
    functions_[function].recursion = components.number[function];
    functions_[function].called = called[function];
  }
}

std::vector<uint32_t> Flow::callees_first() const {
  std::vector<uint32_t> order(functions_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t function) { return functions_[function].recursion; });
  return order;
}

std::vector<bool> Flow::callees(uint32_t function) const { return reachable(calls_, {function}); }

std::vector<bool> Flow::globals_used(uint32_t function) const {
  Graph mentions(program_->globals.size());
  for (uint32_t global = 0; global < count(mentions); ++global) {
    if (!program_->globals[global].constant) continue;
    for (const Initializer& item : program_->globals[global].content) {
      if (item.value.kind == Operand::Kind::global) mentions[global].push_back(item.value.index);
    }
  }
  // A pointer to a constant can come from anywhere, and leads to the globals that the constant names.
  std::vector<uint32_t> named;
  for (uint32_t global = 0; global < count(mentions); ++global) {
    if (!mentions[global].empty()) named.push_back(global);
  }
  const std::vector<bool> below = callees(function);
  for (uint32_t callee = 0; callee < count(below); ++callee) {
    if (!below[callee]) continue;
    for (const Instruction& instruction : program_->functions[callee].code) {
      for (const Operand& operand : instruction.operands) {
        if (operand.kind == Operand::Kind::global) named.push_back(operand.index);
      }
    }
  }
  return reachable(mentions, named);
}

}  // namespace cairn::program
