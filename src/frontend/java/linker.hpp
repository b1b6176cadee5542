// Translates Java's bytecode. An object is a heap block with 8 bytes for each field, and each place on the operand
// stack is a register.
#pragma once

#include <functional>
#include <set>

#include "frontend/java/hierarchy.hpp"
#include "frontend/java_program.hpp"

namespace cairn::frontend {

inline constexpr uint32_t kFieldBytes = 8;

/// Ends the translation of one bytecode. A run that gets there is `unknown`.
struct NoModel {
  std::string construct;
};

/// Which objects there can be besides those of the program's classes. The code of a cast depends on that, and it is
/// known only at the end, so a program with casts or arrays is translated a second time.
struct Population {
  bool is_inspected = false;  ///< Some code asks what kind of object a reference leads to.
  std::set<std::string> arrays;
  std::set<std::string> boxes;
};

/// What a method's translation needs to know of the others. Each lookup returns kNone if it finds nothing usable.
class Linker {
 public:
  Linker(const Classes& classes, const JavaSources& sources, Population all, Budget& limits)
      : settings(sources), budget(limits), types(classes, limits), population(std::move(all)) {}

  uint32_t function(Hierarchy::Body body);
  /// For code that has no bytecode. It is written after the method that is under way.
  uint32_t add_function(std::function<program::Function()> write);
  uint32_t global(const ClassFile::Constant& field);
  /// A block of so many fields that stands for objects of the library.
  uint32_t library_global(const std::string& name, uint32_t fields);
  uint32_t field_offset(const ClassFile::Constant& field);
  uint32_t record(const std::string& type);
  uint32_t file(const ClassFile& owner);
  /// Whether using the class would run an initialiser that matters.
  bool needs_initialising(const std::string& type) const;
  /// Whether turning an object into a string could run the program's own code.
  bool overrides_to_string() const;

  /// Translates the entry, and all that it may call.
  void link(const ClassFile& home, const ClassFile::Member& entry);

  const JavaSources& settings;
  Budget& budget;
  const Hierarchy types;
  const Population population;  ///< as the first translation found it
  Population found;
  program::Program program;

 private:
  std::vector<std::function<program::Function()>> writers_;  ///< of each function
  std::string initialised_;                                  ///< the class whose initialiser runs at the start
  std::map<const ClassFile::Member*, uint32_t> numbers_;
  std::map<std::string, uint32_t> records_;
  std::map<std::string, uint32_t> library_globals_;
};

/// Of one of the letters that kinds_in() gives.
program::IntegerType integer_type(char kind);

/// `a.b.C` for `a/b/C`.
std::string dotted(std::string name);

program::Function lower_method(Linker& linker, const ClassFile& owner, const ClassFile::Member& method);

program::Program lower_classes(const Classes& classes, const std::string& first, const JavaSources& sources,
                               Budget& budget);

}  // namespace cairn::frontend
