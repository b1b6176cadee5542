// What the structs and the predicates of some definitions mean in the running program.
#pragma once

#include <optional>

#include "formats/memory_predicates.hpp"
#include "formats/sl.hpp"
#include "monitor/catalogue.hpp"

namespace cairn::monitor {

/// Where a record's fields lie in one of the program's types.
struct Placement {
  uint32_t type = kNone;  ///< kNone for a variable that is no struct
  size_t size = 0;
  /// One that the type lacks has the kind `array`, as if it were a flexible end. No rule looks at such a field.
  std::vector<Slot> fields;
};

struct RecordMeaning {
  enum class Kind : uint8_t { cell, block, element };
  Kind kind = Kind::cell;
  bool is_named = false;  ///< The program has a struct of its name.
  std::vector<Placement> placements;
};

/// The name as contracts spell it.
std::string spelled(std::string name);

class Vocabulary {
 public:
  /// `names` are those of the catalogue's types.
  Vocabulary(const Catalogue& catalogue, std::vector<std::string> names, ProgramDefinitions definitions);

  const Document& document() const { return read_.document; }
  const Definitions& definitions() const { return read_.document.definitions; }

  /// Finds the structs that the formula can meet. Throws InputError if they are not the program's.
  void prepare(const Formula& formula);

  const RecordMeaning& operator[](RecordId record) const { return *records_[record.index]; }
  const PredicateMeaning& operator[](PredicateId predicate) const { return predicates_[predicate.index]; }

 private:
  void prepare_atoms(const Formula& body);
  const RecordMeaning& meaning_of(RecordId id);
  std::vector<Placement> placements_of_variable(const Record& record) const;

  const Catalogue& catalogue_;
  std::vector<std::string> names_;
  ProgramDefinitions read_;
  std::vector<std::optional<RecordMeaning>> records_;
  std::vector<PredicateMeaning> predicates_;
  std::vector<bool> is_prepared_;
};

}  // namespace cairn::monitor
