#include "contracts/sampling/evidence.hpp"

namespace cairn::contracts {

namespace {

void note_indexing(Evidence& evidence, const Library& library, const Snapshot& before,
                   const Observation::Indexing& indexing) {
  const uint32_t number = before.find(indexing.block);
  if (number == kNone || before.cells[number].type == kNone) return;
  const Cell& cell = before.cells[number];
  const std::vector<Type::Member>& members = library.type(cell.type).members;
  const auto member = std::ranges::find(members, indexing.offset, &Type::Member::offset);
  if (member == members.end()) return;
  const uint32_t target = before.find(indexing.target);
  if (target == kNone) return;
  Evidence::Indexing& known = evidence.indexes[{cell.type, member - members.begin()}];
  if (target == number) known.members.insert(kNone);
  if (target != number && !before.cells[target].is_on_heap) known.global = before.cells[target].type;
  for (uint32_t i = 0; i < count(members); ++i) {
    if (cell.members[i].points_to(target)) known.members.insert(i);
  }
}

/// To take the last cell from a list does not count: no client has to do that before it destroys the list.
bool empties(const Library& library, const Snapshot& before, const Cell& cell, uint32_t member, const Observation& seen,
             const machine::Memory& after) {
  const uint32_t offset = library.type(cell.type).members[member].offset;
  if (!after[cell.block].alive || (seen.use_of(cell.block).read & Use::mask(offset, 1)) == 0) return false;
  const machine::Word now = after.peek({offset, cell.block}, library.program.pointer_bits);
  if (now.is_pointer() && after[now.block].alive) return false;
  const Cell& target = before.cells[cell.members[member].index];
  const auto is_link = [&](const Type::Member& one) { return library.cell_of(one.type) == target.type; };
  const auto is_successor = [&](const Content& one) {
    return one.is_cell() && before.cells[one.index].type == target.type;
  };
  return target.type == kNone || std::ranges::none_of(library.type(target.type).members, is_link) ||
         std::ranges::any_of(target.members, is_successor);
}

}  // namespace

void Evidence::add(const Library& library, const Snapshot& before, const Observation& seen,
                   const machine::Memory& after, const std::vector<uint32_t>& arguments, bool has_one_struct) {
  for (const Observation::Indexing& indexing : seen.indexings) note_indexing(*this, library, before, indexing);
  for (const Cell& cell : before.cells) {
    if (cell.type == kNone || !seen.uses.contains(cell.block)) continue;
    if (!after[cell.block].alive && has_one_struct && std::ranges::count(arguments, cell.block) > 0)
      destroyed.insert(cell.type);
    const auto note = [&](uint32_t member, const Content& content) {
      if (!content.is_cell()) return;
      const Cell& target = before.cells[content.index];
      const bool is_freed = !after[target.block].alive;
      if (is_freed) freed.insert({cell.type, member});
      if (is_freed && std::ranges::count(arguments, target.block) == 0) freed_parts.insert(target.type);
      if (target.is_given) entrusted.insert({cell.type, member});
      if (empties(library, before, cell, member, seen, after)) emptied.insert({cell.type, member});
      if (seen.uses.contains(target.block) && std::ranges::count(arguments, target.block) == 0)
        followed.insert({cell.type, member});
      if (!after[cell.block].alive && has_one_struct && (is_freed || target.is_given))
        releases.push_back({{cell.type, member}, cell.members, is_freed});
    };
    for (uint32_t i = 0; i < count(cell.members); ++i) {
      note(i, cell.members[i]);
      const Type::Member& member = library.type(cell.type).members[i];
      if (std::ranges::count(seen.remainders, std::pair<uint32_t, int64_t>(cell.block, member.offset)) > 0)
        remainders.insert({cell.type, i});
      if (cell.members[i].is_cell() && before.cells[cell.members[i].index].type == kNone) {
        for (const auto& [offset, element] : before.cells[cell.members[i].index].pointers) {
          if (element.is_cell() && !after[before.cells[element.index].block].alive)
            freed.insert({cell.type, kNone - 1 - i});
        }
      }
      if (cell.is_on_heap || !library.is_callback(member.type)) continue;
      const machine::Word now = after.peek({member.offset, cell.block}, library.program.pointer_bits);
      if (now.is_pointer() || (now.is_integer() && now.number == 0))
        global_functions[{cell.type, i}].insert(now.is_pointer() ? now.block : kNone);
    }
  }
}

uint32_t back_by_name(const Library& library, uint32_t type) {
  const std::vector<Type::Member>& members = library.type(type).members;
  const auto is_own = [&](const Type::Member& member) { return library.cell_of(member.type) == type; };
  for (uint32_t i = 0; i < count(members) && std::ranges::count_if(members, is_own) > 1; ++i) {
    const std::string& name = members[i].name;
    if (is_own(members[i]) &&
        (mentions(name, {"prev", "parent", "back", "pred", "father"}) || (name.size() == 2 && mentions(name, {"up"}))))
      return i;
  }
  return kNone;
}

}  // namespace cairn::contracts
