// What it means for the structs of a module to be well formed: what each one owns, and how its fields are related.
//
// A shape is an inductive predicate in a form that is easy to fold and to unfold. The *links* of a recursive shape lead
// to further cells of the same shape, which together are its *spine*. All else that a cell owns is its *payload*.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "logic/linear.hpp"
#include "program/program.hpp"
#include "support/ids.hpp"

namespace cairn::contracts {

/// What the first cell of a spine has in its back pointer.
enum class Top : uint8_t { nothing, owner, last };

/// Whose function a pointer may lead to.
enum class Provider : uint8_t { client, module, either };

/// In the terms of a field, variable i is the value of field i of the same cell, divided by its `unit`.
struct Field {
  enum class Role : uint8_t {
    data,   ///< a number, or a pointer that is never followed
    loose,  ///< a pointer that is followed, and of which nothing is known
    link,
    back,  ///< to the cell whose link leads here
    last,  ///< to the end of the spine that another field owns
    callback,
    text,
    buffer,
    array,  ///< a buffer within the cell
    structure
  };

  std::string name;
  uint32_t offset = 0;
  uint32_t size = 0;
  bool is_pointer = false;
  program::IntegerType type{.is_other = true};
  Role role = Role::data;

  bool is_optional = false;  ///< It may be null.
  bool is_borrowed = false;  ///< What it leads to is someone else's, who frees it.
  bool is_measure = false;   ///< A size or a counter, which contracts speak of.
  uint32_t unit = 1;
  uint32_t repeats = 1;  ///< of a link that is an array

  // Of a structure.
  uint32_t shape = kNone;
  std::vector<Top> tops{Top::nothing};
  uint32_t last = kNone;
  uint32_t counter = kNone;  ///< the field that holds the length of the spine

  // Of a buffer or an array.
  LinearTerm bytes;          ///< It has at least so many.
  bool counts_bits = false;  ///< That term is one of bits instead, which are rounded up to whole elements.
  std::optional<LinearTerm> zero_at;
  uint32_t stride = 1;
  LinearTerm used;              ///< So many elements own something.
  std::vector<Field> elements;  ///< the members of an element that do: texts and structures

  std::vector<uint32_t> functions;  ///< that a callback may be
  Provider provider = Provider::client;
  /// Of a buffer: it is a block of the caller's that the module cannot look into. Of a callback: it gets two such.
  bool is_item = false;
  bool is_destructor = false;  ///< Of a callback: it gets one such block, and frees it.

  bool is_integer() const { return !is_pointer && !type.is_other; }
  bool is_payload() const { return role >= Role::text; }
};

/// One of the forms that a struct takes, such as those that a tag tells apart.
struct Variant {
  std::string struct_name;
  uint32_t record = kNone;
  uint32_t size = 0;
  uint32_t entry = 0;  ///< Pointers lead to this offset, as when they point behind a header.
  std::vector<Field> fields;
  std::vector<Constraint> facts;
  /// The bytes behind the struct, if it ends in a flexible array.
  std::optional<Field> tail;
};

struct Shape {
  std::string name;       ///< of the predicate for the whole structure
  std::string node_name;  ///< and of that for one cell of a spine, with its payload
  std::vector<Variant> variants;
  /// These fields have the same places in all variants.
  std::vector<uint32_t> links;
  uint32_t back = kNone;
  bool is_ring = false;
  bool is_allocated = true;  ///< by the module, and not only by its callers
  bool is_guessed = false;   ///< No function of the module makes one.
  bool is_cursor = false;    ///< It owns nothing, and points into other structures.

  const std::vector<Field>& fields() const { return variants[0].fields; }
  bool is_recursive() const { return !links.empty(); }
  bool is_list() const { return links.size() == 1 && fields()[links[0]].repeats == 1; }
  bool has_payload() const {
    return std::ranges::any_of(variants, [](const Variant& variant) {
      return variant.tail || std::ranges::any_of(variant.fields, &Field::is_payload);
    });
  }
};

using Shapes = std::vector<Shape>;

/// Of the names of shapes whose cells own items.
inline constexpr std::string_view kOwningPrefix = "owning_";
/// In its place, of those that also have a destructor for them.
inline constexpr std::string_view kFreeingPrefix = "freeing_";

}  // namespace cairn::contracts
