#include "infer/corpus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "logic/notation.hpp"

namespace cairn::infer {

namespace {

/// What the samples hold in one field.
struct Contents {
  bool cells = false;
  bool integers = false;
  bool pointers = false;
  bool wild = false;
};

class CorpusReader {
 public:
  CorpusReader(Corpus& corpus, Budget& budget) : corpus_(corpus), budget_(budget), known_(count(corpus.records)) {
    for (const Record& record : corpus.records) {
      corpus_.layouts.add({});
      contents_.add(std::vector<Contents>(record.fields.size()));
    }
  }

  void survey(const Sample& sample) {
    const Heap& heap = sample.heap;
    std::vector<Binding>& bindings = bindings_.emplace_back(heap.types.size());
    for (uint32_t location = 0; location < heap.location_count(); ++location) {
      if (heap.allocated(location) && !bindings[heap.type_of(location)].record.valid())
        bindings[heap.type_of(location)] = bind(heap.types[heap.type_of(location)]);
    }
    const auto note_port = [&](Value value) {
      Vars& ports = corpus_.layouts[bindings[heap.type_of(value.number)].record].ports;
      if (std::ranges::count(ports, value.offset) == 0) ports.push_back(value.offset);
    };
    std::vector<std::string>& names = variables_.emplace_back();
    for (const StackVariable& variable : heap.stack) {
      if (points_to_cell(heap, variable.value)) note_port(variable.value);
      if (variable.value.kind != Value::Kind::integer) names.push_back(variable.name);
    }
    for (uint32_t location = 0; location < heap.location_count(); ++location) {
      if (!heap.allocated(location)) continue;
      budget_.tick();
      const Binding& binding = bindings[heap.type_of(location)];
      for (uint32_t field = 0; field < binding.positions.size(); ++field) {
        const Value value = heap.fields(location)[binding.positions[field]];
        if (value.kind == Value::Kind::absent) {
          throw GiveUp(fmt::format("cell {} lacks its field {}, and only whole cells are learned from",
                                   heap.name_of(location), heap.field_name(location, binding.positions[field])));
        }
        Contents& contents = contents_[binding.record][field];
        (value.kind == Value::Kind::integer ? contents.integers : contents.pointers) = true;
        if (points_to_cell(heap, value)) {
          contents.cells = true;
          note_port(value);
        } else if (value.is_location() && std::ranges::count(heap.stack, value, &StackVariable::value) == 0) {
          contents.wild = true;
        }
      }
    }
  }

  void choose_links(const std::vector<std::string>& ignored) {
    std::vector<std::string> known;
    for (const RecordId id : corpus_.records.ids()) {
      Record& record = corpus_.records[id];
      Layout& layout = corpus_.layouts[id];
      layout.first_role = count(corpus_.roles);
      for (uint32_t field = 0; field < record.fields.size(); ++field) {
        const Contents& contents = contents_[id][field];
        const std::string& name = record.fields[field].name;
        if (!contents.pointers && !record.is_tuple() && id.index >= known_) record.fields[field].sort = Sort::integer;
        known.insert(known.end(), {name, record.name + "." + name});
        if (std::ranges::find_first_of(ignored, std::span(known).last(2)) != ignored.end()) continue;
        if (record.fields[field].sort == Sort::integer) {
          layout.numbers.push_back(field);
          continue;
        }
        if (!contents.cells && (contents.integers || contents.wild)) continue;
        layout.links.push_back(field);
        corpus_.roles.push_back({name, id});
      }
    }
    for (const std::string& name : ignored) {
      if (std::ranges::count(known, name) == 0)
        throw InputError(kUsageError, fmt::format("no cell has a field '{}'{}", name, suggestion(name, known)));
    }
  }

  void add(const Sample& sample) {
    const Heap& heap = sample.heap;
    const std::vector<Binding>& bindings = bindings_[corpus_.snapshots.size()];
    Snapshot snapshot{group_of(sample.place, variables_[corpus_.snapshots.size()]), corpus_.cell_count()};
    std::vector<uint32_t> cell_at(heap.location_count());
    for (uint32_t location = 0; location < heap.location_count(); ++location) {
      if (!heap.allocated(location)) continue;
      cell_at[location] = corpus_.cell_count();
      corpus_.record_of.push_back(bindings[heap.type_of(location)].record);
    }
    snapshot.end_cell = corpus_.cell_count();
    std::vector<Value> named;
    for (const uint32_t role : corpus_.groups[snapshot.group].variables)
      named.push_back(*heap.find_variable(corpus_.roles[role].name));

    const auto address_of = [&](Value value) -> Address {
      if (value.kind == Value::Kind::nil) return {};
      if (points_to_cell(heap, value)) {
        const Vars& ports = corpus_.layouts[bindings[heap.type_of(value.number)].record].ports;
        return {cell_at[value.number], static_cast<uint32_t>(std::ranges::find(ports, value.offset) - ports.begin())};
      }
      const auto variable = std::ranges::find(named, value);
      if (variable == named.end()) return {Address::kWild};
      return {Address::kOutside, static_cast<uint32_t>(variable - named.begin())};
    };
    for (const Value value : named) snapshot.variables.push_back(address_of(value));
    for (uint32_t location = 0; location < heap.location_count(); ++location) {
      if (!heap.allocated(location)) continue;
      budget_.tick();
      const Binding& binding = bindings[heap.type_of(location)];
      for (const uint32_t field : corpus_.layouts[binding.record].links)
        corpus_.edges.push_back(address_of(heap.fields(location)[binding.positions[field]]));
      corpus_.first_edge.push_back(count(corpus_.edges));
    }
    corpus_.snapshots.push_back(std::move(snapshot));
  }

 private:
  struct Binding {
    RecordId record;
    Vars positions;  ///< where the heap keeps each field of the record
  };

  static bool points_to_cell(const Heap& heap, Value value) {
    return value.is_location() && heap.allocated(value.number) &&
           (value.offset == 0 || value.offset < heap.fields(value.number).size());
  }

  Binding bind(const CellType& type) {
    std::vector<std::string> names = type.fields;
    for (size_t field = 0; field < names.size(); ++field) {
      if (names[field].empty()) names[field] = fmt::format("f{}", field + 1);
    }
    Binding binding;
    for (const RecordId id : corpus_.records.ids()) {
      const Record& record = corpus_.records[id];
      const bool as_long = record.fields.size() == names.size();
      if (as_long && record.is_tuple() != type.name.empty()) {
        throw InputError(kTypeError, fmt::format("some cells with {} have a type, and others have none",
                                                 counted(names.size(), "field")));
      }
      if (record.name == type.name && (as_long || !record.is_tuple())) binding.record = id;
    }
    if (!binding.record.valid()) {
      Record record{type.name};
      for (const std::string& name : names) record.fields.push_back({name});
      binding.record = corpus_.records.add(std::move(record));
      corpus_.layouts.add({});
      contents_.add(std::vector<Contents>(names.size()));
    }
    std::vector<std::string> expected;
    for (const Variable& field : corpus_.records[binding.record].fields) {
      expected.push_back(field.name);
      binding.positions.push_back(std::ranges::find(names, field.name) - names.begin());
    }
    if (!std::ranges::is_permutation(names, expected)) {
      throw InputError(kTypeError, fmt::format("the type '{}' has the fields {} in one heap, and {} in another",
                                               type.name, join(expected, ", "), join(names, ", ")));
    }
    return binding;
  }

  uint32_t group_of(const std::string& place, const std::vector<std::string>& variables) {
    std::vector<std::string> key = variables;
    std::ranges::sort(key);
    key.push_back(place);
    const auto [group, is_new] = groups_.try_emplace(std::move(key), count(corpus_.groups));
    if (!is_new) return group->second;
    corpus_.groups.push_back({place});
    for (const std::string& name : variables) {
      const auto [role, is_new_role] = variable_roles_.try_emplace(name, count(corpus_.roles));
      if (is_new_role) corpus_.roles.push_back({name});
      corpus_.groups.back().variables.push_back(role->second);
    }
    return group->second;
  }

  Corpus& corpus_;
  Budget& budget_;
  uint32_t known_;
  IdVector<RecordId, std::vector<Contents>> contents_;
  std::vector<std::vector<Binding>> bindings_;       ///< for each sample and each of its types
  std::vector<std::vector<std::string>> variables_;  ///< for each sample: those that are no integers
  std::map<std::vector<std::string>, uint32_t> groups_;
  std::map<std::string, uint32_t> variable_roles_;
};

}  // namespace

std::vector<uint32_t> cell_locations(const Heap& heap) {
  std::vector<uint32_t> locations;
  for (uint32_t location = 0; location < heap.location_count(); ++location) {
    if (heap.allocated(location)) locations.push_back(location);
  }
  return locations;
}

Corpus::Corpus(const std::vector<Sample>& samples, const std::vector<std::string>& ignored, Budget& budget,
               const IdVector<RecordId, Record>& known)
    : records(known), first_edge{0} {
  CorpusReader reader(*this, budget);
  for (const Sample& sample : samples) reader.survey(sample);
  reader.choose_links(ignored);
  for (const Sample& sample : samples) reader.add(sample);
}

}  // namespace cairn::infer
