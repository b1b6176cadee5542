// Cyclist: ([x |-> 0x1], [0x1 |-> node(0x0, 5)])      Harrsh: STACK { x1 -> 1 } HEAP { 1 -> 0, 1 }
#include "formats/heap_file.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <charconv>
#include <map>
#include <set>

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
    return std::move(heap_);
  }

 private:
  void read_cyclist() {
    lexer_.expect("(");
    lexer_.expect("[");
    lexer_.list_until("]", [&] { read_variable("|->"); });
    lexer_.expect(",");
    lexer_.expect("[");
    lexer_.list_until("]", [&] {
      const uint32_t location = read_address("|->");
      const std::string_view type = lexer_.expect(Token::Kind::name, "the name of a record");
      lexer_.expect("(");
      lexer_.list_until(")", [&] { values_.push_back(read_value()); });
      allocate(location, type);
    });
    lexer_.expect(")");
  }

  void read_harrsh() {
    if (!lexer_.accept("STACK"))
      lexer_.fail_expected("a heap: '{' for JSON, '(' for Cyclist's format or 'STACK' for Harrsh's");
    read_block([&] { read_variable("->"); });
    lexer_.expect("HEAP");
    read_block([&] {
      const uint32_t location = read_address("->");
      const bool bracketed = lexer_.accept("(");
      do values_.push_back(read_value());
      while (lexer_.accept(","));
      if (bracketed) lexer_.expect(")");
      allocate(location, "");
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

  uint32_t read_address(std::string_view arrow) {
    const std::string_view place = lexer_.peek().text;
    const Value address = read_value();
    const auto fail = [&](std::string message) { lexer_.source().fail(place, kTypeError, std::move(message)); };
    if (address.kind == Value::Kind::nil) fail("nil cannot be allocated");
    if (!address.is_location()) fail("this is data; an address is written in hexadecimal, as in 0x10");
    if (heap_.allocated(address.number)) fail(fmt::format("the address {} is listed twice", place));
    lexer_.expect(arrow);
    return address.number;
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
    const auto [place, is_new] = locations_.try_emplace(address);
    if (is_new) place->second = heap_.add_location(text);
    return Value::location(place->second);
  }

  void allocate(uint32_t location, std::string_view type_name) {
    const auto [type, is_new] = types_.try_emplace({type_name, values_.size()}, count(heap_.types));
    if (is_new) heap_.types.push_back({std::string(type_name), std::vector<std::string>(values_.size())});
    heap_.allocate(location, type->second);
    std::ranges::copy(values_, heap_.fields(location).begin());
    values_.clear();
  }

  Lexer& lexer_;
  bool cyclist_;
  Heap heap_;
  std::vector<Value> values_;
  std::set<std::string_view> variables_;
  absl::flat_hash_map<uint64_t, uint32_t> locations_;
  std::map<std::pair<std::string_view, size_t>, uint32_t> types_;
};

}  // namespace

std::vector<Heap> read_heaps(const Source& source) {
  const size_t start = source.text().find_first_not_of(" \t\r\n");
  if (start != std::string_view::npos && source.text()[start] == '{') return read_json_heaps(source);
  Lexer lexer(source, Lexer::Comments::hash);
  std::vector<Heap> heaps;
  do heaps.push_back(NumberedHeapReader(lexer).read());
  while (!lexer.at_end());
  return heaps;
}

}  // namespace cairn
