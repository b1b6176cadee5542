#include "automata/aliasing.hpp"

#include <algorithm>

#include "support/budget.hpp"

namespace cairn::automata {

// Facts speak of slots: nil, the parameters, then "ghosts". A ghost is a record that a parameter points into, or the
// address of a field of a record in a slot; both can still matter although no parameter names them.
// States with ghosts or with single fields are rare. They start with kGhosts, and may have facts of several words.

namespace {
constexpr size_t kUsualChanges = 12;
constexpr uint32_t kSlotMask = (1U << 14U) - 1;
uint32_t first_slot(uint32_t fact) { return fact >> 17U; }
uint32_t op_of(uint32_t fact) { return fact >> 14U & 7U; }
}  // namespace

uint32_t Aliasing::contradiction() { return fact(kContradiction, 0); }

bool Aliasing::says_less(WordSpan weaker, WordSpan stronger) {
  if (weaker.size() >= stronger.size()) return false;
  const auto rare = [](WordSpan facts) { return !facts.empty() && op_of(facts[0]) == kGhosts; };
  return !rare(weaker) && !rare(stronger) && std::ranges::includes(stronger, weaker);
}

Aliasing::Nullity Aliasing::nullity(WordSpan facts) {
  Nullity result;
  for (const uint32_t word : facts) {
    const uint32_t op = op_of(word);
    if (op >= kContradiction || first_slot(word) > 64) break;
    const uint64_t bit = uint64_t{1} << (first_slot(word) - 1);
    if (op == kEqual && (word & kSlotMask) == 0) result.nil |= bit;
    if (op == kNonNil || op == kAllocated) result.non_nil |= bit;
  }
  return result;
}

void Aliasing::add_nodes(size_t number) {
  for (size_t i = 0; i < number; ++i) nodes_.push_back({count(nodes_), count(nodes_)});
}

Aliasing::Node& Aliasing::edit(Var variable) {
  trail_.emplace_back(variable, nodes_[variable]);
  return nodes_[variable];
}

void Aliasing::undo(const Mark& mark) {
  for (; trail_.size() > mark.trail; trail_.pop_back()) nodes_[trail_.back().first] = trail_.back().second;
  const auto cut = [](auto& items, uint32_t size) { items.erase(items.begin() + size, items.end()); };
  cut(edges_, mark.edges);
  cut(nodes_, mark.nodes);
  cut(addresses_, mark.addresses);
  cut(effects_, mark.effects);
}

bool Aliasing::assume(const Formula& formula) {
  if (nodes_.empty()) {
    nodes_.reserve(formula.variables.size());
    trail_.reserve(kUsualChanges);
    effects_.reserve(kUsualChanges);
  }
  trail_.clear();
  undo({});
  add_nodes(formula.variables.size());
  return std::ranges::all_of(formula.equal, [&](VarPair pair) { return merge(pair.left, pair.right); }) &&
         std::ranges::all_of(formula.distinct, [&](VarPair pair) { return separate(pair.left, pair.right); }) &&
         std::ranges::all_of(formula.cells, [&](const PointsTo& cell) { return own(cell.source, Claim::of(cell)); }) &&
         std::ranges::all_of(formula.addresses,
                             [&](const FieldAddress& a) { return add_address({a.address, a.base, a.field}); });
}

inline bool Aliasing::make_non_nil(Var root) {
  if (root == kNil) return false;
  if (nodes_[root].non_nil) return true;
  edit(root).non_nil = true;
  log(kNonNil, root);
  return true;
}

inline bool Aliasing::make_nil(Var root) {
  if (root == kNil) return true;
  if (nodes_[root].non_nil) return false;
  if (!edges_.empty()) each_distinct(root, [&](Var other) { make_non_nil(other); });
  edit(root).parent = kNil;
  log(kEqual, root);
  return true;
}

bool Aliasing::merge_classes(Var a, Var b) {
  if (a == b) return true;
  if (a == kNil || b == kNil) return make_nil(a + b);
  if (nodes_[a].size < nodes_[b].size) std::swap(a, b);
  const Node smaller = nodes_[b];
  bool conflict = nodes_[a].claim.excludes(smaller.claim) ||
                  (nodes_[a].offset != smaller.offset && std::max(nodes_[a].offset, smaller.offset) != kNone);
  if (!edges_.empty()) each_distinct(b, [&](Var other) { conflict |= other == a; });
  if (conflict) return false;
  Node& root = edit(a);
  Node& child = edit(b);
  child.parent = a;
  std::swap(root.next_member, child.next_member);
  root.size += smaller.size;
  root.offset = std::min(root.offset, smaller.offset);
  root.claim = root.claim | smaller.claim;
  root.non_nil |= smaller.non_nil;
  log(kEqual, a, b);
  return true;
}

bool Aliasing::separate(Var a, Var b) {
  a = find(a);
  b = find(b);
  if (a == kNil || b == kNil) return make_non_nil(a + b);
  if (a == b) return false;
  for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
    edges_.push_back({to, nodes_[from].first_edge});
    edit(from).first_edge = count(edges_) - 1;
  }
  log(kDistinct, a, b);
  return true;
}

bool Aliasing::set_offset(Var root, uint32_t offset) {
  if (root == kNil || (nodes_[root].offset != kNone && nodes_[root].offset != offset)) return false;
  Node& node = edit(root);
  node.offset = offset;
  node.non_nil = true;
  return true;
}

bool Aliasing::own(Var variable, Claim claim) {
  const Var root = find(variable);
  if (nodes_[root].claim.excludes(claim) || !set_offset(root, 0)) return false;
  nodes_[root].claim = nodes_[root].claim | claim;
  log(kAllocated, root, claim.fields);
  log(kOwnsFields, 0, claim.record);
  return true;
}

bool Aliasing::add_address(const Address& address) {
  addresses_.push_back(address);
  log(kAddress, address.address, address.base);
  log(kAddress, 0, address.offset);
  return set_offset(find(address.base), 0) && set_offset(find(address.address), address.offset) && close_addresses();
}

/// Addresses of the same field are equal exactly if their records are.
bool Aliasing::close_addresses() {
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Address& a : addresses_) {
      for (const Address& b : addresses_) {
        if (a.offset != b.offset || equal(a.address, b.address) == equal(a.base, b.base)) continue;
        if (!merge_classes(find(a.address), find(b.address)) || !merge_classes(find(a.base), find(b.base)))
          return false;
        changed = true;
      }
    }
  }
  return true;
}

Var Aliasing::cell_of(Var variable) const {
  const auto inside = std::ranges::find_if(addresses_, [&](const Address& a) { return equal(a.address, variable); });
  return find(inside == addresses_.end() ? variable : inside->base);
}

bool Aliasing::distinct(Var a, Var b) {
  const Mark before = mark();
  const bool can_be_equal = merge(a, b);
  undo(before);
  return !can_be_equal;
}

bool Aliasing::apply(WordSpan facts, std::span<const Var> arguments) {
  for (const uint32_t word : facts) {
    const uint32_t op = op_of(word);
    if (op == kContradiction) return false;
    if (op == kGhosts) return apply_rare(facts, arguments);
    const Var a = arguments[first_slot(word) - 1];
    const uint32_t second = word & kSlotMask;
    bool consistent = false;
    if (op == kNonNil) {
      consistent = make_non_nil(find(a));
    } else if (op == kAllocated) {
      consistent = own(a, Claim::whole());
    } else if (second == 0) {
      consistent = make_nil(find(a));
    } else {
      consistent = op == kEqual ? merge(a, arguments[second - 1]) : separate(a, arguments[second - 1]);
    }
    if (!consistent) return false;
  }
  return true;
}

bool Aliasing::apply_rare(WordSpan facts, std::span<const Var> arguments) {
  std::vector<Var> slots(arguments.begin(), arguments.end());
  for (uint32_t ghost = 0; ghost < first_slot(facts[0]); ++ghost) {
    slots.push_back(count(nodes_));
    add_nodes(1);
  }
  for (size_t i = 1; i < facts.size(); ++i) {
    const uint32_t word = facts[i];
    const Var a = slots[first_slot(word) - 1];
    bool consistent = false;
    if (op_of(word) == kOwnsFields) {
      consistent = own(a, {facts[i + 1], facts[i + 2]});
      i += 2;
    } else if (op_of(word) == kAddress) {
      consistent = add_address({a, slots[(word & kSlotMask) - 1], facts[++i]});
    } else {
      consistent = apply(facts.subspan(i, 1), slots);
    }
    if (!consistent) return false;
  }
  return true;
}

void Aliasing::number_ghosts() {
  std::vector<Address> by_offset = addresses_;
  std::ranges::sort(by_offset, {}, &Address::offset);
  for (size_t slot = 1; slot < slots_.size(); ++slot) {
    for (const Address& address : by_offset) {
      if (!equal(address.address, slots_[slot]) && !equal(address.base, slots_[slot])) continue;
      for (const Var root : {find(address.base), find(address.address)}) {
        if (slot_of_[root] != kNone) continue;
        slot_of_[root] = count(slots_);
        slots_.push_back(root);
      }
    }
  }
}

void Aliasing::describe(uint32_t parameter_count, Words& facts) {
  slot_of_.assign(nodes_.size(), kNone);
  slots_.clear();
  for (Var parameter = 0; parameter <= parameter_count; ++parameter) {
    const Var root = slots_.emplace_back(find(parameter));
    slot_of_[root] = std::min(slot_of_[root], parameter);
  }
  if (!addresses_.empty()) number_ghosts();
  if (slots_.size() > kSlotMask) throw GiveUp("a predicate has too many parameters");

  const size_t start = facts.size();
  bool rare = !addresses_.empty();
  for (uint32_t slot = 1; slot < slots_.size(); ++slot) {
    const Var root = slots_[slot];
    const Node& node = nodes_[root];
    if (slot_of_[root] != slot) {
      facts.push_back(fact(kEqual, slot, slot_of_[root]));
      continue;
    }
    if (node.claim == Claim::whole()) {
      facts.push_back(fact(kAllocated, slot));
    } else if (node.non_nil) {
      facts.push_back(fact(kNonNil, slot));
      rare |= node.claim.any();
    }
    if (edges_.empty()) continue;
    const auto first = static_cast<ptrdiff_t>(facts.size());
    each_distinct(root, [&](Var other) {
      if (other != kNil && slot_of_[other] < slot && !node.claim.excludes(nodes_[other].claim)) {
        facts.push_back(fact(kDistinct, slot, slot_of_[other]));
      }
    });
    std::sort(facts.begin() + first, facts.end());
    facts.erase(std::unique(facts.begin() + first, facts.end()), facts.end());
  }
  if (!rare) return;
  const size_t plain_end = facts.size();
  describe_rare(facts);
  if (facts.size() > plain_end) {
    facts.insert(facts.begin() + static_cast<ptrdiff_t>(start), fact(kGhosts, count(slots_) - parameter_count - 1));
  }
}

void Aliasing::describe_rare(Words& facts) const {
  for (uint32_t slot = 1; slot < slots_.size(); ++slot) {
    const Var root = slots_[slot];
    const Node& node = nodes_[root];
    if (slot_of_[root] != slot) continue;
    if (node.claim.any() && node.claim != Claim::whole()) {
      facts.insert(facts.end(), {fact(kOwnsFields, slot), node.claim.fields, node.claim.record});
    } else if (node.offset != kNone && node.offset > 0) {
      facts.insert(facts.end(), {fact(kAddress, slot, slot_of_[cell_of(root)]), node.offset});
    }
  }
}

}  // namespace cairn::automata
