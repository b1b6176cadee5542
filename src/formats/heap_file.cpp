// Cyclist: ([x |-> 0x1], [0x1 |-> node(0x0, 5)])      Harrsh: STACK { x1 -> 1 } HEAP { 1 -> 0, 1 }
#include "formats/heap_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>

#include "formats/heaps/location_names.hpp"
#include "support/lexer.hpp"

namespace cairn {

namespace {

class NumberedHeapReader {
 public:
  explicit NumberedHeapReader(Lexer& lexer) : lexer_(lexer), cyclist_(lexer.at("(")) {}

  Heap read() {
    if (cyclist_) {
      read_cyclist();
    } else {
      read_harrsh();
    }
    lay_out();
    return std::move(heap_);
  }

 private:
  /// Until lay_out(), tickets stand for locations.
  struct Cell {
    uint32_t address;
    uint32_t type = kNone;
    std::string_view place;
  };

  void read_cyclist() {
    lexer_.expect("(");
    lexer_.expect("[");
    lexer_.list_until("]", [&] { read_variable("|->"); });
    lexer_.expect(",");
    lexer_.expect("[");
    lexer_.list_until("]", [&] {
      read_address("|->");
      const std::string_view type = lexer_.expect(Token::Kind::name, "the name of a record");
      lexer_.expect("(");
      lexer_.list_until(")", [&] { values_.push_back(read_value()); });
      end_cell(type);
    });
    lexer_.expect(")");
  }

  void read_harrsh() {
    if (!lexer_.accept("STACK"))
      lexer_.fail_expected("a heap: '{' for JSON, '(' for Cyclist's format or 'STACK' for Harrsh's");
    read_block([&] { read_variable("->"); });
    lexer_.expect("HEAP");
    read_block([&] {
      read_address("->");
      const bool bracketed = lexer_.accept("(");
      do values_.push_back(read_value());
      while (lexer_.accept(","));
      if (bracketed) lexer_.expect(")");
      end_cell("");
    });
  }

  template <class Reader>
  void read_block(const Reader& read_entry) {
    lexer_.expect("{");
    while (!lexer_.accept("}")) {
      read_entry();
      if (!lexer_.at("}") && !lexer_.accept(";")) lexer_.fail_expected("';' or '}'");
    }
  }

  void read_variable(std::string_view arrow) {
    const std::string_view name = lexer_.expect(Token::Kind::name, "the name of a variable");
    if (!variables_.insert(name).second)
      lexer_.source().fail(name, kTypeError, fmt::format("the variable '{}' is listed twice", name));
    lexer_.expect(arrow);
    heap_.stack.push_back({std::string(name), read_value()});
  }

  void read_address(std::string_view arrow) {
    const std::string_view place = lexer_.peek().text;
    const Value address = read_value();
    const auto fail = [&](std::string message) { lexer_.source().fail(place, kTypeError, std::move(message)); };
    if (address.kind == Value::Kind::nil) fail("nil cannot be allocated");
    if (!address.is_location()) fail("this is data; an address is written in hexadecimal, as in 0x10");
    lexer_.expect(arrow);
    cells_.push_back({.address = static_cast<uint32_t>(address.number), .place = place});
    cell_start_ = values_.size();
  }

  Value read_value() {
    if (lexer_.accept("nil") || lexer_.accept("null") || lexer_.accept("false")) return {};
    if (cyclist_ && lexer_.accept("true")) return Value::integer(1);
    const bool negative = cyclist_ && lexer_.accept("-");
    const std::string_view text = lexer_.expect(Token::Kind::number, "an address or a number");
    const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    if (negative || (cyclist_ && !hexadecimal))
      return Value::integer(negative ? -lexer_.value_of(text) : lexer_.value_of(text));
    uint64_t address = 0;
    const auto [end, error] =
        std::from_chars(text.begin() + (hexadecimal ? 2 : 0), text.end(), address, hexadecimal ? 16 : 10);
    if (error != std::errc() || end != text.end()) lexer_.fail(text, "this is not an address of at most 64 bits");
    if (address == 0) return {};
    // An address has one name, however it is spelled.
    std::array<char, 24> name{'0', 'x'};
    char* name_end = std::to_chars(name.begin() + (cyclist_ ? 2 : 0), name.end(), address, cyclist_ ? 16 : 10).ptr;
    return Value::location(locations_.mention({name.begin(), name_end}));
  }

  void end_cell(std::string_view type_name) {
    const size_t length = values_.size() - cell_start_;
    const auto [type, is_new] = types_.try_emplace({type_name, length}, count(heap_.types));
    if (is_new) heap_.types.push_back({std::string(type_name), std::vector<std::string>(length)});
    cells_.back().type = type->second;
  }

  void lay_out() {
    locations_.add_to(heap_, lexer_.budget());
    const auto resolved = [&](Value value) {
      return value.is_location() ? Value::location(locations_.location(value.number)) : value;
    };
    for (StackVariable& variable : heap_.stack) variable.value = resolved(variable.value);
    heap_.reserve_fields(values_.size());
    auto next_value = values_.begin();
    for (const auto& [address, type, place] : cells_) {
      lexer_.budget().tick();
      const uint32_t location = locations_.location(address);
      if (heap_.allocated(location))
        lexer_.source().fail(place, kTypeError, fmt::format("the address {} is listed twice", place));
      heap_.allocate(location, type);
      for (Value& field : heap_.fields(location)) field = resolved(*next_value++);
    }
  }

  Lexer& lexer_;
  bool cyclist_;
  Heap heap_;
  std::vector<Cell> cells_;
  std::vector<Value> values_;  ///< of all cells
  size_t cell_start_ = 0;
  std::set<std::string_view> variables_;
  LocationNames locations_;
  std::map<std::pair<std::string_view, size_t>, uint32_t> types_;
};

}  // namespace

std::vector<Heap> read_heaps(const Source& source, Budget& budget) {
  const size_t start = source.text().find_first_not_of(" \t\r\n");
  if (start != std::string_view::npos && source.text()[start] == '{') return read_json_heaps(source, budget);
  Lexer lexer(source, Lexer::Comments::hash, budget);
  std::vector<Heap> heaps;
  do heaps.push_back(NumberedHeapReader(lexer).read());
  while (!lexer.at_end());
  return heaps;
}

std::vector<Heap> read_heaps(const Source& source) {
  Budget unlimited;
  return read_heaps(source, unlimited);
}

}  // namespace cairn
