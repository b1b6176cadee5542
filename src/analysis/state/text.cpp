#include "analysis/state/text.hpp"

#include <fmt/core.h>

#include "analysis/state/arrays/pieces.hpp"

namespace cairn::analysis {
namespace {

std::string text_of(const Linear& expression) {
  std::string text;
  for (const auto& [symbol, coefficient] : expression.monomials)
    text += fmt::format("{}{}s{}",
                        coefficient < 0 ? "-"
                        : text.empty()  ? ""
                                        : "+",
                        magnitude(coefficient) == 1 ? "" : fmt::format("{}*", magnitude(coefficient)), symbol.index);
  if (text.empty()) return fmt::format("{}", expression.constant);
  return expression.constant == 0 ? text : fmt::format("{}{:+}", text, expression.constant);
}

std::string text_of(const Range& range) {
  return range.single()
             ? std::to_string(range.low)
             : fmt::format("{}..{}{}", range.low, range.high, range.hole ? fmt::format(" but {}", *range.hole) : "");
}

std::string text_of(const Element& element) {
  std::string text;
  for (const Member& member : element.members) {
    text += fmt::format("{}{}: {}", text.empty() ? "" : "; ", member.offset,
                        member.integers ? text_of(*member.integers) : "");
    if (!member.addresses.empty()) text += fmt::format(" {} addresses", member.addresses.size());
    for (const OwnedPart& owned : member.parts) text += fmt::format(" part {}+{}", owned.part, owned.offset);
  }
  return fmt::format("{{{}}}/{}", text, element.stride);
}

std::string text_of(const Value& value, const State& state, const Shapes& shapes) {
  const std::string term = text_of(state.numbers.linear(value.term));
  if (value.is_owned()) return "owned " + text_of(shapes.elements[{value.id}]) + " of length " + term;
  return value.is_integer()
             ? term
             : fmt::format("{}{}{}", value.is_pointer() ? "&o" : "&g", value.id, term == "0" ? "" : "+" + term);
}

std::string text_of(const Object& object, const State& state, const Shapes& shapes) {
  constexpr std::array<const char*, 6> kForms{"cell", "part", "inner", "freed", "foreign", "gone"};
  std::string text = kForms.at(static_cast<size_t>(object.form));
  if (object.form == Form::part) {
    text = fmt::format("part {} of length {} with ports", object.part, text_of(state.numbers.linear(object.extent)));
    for (size_t port = 0; port < object.ports.size(); ++port)
      text += fmt::format("{} {}", port == 0 ? "" : ",", object.ports[port]);
    if (!object.marks.empty()) text += fmt::format(", facts {} and marks", object.facts);
    for (const Marks& marks : object.marks)
      text +=
          fmt::format(" ({}, {})", text_of(state.numbers.linear(marks[0])), text_of(state.numbers.linear(marks[1])));
  }
  if (object.form != Form::cell) return text;
  for (const Segment& piece : pieces_of(object)) {
    const std::string content = piece.is_single() ? text_of(piece.value, state, shapes)
                                : piece.is_run()  ? text_of(shapes.elements[piece.element])
                                                  : "?";
    text += fmt::format(" [{}] {}", text_of(state.numbers.linear(piece.from)), content);
  }
  return fmt::format("{} [{}]", text, text_of(state.numbers.linear(object.extent)));
}

}  // namespace

std::string to_text(const State& state, const Subject& subject, const Shapes& shapes) {
  std::string text;
  for (const Frame& frame : state.frames) {
    const program::Function& function = subject.program.functions[frame.place.function];
    text += fmt::format("in {} at line {}:", function.name, function.code[frame.place.pc].position.line);
    for (size_t reg = 0; reg < function.registers.size(); ++reg) {
      const Value& value = state.registers[frame.first_register + reg];
      const std::string& name = function.registers[reg].name;
      if (!value.is_undefined())
        text += fmt::format(" {}={}", name.empty() ? fmt::format("%{}", reg) : name, text_of(value, state, shapes));
    }
    text += "\n";
  }
  for (size_t number = 0; number < state.objects.size(); ++number)
    text += fmt::format("  o{}: {}\n", number, text_of(state.objects[number], state, shapes));
  for (const Glimpse& glimpse : state.glimpses)
    text +=
        fmt::format("  {} holds {}\n", text_of(glimpse.address, state, shapes), text_of(glimpse.value, state, shapes));
  for (uint32_t symbol = 0; symbol < state.numbers.symbol_count(); ++symbol) {
    const Term term{0, 1, {symbol}};
    if (state.numbers.linear(term) == Linear::of({symbol}))
      text += fmt::format("  s{} in {};", symbol, text_of(state.numbers.range(term)));
  }
  for (const Linear& constraint : state.numbers.inequalities()) text += fmt::format("  {} >= 0;", text_of(constraint));
  return text;
}

std::string to_text(const Precision& precision) {
  const forest::Distinctions& trees = precision.trees;
  std::string text = precision.grammar ? "grammar" : fmt::format("forests of height {}", trees.height);
  const std::initializer_list<std::pair<bool, const char*>> features = {
      {trees.top, "top cells"},
      {trees.fields, "fields"},
      {trees.data != forest::Data::none, "data"},
      {precision.lengths, "lengths"},
      {precision.gauge && precision.gauge->kind == GaugeChoice::Kind::order, "order"},
      {precision.gauge && precision.gauge->kind == GaugeChoice::Kind::heights, "heights"},
      {precision.gauge && precision.gauge->kind == GaugeChoice::Kind::colours, "colours"},
      {precision.gauge && precision.gauge->kind == GaugeChoice::Kind::factors, "balance factors"},
      {precision.sites, "allocation sites"},
      {precision.pinned, "explicit cells"},
      {precision.fine_arrays, "fine arrays"},
      {precision.enumerated > Precision().enumerated, "enumerated arrays"},
      {precision.tabulated > 0, "small tables"},
      {precision.splits_all, "all variables split"},
      {!precision.summaries, "no summaries"},
      {precision.dead_variables, "dead variables"},
      {precision.whole_heap, "whole heaps"},
      {!precision.owning, "few joins"}};
  for (const auto& [is_used, name] : features) text += is_used ? std::string(", ") + name : "";
  return precision.split.empty() ? text : fmt::format("{}, {} split", text, precision.split.size());
}

}  // namespace cairn::analysis
