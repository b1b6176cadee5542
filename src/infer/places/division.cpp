#include "infer/places/division.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "support/partition.hpp"

namespace cairn::infer {

namespace {

/// A recording calls a place `data` that a pointer without a struct's type leads to, and that is no cell.
bool is_data(const Heap& heap, Value value) {
  return value.is_location() && !heap.allocated(value.number) && heap.name_of(value.number).starts_with("data");
}

bool is_named_as_back_pointer(const std::string& name) {
  return std::ranges::any_of(std::array{"prev", "Prev", "back", "parent", "pred", "before"},
                             [&](const char* word) { return name.find(word) != std::string::npos; });
}

class Divider {
 public:
  Divider(const Corpus& corpus, const std::vector<Sample>& samples, Budget& budget)
      : corpus_(corpus),
        samples_(samples),
        budget_(budget),
        is_paired_(corpus.roles.size()),
        is_cursor_(corpus.records.size()) {
    result_.is_back.resize(corpus.roles.size());
    result_.is_recursive = IdVector<RecordId, uint8_t>(corpus.records.size());
  }

  Divisions run() {
    find_payload_variables();
    for (const Snapshot& snapshot : corpus_.snapshots) result_.snapshots.push_back({reachable_cells(snapshot)});
    find_back_pointers();
    find_cursors();
    std::vector<bool> is_torn;
    size_t with_pairs = 0;
    for (const Division& division : result_.snapshots) {
      bool has_pairs = false;
      is_torn.push_back(false);
      each_edge(division, [&](uint32_t cell, uint32_t role, uint32_t target) {
        has_pairs = has_pairs || is_paired_[role];
        if (is_paired_[role] && answer(cell, target) == kNone) is_torn.back() = true;
      });
      with_pairs += has_pairs ? 1 : 0;
    }
    // What most snapshots have is a part of the shape, as where the first cell points back to the last.
    const bool is_torn_rare = 3 * static_cast<size_t>(std::count(is_torn.begin(), is_torn.end(), true)) <= with_pairs;
    for (size_t index = 0; index < samples_.size(); ++index) {
      if (!is_torn[index] || !is_torn_rare) find_structures(corpus_.snapshots[index], result_.snapshots[index]);
    }
    return std::move(result_);
  }

 private:
  /// The connected parts of a snapshot without the cells of some records.
  struct Parts {
    uint32_t first;
    Partition classes;
    std::vector<bool> is_owned;

    uint32_t of(uint32_t cell) { return classes.find(cell - first); }
    bool is_source(uint32_t cell) const { return !is_owned[cell - first]; }
  };

  template <class Visitor>
  void each_edge(const Division& division, const Visitor& visit) const {
    budget_.tick(division.cells.size());
    for (const uint32_t cell : division.cells) {
      for (const uint32_t edge : corpus_.edges_of(cell)) {
        if (corpus_.edges[edge].is_cell()) visit(cell, corpus_.role_of(cell, edge), corpus_.edges[edge].cell);
      }
    }
  }

  void find_payload_variables() {
    for (const Group& group : corpus_.groups) result_.is_payload.emplace_back(group.variables.size());
    for (size_t index = 0; index < samples_.size(); ++index) {
      const uint32_t group = corpus_.snapshots[index].group;
      const Heap& heap = samples_[index].heap;
      for (size_t i = 0; i < corpus_.groups[group].variables.size(); ++i) {
        if (is_data(heap, *heap.find_variable(corpus_.roles[corpus_.groups[group].variables[i]].name)))
          result_.is_payload[group][i] = true;
      }
    }
  }

  /// Those of the variables come first.
  std::vector<uint32_t> reachable_cells(const Snapshot& snapshot) const {
    std::vector<uint32_t> cells;
    std::vector<bool> is_reached(snapshot.end_cell - snapshot.first_cell);
    const auto reach = [&](Address address) {
      if (!address.is_cell() || is_reached[address.cell - snapshot.first_cell]) return;
      is_reached[address.cell - snapshot.first_cell] = true;
      cells.push_back(address.cell);
    };
    for (size_t i = 0; i < snapshot.variables.size(); ++i) {
      if (!result_.is_payload[snapshot.group][i]) reach(snapshot.variables[i]);
    }
    for (size_t next = 0; next < cells.size(); ++next) {
      for (const uint32_t edge : corpus_.edges_of(cells[next])) reach(corpus_.edges[edge]);
    }
    return cells;
  }

  /// The role of a field of the target that points back to the cell, other than `role`, or kNone.
  uint32_t answer(uint32_t cell, uint32_t target, uint32_t role = kNone) const {
    for (const uint32_t edge : corpus_.edges_of(target)) {
      if (corpus_.edges[edge].cell == cell && corpus_.role_of(target, edge) != role)
        return corpus_.role_of(target, edge);
    }
    return kNone;
  }

  /// Of two fields that answer each other, the back pointer is the one that answers others too, as `parent` does.
  /// Failing that, the names tell, or else it is the later.
  void find_back_pointers() {
    std::vector<uint64_t> edges(corpus_.roles.size());
    std::vector<std::map<uint32_t, uint64_t>> answers(corpus_.roles.size());
    for (const Division& division : result_.snapshots) {
      each_edge(division, [&](uint32_t cell, uint32_t role, uint32_t target) {
        ++edges[role];
        if (corpus_.record_of[cell] == corpus_.record_of[target]) result_.is_recursive[corpus_.record_of[cell]] = 1;
        if (const uint32_t other = answer(cell, target, role); other != kNone) ++answers[role][other];
      });
    }
    for (uint32_t role = 0; role < edges.size(); ++role) {
      uint64_t answered = 0;
      for (const auto& [other, times] : answers[role]) answered += times;
      is_paired_[role] = answered > 0 && 5 * answered >= 4 * edges[role];
    }
    const auto rank = [&](uint32_t role) {
      const auto partners =
          std::ranges::count_if(answers[role], [&](const auto& entry) -> bool { return is_paired_[entry.first]; });
      return std::tuple(partners, is_named_as_back_pointer(corpus_.roles[role].name), role);
    };
    for (uint32_t role = 0; role < edges.size(); ++role) {
      result_.is_back[role] = is_paired_[role] && std::ranges::all_of(answers[role], [&](const auto& entry) {
                                return !is_paired_[entry.first] || rank(entry.first) < rank(role);
                              });
    }
  }

  Parts parts_without(const std::vector<bool>& is_left_out, const Snapshot& snapshot, const Division& division) const {
    const uint32_t size = snapshot.end_cell - snapshot.first_cell;
    Parts parts{snapshot.first_cell, Partition(size), std::vector<bool>(size)};
    each_edge(division, [&](uint32_t cell, uint32_t role, uint32_t target) {
      if (is_left_out[corpus_.record_of[cell].index]) return;
      parts.classes.merge(cell - parts.first, target - parts.first);
      if (!result_.is_back[role]) parts.is_owned[target - parts.first] = true;
    });
    return parts;
  }

  /// No cell points to a cursor, or to the handle of a structure. But a handle has a field for the root of what it
  /// owns, whereas a cursor is often in the middle.
  void find_cursors() {
    std::vector<bool> is_outermost(corpus_.records.size(), true);
    for (const Division& division : result_.snapshots)
      each_edge(division, [&](uint32_t /*cell*/, uint32_t /*role*/, uint32_t target) {
        is_outermost[corpus_.record_of[target].index] = false;
      });
    // A pointer to a field can own its cell only if those between the cells are such pointers too.
    std::set<std::pair<RecordId, uint32_t>> inner_ports;
    for (uint32_t cell = 0; cell < corpus_.cell_count(); ++cell) {
      for (const uint32_t edge : corpus_.edges_of(cell)) {
        const Address target = corpus_.edges[edge];
        if (target.is_cell() && target.port != 0 && !is_outermost[corpus_.record_of[cell].index])
          inner_ports.emplace(corpus_.record_of[target.cell], target.port);
      }
    }
    std::vector<uint64_t> pointing(is_outermost.size());
    std::vector<uint64_t> in_the_middle(is_outermost.size());
    for (size_t index = 0; index < samples_.size(); ++index) {
      const Division& division = result_.snapshots[index];
      Parts parts = parts_without(is_outermost, corpus_.snapshots[index], division);
      std::set<uint32_t> rooted;
      for (const uint32_t cell : division.cells) {
        if (parts.is_source(cell)) rooted.insert(parts.of(cell));
      }
      for (const uint32_t cell : division.cells) {
        if (!is_outermost[corpus_.record_of[cell].index]) continue;
        bool points = false;
        bool has_root = false;
        for (const uint32_t edge : corpus_.edges_of(cell)) {
          const Address target = corpus_.edges[edge];
          points = points || target.is_cell();
          if (!target.is_cell() ||
              (target.port != 0 && !inner_ports.contains({corpus_.record_of[target.cell], target.port})))
            continue;
          has_root = has_root || parts.is_source(target.cell) || !rooted.contains(parts.of(target.cell));
        }
        pointing[corpus_.record_of[cell].index] += points ? 1 : 0;
        in_the_middle[corpus_.record_of[cell].index] += points && !has_root ? 1 : 0;
      }
    }
    for (size_t record = 0; record < pointing.size(); ++record)
      is_cursor_[record] = 10 * in_the_middle[record] > pointing[record];
  }

  bool dangles(uint32_t cell) const {
    return std::ranges::any_of(corpus_.edges_of(cell), [&](uint32_t edge) {
      return !corpus_.edges[edge].is_cell() && corpus_.edges[edge].cell != Address::kNull;
    });
  }

  /// A ring starts at its header, which is the only cell of its record, or else where a variable points.
  uint32_t root_of_cycle(const std::vector<uint32_t>& cells) const {
    std::map<RecordId, uint32_t> times;
    for (const uint32_t cell : cells) ++times[corpus_.record_of[cell]];
    return std::ranges::min(cells, {}, [&](uint32_t cell) {
      return std::pair(times.at(corpus_.record_of[cell]) > 1, result_.is_recursive[corpus_.record_of[cell]]);
    });
  }

  void find_structures(const Snapshot& snapshot, Division& division) const {
    Parts parts = parts_without(is_cursor_, snapshot, division);
    std::map<uint32_t, size_t> places;
    for (const uint32_t cell : division.cells) {
      if (is_cursor_[corpus_.record_of[cell].index]) {
        division.cursors.push_back(cell);
        continue;
      }
      const auto [place, is_new] = places.try_emplace(parts.of(cell), division.structures.size());
      if (is_new) division.structures.push_back({kNone});
      Structure& structure = division.structures[place->second];
      structure.cells.push_back(cell);
      if (parts.is_source(cell) && std::exchange(structure.root, cell) != kNone) return;
    }
    for (Structure& structure : division.structures) {
      if (structure.root == kNone) structure.root = root_of_cycle(structure.cells);
      if (std::ranges::any_of(structure.cells, [&](uint32_t cell) { return dangles(cell); })) return;
    }
    division.is_regular = true;
  }

  const Corpus& corpus_;
  const std::vector<Sample>& samples_;
  Budget& budget_;
  std::vector<bool> is_paired_;  ///< by role: nearly all its targets point back
  std::vector<bool> is_cursor_;  ///< by record
  Divisions result_;
};

}  // namespace

// A link that holds garbage now and then may happen to hold the same as a payload, so a few such values do not count.
std::vector<std::string> payload_fields(const std::vector<Sample>& samples) {
  std::map<std::string, int64_t> votes;
  for (const auto& [heap, place] : samples) {
    std::map<std::pair<uint32_t, uint32_t>, int64_t> own;
    for (const uint32_t location : cell_locations(heap)) {
      for (uint32_t field = 0; const Value value : heap.fields(location)) {
        if (value.is_location()) own[{heap.type_of(location), field}] += is_data(heap, value) ? 3 : -1;
        ++field;
      }
    }
    for (const auto& [key, sum] : own)
      votes[heap.types[key.first].name + "." + heap.types[key.first].fields[key.second]] += sum;
  }
  std::vector<std::string> fields;
  for (const auto& [name, sum] : votes) {
    if (sum > 0 && !name.ends_with('.')) fields.push_back(name);
  }
  return fields;
}

Divisions divide(const Corpus& corpus, const std::vector<Sample>& samples, Budget& budget) {
  return Divider(corpus, samples, budget).run();
}

}  // namespace cairn::infer
