// One call of a function on well-formed structures, and what has come of it.
#pragma once

#include <memory>

#include "contracts/sampling/arguments.hpp"
#include "contracts/sampling/sketch.hpp"

namespace cairn::contracts {

/// What a pointer to a struct was given.
enum class Placement : uint8_t {
  other,  ///< no such pointer
  null,
  fresh,  ///< memory that holds nothing yet
  lone,   ///< a cell of a recursive shape without neighbours
  root,   ///< a whole structure
  inner,  ///< a cell in the middle of a structure that is no argument
  same,   ///< as the other argument
  member  ///< a cell of the other argument's spine, or of the one that its field owns
};

/// What a call has done to the cell that an argument points to, and to those around it.
struct Footprint {
  bool touches = false;
  bool writes = false;
  bool frees = false;
  bool reads_links = false;
  bool reads_back = false;
  bool writes_links = false;
  bool keeps_a_link = false;
  bool goes_down = false;
  bool goes_up = false;
  bool uses_payload = false;
  bool keeps_a_field = false;  ///< It has not written so much of the cell that it could be a constructor.
  bool reads = false;

  void add(const Footprint& other);
};

struct Argument {
  Placement placement = Placement::other;
  uint32_t other = kNone;
  uint32_t field = kNone;
  int64_t number = 0;
  Oddity oddity = Oddity::usual;
  Footprint footprint;
  std::vector<Content> members;  ///< of the cell, at the start
};

struct Trial {
  std::vector<Argument> arguments;
  Blame blame = Blame::none;
  uint32_t null_parameter = kNone;
  bool is_loss = false;
  bool conforms = true;  ///< All structures are well formed afterwards.
  bool dangles = false;
  bool lacks_memory = false;
  bool walks = false;
  bool compares_arguments = false;
  uint64_t tested_nulls = 0;
  std::vector<uint32_t> outcomes;
  std::string problem;
  bool has_loose_pointers = false;               ///< Some struct among the arguments has one that no shape explains.
  std::optional<Sketch> sketch;                  ///< unless it walks
  std::shared_ptr<const Variations> variations;  ///< of the sketch, if there are loose pointers
  std::vector<Command> script;                   ///< if the function is to blame

  bool has(Oddity oddity) const { return std::ranges::count(arguments, oddity, &Argument::oddity) > 0; }
};

Footprint footprint_of(const Snapshot& before, uint32_t cell, const Shape& shape, const Observation& seen);
/// Of a block that the snapshot does not have.
Footprint footprint_of(const Use& use, const Shape& shape);

}  // namespace cairn::contracts
