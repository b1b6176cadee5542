// The programs of patterns, and how they run. A match only chooses an instance, which is true whatever is chosen.
#include <algorithm>

#include "viper/prover/instances.hpp"

namespace cairn::viper {

class Instances::Compiler {
 public:
  Compiler(const smt::Terms& terms, EGraph& graph, smt::Term quantifier)
      : terms_(terms), graph_(graph), quantifier_(quantifier), variables_(terms.variables_of(quantifier)) {}

  Compiled run() {
    for (const smt::Term pattern : terms_.patterns_of(quantifier_)) add_fixed_parts(pattern);
    for (const smt::Term pattern : terms_.patterns_of(quantifier_)) {
      const smt::TermSpan parts = terms_[pattern].arguments;
      const auto can_start = [&](smt::Term part) { return terms_[part].op == smt::Op::apply; };
      const auto is_bound = [&](smt::Term variable) { return terms_.mentions(pattern, std::array{variable}); };
      if (!std::ranges::all_of(parts, can_start) || !std::ranges::all_of(variables_, is_bound)) continue;
      result_.first_of_pattern.push_back(result_.programs.size());
      for (size_t first = 0; first < parts.size(); ++first) add_program(parts, first);
    }
    return std::move(result_);
  }

 private:
  using Kind = Instruction::Kind;

  void add_fixed_parts(smt::Term term) {
    for (const smt::Term part : terms_[term].arguments) {
      if (terms_[term].op == smt::Op::pattern || terms_.mentions(part, variables_)) {
        add_fixed_parts(part);
      } else if (std::ranges::count(result_.fixed_parts, part) == 0) {
        result_.fixed_parts.push_back(part);
      }
    }
  }

  void add_program(smt::TermSpan parts, size_t first) {
    program_ = {.registers = count(result_.fixed_parts)};
    known_.clear();
    for (uint32_t i = 0; i < result_.fixed_parts.size(); ++i) known_[result_.fixed_parts[i]] = i;
    take_apart(parts[first], {Kind::start});
    for (size_t i = 0; i < parts.size(); ++i) {
      if (i == first) continue;
      // The parents of a variable's value are fewer than those of a fixed part, which are fewer than all applications.
      Instruction search{Kind::any};
      const smt::TermSpan arguments = terms_[parts[i]].arguments;
      for (const smt::Term argument : arguments) {
        const auto found = known_.find(argument);
        if (found == known_.end() || terms_.sort_of(argument) == smt::kBool) continue;
        if (search.kind == Kind::any || found->second > search.source)
          search = {.kind = Kind::parent, .source = found->second};
      }
      take_apart(parts[i], search);
    }
    for (const smt::Term variable : variables_) program_.variables.push_back(known_.at(variable));
    result_.programs.push_back(std::move(program_));
  }

  void take_apart(smt::Term term, Instruction search) {
    const smt::Terms::Node& node = terms_[term];
    search.head = {node.op, node.sort, node.op == smt::Op::apply ? node.data : 0};
    search.arity = count(node.arguments);
    search.target = program_.registers;
    program_.registers += search.arity;
    program_.code.push_back(search);
    if (search.kind == Kind::member) graph_.watch_nested(search.head.label);
    std::vector<uint32_t> deeper;
    for (uint32_t i = 0; i < search.arity; ++i) {
      const auto [found, is_new] = known_.try_emplace(node.arguments[i], search.target + i);
      if (!is_new) program_.code.push_back({.kind = Kind::equal, .source = found->second, .target = search.target + i});
      if (is_new && terms_[node.arguments[i]].op != smt::Op::variable) deeper.push_back(i);
    }
    for (const uint32_t i : deeper) take_apart(node.arguments[i], {.kind = Kind::member, .source = search.target + i});
  }

  const smt::Terms& terms_;
  EGraph& graph_;
  smt::Term quantifier_;
  smt::TermSpan variables_;
  Compiled result_;
  Program program_;
  absl::flat_hash_map<smt::Term, uint32_t> known_;  ///< the registers of the terms met so far
};

const Instances::Compiled& Instances::compiled(smt::Term quantifier) {
  std::unique_ptr<Compiled>& known = compiled_[quantifier];
  if (!known) known = std::make_unique<Compiled>(Compiler(terms_, graph_, quantifier).run());
  return *known;
}

void Instances::match_from(uint32_t node, unsigned levels_above) {
  ++steps_;
  if (steps() > step_limit_ || std::exchange(matched_in_round_[node], round_) == round_) return;
  if (const uint32_t symbol = graph_[node].head.label; symbol < triggers_.size()) {
    for (const Trigger& trigger : triggers_[symbol]) start(trigger, node);
  }
  if (levels_above == 0 || !graph_.may_be_nested(node)) return;
  for (const uint32_t parent : graph_.parents(graph_.root(node))) {
    if (graph_[parent].relevant && graph_[parent].head.op == smt::Op::apply) match_from(parent, levels_above - 1);
  }
}

void Instances::start(const Trigger& trigger, uint32_t node) {
  const Rule& rule = rules_[trigger.rule];
  if (registers_.size() < trigger.program->registers) registers_.resize(trigger.program->registers);
  std::ranges::copy(std::span(values_).subspan(rule.fixed_values, rule.compiled->fixed_parts.size()),
                    registers_.begin());
  try_node(trigger, 0, graph_[rule.node].generation, node);
}

void Instances::try_node(const Trigger& trigger, size_t next, uint32_t generation, uint32_t node) {
  ++steps_;
  const Instruction& instruction = trigger.program->code[next];
  const EGraph::Node& candidate = graph_[node];
  if (candidate.head != instruction.head || !candidate.relevant || candidate.arity != instruction.arity) return;
  for (uint32_t i = 0; i < instruction.arity; ++i)
    registers_[instruction.target + i] = graph_.arguments(node)[i].node();
  run(trigger, next + 1, std::max(generation, candidate.generation));
}

void Instances::run(const Trigger& trigger, size_t next, uint32_t generation) {
  const std::vector<Instruction>& code = trigger.program->code;
  for (; next < code.size() && code[next].kind == Instruction::Kind::equal; ++next) {
    if (graph_.root(registers_[code[next].source]) != graph_.root(registers_[code[next].target])) return;
  }
  if (next == code.size()) return found(trigger, generation);
  if (steps() > step_limit_) return;
  const Instruction& instruction = code[next];
  const uint32_t root = instruction.kind == Instruction::Kind::any ? 0 : graph_.root(registers_[instruction.source]);
  if (instruction.kind == Instruction::Kind::member) {
    uint32_t member = root;
    do try_node(trigger, next, generation, member);
    while ((member = graph_[member].next) != root);
    return;
  }
  std::span<const uint32_t> candidates = graph_.applications_of(instruction.head.label);
  if (instruction.kind == Instruction::Kind::parent && graph_.parents(root).size() < candidates.size())
    candidates = graph_.parents(root);
  for (const uint32_t node : candidates) try_node(trigger, next, generation, node);
}

void Instances::found(const Trigger& trigger, uint32_t generation) {
  // Z3 puts off deeper instances too.
  constexpr uint32_t kLastGeneration = 10;
  constexpr uint64_t kMixer = 0x9E3779B97F4A7C15;
  generation += std::max(terms_[smt::Term{graph_[rules_[trigger.rule].node].head.label}].data, 1U);
  if (generation > kLastGeneration) return;
  uint64_t fingerprint = (uint64_t{trigger.rule} + 1) * kMixer;
  for (const uint32_t position : trigger.program->variables)
    fingerprint = ((fingerprint ^ fingerprint >> 29U) + graph_.root(registers_[position])) * kMixer;
  if (!fingerprints_.insert(fingerprint).second) return;
  fingerprint_order_.push_back(fingerprint);
  Match& match = matches_.emplace_back(Match{trigger.rule, generation});
  for (const uint32_t position : trigger.program->variables) match.values.push_back(registers_[position]);
}

}  // namespace cairn::viper
