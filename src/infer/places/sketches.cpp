#include "infer/places/sketches.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "logic/names.hpp"
#include "logic/notation.hpp"

namespace cairn::infer {

namespace {

/// The rules of a predicate multiply with its members.
constexpr size_t kMostMembers = 2;

/// What a variable of a group does in the regular snapshots.
struct Habit {
  bool is_member = false;  ///< It sometimes points to another cell than a root.
  bool is_nil = false;
  bool has_several_cells = false;
  std::set<RecordId> roots;
};

const Structure* structure_at(const Division& division, uint32_t root) {
  const auto found = std::ranges::find(division.structures, root, &Structure::root);
  return found == division.structures.end() ? nullptr : &*found;
}

bool is_one_cell(const Corpus& corpus, const Structure& structure) {
  return structure.cells.size() == 1 && std::ranges::none_of(corpus.edges_of(structure.root), [&](uint32_t edge) {
           return corpus.edges[edge].is_cell();
         });
}

class Sketcher {
 public:
  Sketcher(const Corpus& corpus, const Divisions& divisions, size_t index, const std::vector<Habit>& habits)
      : corpus_(corpus),
        divisions_(divisions),
        snapshot_(corpus.snapshots[index]),
        division_(divisions.snapshots[index]),
        habits_(habits) {}

  std::optional<Sketch> run() {
    for (const uint32_t role : corpus_.groups[snapshot_.group].variables) add_variable(corpus_.roles[role].name);
    formula_.free_count = count(snapshot_.variables);
    for (const bool members : {false, true}) {
      for (Var variable = 1; variable <= formula_.free_count; ++variable) {
        if (!divisions_.is_payload[snapshot_.group][variable - 1] && habits_[variable - 1].is_member == members)
          describe(variable);
      }
    }
    for (const uint32_t cursor : division_.cursors) add_cell(cursor, roots_.at(cursor));
    for (const Structure& structure : division_.structures) {
      if (!add_structure(structure)) return std::nullopt;
    }
    std::ranges::stable_sort(structures_, {}, &Sketch::Owned::root);
    return Sketch{std::move(formula_), std::move(structures_)};
  }

 private:
  Var add_variable(const std::string& wish) { return formula_.add_variable({names_.take(wish)}); }

  bool may_be_empty(Var variable) const {
    const Habit& habit = habits_[variable - 1];
    return !habit.is_member && habit.has_several_cells && habit.roots.size() == 1 &&
           divisions_.is_recursive[*habit.roots.begin()] != 0;
  }

  void describe(Var variable) {
    const Address address = snapshot_.variables[variable - 1];
    if (address.is_cell()) return point(variable, address, habits_[variable - 1].is_member);
    if (address.cell != Address::kNull) return;
    if (may_be_empty(variable)) return structures_.push_back({*habits_[variable - 1].roots.begin(), variable});
    formula_.equal.push_back({variable, kNil});
  }

  bool leads_back(uint32_t cell) const {
    return std::ranges::any_of(corpus_.edges_of(cell),
                               [&](uint32_t edge) -> bool { return divisions_.is_back[corpus_.role_of(cell, edge)]; });
  }

  /// A pointer that is a member elsewhere is one at a root too, so that one rule covers both. But that needs another
  /// way to the root.
  void point(Var variable, Address address, bool prefers_member) {
    prefers_member = prefers_member && divisions_.is_recursive[corpus_.record_of[address.cell]] != 0;
    const bool is_root = std::ranges::count(division_.cursors, address.cell) > 0 ||
                         (structure_at(division_, address.cell) != nullptr &&
                          !(prefers_member && (roots_.contains(address.cell) || leads_back(address.cell))));
    std::map<uint32_t, Var>& named = is_root ? roots_ : members_;
    if (address.port == 0) {
      if (const auto [entry, is_new] = named.try_emplace(address.cell, variable); !is_new)
        formula_.equal.push_back({entry->second, variable});
      return;
    }
    if (!named.contains(address.cell)) named[address.cell] = add_variable("cell");
    const RecordId record = corpus_.record_of[address.cell];
    formula_.addresses.push_back({variable, named[address.cell], record, corpus_.layouts[record].ports[address.port]});
  }

  void add_cell(uint32_t cell, Var source) {
    const RecordId record = corpus_.record_of[cell];
    const Vars& links = corpus_.layouts[record].links;
    PointsTo atom{source, record};
    for (const Variable& field : corpus_.records[record].fields) {
      const auto* link = std::ranges::find(links, count(atom.values));
      const Address target = link == links.end() ? Address{Address::kWild}
                                                 : corpus_.edges[corpus_.first_edge[cell] + (link - links.begin())];
      if (target.is_cell()) {
        atom.values.push_back(add_variable(field.name.substr(field.name.rfind('.') + 1)));
        const size_t known = formula_.equal.size();
        point(atom.values.back(), target, true);
        if (formula_.equal.size() == known) continue;
        atom.values.back() = formula_.equal.back().left;
        formula_.equal.pop_back();
      } else {
        atom.values.push_back(target.cell == Address::kNull ? kNil : formula_.add_variable({"", field.sort}));
      }
    }
    formula_.cells.push_back(std::move(atom));
  }

  bool add_structure(const Structure& structure) {
    const RecordId record = corpus_.record_of[structure.root];
    const auto root = roots_.find(structure.root);
    Sketch::Owned owned{record, root != roots_.end() ? root->second : add_variable("first"), {}, {}, &structure};
    std::map<Var, RecordId> members;
    for (const uint32_t cell : structure.cells) {
      if (const auto member = members_.find(cell); member != members_.end())
        members[member->second] = corpus_.record_of[cell];
    }
    for (const auto& [variable, own] : members) {
      owned.members.push_back(variable);
      owned.records_of_members.push_back(own);
    }
    const bool is_plain = members.empty() && !formula_.is_existential(owned.root);
    const bool is_recursive = divisions_.is_recursive[record] != 0;
    // A cell that is always alone, such as one that is about to be added to a list, is no list.
    if (is_plain && is_one_cell(corpus_, structure) && !habits_[owned.root - 1].has_several_cells &&
        (is_recursive || corpus_.layouts[record].links.empty())) {
      add_cell(structure.root, owned.root);
      return true;
    }
    if (is_recursive && members.empty() && !(is_plain && may_be_empty(owned.root) && habits_[owned.root - 1].is_nil))
      formula_.distinct.push_back({owned.root, kNil});
    structures_.push_back(std::move(owned));
    return members.size() <= kMostMembers;
  }

  const Corpus& corpus_;
  const Divisions& divisions_;
  const Snapshot& snapshot_;
  const Division& division_;
  const std::vector<Habit>& habits_;
  NamePool names_{reserved_words()};
  Formula formula_;
  std::vector<Sketch::Owned> structures_;
  std::map<uint32_t, Var> roots_;  ///< and cursors, by the cell
  std::map<uint32_t, Var> members_;
};

}  // namespace

std::vector<std::optional<Sketch>> sketch_snapshots(const Corpus& corpus, const Divisions& divisions) {
  std::vector<std::vector<Habit>> habits;
  habits.reserve(corpus.groups.size());
  for (const Group& group : corpus.groups) habits.emplace_back(group.variables.size());
  for (size_t index = 0; index < corpus.snapshots.size(); ++index) {
    const Snapshot& snapshot = corpus.snapshots[index];
    const Division& division = divisions.snapshots[index];
    for (size_t i = 0; division.is_regular && i < snapshot.variables.size(); ++i) {
      Habit& habit = habits[snapshot.group][i];
      const Address address = snapshot.variables[i];
      habit.is_nil |= address.cell == Address::kNull;
      if (!address.is_cell() || std::ranges::count(division.cursors, address.cell) > 0) continue;
      const Structure* structure = structure_at(division, address.cell);
      habit.is_member |= structure == nullptr;
      if (structure == nullptr) continue;
      habit.has_several_cells |= !is_one_cell(corpus, *structure);
      habit.roots.insert(corpus.record_of[address.cell]);
    }
  }
  std::vector<std::optional<Sketch>> sketches(corpus.snapshots.size());
  for (size_t index = 0; index < sketches.size(); ++index) {
    if (divisions.snapshots[index].is_regular)
      sketches[index] = Sketcher(corpus, divisions, index, habits[corpus.snapshots[index].group]).run();
  }
  return sketches;
}

}  // namespace cairn::infer
