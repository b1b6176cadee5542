#include "contracts/sampling/roots.hpp"

namespace cairn::contracts {

namespace {

class Regrouper {
 public:
  Regrouper(World& world, const Library& library, const Shapes& shapes, const Observation& seen)
      : world_(world), library_(library), shapes_(shapes), seen_(seen), memory_(world.machine().memory()) {}

  Regrouping run(const std::vector<Root>& candidates) {
    std::vector<Root>& roots = world_.roots;
    drop_stale_roots();
    const size_t known = roots.size();
    for (Root root : candidates) {
      if (!root.address.is_pointer() || !memory_[root.address.block].alive) continue;
      root.is_cursor = !shapes_.empty() && shapes_[root.shape].is_cursor;
      if (std::ranges::count(roots, root.address.block, [](const Root& one) { return one.address.block; }) == 0) {
        roots.push_back(root);
      } else if (std::ranges::count(roots, root.slot, &Root::slot) == 0) {
        world_.clear(root.slot);
      }
    }
    world_.take_snapshot();
    const Snapshot& snapshot = world_.snapshot();
    for (const uint32_t cell : snapshot.roots) reached_.push_back(snapshot.reached_from(cell));
    is_dropped_.resize(roots.size());
    for (size_t inner = roots.size(); inner-- > 0;) {
      is_dropped_[inner] = snapshot.cells[snapshot.roots[inner]].shape == kNone || is_absorbed(inner);
      result_.absorbs = result_.absorbs || (is_dropped_[inner] && inner < known);
      result_.adds_root = result_.adds_root || (!is_dropped_[inner] && inner >= known);
    }
    for (size_t later = 0; later < roots.size(); ++later) {
      for (size_t earlier = 0; earlier < later; ++earlier) settle_overlap(earlier, later);
    }
    keep_roots();
    return std::move(result_);
  }

 private:
  bool is_touched(const Root& root) const {
    return seen_.use_of(root.address.block).written != 0 || memory_[root.address.block].born >= seen_.first_new_block;
  }

  /// A change of a structure ends the use of the cursors that took no part in it.
  void drop_stale_roots() {
    const bool changes = std::ranges::any_of(seen_.uses, [&](const auto& entry) {
      const auto is_cursor = [&](const Root& root) { return root.is_cursor && root.address.block == entry.first; };
      return (entry.second.written != 0 || entry.second.is_freed) &&
             memory_[entry.first].born < seen_.first_new_block && world_.snapshot().find(entry.first) != kNone &&
             std::ranges::none_of(world_.roots, is_cursor);
    });
    std::erase_if(world_.roots, [&](const Root& root) {
      return !memory_[root.address.block].alive ||
             (root.is_cursor && changes && !seen_.uses.contains(root.address.block));
    });
  }

  bool is_recursive(uint32_t shape) const {
    return std::ranges::any_of(library_.type(shape).members,
                               [&](const Type::Member& member) { return library_.cell_of(member.type) == shape; });
  }

  /// Of two roots that lead to each other, the lower rank stays.
  std::tuple<bool, bool, bool, size_t> rank_of(size_t number) const {
    const Root& root = world_.roots[number];
    const Cell& cell = world_.snapshot().cells[world_.snapshot().roots[number]];
    const uint32_t back = shapes_.empty() ? back_by_name(library_, root.shape) : shapes_[root.shape].back;
    return {root.slot != kNone, is_recursive(root.shape), back < cell.members.size() && !cell.members[back].is_null(),
            number};
  }

  bool is_absorbed(size_t inner) const {
    const std::vector<uint32_t>& cells = world_.snapshot().roots;
    for (size_t outer = 0; outer < cells.size() && world_.roots[inner].slot != kNone; ++outer) {
      if (outer != inner && !is_dropped_[outer] && !world_.roots[outer].is_cursor && reached_[outer][cells[inner]] &&
          (!reached_[inner][cells[outer]] || rank_of(outer) < rank_of(inner)))
        return true;
    }
    return false;
  }

  void settle_overlap(size_t earlier, size_t later) {
    std::vector<Root>& roots = world_.roots;
    const Snapshot& snapshot = world_.snapshot();
    if (is_dropped_[earlier] || is_dropped_[later] || roots[earlier].is_cursor || roots[later].is_cursor) return;
    const auto is_shared = [&](uint32_t cell) {
      const Cell& own = snapshot.cells[cell];
      return reached_[earlier][cell] && reached_[later][cell] && own.is_on_heap && (own.type != kNone || !own.is_given);
    };
    bool overlaps = false;
    for (uint32_t cell = 0; cell < count(snapshot.cells) && !overlaps; ++cell) overlaps = is_shared(cell);
    if (!overlaps) return;
    const size_t cursor = is_touched(roots[later]) ? later : earlier;
    const uint32_t shape = roots[cursor].shape;
    if (!shapes_.empty() || roots[earlier].shape == roots[later].shape || is_recursive(shape) ||
        library_.is_holder(shape)) {
      result_.overlaps = true;
      return;
    }
    result_.makes_cursor = roots[cursor].is_cursor = true;
    const std::vector<Content>& members = snapshot.cells[snapshot.roots[cursor]].members;
    for (uint32_t i = 0; i < count(members); ++i) {
      if (members[i].is_cell() && is_shared(members[i].index)) result_.shared.emplace_back(shape, i);
    }
  }

  void keep_roots() {
    std::vector<Root> kept;
    for (size_t number = 0; number < world_.roots.size(); ++number) {
      const Root& root = world_.roots[number];
      const bool is_typed = world_.snapshot().cells[world_.snapshot().roots[number]].shape != kNone;
      if (!is_dropped_[number] || root.slot == kNone) {
        kept.push_back(root);
        world_.gifts.try_emplace(root.address.block);
      } else if (is_typed) {
        world_.clear(root.slot);
      }
    }
    const bool has_changed = kept.size() != world_.roots.size() || result_.makes_cursor || result_.adds_root;
    world_.roots = std::move(kept);
    if (has_changed) world_.take_snapshot();
  }

  World& world_;
  const Library& library_;
  const Shapes& shapes_;
  const Observation& seen_;
  const machine::Memory& memory_;
  std::vector<std::vector<bool>> reached_;
  std::vector<bool> is_dropped_;
  Regrouping result_;
};

}  // namespace

Regrouping regroup(World& world, const Library& library, const Shapes& shapes, const std::vector<Root>& candidates,
                   const Observation& seen) {
  return Regrouper(world, library, shapes, seen).run(candidates);
}

}  // namespace cairn::contracts
