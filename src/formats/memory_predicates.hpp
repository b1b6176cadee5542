// What the predicates of library/memory.sl mean for bytes, which their rules only approximate.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "formats/sl.hpp"

namespace cairn {

struct PredicateMeaning {
  enum class Kind : uint8_t {
    rules,  ///< It means what its rules say.
    string,
    string_of_size,
    buffer,
    terminated_buffer,
    bit_buffer,
    tail,
    terminated_tail,
    callback,
    own_function,
    own_function_or_callback,
    item,
    item_callback,
    item_destructor,
    other_blocks
  };
  Kind kind = Kind::rules;
  bool is_optional = false;
  bool is_borrowed = false;  ///< It may be constant, and the function need not account for it.
  bool is_shared = false;    ///< The same, and it may overlap other such memory.
};

/// Of the file's own predicates, only those whose names start with `borrowed_` mean more than their rules.
inline PredicateMeaning meaning_of_predicate(const ProgramDefinitions& file, const std::string& name) {
  using enum PredicateMeaning::Kind;
  static const std::map<std::string_view, PredicateMeaning> kMeanings{
      {"string", {.kind = string}},
      {"optional_string", {.kind = string, .is_optional = true}},
      {"string_of_size", {.kind = string_of_size}},
      {"borrowed_string", {.kind = string, .is_borrowed = true}},
      {"optional_borrowed_string", {.kind = string, .is_optional = true, .is_borrowed = true}},
      {"buffer", {.kind = buffer}},
      {"optional_buffer", {.kind = buffer, .is_optional = true}},
      {"terminated_buffer", {.kind = terminated_buffer}},
      {"const_string", {.kind = string, .is_shared = true}},
      {"optional_const_string", {.kind = string, .is_optional = true, .is_shared = true}},
      {"const_string_of_size", {.kind = string_of_size, .is_shared = true}},
      {"const_buffer", {.kind = buffer, .is_shared = true}},
      {"optional_const_buffer", {.kind = buffer, .is_optional = true, .is_shared = true}},
      {"bit_buffer", {.kind = bit_buffer}},
      {"tail", {.kind = tail}},
      {"terminated_tail", {.kind = terminated_tail}},
      {"callback", {.kind = callback}},
      {"optional_callback", {.kind = callback, .is_optional = true}},
      {"own_function", {.kind = own_function}},
      {"own_function_or_callback", {.kind = own_function_or_callback}},
      {"item", {.kind = item}},
      {"item_callback", {.kind = item_callback}},
      {"item_destructor", {.kind = item_destructor}},
      {"other_blocks", {.kind = other_blocks}}};
  const auto bundled = file.memory_predicates.find(name);
  if (bundled == file.memory_predicates.end()) return {.is_borrowed = name.starts_with("borrowed_")};
  return kMeanings.at(bundled->second);
}

}  // namespace cairn
