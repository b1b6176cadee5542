// Translates Java's bytecode. An object is a heap block with 8 bytes for each field, and each place on the operand
// stack is a register.
#pragma once

#include <map>
#include <set>

#include "frontend/class_file.hpp"
#include "frontend/java_program.hpp"

namespace cairn::frontend {

using Classes = std::map<std::string, ClassFile>;

/// What a method's translation needs to know of the others. Each lookup returns kNone if it finds nothing usable.
class Linker {
 public:
  Linker(const Classes& classes, const JavaSources& sources, Budget& limits)
      : settings(sources), budget(limits), classes_(classes) {}

  /// Finds methods and fields in the class or its ancestors. With `virtual_call` there must be only one candidate.
  uint32_t function(const ClassFile::Constant& method, bool virtual_call);
  uint32_t global(const ClassFile::Constant& field);
  uint32_t field_offset(const ClassFile::Constant& field);
  uint32_t record(const std::string& type);
  uint32_t file(const ClassFile& owner);
  /// Whether using the class would run an initialiser that matters.
  bool needs_initialising(const std::string& type) const;
  /// Whether turning an object into a string could run the program's own code.
  bool overrides_to_string() const;

  const JavaSources& settings;
  Budget& budget;
  program::Program program;
  std::vector<std::pair<const ClassFile*, const ClassFile::Member*>> methods;
  std::string initialised;  ///< the class whose initialiser runs at the start

 private:
  /// The class and its ancestors, as far as they are known.
  std::vector<const ClassFile*> lineage(const std::string& type) const;
  /// Those, and their interfaces that have default methods.
  std::set<const ClassFile*> initialised_with(const std::string& type) const;

  const Classes& classes_;
  std::map<const ClassFile::Member*, uint32_t> numbers_;
  std::map<std::string, uint32_t> records_;
};

/// Of one of the letters that kinds_in() gives.
program::IntegerType integer_type(char kind);

program::Function lower_method(Linker& linker, const ClassFile& owner, const ClassFile::Member& method);

program::Program lower_classes(const Classes& classes, const std::string& first, const JavaSources& sources,
                               Budget& budget);

}  // namespace cairn::frontend
