// The code for what the virtual machine and the core of the library do with objects.
//
// The class of an object is the record of its block. An array has no record: it holds its length, a number for its
// type, and then its elements. All strings are one global block, since nothing is known of their text.
#pragma once

#include <span>

#include "frontend/java/linker.hpp"
#include "program/writer.hpp"

namespace cairn::frontend {

/// Each function emits code, and may throw NoModel.
class Runtime {
 public:
  using Operand = program::Operand;

  Runtime(Linker& linker, program::Writer& out) : linker_(linker), out_(out) {}

  /// A fault if the reference is null.
  void require_non_null(Operand reference);
  Operand new_object(const std::string& type);
  Operand string();
  /// `System.in`, `out` or `err`.
  Operand stream(std::string_view name);
  /// Java's `==`.
  Operand are_same(Operand a, Operand b);
  Operand is_instance(Operand reference, const std::string& type);
  void cast(Operand reference, const std::string& type);
  /// The quotient or the remainder of two `int`s. A fault if the divisor is 0.
  Operand divide(program::Op op, Operand dividend, Operand divisor);

  /// With a length for each of its first dimensions.
  Operand new_array(const std::string& type, std::span<const Operand> lengths);
  /// The argument of `main`.
  Operand arguments();
  Operand length_of(Operand array);
  Operand element(Operand array, Operand index, bool is_reference);
  void set_element(Operand array, Operand index, Operand value, bool is_reference);

  /// Chooses the body by the class of the first argument. The result means nothing if the method has none.
  Operand call_virtually(const ClassFile::Constant& method, std::span<const Operand> arguments);
  Operand call(uint32_t function, const ClassFile::Constant& method, std::span<const Operand> arguments);
  /// Nothing, and no code, for a method that has no model.
  std::optional<Operand> call_library(const ClassFile::Constant& method, std::span<const Operand> arguments);

 private:
  Operand equal(Operand a, Operand b) { return out_.compute(program::Op::equal, {a, b}, 64); }
  Operand unequal(Operand a, Operand b) { return out_.compute(program::Op::unequal, {a, b}, 64); }
  /// A register that is assigned again later.
  Operand variable(Operand first) { return out_.compute(program::Op::copy, {first}, 64); }
  Operand word_at(Operand block, int64_t offset);
  void set_word(Operand block, int64_t offset, Operand value);
  void refuse(std::string construct) { out_.emit(program::Op::unsupported).text = std::move(construct); }
  void fail_if(Operand condition, std::string fault);

  /// Comes before the next two. It ends a run in which the reference is null, or leads to an object that is not known.
  void inspect(Operand reference);
  Operand has_class(Operand reference, const std::string& type);
  Operand is_array(Operand reference);
  /// The program's classes, and the boxes that it makes.
  std::vector<std::string> classes_of_objects();
  Operand tag_of(const std::string& array) const;

  Operand allocate_array(Operand tag, Operand length);
  program::Function filler(const std::string& type, size_t dimensions);
  Operand address_of(Operand array, Operand index);
  void refuse_arguments(Operand array, std::string construct);
  void copy_elements(Operand from, Operand from_index, Operand to, Operand to_index, Operand count);
  Operand resized_copy(Operand array, Operand length);
  void array_copy(std::span<const Operand> arguments);

  Operand new_box(const BoxClass& box, Operand value);
  std::optional<Operand> call_box(const BoxClass& box, const ClassFile::Constant& method,
                                  std::span<const Operand> arguments);

  Linker& linker_;
  program::Writer& out_;
};

}  // namespace cairn::frontend
