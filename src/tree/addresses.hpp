// Tells the integers that are addresses from those that are data. Symbolic heaps have a sort for each.
#pragma once

#include "tree/problem.hpp"

namespace cairn::tree {

/// An integer is an address if it is nil or the source of a cell, or shares a field, a parameter or an equation with
/// one.
class Addresses {
 public:
  explicit Addresses(const Problem& problem);

  void learn_from(Term formula);
  Sort sort_of(Term term);
  Sort sort_of(RecordId record, uint32_t field);

 private:
  using Key = uint64_t;
  static constexpr Key kAddress = UINT64_MAX;
  static Key key_of(RecordId record, uint32_t field) { return (uint64_t{record.index} + 1) << 32U | field; }

  Key find(Key key);
  void link(Term term, Key other);

  const Problem& problem_;
  absl::flat_hash_map<Key, Key> parents_;
  TermSet seen_;
};

}  // namespace cairn::tree
