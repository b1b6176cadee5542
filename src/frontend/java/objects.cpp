// Classes, casts, virtual calls and boxes. Arrays are in arrays.cpp.
#include "frontend/java/runtime.hpp"

#include <algorithm>

namespace cairn::frontend {

using program::Op;
using program::Operand;

namespace {

constexpr std::array<std::string_view, 3> kStreams = {"in", "out", "err"};
/// Equal boxes of these values are one object. Of others, the language leaves that open.
constexpr int64_t kLeastShared = -128;
constexpr int64_t kGreatestShared = 127;

bool is_equals(const ClassFile::Constant& method) {
  return method.name == "equals" && method.descriptor == "(Ljava/lang/Object;)Z";
}

/// As the source spells it, near enough for a message.
std::string spelled(const std::string& type) {
  const size_t dimensions = std::min(type.find_first_not_of('['), type.size());
  if (dimensions == 0) return dotted(type);
  const std::optional<std::string> element = element_class(type.substr(dimensions - 1));
  static const std::map<char, std::string> kPrimitives = {{'Z', "boolean"}, {'B', "byte"},  {'C', "char"},
                                                          {'S', "short"},   {'I', "int"},   {'J', "long"},
                                                          {'F', "float"},   {'D', "double"}};
  const auto primitive = kPrimitives.find(type.back());
  std::string name = element ? dotted(*element) : primitive != kPrimitives.end() ? primitive->second : "?";
  for (size_t i = 0; i < dimensions; ++i) name += "[]";
  return name;
}

}  // namespace

Operand Runtime::word_at(Operand block, int64_t offset) {
  const Operand value = out_.compute(Op::load, {block}, 64);
  out_.function.code.back().offset = offset;
  return value;
}

void Runtime::set_word(Operand block, int64_t offset, Operand value) {
  out_.emit(Op::store, {block, value}, 64).offset = offset;
}

void Runtime::fail_if(Operand condition, std::string fault) {
  out_.when(condition, [&] { out_.emit(Op::misuse).text = std::move(fault); });
}

void Runtime::require_non_null(Operand reference) {
  out_.when(equal(reference, Operand::integer(0)), [&] { word_at(reference, 0); });
}

// The IR, like C, has no result for the least number divided by -1. In Java the quotient wraps.
Operand Runtime::divide(Op op, Operand dividend, Operand divisor) {
  const Operand zero = Operand::integer(0);
  const Operand minus_one = Operand::integer(-1);
  fail_if(out_.compute(Op::equal, {divisor, zero}, 32), "an integer is divided by 0");
  const Operand result = variable(zero);
  out_.when(out_.compute(Op::unequal, {divisor, minus_one}, 32),
            [&] { out_.assign(result, op, {dividend, divisor}, 32); });
  if (op == Op::divide) {
    out_.when(out_.compute(Op::equal, {divisor, minus_one}, 32),
              [&] { out_.assign(result, Op::subtract, {zero, dividend}, 32); });
  }
  return result;
}

Operand Runtime::new_object(const std::string& type) {
  const uint32_t record = linker_.record(type);
  if (record == kNone) throw NoModel{"an object of the class " + type};
  const Operand size = Operand::integer(linker_.program.records[record].size);
  const Operand object = out_.compute(Op::allocate, {size}, 64);
  out_.function.code.back().record = record;
  out_.emit(Op::fill, {object, Operand::integer(0), size}, 8);
  return object;
}

// A program that never looks at its objects needs no blocks for strings and streams, which keeps its states small.
Operand Runtime::string() {
  if (!linker_.population.is_inspected) return out_.compute(Op::opaque, {}, 64);
  return {Operand::Kind::global, linker_.library_global("a string", 1)};
}

Operand Runtime::stream(std::string_view name) {
  const int64_t number = std::ranges::find(kStreams, name) - kStreams.begin();
  if (number == std::ssize(kStreams)) throw NoModel{"the field System." + std::string(name)};
  if (!linker_.population.is_inspected) return Operand::integer(1 + number);
  return {Operand::Kind::global, linker_.library_global("a stream", kStreams.size()), number * kFieldBytes};
}

void Runtime::inspect(Operand reference) {
  linker_.found.is_inspected = true;
  out_.compute(Op::load, {reference}, 8);
}

Operand Runtime::has_class(Operand reference, const std::string& type) {
  const Operand block = out_.compute(Op::heap_block, {reference}, 64);
  out_.function.code.back().record = linker_.record(type);
  return unequal(block, Operand::integer(0));
}

std::vector<std::string> Runtime::classes_of_objects() {
  std::vector<std::string> names(linker_.population.boxes.begin(), linker_.population.boxes.end());
  for (const auto& [name, file] : linker_.types.classes()) {
    if (linker_.record(name) != kNone) names.push_back(name);
  }
  // `new Object()` is there even if no class of the program is.
  names.emplace_back(kJavaObject);
  linker_.budget.tick(names.size());
  return names;
}

Operand Runtime::are_same(Operand a, Operand b) {
  const Operand same = variable(equal(a, b));
  if (!linker_.population.is_inspected) return same;
  out_.when(same, [&] { out_.when(equal(a, string()), [&] { refuse("a comparison of two strings by =="); }); });
  if (linker_.population.boxes.empty()) return same;
  const auto compare_boxes = [&] {
    const Operand value = word_at(a, 0);
    out_.when(equal(value, word_at(b, 0)), [&] {
      for (const auto& [low, high] :
           {std::pair(value, Operand::integer(kLeastShared)), {Operand::integer(kGreatestShared), value}})
        out_.when(out_.compute(Op::less, {low, high}, 64),
                  [&] { refuse("a comparison of two large boxed numbers by =="); });
      out_.assign(same, Op::copy, {Operand::integer(1)});
    });
  };
  out_.when(unequal(a, b), [&] {
    out_.when(unequal(a, Operand::integer(0)), [&] {
      out_.when(unequal(b, Operand::integer(0)), [&] {
        inspect(a);
        inspect(b);
        for (const std::string& box : linker_.population.boxes)
          out_.when(has_class(a, box), [&] { out_.when(has_class(b, box), compare_boxes); });
      });
    });
  });
  return same;
}

Operand Runtime::is_instance(Operand reference, const std::string& type) {
  const Operand result = variable(Operand::integer(0));
  const auto consider = [&](const std::string& actual, const std::function<Operand()>& has_that_type) {
    const std::optional<bool> fits = linker_.types.is_subtype(actual, type);
    if (fits == false) return;
    out_.when(has_that_type(), [&] {
      if (!fits) return refuse("the question whether a " + spelled(actual) + " is a " + spelled(type));
      out_.assign(result, Op::copy, {Operand::integer(1)});
    });
  };
  out_.when(unequal(reference, Operand::integer(0)), [&] {
    if (type == kJavaObject) return void(out_.assign(result, Op::copy, {Operand::integer(1)}));
    inspect(reference);
    for (const std::string& name : classes_of_objects()) consider(name, [&] { return has_class(reference, name); });
    consider(std::string(kJavaString), [&] { return equal(reference, string()); });
    for (const std::string_view name : kStreams)
      consider(name == "in" ? "java/io/InputStream" : "java/io/PrintStream",
               [&] { return equal(reference, stream(name)); });
    if (linker_.types.is_subtype("[I", type) == false && !type.starts_with('[')) return;
    out_.when(is_array(reference), [&] {
      const Operand tag = word_at(reference, kFieldBytes);
      consider("[Ljava/lang/String;", [&] { return equal(tag, Operand::integer(0)); });
      for (const std::string& array : linker_.population.arrays)
        consider(array, [&] { return equal(tag, tag_of(array)); });
    });
  });
  return result;
}

Operand Runtime::is_array(Operand reference) {
  const Operand result = variable(unequal(reference, string()));
  const auto exclude = [&](Operand is_other) {
    out_.when(is_other, [&] { out_.assign(result, Op::copy, {Operand::integer(0)}); });
  };
  for (const std::string_view name : kStreams) exclude(equal(reference, stream(name)));
  for (const std::string& name : classes_of_objects()) exclude(has_class(reference, name));
  return result;
}

void Runtime::cast(Operand reference, const std::string& type) {
  out_.when(unequal(reference, Operand::integer(0)), [&] {
    fail_if(equal(is_instance(reference, type), Operand::integer(0)),
            "an object is cast to " + spelled(type) + ", which it is not");
  });
}

Operand Runtime::call(uint32_t function, const ClassFile::Constant& method, std::span<const Operand> arguments) {
  std::vector<Operand> operands{{Operand::Kind::function, function}};
  operands.insert(operands.end(), arguments.begin(), arguments.end());
  if (!method.descriptor.ends_with(")V")) return out_.compute(Op::call, operands, 64);
  out_.emit(Op::call, operands);
  return Operand::integer(0);
}

Operand Runtime::call_virtually(const ClassFile::Constant& method, std::span<const Operand> arguments) {
  const Operand receiver = arguments[0];
  inspect(receiver);
  const Operand result = variable(Operand::integer(0));
  const Operand is_done = variable(Operand::integer(0));
  for (const std::string& type : classes_of_objects()) {
    if (linker_.types.is_subtype(type, method.owner) == false) continue;
    const Hierarchy::Body body = linker_.types.selected(type, method);
    const uint32_t function = linker_.function(body);
    const BoxClass* box = box_class(type);
    const bool inherits_equals = is_equals(method) && body.method == nullptr && box == nullptr;
    if (function == kNone && box == nullptr && !inherits_equals) continue;
    out_.when(has_class(receiver, type), [&] {
      const std::optional<Operand> value = box != nullptr    ? call_box(*box, method, arguments)
                                           : inherits_equals ? equal(receiver, arguments[1])
                                                             : call(function, method, arguments);
      if (!value) return;
      out_.assign(result, Op::copy, {*value});
      out_.assign(is_done, Op::copy, {Operand::integer(1)});
    });
  }
  out_.when(equal(is_done, Operand::integer(0)),
            [&] { refuse("a call of " + method.owner + "." + method.name + ", which has no body in the program,"); });
  return result;
}

Operand Runtime::new_box(const BoxClass& box, Operand value) {
  linker_.found.is_inspected = true;
  linker_.found.boxes.emplace(box.name);
  const Operand object = new_object(std::string(box.name));
  set_word(object, 0, value);
  return object;
}

std::optional<Operand> Runtime::call_box(const BoxClass& box, const ClassFile::Constant& method,
                                         std::span<const Operand> arguments) {
  const std::string name(box.name);
  const bool is_hash = box.kind != 'Z' && method.name == "hashCode";
  if ((method.name == box.getter || is_hash) && method.descriptor.starts_with("()")) return word_at(arguments[0], 0);
  if (is_equals(method)) {
    const Operand own = word_at(arguments[0], 0);
    const Operand result = variable(Operand::integer(0));
    out_.when(is_instance(arguments[1], name),
              [&] { out_.assign(result, Op::copy, {equal(own, word_at(arguments[1], 0))}); });
    return result;
  }
  if (method.name != "compareTo" || arguments.size() != 2) return std::nullopt;
  const Operand own = word_at(arguments[0], 0);
  cast(arguments[1], name);
  const Operand other = word_at(arguments[1], 0);
  // The narrow types give the difference, and Integer only its sign.
  if (box.kind != 'I') return out_.compute(Op::subtract, {own, other}, 32);
  const Operand sign = variable(out_.compute(Op::less, {other, own}, 64));
  out_.when(out_.compute(Op::less, {own, other}, 64), [&] { out_.assign(sign, Op::copy, {Operand::integer(-1)}); });
  return sign;
}

std::optional<Operand> Runtime::call_library(const ClassFile::Constant& method, std::span<const Operand> arguments) {
  const auto is = [&](std::string_view owner, std::string_view name, size_t count) {
    return method.owner == owner && method.name == name && arguments.size() == count;
  };
  if (const BoxClass* box = box_class(method.owner)) {
    if (is(box->name, "valueOf", 1) && kinds_in(method.descriptor)[0] == box->kind) return new_box(*box, arguments[0]);
    if (arguments.size() == kinds_in(method.descriptor).size()) return call_box(*box, method, arguments);
  }
  if (is("java/util/Objects", "requireNonNull", 1) || is("java/util/Objects", "requireNonNull", 2)) {
    require_non_null(arguments[0]);
    return arguments[0];
  }
  if (method.owner.starts_with('[') && is(method.owner, "clone", 1))
    return resized_copy(arguments[0], length_of(arguments[0]));
  if (is("java/util/Arrays", "copyOf", 2)) return resized_copy(arguments[0], arguments[1]);
  if (!is("java/lang/System", "arraycopy", 5)) return std::nullopt;
  array_copy(arguments);
  return Operand::integer(0);
}

}  // namespace cairn::frontend
