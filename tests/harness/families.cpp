#include "harness/families.hpp"

#include <fmt/core.h>

#include <array>
#include <functional>

#include "support/text.hpp"

namespace cairn::harness {

namespace {

/// Cells are numbered from 1, and any other number is nil. `x` is the first cell.
std::string heap_of(uint32_t cells, HeapFormat format, std::string_view type, std::array<std::string_view, 2> fields,
                    const std::function<std::array<uint32_t, 2>(uint32_t)>& targets) {
  const bool json = format == HeapFormat::json;
  const auto address = [&](uint32_t cell) -> std::string {
    if (cell == 0 || cell > cells) return json ? "null" : "0x0";
    const std::string number = fmt::format("{:#x}", 0x600000 + uint64_t{32} * cell);
    return json ? '"' + number + '"' : number;
  };
  std::string text =
      json ? fmt::format(R"({{"version":1,"types":{{"{}":["{}","{}"]}},"stack":{{"x":{},"before":null}},"cells":[)",
                         type, fields[0], fields[1], address(1))
           : fmt::format("([x |-> {}, before |-> 0x0], [", address(1));
  for (uint32_t cell = 1; cell <= cells; ++cell) {
    const auto [first, second] = targets(cell);
    text += cell == 1 ? "\n" : ",\n";
    text += json ? fmt::format(R"({{"at":{},"type":"{}","fields":{{"{}":{},"{}":{}}}}})", address(cell), type,
                               fields[0], address(first), fields[1], address(second))
                 : fmt::format("{} |-> {}({}, {})", address(cell), type, address(first), address(second));
  }
  return text + (json ? "]}\n" : "])\n");
}

/// `pattern` with each `#` replaced by each number from `first` to `last`.
std::string each(std::string_view pattern, uint32_t first, uint32_t last, std::string_view separator = ", ") {
  std::vector<std::string> parts;
  for (uint32_t number = first; number <= last; ++number) {
    std::string& part = parts.emplace_back();
    for (const char c : pattern) part += c == '#' ? std::to_string(number) : std::string(1, c);
  }
  return join(parts, separator);
}

/// `from1` adds one to the bits from the first on, `from2` to those from the second on, and so forth.
std::string recursive_successor(uint32_t bits) {
  const auto head = [&](uint32_t bit) {
    return fmt::format("from{}({}, {})", bit, each("x#", bit, bits), each("y#", bit, bits));
  };
  std::string text;
  for (uint32_t bit = 1; bit < bits; ++bit) {
    text += fmt::format("pred {1} = zero(x{0}) * one(y{0}) * {2} || {3} * one(x{0}) * zero(y{0});\n", bit, head(bit),
                        each("x# == y#", bit + 1, bits, " * "), head(bit + 1));
  }
  return text + fmt::format("pred {1} = zero(x{0}) * one(y{0});\n", bits, head(bits));
}

std::string circuit_successor(uint32_t bits) {
  std::string text = R"(
pred and(a, b, c) = zero(a) * zero(c) || zero(b) * zero(c) || one(a) * one(b) * one(c);
pred xor(a, b, c) = zero(a) * zero(b) * zero(c) || zero(a) * one(b) * one(c)
                 || one(a) * zero(b) * one(c) || one(a) * one(b) * zero(c);
)";
  text += fmt::format("pred from1({}, {}) = exists {}: one(c1)", each("x#", 1, bits), each("y#", 1, bits),
                      each("c#", 1, bits + 1));
  for (uint32_t bit = 1; bit <= bits; ++bit) {
    text += fmt::format(" * xor(x{0}, c{0}, y{0}) * and(x{0}, c{0}, c{1})", bit, bit + 1);
  }
  return text + ";\n";
}

}  // namespace

std::string doubly_linked_list(uint32_t cells, HeapFormat format) {
  return heap_of(cells, format, "dll_node", {"next", "prev"},
                 [](uint32_t cell) { return std::array{cell + 1, cell - 1}; });
}

std::string binary_tree(uint32_t cells, HeapFormat format) {
  return heap_of(cells, format, "tree_node", {"left", "right"},
                 [](uint32_t cell) { return std::array{2 * cell, 2 * cell + 1}; });
}

std::string any_heap_definitions() {
  return "anything { emp => anything() | p'->a',b' * anything() => anything() |"
         " p'->a',b',c' * anything() => anything() }\n";
}

std::string binary_counter(uint32_t bits, Successor successor) {
  return fmt::format(R"(pred full({0}) = {2} * counted({0});
pred counted({1}) = {3} || exists {0}: from1({0}, {1}) * counted({0});
pred zero(x) = x == nil;
pred one(x) = x != nil;
{4})",
                     each("x#", 1, bits), each("y#", 1, bits), each("one(x#)", 1, bits, " * "),
                     each("zero(y#)", 1, bits, " * "),
                     successor == Successor::recursive ? recursive_successor(bits) : circuit_successor(bits));
}

std::string binary_counter_heap(uint32_t bits, bool last_bit) {
  return fmt::format("([{}, x{} |-> {}], [])\n", each("x# |-> 0x#", 1, bits - 1), bits, last_bit ? "0xff" : "0x0");
}

}  // namespace cairn::harness
