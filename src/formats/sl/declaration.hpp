// The parts of a .sl file that follow C: types, and the declarations of variables.
#pragma once

#include <string>

#include "logic/definitions.hpp"
#include "support/lexer.hpp"

namespace cairn {

/// A type without its stars. It is `void` if it is neither an integer nor a record.
struct SlType {
  bool is_integer = false;
  RecordId record;
};
/// All of C's integer types mean the mathematical integers.
SlType read_sl_type(Lexer& lexer, const Definitions& definitions);

/// `int n`, `node *x`, `struct node *x`, `void *x`, or a bare `x`, which is not `typed`.
struct SlDeclaration {
  Variable variable;
  std::string_view place;
  bool typed = false;
};
SlDeclaration read_sl_declaration(Lexer& lexer, const Definitions& definitions);

/// Reads the name of a record type that must exist.
RecordId read_sl_record(Lexer& lexer, const Definitions& definitions);

/// Reads `name` or `name.name...`.
std::string read_sl_field_path(Lexer& lexer);

/// Reads a name that is not a reserved word. `what` is its role, such as "a variable".
std::string_view read_sl_name(Lexer& lexer, std::string_view what);

}  // namespace cairn
