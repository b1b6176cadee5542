#include "contracts/sampling/excuses.hpp"

#include "contracts/sampling/conformance.hpp"

namespace cairn::contracts {

using Role = Field::Role;

Blame Excuses::blame_for_losses(std::vector<uint32_t> lost) const {
  const std::vector<uint32_t> all = lost;
  std::erase_if(lost, [&](uint32_t block) { return is_borrowed(block); });
  if (lost.empty()) return Blame::none;
  const auto spare_what_follows = [&](std::vector<uint32_t> blocks) {
    std::erase_if(blocks, [&](uint32_t block) { return !memory_[block].alive; });
    for (const uint32_t block : memory_.reach(blocks)) std::erase(lost, block);
  };
  // A callback may free or keep what it is given, and the caller may have kept what it was given.
  std::vector<uint32_t> kept = seen_.handed_over;
  kept.insert(kept.end(), before_.handed_back.begin(), before_.handed_back.end());
  std::vector<uint32_t> old;
  for (const Cell& cell : snapshot_.cells) {
    if (std::ranges::count(all, cell.block) == 0) continue;
    old.push_back(cell.block);
    if (is_still_counted(cell)) kept.push_back(cell.block);
  }
  spare_what_follows(kept);
  const auto accuses = [&](uint32_t block) {
    return snapshot_.find(block) != kNone && is_let_go_wrongly(snapshot_.find(block), all);
  };
  if (!may_mistake_variant() && std::ranges::any_of(lost, accuses)) return Blame::function;
  spare_what_follows(old);
  return lost.empty() ? Blame::doubtful : Blame::function;
}

bool Excuses::covers_fault() const {
  for (const Type::Member& parameter : signature_.parameters) {
    const uint32_t shape = library_.cell_of(parameter.type);
    if (shape == kNone || !shapes_[shape].is_guessed || shapes_[shape].is_recursive()) continue;
    // The struct is all zeros, which says nothing if a constructor exists that the trials could not call.
    const auto makes_it = [&](const Signature& other) { return library_.cell_of(other.result) == shape; };
    if (seen_.follows_given_null || std::ranges::any_of(library_.interface.signatures, makes_it)) return true;
  }
  if (seen_.follows_given_null) return may_mistake_variant();
  // A structure that has given away an element still points to it only if it was emptied too far.
  if (before_.handed_back.contains(seen_.culprit)) return true;
  // A structure that frees its elements must not be given the same one twice.
  if (const auto gift = after_.gifts.find(seen_.culprit); gift != after_.gifts.end() && gift->second.is_shared)
    return true;
  const uint32_t culprit = snapshot_.find(seen_.culprit);
  if (culprit == kNone) return false;
  const auto is_element = [&](const auto& entry) { return entry.second.points_to(culprit); };
  const bool is_suspect = std::ranges::any_of(plan_.cells, [&](uint32_t argument) {
    return argument != kNone && before_.suspects.contains(snapshot_.cells[argument].block);
  });
  // An array may hold it twice, or a ring buffer may have been emptied too far and now goes round.
  for (const Cell& cell : snapshot_.cells) {
    if (std::ranges::count_if(cell.pointers, is_element) > (is_suspect ? 0 : 1)) return true;
  }
  // To remove the first cell of an empty ring frees its head.
  if (snapshot_.cells[culprit].type != kNone)
    return std::ranges::any_of(snapshot_.cells[culprit].members,
                               [&](const Content& one) { return one.points_to(culprit); });
  std::set<uint32_t> owners;
  for (uint32_t cell = 0; cell < count(snapshot_.cells); ++cell) {
    snapshot_.for_targets(cell, [&](uint32_t target) {
      if (target == culprit) owners.insert(cell);
    });
  }
  return owners.size() > 1;
}

bool Excuses::may_have_foreign_cell() const {
  const auto may_belong = [&](uint32_t container, uint32_t member) {
    const Cell& cell = snapshot_.cells[container];
    for (size_t i = 0; i < cell.members.size() && !library_.is_prefixed(cell.shape); ++i) {
      if (shapes_[cell.shape].fields()[i].role == Role::loose &&
          library_.cell_of(library_.type(cell.type).members[i].type) == snapshot_.cells[member].shape)
        return !snapshot_.reached_from(container)[member];
    }
    return false;
  };
  for (const uint32_t container : plan_.cells) {
    for (const uint32_t member : plan_.cells) {
      if (container != kNone && member != kNone && may_belong(container, member)) return true;
    }
  }
  return false;
}

bool Excuses::has_foreign_cursor() const {
  const auto is_cursor = [&](uint32_t cell) { return cell != kNone && shapes_[snapshot_.cells[cell].shape].is_cursor; };
  for (size_t i = 0; i < plan_.cells.size(); ++i) {
    const Placement placement = plan_.arguments[i].placement;
    if (placement != Placement::root && placement != Placement::inner) continue;
    const std::vector<bool> reached = snapshot_.reached_from(plan_.cells[i]);
    const auto leads_elsewhere = [&](const Content& one) { return one.is_cell() && !reached[one.index]; };
    for (const uint32_t other : plan_.cells) {
      if (is_cursor(other) && std::ranges::any_of(snapshot_.cells[other].members, leads_elsewhere)) return true;
    }
  }
  return false;
}

bool Excuses::runs_off_the_end() const {
  return std::ranges::any_of(seen_.pointers, [&](const Observation::Pointer& pointer) {
    const uint32_t cell = pointer.block != kNone ? snapshot_.find(pointer.block) : kNone;
    if (!pointer.is_null() || !pointer.is_followed || cell == kNone || snapshot_.cells[cell].shape == kNone)
      return false;
    const Shape& shape = shapes_[snapshot_.cells[cell].shape];
    const auto holds_it = [&](uint32_t link) { return shape.fields()[link].offset == pointer.offset; };
    return !has_loose_pointers(shape) && std::ranges::any_of(shape.links, holds_it);
  });
}

bool Excuses::may_spoil_structure() const {
  if (may_have_foreign_cell()) return true;
  const auto is_one = [&](const Type::Member& member) { return is_tag(member); };
  const uint32_t made = library_.cell_of(signature_.result);
  const bool is_tagged = made != kNone && std::ranges::any_of(library_.type(made).members, is_one);
  for (size_t i = 0; i < plan_.arguments.size(); ++i) {
    const uint32_t shape = library_.cell_of(signature_.parameters[i].type);
    // Every list ends in null, but an operator may need its operands.
    const bool lacks_child = plan_.arguments[i].placement == Placement::null && shape == made && made != kNone &&
                             (is_tagged || !shapes_[made].is_list()) &&
                             (i >= 64 || (seen_.tested_nulls >> i & 1U) == 0);
    const Cell* cell = plan_.cells[i] != kNone ? &snapshot_.cells[plan_.cells[i]] : nullptr;
    const bool sets_tag = is_tag(signature_.parameters[i]) && (is_tagged || plan_.structs() > 0);
    if (lacks_child || sets_tag || (cell != nullptr && ignores_tag(*cell) && seen_.use_of(cell->block).written != 0))
      return true;
  }
  return false;
}

/// Whether the block was someone else's to free.
bool Excuses::is_borrowed(uint32_t block) const {
  const uint32_t number = snapshot_.find(block);
  if (number == kNone) return memory_[block].born < seen_.first_new_block;
  for (const Cell& cell : snapshot_.cells) {
    if (cell.shape == kNone || shapes_[cell.shape].variants.empty()) continue;
    const Shape& shape = shapes_[cell.shape];
    const bool is_callers = cell.is_on_heap && !shape.is_allocated && shape.is_recursive() &&
                            !evidence_.freed.contains({cell.type, shape.links[0]});
    if (is_callers && snapshot_.reached_from(&cell - snapshot_.cells.data())[number]) return true;
    const Variant* variant = variant_of(shape, cell);
    for (size_t i = 0; variant != nullptr && i < cell.members.size(); ++i) {
      const Field& field = variant->fields[i];
      const bool is_lent =
          field.is_borrowed || std::ranges::any_of(field.elements, &Field::is_borrowed) || field.role == Role::data;
      if (is_lent && cell.members[i].is_cell() && snapshot_.reached_from(cell.members[i].index)[number] &&
          (field.elements.empty() || cell.members[i].index != number))
        return true;
    }
  }
  return false;
}

/// A count of references has gone down, and those that are left may be the caller's.
bool Excuses::is_still_counted(const Cell& cell) const {
  for (size_t i = 0; i < cell.members.size(); ++i) {
    const Type::Member& member = library_.type(cell.type).members[i];
    const Type& type = library_.type(member.type);
    if (type.kind != Type::Kind::integer || !cell.members[i].is_number()) continue;
    const machine::Word now = memory_.peek({member.offset, cell.block}, 8 * type.size);
    if (now.is_integer() && now.number >= 0 && now.number < cell.members[i].number && (now.number > 0 || cell.is_given))
      return true;
  }
  return false;
}

/// Whether a cell that is not lost itself has owned the target, and its pointer was the function's to look after.
bool Excuses::is_let_go_wrongly(uint32_t target, const std::vector<uint32_t>& lost) const {
  const Cell& cell = snapshot_.cells[target];
  for (const Cell& owner : snapshot_.cells) {
    if (std::ranges::count(lost, owner.block) > 0) continue;
    for (uint32_t i = 0; i < count(owner.members); ++i) {
      if (!owner.members[i].points_to(target) || library_.is_prefixed(owner.shape)) continue;
      const Role role = shapes_[owner.shape].fields()[i].role;
      if (role != Role::back && role != Role::last && is_owned(owner, i, cell) &&
          !expects_empty(owner, i, library_.type(owner.type).members[i].offset))
        return true;
    }
    for (const auto& [offset, content] : owner.pointers) {
      if (content.points_to(target) && is_owned(owner, kNone, cell) && !expects_empty(owner, kNone, offset))
        return true;
    }
  }
  return false;
}

/// What the caller has once held is the module's only if the module is known to free such things. The member is none
/// for an element of an array.
bool Excuses::is_owned(const Cell& owner, uint32_t member, const Cell& target) const {
  const Evidence::Member place{owner.type, member};
  const auto was = [&](bool is_freed) {
    return std::ranges::any_of(evidence_.releases, [&](const Evidence::Release& release) {
      return release.member == place && release.is_freed == is_freed;
    });
  };
  const bool is_payload = member != kNone && evidence_.entrusted.contains(place) &&
                          library_.type(library_.type(owner.type).members[member].type).target == 0;
  // The caller's variable may be a cursor, which has moved on.
  if (library_.is_holder(owner.shape) && shapes_[library_.holders.at(owner.shape)].is_recursive() &&
      memory_[owner.block].alive) {
    const machine::Word now = memory_.peek({0, owner.block}, library_.program.pointer_bits);
    if (!now.is_pointer() || memory_[now.block].born < seen_.first_new_block) return false;
  }
  if (!target.is_given && !is_payload) return true;
  // Many modules have one destructor that frees the elements, and one that leaves them.
  if (owner.type != target.type && !memory_[owner.block].alive && was(true) && was(false)) return false;
  // Then a function that only sets the element of a given cell leaves the old one to the caller as well.
  if (is_payload && was(true) && was(false) && seen_.use_of(owner.block).read == 0 &&
      std::ranges::count(plan_.cells, &owner - snapshot_.cells.data()) > 0)
    return false;
  if (target.type != kNone && shapes_[target.shape].is_allocated && !evidence_.destroyed.contains(target.type))
    return true;
  if (member == kNone && target.type == kNone && owner.parent != kNone) {
    const Cell& holder = snapshot_.cells[owner.parent];
    const auto array = std::ranges::find_if(
        holder.members, [&](const Content& one) { return one.points_to(&owner - snapshot_.cells.data()); });
    return evidence_.freed.contains({holder.type, kNone - 1 - (array - holder.members.begin())});
  }
  return evidence_.freed.contains(place) ||
         (target.type != kNone && (member == kNone || shapes_[target.shape].is_recursive()) &&
          evidence_.freed_parts.contains(target.type));
}

/// A function that overwrites or frees a pointer without looking at it may be meant for a struct in which it is not
/// set: one that is new, or closed, or unlinked.
bool Excuses::expects_empty(const Cell& owner, uint32_t member, int64_t offset) const {
  const Use& use = seen_.use_of(owner.block);
  if ((use.read & Use::mask(offset, 1)) != 0) return false;
  const bool is_argument = std::ranges::count(plan_.cells, &owner - snapshot_.cells.data()) > 0;
  // A free place of an array may be for the caller to ensure, and what is to be freed for a flag to say.
  const auto is_number = [&](const Type::Member& one) { return library_.type(one.type).kind == Type::Kind::integer; };
  if (use.is_freed ? is_argument && std::ranges::any_of(signature_.parameters, is_number)
                   : member == kNone && (use.written & Use::mask(offset, 1)) != 0)
    return true;
  if (owner.type == kNone) return false;
  const Shape& shape = shapes_[owner.shape];
  const bool can_be_emptied = evidence_.emptied.contains({owner.type, member});
  if (use.is_freed) return can_be_emptied || (std::ranges::count(shape.links, member) > 0 && is_argument);
  // To store null is to forget what was there, unless the function is an initialiser or an allocation has failed.
  const bool stores_block = memory_.peek({offset, owner.block}, library_.program.pointer_bits).is_pointer() ||
                            std::ranges::count(after_.script().back().answers, 0) > 0;
  return (stores_block && (can_be_emptied || !owner.is_on_heap)) ||
         (owner.is_on_heap && use.read == 0 && !shape.is_allocated) ||
         mentions(library_.function(signature_).name,
                  {"init", "create", "make", "open", "start", "begin", "setup", "connect", "load"});
}

bool Excuses::is_tag(const Type::Member& member) const {
  const Type& type = library_.type(member.type);
  return !type.enumerators.empty() ||
         (type.kind == Type::Kind::integer && mentions(member.name, {"type", "kind", "tag"}));
}

bool Excuses::ignores_tag(const Cell& cell) const {
  const Use& use = seen_.use_of(cell.block);
  bool has_tag = false;
  for (const Type::Member& member : library_.type(cell.type).members) {
    if (!is_tag(member)) continue;
    if ((use.read & Use::mask(member.offset, 1)) != 0) return false;
    has_tag = true;
  }
  return has_tag && use.end > 0 && !use.is_freed;
}

/// A function that does not look at a tag may be meant for one of its values.
bool Excuses::may_mistake_variant() const {
  const auto is_touched = [&](uint32_t block) { return seen_.uses.contains(block); };
  return std::ranges::any_of(before_.suspects, is_touched) || std::ranges::any_of(plan_.cells, [&](uint32_t cell) {
           return cell != kNone && ignores_tag(snapshot_.cells[cell]);
         });
}

}  // namespace cairn::contracts
