// Arrays. The type number 0 is that of `main`'s argument, of which only the length is stored.
#include "frontend/java/runtime.hpp"

namespace cairn::frontend {

using program::Op;
using program::Operand;

namespace {

constexpr int64_t kArrayHeaderBytes = 2 * int64_t{kFieldBytes};

}  // namespace

Operand Runtime::tag_of(const std::string& array) const {
  const std::set<std::string>& arrays = linker_.population.arrays;
  return Operand::integer(1 + std::distance(arrays.begin(), arrays.find(array)));
}

Operand Runtime::allocate_array(Operand tag, Operand length) {
  if (linker_.settings.changing_lengths) throw NoModel{"an array in one of Attestor's tasks"};
  linker_.found.is_inspected = true;
  fail_if(out_.compute(Op::less, {length, Operand::integer(0)}, 64), "an array is given a negative length");
  const Operand bytes = out_.compute(Op::multiply, {length, Operand::integer(kFieldBytes)}, 64);
  const Operand size = out_.compute(Op::add, {bytes, Operand::integer(kArrayHeaderBytes)}, 64);
  const Operand array = out_.compute(Op::allocate, {size}, 64);
  out_.emit(Op::fill, {array, Operand::integer(0), size}, 8);
  set_word(array, 0, length);
  set_word(array, kFieldBytes, tag);
  return array;
}

Operand Runtime::new_array(const std::string& type, std::span<const Operand> lengths) {
  if (lengths.empty() || type.find_first_not_of('[') < lengths.size()) throw NoModel{"an array of a malformed type"};
  linker_.found.arrays.insert(type);
  // Java checks the lengths of the rows even if there are none.
  for (const Operand length : lengths.subspan(1))
    fail_if(out_.compute(Op::less, {length, Operand::integer(0)}, 64), "an array is given a negative length");
  const Operand array = allocate_array(tag_of(type), lengths[0]);
  if (lengths.size() == 1) return array;
  const uint32_t fill_rows =
      linker_.add_function([&linker = linker_, type, dimensions = lengths.size(), position = out_.position] {
        program::Writer out("new array");
        out.function.position = out.position = position;
        return Runtime(linker, out).filler(type, dimensions);
      });
  std::vector<Operand> operands{{Operand::Kind::function, fill_rows}, array};
  operands.insert(operands.end(), lengths.begin(), lengths.end());
  out_.emit(Op::call, operands);
  return array;
}

/// A function of an array and its lengths, which makes each of its rows.
program::Function Runtime::filler(const std::string& type, size_t dimensions) {
  const Operand array = out_.add_register(64, true);
  std::vector<Operand> lengths(dimensions);
  for (Operand& length : lengths) length = out_.add_register(64);
  out_.function.parameters = count(out_.function.registers);
  const Operand index = variable(Operand::integer(0));
  const uint32_t head = out_.next_pc();
  out_.when(out_.compute(Op::less, {index, lengths[0]}, 64), [&] {
    const Operand row = new_array(type.substr(1), std::span(lengths).subspan(1));
    set_word(address_of(array, index), kArrayHeaderBytes, row);
    out_.assign(index, Op::add, {index, Operand::integer(1)}, 32);
    out_.emit(Op::jump).target = head;
  });
  out_.emit(Op::ret);
  program::enter_loops_by_jumps(out_.function);
  return std::move(out_.function);
}

Operand Runtime::arguments() {
  const bool has_tag = linker_.population.is_inspected;
  const Operand array = out_.compute(Op::local, {Operand::integer(has_tag ? kArrayHeaderBytes : kFieldBytes)}, 64);
  if (!linker_.settings.changing_lengths) set_word(array, 0, out_.input(32, 0, INT32_MAX, "args.length"));
  if (has_tag) set_word(array, kFieldBytes, Operand::integer(0));
  return array;
}

Operand Runtime::length_of(Operand array) {
  if (!linker_.settings.changing_lengths) return word_at(array, 0);
  out_.compute(Op::load, {array}, 8);
  return out_.input(32, 0, INT32_MAX, "args.length");
}

/// Less the size of the header.
Operand Runtime::address_of(Operand array, Operand index) {
  const Operand address = out_.compute(Op::index, {array, index}, 64);
  out_.function.code.back().offset = kFieldBytes;
  return address;
}

void Runtime::refuse_arguments(Operand array, std::string construct) {
  linker_.found.is_inspected = true;
  out_.when(equal(word_at(array, kFieldBytes), Operand::integer(0)), [&] { refuse(std::move(construct)); });
}

Operand Runtime::element(Operand array, Operand index, bool is_reference) {
  if (linker_.settings.changing_lengths) throw NoModel{"an array in one of Attestor's tasks"};
  linker_.found.is_inspected = true;
  out_.emit(Op::within, {index, length_of(array)});
  if (!is_reference) return word_at(address_of(array, index), kArrayHeaderBytes);
  const Operand result = variable(string());
  out_.when(unequal(word_at(array, kFieldBytes), Operand::integer(0)),
            [&] { out_.assign(result, Op::copy, {word_at(address_of(array, index), kArrayHeaderBytes)}); });
  return result;
}

void Runtime::set_element(Operand array, Operand index, Operand value, bool is_reference) {
  if (linker_.settings.changing_lengths) throw NoModel{"an array in one of Attestor's tasks"};
  out_.emit(Op::within, {index, length_of(array)});
  if (is_reference) {
    refuse_arguments(array, "a change of the arguments of main");
    const Operand tag = word_at(array, kFieldBytes);
    for (const std::string& type : linker_.population.arrays) {
      const std::optional<std::string> wanted = element_class(type);
      if (!wanted || *wanted == kJavaObject) continue;
      out_.when(equal(tag, tag_of(type)), [&] {
        out_.when(unequal(value, Operand::integer(0)), [&] {
          fail_if(equal(is_instance(value, *wanted), Operand::integer(0)),
                  "an object is stored in an array whose elements have another class");
        });
      });
    }
  }
  set_word(address_of(array, index), kArrayHeaderBytes, value);
}

void Runtime::copy_elements(Operand from, Operand from_index, Operand to, Operand to_index, Operand count) {
  const auto start = [&](Operand array, Operand index) {
    return address_of(array, out_.compute(Op::add, {index, Operand::integer(kArrayHeaderBytes / kFieldBytes)}, 64));
  };
  out_.when(unequal(count, Operand::integer(0)), [&] {
    out_.emit(Op::move, {start(to, to_index), start(from, from_index),
                         out_.compute(Op::multiply, {count, Operand::integer(kFieldBytes)}, 64)});
  });
}

Operand Runtime::resized_copy(Operand array, Operand length) {
  refuse_arguments(array, "a copy of the arguments of main");
  const Operand copy = allocate_array(word_at(array, kFieldBytes), length);
  const Operand count = length_of(array);
  out_.when(out_.compute(Op::less, {length, count}, 64), [&] { out_.assign(count, Op::copy, {length}); });
  copy_elements(array, Operand::integer(0), copy, Operand::integer(0), count);
  return copy;
}

/// `System.arraycopy(from, from_index, to, to_index, count)`
void Runtime::array_copy(std::span<const Operand> arguments) {
  if (linker_.settings.changing_lengths) throw NoModel{"an array in one of Attestor's tasks"};
  const Operand from = arguments[0];
  const Operand to = arguments[2];
  const Operand count = arguments[4];
  for (const Operand array : {from, to}) inspect(array);
  for (const Operand array : {from, to}) {
    fail_if(equal(is_array(array), Operand::integer(0)), "'arraycopy' is given an object that is no array");
    refuse_arguments(array, "a copy of the arguments of main");
  }
  out_.when(unequal(word_at(from, kFieldBytes), word_at(to, kFieldBytes)),
            [&] { refuse("a copy between arrays of different types"); });
  for (const auto& [array, index] : {std::pair(from, arguments[1]), {to, arguments[3]}}) {
    const Operand end = out_.compute(Op::add, {index, count}, 64);
    for (const auto& [low, high] :
         {std::pair(Operand::integer(0), index), {Operand::integer(0), count}, {end, length_of(array)}})
      fail_if(out_.compute(Op::less, {high, low}, 64), "'arraycopy' is given a range that is not within its array");
  }
  copy_elements(from, arguments[1], to, arguments[3], count);
}

}  // namespace cairn::frontend
