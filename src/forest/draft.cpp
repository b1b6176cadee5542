#include "forest/draft.hpp"

#include <bit>

namespace cairn::forest {

namespace {

using Choice = absl::InlinedVector<uint32_t, 4>;

/// A least fixed point: a rule fires for each choice among the states that its calls have so far.
class Settling {
 public:
  Settling(Automata& automata, const std::vector<Draft>& drafts, Budget& budget)
      : automata_(automata),
        drafts_(drafts),
        budget_(budget),
        first_(automata.next_state()),
        variants_(drafts.size()) {}

  std::vector<std::vector<Instance>> run() {
    std::vector<std::vector<Choice>> fired(drafts_.size());
    for (bool changed = true; changed;) {
      changed = false;
      for (uint32_t draft = count(drafts_); draft-- > 0;) {
        fired[draft].resize(drafts_[draft].rules.size());
        for (size_t rule = 0; rule < fired[draft].size(); ++rule)
          changed = fire_new(draft, drafts_[draft].rules[rule], fired[draft][rule]) || changed;
      }
    }
    const StateId first = automata_.add(std::move(states_));
    for (auto& instances : variants_) {
      for (Instance& instance : instances) instance.state.index += first.index - first_.index;
    }
    return std::move(variants_);
  }

 private:
  /// `done` holds the numbers of states that the calls had when the rule last fired.
  bool fire_new(uint32_t draft, const Rule& rule, Choice& done) {
    Choice sizes{1};
    for (const Call& call : rule.calls) sizes.push_back(call.draft == kNone ? 1 : count(variants_[call.draft]));
    if (sizes == done || std::ranges::count(sizes, 0) > 0) return false;
    done.resize(sizes.size());
    Choice choice(sizes.size());
    do {
      if (std::ranges::equal(choice, done, std::less())) continue;
      std::vector<Instance> children;
      children.reserve(rule.calls.size());
      for (size_t i = 0; i < rule.calls.size(); ++i) children.push_back(resolved(rule.calls[i], choice[i + 1]));
      fire(draft, rule, std::move(children));
    } while (next_choice(choice, sizes));
    done = sizes;
    return true;
  }

  Instance resolved(const Call& call, uint32_t variant) const {
    if (call.draft == kNone)
      return {call.state, {call.names.begin(), call.names.begin() + signature(call.state).arity}};
    Instance instance = variants_[call.draft][variant];
    for (Variable& port : instance.ports) port = call.names[port];
    return instance;
  }

  const Signature& signature(StateId state) const {
    return state < first_ ? automata_.signature(state)
                          : automata_.signature(states_[state.index - first_.index].signature);
  }

  /// The variables as the cell's fields and then the subtrees meet them. The subtrees are put in that order too.
  static Variables in_order_of_meeting(const Rule& rule, std::vector<Instance>& children) {
    Variables order{0};
    Mask met = 1;
    const auto meet = [&](Variable variable) {
      if (variable == kData || has(met, variable)) return;
      met |= bit(variable);
      order.push_back(variable);
    };
    for (const Slot& slot : rule.slots) meet(slot.target);
    for (auto next = children.begin(); next != children.end(); ++next) {
      const auto rank = [&](const Instance& child) { return std::ranges::find(order, child.ports[0]); };
      std::iter_swap(next, std::ranges::min_element(next, children.end(), {}, rank));
      std::ranges::for_each(next->ports, meet);
    }
    return order;
  }

  void fire(uint32_t draft, const Rule& rule, std::vector<Instance> children) {
    budget_.tick(40 + 20 * children.size());
    const Variables order = in_order_of_meeting(rule, children);
    Variables ports;
    Renaming number{};
    for (const Variable variable : order) {
      if (!has(drafts_[draft].ports, variable)) continue;
      number[variable] = ports.size();
      ports.push_back(variable);
    }
    if (ports.size() > kMaxPorts || order.size() > kMaxVariables)
      throw GiveUp("too many pointers cross one part of the heap");
    Box box{rule.kind, static_cast<Variable>(ports.size()), static_cast<Variable>(ports.size()), rule.slots};
    for (const Variable variable : order) {
      if (!has(drafts_[draft].ports, variable)) number[variable] = box.variables++;
    }
    for (Slot& slot : box.slots) slot.target = slot.target == kData ? kData : number[slot.target];
    Transition transition;
    for (Instance& child : children) {
      for (Variable& port : child.ports) port = number[port];
      box.children.push_back(std::move(child.ports));
      transition.children.push_back(child.state);
    }
    transition.box = automata_.intern(box);
    std::vector<Transition>& transitions =
        state_for(draft, automata_.intern(signature_of(box, transition)), ports).transitions;
    if (std::ranges::find(transitions, transition) == transitions.end()) transitions.push_back(std::move(transition));
  }

  Signature signature_of(const Box& box, const Transition& transition) const {
    Signature result{box.arity};
    std::array<Mask, kMaxVariables> edges{};
    for (const Slot& slot : box.slots) {
      if (slot.target == kData) continue;
      edges[0] |= bit(slot.target);
      if (!slot.back) result.forward |= bit(slot.target);
    }
    for (size_t i = 0; i < box.children.size(); ++i) {
      const Signature& child = signature(transition.children[i]);
      const Variables& names = box.children[i];
      result.connected = result.connected && child.connected;
      for (unsigned port = 0; port < child.arity; ++port) {
        if (has(child.inside, port)) result.inside |= bit(names[port]);
        if (has(child.forward, port)) result.forward |= bit(names[port]);
        for (Mask rest = child.reach[port]; rest != 0; rest &= rest - 1)
          edges[names[port]] |= bit(names[std::countr_zero(rest)]);
      }
    }
    const Mask ports = bit(box.arity) - 1;
    Mask covered = 0;
    for (unsigned port = 0; port < box.arity; ++port) {
      if (!has(result.inside, port)) continue;
      Mask reached = bit(port);
      for (Mask done = 0; done != reached;) {
        const unsigned variable = std::countr_zero(reached & ~done);
        done |= bit(variable);
        reached |= edges[variable];
      }
      result.reach[port] = reached & ports;
      covered |= reached;
    }
    result.connected = result.connected && (result.inside & ~covered) == 0;
    result.inside &= ports;
    result.forward &= ports & ~result.inside;
    return result;
  }

  State& state_for(uint32_t draft, uint32_t signature, const Variables& ports) {
    for (const Instance& known : variants_[draft]) {
      State& state = states_[known.state.index - first_.index];
      if (state.signature == signature && known.ports == ports) return state;
    }
    variants_[draft].push_back({{first_.index + count(states_)}, ports});
    return states_.emplace_back(State{signature});
  }

  Automata& automata_;
  const std::vector<Draft>& drafts_;
  Budget& budget_;
  StateId first_;
  std::vector<State> states_;
  std::vector<std::vector<Instance>> variants_;
};

}  // namespace

std::vector<std::vector<Instance>> settle(Automata& automata, const std::vector<Draft>& drafts, Budget& budget) {
  return Settling(automata, drafts, budget).run();
}

Rule rule_of(const Automata& automata, const Transition& transition) {
  const Box& box = automata.box(transition.box);
  Rule rule{box.kind, box.slots};
  for (size_t i = 0; i < box.children.size(); ++i)
    std::ranges::copy(box.children[i], rule.calls.emplace_back(Call{transition.children[i]}).names.begin());
  return rule;
}

}  // namespace cairn::forest
