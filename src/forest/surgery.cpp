#include "forest/surgery.hpp"

#include <bit>
#include <numeric>

namespace cairn::forest {

namespace {

/// Empty if the result is still to be computed: every state accepts something.
template <class Results>
Results& remembered(std::deque<Results>& table, uint32_t number) {
  if (number == table.size()) table.emplace_back();
  return table[number];
}

void encode_edit(const Edit& edit, Words& words) {
  words = {edit.state.index, static_cast<uint32_t>(edit.ports), static_cast<uint32_t>(edit.ports >> 32U),
           static_cast<uint32_t>(edit.forgotten), edit.scion.index};
  words.insert(words.end(), edit.wiring.begin(), edit.wiring.end());
}

/// Carries an edit down the trees: each subtree that it concerns gets an edit of its own, in its own names.
class Editing {
 public:
  Editing(const Automata& automata, uint32_t dangling, const Edit& edit)
      : automata_(automata),
        dangling_(dangling),
        forward_only_(edit.scion.valid() && has(automata.signature(edit.state).forward, edit.wiring[0])) {
    draft_for(edit);
  }

  std::vector<Draft> run() {
    std::vector<Draft> drafts;
    while (drafts.size() < edits_.size()) {
      const Edit edit = edits_[drafts.size()];
      Draft draft{edit.ports};
      for (const Transition& transition : automata_[edit.state].transitions)
        draft.rules.push_back(edited(rule_of(automata_, transition), edit));
      drafts.push_back(std::move(draft));
    }
    return drafts;
  }

 private:
  /// A call with its edit, and which of the callee's names exist and lie inside.
  struct Subtree {
    Edit edit;
    Mask names = 0;
    Mask inside = 0;
  };

  uint32_t draft_for(const Edit& edit) {
    encode_edit(edit, scratch_);
    const uint32_t number = numbers_.intern(scratch_);
    if (number == edits_.size()) edits_.push_back(edit);
    return number;
  }

  /// The callee's port for the caller's variable, or its arity.
  Variable port_for(const Call& call, Variable variable) const {
    const auto* end = call.names.begin() + automata_.signature(call.state).arity;
    return std::find(call.names.begin(), end, variable) - call.names.begin();
  }

  /// The one call that leads to the scion's root, or nothing if the scion belongs right here.
  Call* way_down(Rule& rule, Variable root) const {
    const auto points = [&](const Slot& slot) { return slot.target == root && !(forward_only_ && slot.back); };
    if (std::ranges::any_of(rule.slots, points)) return nullptr;
    Call* only = nullptr;
    for (Call& call : rule.calls) {
      const Signature& signature = automata_.signature(call.state);
      const Variable port = port_for(call, root);
      if (port == signature.arity || (forward_only_ && !has(signature.forward, port))) continue;
      if (only != nullptr) return nullptr;
      only = &call;
    }
    return only;
  }

  Subtree subtree_of(Call& call, const Edit* grafted) const {
    const Signature& signature = automata_.signature(call.state);
    Subtree subtree{{call.state}, bit(signature.arity) - 1, signature.inside};
    if (grafted == nullptr) return subtree;
    subtree.edit.scion = grafted->scion;
    for (unsigned i = 0; i < grafted->wiring.size(); ++i) {
      const Variable port = port_for(call, grafted->wiring[i]);
      const Variable name = port < signature.arity ? port : guest(i);
      call.names[name] = grafted->wiring[i];
      subtree.edit.wiring.push_back(name);
      subtree.names |= bit(name);
      if (has(automata_.signature(grafted->scion).inside, i)) subtree.inside |= bit(name);
    }
    return subtree;
  }

  Rule edited(Rule rule, const Edit& edit) {
    const Call* down = edit.scion.valid() ? way_down(rule, edit.wiring[0]) : nullptr;
    if (edit.scion.valid() && down == nullptr)
      std::ranges::copy(edit.wiring, rule.calls.emplace_back(Call{edit.scion}).names.begin());
    Mask needed = edit.ports;
    for (Slot& slot : rule.slots) {
      if (slot.target != kData && has(edit.forgotten, slot.target))
        slot = {slot.offset, slot.size, kData, false, dangling_};
      if (slot.target != kData) needed |= bit(slot.target);
    }
    std::vector<Subtree> subtrees;
    subtrees.reserve(rule.calls.size());
    for (Call& call : rule.calls) {
      const Subtree& subtree = subtrees.emplace_back(subtree_of(call, &call == down ? &edit : nullptr));
      for (Mask rest = subtree.names & ~subtree.inside; rest != 0; rest &= rest - 1)
        needed |= bit(call.names[std::countr_zero(rest)]);
    }
    for (size_t i = 0; i < subtrees.size(); ++i) {
      Call& call = rule.calls[i];
      Edit& below = subtrees[i].edit;
      for (Mask rest = subtrees[i].names; rest != 0; rest &= rest - 1) {
        const unsigned name = std::countr_zero(rest);
        if (has(edit.forgotten, call.names[name])) {
          below.forgotten |= bit(name);
        } else if (name == 0 || has(needed, call.names[name])) {
          below.ports |= bit(name);
        }
      }
      if (below.scion.valid() || below.ports != subtrees[i].names) call.draft = draft_for(below);
    }
    return rule;
  }

  const Automata& automata_;
  uint32_t dangling_;
  bool forward_only_;
  Interner numbers_;
  std::vector<Edit> edits_;
  Words scratch_;
};

/// Builds contexts from the cut upwards. The states on the way from the root to an inside port are just those that
/// have it as a port, and each gets a draft for each subtree that may be cut off below it.
class Splitting {
 public:
  struct Context {
    uint32_t draft;
    Instance subtree;
  };

  Splitting(const Automata& automata, Budget& budget) : automata_(automata), budget_(budget) {}

  std::vector<Context> run(StateId state, Variable port) {
    stage_for(state, port);
    for (uint32_t stage = 0; stage < count(stages_); ++stage) descend(stage);
    while (!fresh_.empty()) {
      const auto [stage, number] = fresh_.back();
      fresh_.pop_back();
      const Context below = stages_[stage].contexts[number];
      for (const Step& step : stages_[stage].from_above) extend(step, &below);
    }
    return stages_[0].contexts;
  }

  std::vector<Draft> drafts;

 private:
  struct Step {
    uint32_t stage;
    const Transition* transition;
    size_t child;
  };
  struct Stage {
    StateId state;
    Variable port;
    std::vector<Step> from_above;
    std::vector<Context> contexts;
  };

  uint32_t stage_for(StateId state, Variable port) {
    const uint32_t number = numbers_.intern(Words{state.index, port});
    if (number == stages_.size()) stages_.push_back({state, port});
    return number;
  }

  void descend(uint32_t stage) {
    for (const Transition& transition : automata_[stages_[stage].state].transitions) {
      const Box& box = automata_.box(transition.box);
      for (size_t child = 0; child < box.children.size(); ++child) {
        const Variables& names = box.children[child];
        const Variable port = std::ranges::find(names, stages_[stage].port) - names.begin();
        if (!has(automata_.signature(transition.children[child]).inside, port)) continue;
        if (port == 0) {
          extend({stage, &transition, child}, nullptr);
        } else {
          const uint32_t below = stage_for(transition.children[child], port);
          stages_[below].from_above.push_back({stage, &transition, child});
        }
      }
    }
  }

  /// With no context below, the step's child is itself what is cut off.
  void extend(const Step& step, const Context* below) {
    budget_.tick(10);
    const Box& box = automata_.box(step.transition->box);
    const Variables& names = box.children[step.child];
    Instance subtree = below != nullptr ? below->subtree : Instance{step.transition->children[step.child], names};
    Renaming renamed{};
    std::iota(renamed.begin(), renamed.end(), 0);
    Mask ports = bit(box.arity) - 1;
    for (unsigned i = 0; i < subtree.ports.size(); ++i) {
      Variable& name = subtree.ports[i];
      if (below != nullptr && name < kMaxVariables) name = names[name];
      if (name >= box.arity) name = renamed[name] = guest(i);
      ports |= bit(name);
    }
    Rule rule = rule_of(automata_, *step.transition);
    for (Slot& slot : rule.slots) slot.target = slot.target == kData ? kData : renamed[slot.target];
    for (Call& call : rule.calls) {
      for (unsigned name = 0; name < call.names.size(); ++name)
        call.names[name] = name < kMaxVariables ? renamed[call.names[name]] : name;
    }
    if (below != nullptr) {
      rule.calls[step.child].draft = below->draft;
    } else {
      rule.calls.erase(rule.calls.begin() + static_cast<ptrdiff_t>(step.child));
    }
    drafts[draft_for(step.stage, subtree, ports)].rules.push_back(std::move(rule));
  }

  uint32_t draft_for(uint32_t stage, const Instance& subtree, Mask ports) {
    std::vector<Context>& contexts = stages_[stage].contexts;
    for (const Context& known : contexts) {
      if (known.subtree.state == subtree.state && known.subtree.ports == subtree.ports) return known.draft;
    }
    fresh_.emplace_back(stage, count(contexts));
    contexts.push_back({count(drafts), subtree});
    drafts.push_back({ports});
    return count(drafts) - 1;
  }

  const Automata& automata_;
  Budget& budget_;
  Interner numbers_;
  std::vector<Stage> stages_;
  std::vector<std::pair<uint32_t, uint32_t>> fresh_;
};

}  // namespace

const Instance& Surgery::cell(uint32_t kind, const std::vector<Slot>& slots) {
  scratch_ = {kind};
  for (const Slot& slot : slots) append(scratch_, slot);
  std::vector<Instance>& known = remembered(cells_, cell_numbers_.intern(scratch_));
  if (known.empty()) known = settle(automata_, {{bit(kMaxPorts) - 1, {{kind, slots}}}}, budget_)[0];
  return known[0];
}

const std::vector<Instance>& Surgery::edit(const Edit& edit) {
  encode_edit(edit, scratch_);
  std::vector<Instance>& known = remembered(edits_, edit_numbers_.intern(scratch_));
  if (known.empty()) known = settle(automata_, Editing(automata_, dangling_, edit).run(), budget_)[0];
  return known;
}

const std::vector<Halves>& Surgery::split(StateId state, Variable port) {
  std::vector<Halves>& known = remembered(splits_, split_numbers_.intern(Words{state.index, port}));
  if (!known.empty()) return known;
  Splitting splitting(automata_, budget_);
  const std::vector<Splitting::Context> contexts = splitting.run(state, port);
  const auto settled = settle(automata_, splitting.drafts, budget_);
  for (const Splitting::Context& context : contexts) {
    for (const Instance& instance : settled[context.draft]) known.push_back({instance, context.subtree});
  }
  return known;
}

}  // namespace cairn::forest
