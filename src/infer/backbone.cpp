#include "infer/backbone.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace cairn::infer {

namespace {

constexpr size_t kMostFieldsPermuted = 5;
constexpr uint32_t kRanks = 64;

class ForestGrower {
 public:
  ForestGrower(const Corpus& corpus, const Vars& order, std::vector<uint32_t>& owner, Budget& budget)
      : corpus_(corpus), owner_(owner), budget_(budget), ranks_(corpus.roles.size()), reached_(corpus.cell_count()) {
    for (uint32_t i = 0; i < order.size(); ++i) ranks_[order[i]] = std::min(i + 1, kRanks - 1);
  }

  Vars grow(const Snapshot& snapshot) {
    Vars roots;
    const auto plant = [&](uint32_t cell) {
      if (reached_[cell]) return;
      if (roots.size() == kMostCalls) {
        throw GiveUp(
            fmt::format("a heap falls into more than {} parts, at its variables and at cells that no "
                        "variable reaches",
                        kMostCalls));
      }
      roots.push_back(cell);
      reach(cell);
    };
    for (const Address variable : snapshot.variables) {
      if (variable.is_cell()) plant(variable.cell);
    }
    spread();
    if (reached_count_ == snapshot.end_cell) return roots;

    // Garbage hangs from the cells that nothing points to, if it has such.
    std::vector<bool> is_target(snapshot.end_cell - snapshot.first_cell);
    for (uint32_t edge = corpus_.first_edge[snapshot.first_cell]; edge < corpus_.first_edge[snapshot.end_cell];
         ++edge) {
      if (corpus_.edges[edge].is_cell()) is_target[corpus_.edges[edge].cell - snapshot.first_cell] = true;
    }
    for (const bool targets : {false, true}) {
      for (uint32_t cell = snapshot.first_cell; cell < snapshot.end_cell; ++cell) {
        if (is_target[cell - snapshot.first_cell] != targets) continue;
        plant(cell);
        spread();
      }
    }
    return roots;
  }

 private:
  void reach(uint32_t cell) {
    budget_.tick();
    reached_[cell] = true;
    ++reached_count_;
    for (const uint32_t edge : corpus_.edges_of(cell)) {
      if (!corpus_.edges[edge].is_cell() || reached_[corpus_.edges[edge].cell]) continue;
      const uint32_t rank = ranks_[corpus_.role_of(cell, edge)];
      waiting_[rank].push_back(edge);
      waiting_ranks_ |= uint64_t{1} << rank;
    }
  }

  void spread() {
    while (waiting_ranks_ != 0) {
      std::vector<uint32_t>& best = waiting_[std::countr_zero(waiting_ranks_)];
      const uint32_t edge = best.back();
      best.pop_back();
      if (best.empty()) waiting_ranks_ &= waiting_ranks_ - 1;
      const uint32_t cell = corpus_.edges[edge].cell;
      if (reached_[cell]) continue;
      owner_[cell] = edge;
      reach(cell);
    }
  }

  const Corpus& corpus_;
  std::vector<uint32_t>& owner_;
  Budget& budget_;
  std::vector<uint32_t> ranks_;
  std::vector<bool> reached_;
  uint32_t reached_count_ = 0;
  std::array<std::vector<uint32_t>, kRanks> waiting_;
  uint64_t waiting_ranks_ = 0;
};

}  // namespace

Backbone::Backbone(const Corpus& corpus, const Vars& order, Budget& budget)
    : owner(corpus.cell_count(), kNone), position(corpus.cell_count()), end(corpus.cell_count()) {
  ForestGrower grower(corpus, order, owner, budget);
  preorder.reserve(corpus.cell_count());
  std::vector<uint32_t> stack;
  for (const Snapshot& snapshot : corpus.snapshots) {
    roots.push_back(grower.grow(snapshot));
    stack.assign(roots.back().rbegin(), roots.back().rend());
    while (!stack.empty()) {
      const uint32_t cell = stack.back();
      stack.pop_back();
      position[cell] = count(preorder);
      preorder.push_back(cell);
      for (uint32_t edge = corpus.first_edge[cell + 1]; edge-- > corpus.first_edge[cell];) {
        if (owns(edge, corpus.edges[edge])) stack.push_back(corpus.edges[edge].cell);
      }
    }
  }
  for (auto cell = preorder.rbegin(); cell != preorder.rend(); ++cell) {
    end[*cell] = position[*cell] + 1;
    for (const uint32_t edge : corpus.edges_of(*cell)) {
      if (owns(edge, corpus.edges[edge])) end[*cell] = end[corpus.edges[edge].cell];
    }
  }
  std::vector<bool> refers(corpus.roles.size());
  for (uint32_t cell = 0; cell < corpus.cell_count(); ++cell) {
    for (const uint32_t edge : corpus.edges_of(cell)) {
      const Address target = corpus.edges[edge];
      if (!target.is_cell() || owns(edge, target) || owner[target.cell] == kNone) continue;
      refers[corpus.role_of(cell, edge)] = true;
      is_only_one = is_only_one && is_below({cell}, target.cell);
    }
  }
  referring_roles = std::count(refers.begin(), refers.end(), true);
}

std::vector<Vars> field_orders(const Corpus& corpus) {
  std::vector<uint32_t> first_role(corpus.cell_count(), kNone);
  std::vector<bool> competes(corpus.roles.size());
  for (uint32_t cell = 0; cell < corpus.cell_count(); ++cell) {
    for (const uint32_t edge : corpus.edges_of(cell)) {
      if (!corpus.edges[edge].is_cell()) continue;
      uint32_t& first = first_role[corpus.edges[edge].cell];
      const uint32_t role = corpus.role_of(cell, edge);
      if (first == kNone) first = role;
      if (first != role) competes[first] = competes[role] = true;
    }
  }
  Vars declared;
  Vars last;
  for (uint32_t role = 0; role < competes.size(); ++role) {
    if (competes[role]) (corpus.roles[role].is_back ? last : declared).push_back(role);
  }
  std::vector<Vars> orders{declared};
  const auto offer = [&](const Vars& order) {
    if (std::ranges::count(orders, order) == 0) orders.push_back(order);
  };
  const Vars backwards(declared.rbegin(), declared.rend());
  offer(backwards);
  for (const Vars& base : {declared, backwards}) {
    for (size_t moved = 0; moved < base.size(); ++moved) {
      Vars order = base;
      std::rotate(order.begin() + moved, order.begin() + moved + 1, order.end());
      offer(order);
      std::rotate(order.begin(), order.end() - 1, order.end());
      offer(order);
    }
  }
  while (declared.size() <= kMostFieldsPermuted && std::ranges::next_permutation(declared).found) offer(declared);
  for (Vars& order : orders) order.insert(order.end(), last.begin(), last.end());
  return orders;
}

}  // namespace cairn::infer
