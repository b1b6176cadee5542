// Where the fields of a file's structs lie in the program's memory.
#pragma once

#include "contracts/language/shape.hpp"
#include "logic/definitions.hpp"
#include "program/interface.hpp"

namespace cairn::contracts {

struct StructLayout {
  Variant form;  ///< Its fields are those of the file, in that order.
  /// The program has only the struct's name, so the offsets are made up, and it must not look inside.
  bool is_opaque = false;
  std::string obstacle;  ///< why the struct cannot be used, if it cannot
};

/// The structs of the program, which a file need not declare.
std::vector<Record> structs_of(const program::Interface& interface);

/// One for each record of the definitions. Adds to the program the records that it lacks.
std::vector<StructLayout> lay_out(const Definitions& definitions, program::Module& module);

/// Shapes for the lists and trees that the program itself declares, unless their records have one already. They are
/// guesses: cells that do not fit them are just not folded.
void guess_shapes(const program::Module& module, Shapes& shapes);

}  // namespace cairn::contracts
