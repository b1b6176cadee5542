// A heap may have millions of cells, so it is read as a stream of events, without a tree of the JSON. Members may come
// in any order, so the cells are collected first and laid out by their types at the end.
#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "formats/heap_file.hpp"
#include "formats/heaps/location_names.hpp"
#include "formats/linker.hpp"

namespace cairn {

namespace {

/// Reads through a cursor that its owner can see, which gives each event a position.
struct CursorIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** cursor;

  reference operator*() const { return **cursor; }
  CursorIterator& operator++() {
    ++*cursor;
    return *this;
  }
  bool operator==(const CursorIterator& other) const { return *cursor == *other.cursor; }
};

/// Numbers the names of types, fields and variables in order of first appearance.
class NameTable {
 public:
  uint32_t number(const std::string& name) {
    const auto [place, is_new] = numbers_.try_emplace(name, count(names_));
    if (is_new) names_.push_back(name);
    return place->second;
  }
  const std::string& name(uint32_t number) const { return names_[number]; }

 private:
  absl::flat_hash_map<std::string, uint32_t> numbers_;
  std::vector<std::string> names_;
};

class HeapEvents {
 public:
  HeapEvents(const Source& source, const char*& cursor, Budget& budget)
      : source_(source), budget_(budget), cursor_(cursor), token_end_(cursor) {}

  bool null() { return value({}); }
  bool boolean(bool truth) { return integer(truth ? 1 : 0); }
  bool number_integer(int64_t number) { return number == INT64_MIN ? too_large() : integer(number); }
  bool number_unsigned(uint64_t number) {
    return number > INT64_MAX ? too_large() : integer(static_cast<int64_t>(number));
  }
  bool number_float(double /*number*/, const std::string& /*text*/) { return too_large(); }
  bool binary(nlohmann::json::binary_t& /*bytes*/) { return too_large(); }

  bool string(std::string& text) {
    if (in(Place::cell, "at")) {
      cells_.back().location = mention(text);
      cells_.back().position = advance();
    } else if (in(Place::cell, "type")) {
      cells_.back().type = names_.number(text);
      advance();
    } else if (in(Place::type)) {
      std::vector<std::string>& fields = heap_.types.back().fields;
      if (text.empty() || std::ranges::count(fields, text) > 0) fail("each field needs a name of its own");
      if (fields.size() == kMaxFields) fail(fmt::format("this type has more than the limit of {} fields", kMaxFields));
      budget_.tick(fields.size() / 16);
      fields.push_back(text);
      advance();
    } else if (in(Place::address, "cell")) {
      addresses_.back().location = mention(text);
      advance();
    } else if (in(Place::address, "field")) {
      addresses_.back().field_name = text;
      advance();
    } else {
      value(Value::location(mention(text)));
    }
    return true;
  }

  bool key(std::string& text) {
    key_.swap(text);
    if (in(Place::top)) require_key({"version", "types", "stack", "cells"});
    if (in(Place::cell)) require_key({"at", "type", "fields"});
    if (in(Place::address)) require_key({"cell", "field"});
    if (in(Place::fields) || in(Place::stack)) member_ = {names_.number(key_), here()};
    advance();
    return true;
  }

  bool start_object(size_t /*size*/) {
    if (places_.empty()) return enter(Place::top);
    if (in(Place::top, "types")) return enter(Place::types);
    if (in(Place::top, "stack")) return enter(Place::stack);
    if (in(Place::cell, "fields")) return enter(Place::fields);
    if (in(Place::cells)) {
      cells_.push_back({.first_member = count(members_), .position = here()});
      return enter(Place::cell);
    }
    addresses_.push_back({.position = here()});
    value({.number = count(addresses_) - 1, .offset = kNone, .kind = Value::Kind::location});
    places_.push_back({Place::address});
    return true;
  }

  bool start_array(size_t /*size*/) {
    if (in(Place::top, "cells")) return enter(Place::cells);
    if (in(Place::cell, "fields")) return enter(Place::values);
    if (!in(Place::types)) fail("a list is not expected here");
    if (key_.empty() || !type_numbers_.emplace(names_.number(key_), count(heap_.types)).second)
      fail("each type needs a name of its own");
    heap_.types.push_back({key_});
    return enter(Place::type);
  }

  bool end_object() { return end_array(); }
  bool end_array() {
    places_.pop_back();
    advance();
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/, const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    const size_t detail = message.find(" - ");
    source_.fail(
        at(here()), kSyntaxError,
        fmt::format("this is not JSON: {}", message.substr(detail == std::string_view::npos ? 0 : detail + 3, 200)));
  }

  Heap finish() {
    if (!has_version_)
      source_.fail(at(start_), kTypeError, fmt::format("the heap has no \"version\": {}", kHeapVersion));
    locations_.add_to(heap_, budget_);
    heap_.reserve_fields(members_.size());
    for (Cell& cell : cells_) allocate(cell);
    for (const Cell& cell : cells_) fill(cell, members_of(cell));
    std::set<uint32_t> seen;
    for (const Member& variable : stack_) {
      if (!seen.insert(variable.name).second) fail_at(variable.position, "this variable is listed twice");
      heap_.stack.push_back({names_.name(variable.name), resolved(variable.value)});
    }
    return std::move(heap_);
  }

 private:
  enum class Place { top, types, type, stack, cells, cell, fields, values, address };
  struct Open {
    Place place;
    uint32_t keys_seen = 0;
  };
  struct Member {
    uint32_t name = kNone;
    uint32_t position = 0;
    Value value;  ///< With the offset kNone, its number is an index into `addresses_`.
  };
  struct Cell {
    uint32_t location = kNone;
    uint32_t type = kNone;
    uint32_t first_member = 0;
    uint32_t position = 0;
  };
  struct Address {
    uint32_t location = kNone;
    std::string field_name;
    int64_t field_number = 0;
    uint32_t position = 0;
  };

  bool in(Place place) const { return !places_.empty() && places_.back().place == place; }
  bool in(Place place, std::string_view key) const { return in(place) && key_ == key; }
  bool enter(Place place) {
    places_.push_back({place});
    advance();
    return true;
  }

  /// A position is the end of the token before; at() passes over what lies between.
  uint32_t here() const { return static_cast<uint32_t>(token_end_ - source_.text().data()); }
  uint32_t advance() {
    budget_.tick();
    const uint32_t position = here();
    token_end_ = cursor_;
    return position;
  }
  std::string_view at(uint32_t position) const {
    const std::string_view text = source_.text();
    const size_t start = text.find_first_not_of(" \t\r\n,:", position);
    return start == std::string_view::npos ? text.substr(position, 0) : text.substr(start, 1);
  }
  [[noreturn]] void fail_at(uint32_t position, std::string message) const {
    source_.fail(at(position), kTypeError, std::move(message));
  }
  [[noreturn]] void fail(std::string message) const { fail_at(here(), std::move(message)); }
  bool too_large() const { fail("a number must be an integer of at most 64 bits"); }

  void require_key(std::initializer_list<std::string_view> keys) {
    const auto* found = std::ranges::find(keys, key_);
    if (found == keys.end())
      fail(fmt::format("\"{}\" has no meaning here{}", key_, suggestion(key_, {keys.begin(), keys.end()})));
    const uint32_t bit = 1U << (found - keys.begin());
    if ((places_.back().keys_seen & bit) != 0) fail(fmt::format("\"{}\" is given twice", key_));
    places_.back().keys_seen |= bit;
  }

  /// Until finish(), tickets stand for locations.
  uint32_t mention(std::string_view name) {
    if (name == "nil" || name == "null" || name == "NULL" || name == "0x0" || name == "(nil)") {
      fail(in(Place::cell) ? "nil cannot be allocated" : "write nil as null, without quotes");
    }
    return locations_.mention(name);
  }

  bool integer(int64_t number) {
    if (in(Place::top, "version")) {
      if (number != kHeapVersion)
        fail(fmt::format("this Cairn reads version {} of the format; the file needs another", kHeapVersion));
      has_version_ = true;
    } else if (in(Place::address, "field")) {
      addresses_.back().field_number = number;
    } else {
      return value(Value::integer(number));
    }
    advance();
    return true;
  }

  bool value(Value content) {
    if (in(Place::cell, "at"))
      fail(content.kind == Value::Kind::nil ? "nil cannot be allocated" : "an address is a string");
    if (in(Place::values)) member_ = {kNone, here()};
    if (!in(Place::values) && !in(Place::fields) && !in(Place::stack)) fail("such a value is not expected here");
    member_.value = content;
    (in(Place::stack) ? stack_ : members_).push_back(member_);
    advance();
    return true;
  }

  std::span<const Member> members_of(const Cell& cell) const {
    const size_t end = &cell == &cells_.back() ? members_.size() : (&cell + 1)->first_member;
    return std::span(members_).subspan(cell.first_member, end - cell.first_member);
  }

  void allocate(Cell& cell) {
    budget_.tick();
    if (cell.location == kNone) fail_at(cell.position, "this cell has no address (\"at\")");
    cell.location = locations_.location(cell.location);
    if (heap_.allocated(cell.location))
      fail_at(cell.position, fmt::format("the address {} is listed twice", heap_.name_of(cell.location)));
    const std::span<const Member> members = members_of(cell);
    if (cell.type == kNone) {
      if (!members.empty() && members[0].name != kNone)
        fail_at(cell.position, "a cell with named fields needs a \"type\"");
      const auto [tuple, is_new] = tuple_numbers_.try_emplace(members.size(), count(heap_.types));
      if (is_new) heap_.types.push_back({"", std::vector<std::string>(members.size())});
      heap_.allocate(cell.location, tuple->second);
      return;
    }
    const auto type = type_numbers_.find(cell.type);
    if (type == type_numbers_.end()) {
      std::vector<std::string> known;
      known.reserve(heap_.types.size());
      for (const CellType& declared : heap_.types) known.push_back(declared.name);
      const std::string& name = names_.name(cell.type);
      fail_at(cell.position,
              fmt::format("\"types\" does not list the type '{}' of this cell{}", name, suggestion(name, known)));
    }
    budget_.tick(heap_.types[type->second].fields.size() / 8);
    heap_.allocate(cell.location, type->second);
  }

  uint32_t field_number(uint32_t type, const std::string& name, uint32_t position, bool may_be_embedded) const {
    const CellType& layout = heap_.types[type];
    budget_.tick(1 + layout.fields.size() / 16);
    const auto found = std::ranges::find_if(
        layout.fields, [&](const std::string& field) { return path_leads_to(name, field, may_be_embedded); });
    if (found != layout.fields.end()) return static_cast<uint32_t>(found - layout.fields.begin());
    fail_at(position,
            fmt::format("the type '{}' has no field '{}'{}", layout.name, name, suggestion(name, layout.fields)));
  }

  void fill(const Cell& cell, std::span<const Member> members) {
    budget_.tick();
    const uint32_t type = heap_.type_of(cell.location);
    const std::span<Value> fields = heap_.fields(cell.location);
    if (!members.empty() && members[0].name == kNone && members.size() != fields.size()) {
      fail_at(cell.position,
              fmt::format("the type '{}' has {}", heap_.types[type].name, counted(fields.size(), "field")));
    }
    if (members.empty() && !fields.empty()) fail_at(cell.position, "this cell has no \"fields\"");
    for (uint32_t i = 0; i < members.size(); ++i) {
      uint32_t field = i;
      if (members[i].name != kNone) {
        const auto [known, is_new] = field_numbers_.try_emplace({type, members[i].name});
        if (is_new) known->second = field_number(type, names_.name(members[i].name), members[i].position, false);
        field = known->second;
      }
      if (fields[field].kind != Value::Kind::absent) fail_at(members[i].position, "this field is given twice");
      fields[field] = resolved(members[i].value);
    }
  }

  Value resolved(Value content) const {
    if (!content.is_location()) return content;
    if (content.offset != kNone) return Value::location(locations_.location(content.number));
    const auto& [ticket, name, number, position] = addresses_[content.number];
    if (ticket == kNone || (name.empty() && (number < 1 || number > INT32_MAX))) {
      fail_at(position, "the address of a field needs a \"cell\", and a \"field\" by name or by position from 1");
    }
    const uint32_t location = locations_.location(ticket);
    if (name.empty()) return Value::location(location, number - 1);
    if (!heap_.allocated(location)) fail_at(position, "the cell is not allocated, so give the field by its position");
    return Value::location(location, field_number(heap_.type_of(location), name, position, true));
  }

  const Source& source_;
  Budget& budget_;
  const char*& cursor_;
  const char* token_end_;
  uint32_t start_ = here();
  std::vector<Open> places_;
  std::string key_;
  Member member_;
  bool has_version_ = false;

  Heap heap_;
  LocationNames locations_;
  NameTable names_;
  std::vector<Cell> cells_;
  std::vector<Member> members_;
  std::vector<Member> stack_;
  std::vector<Address> addresses_;
  std::map<uint32_t, uint32_t> type_numbers_;
  std::map<size_t, uint32_t> tuple_numbers_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> field_numbers_;
};

}  // namespace

std::vector<Heap> read_json_heaps(const Source& source, Budget& budget) {
  const std::string_view text = source.text();
  const char* cursor = text.data();
  const char* end = text.data() + text.size();
  std::vector<Heap> heaps;
  do {
    HeapEvents events(source, cursor, budget);
    nlohmann::json::sax_parse(CursorIterator{&cursor}, CursorIterator{&end}, &events,
                              nlohmann::json::input_format_t::json, false);
    heaps.push_back(events.finish());
  } while (text.find_first_not_of(" \t\r\n", cursor - text.data()) != std::string_view::npos);
  return heaps;
}

}  // namespace cairn
