// Reading, gaining and losing permissions in a symbolic heap.
#pragma once

#include "viper/heap/amounts.hpp"
#include "viper/heap/heap.hpp"

namespace cairn::viper {

/// A permission to one location or, with variables, to one for each of their values that meets `condition`.
struct Claim {
  const Resource* resource = nullptr;
  TermList location;
  Term size;              ///< positive under the conditions
  Term guard = kTrue;     ///< The caller has put it on the path; the heap changes only where it holds.
  bool wildcard = false;  ///< any positive amount; `size` does not count

  TermList variables;
  Term condition = kTrue;
  TermList patterns;          ///< those that the program gives
  Reasoner::Learned learned;  ///< while the claim was evaluated for arbitrary values of the variables
};

/// How to find out that a permission is there.
struct Demand {
  enum class Mode : uint8_t { prove, trust, assume };
  Mode mode = Mode::trust;
  Obligation obligation;
};

class Permissions {
 public:
  Permissions(Reasoner& reasoner, std::set<uint32_t> mapped)
      : reasoner_(reasoner),
        terms_(reasoner.terms),
        theory_(reasoner.theory),
        amounts_(reasoner),
        mapped_(std::move(mapped)) {}

  // permissions.cpp
  bool is_mapped(const Resource& resource) const { return mapped_.contains(resource.number); }
  Term same_location(TermSpan a, TermSpan b);
  Term amount(const Heap& heap, const Resource& resource, TermSpan location);
  /// Needs some positive amount.
  Term read(const Heap& heap, const Resource& resource, const TermList& location, const Demand& demand);
  /// For a trigger: asks nothing and resolves nothing.
  Term peek(const Heap& heap, const Resource& resource, const TermList& location);
  void write(Heap& heap, const Resource& resource, const TermList& location, Term value, const Demand& demand);
  /// Without a value, that is unknown. Only if `bounded` is it assumed that a field's amounts add up to at most 1.
  void gain(Heap& heap, const Claim& claim, Term value, bool bounded);
  /// The whole of a field of an object that is known to differ from the location of each chunk.
  void gain_new(Heap& heap, const Resource& field, Term object);
  /// Returns the value that the location had.
  Term lose(Heap& heap, const Claim& claim, const Demand& demand);
  /// Adds all of one heap to another.
  void absorb(Heap& heap, const Heap& other);
  /// Simplifies amounts by what is evident. The path must hold wherever the heap is used later.
  void tidy(Heap& heap);
  /// Asks about the chunks that may have become empty.
  void sweep(Heap& heap);
  /// Gives the claim's locations unknown values.
  void havoc(Heap& heap, const Claim& claim);
  void havoc_all(Heap& heap, const Resource& resource);

  // regions.cpp
  Term map_of(const Heap& heap, const Resource& resource);
  /// Must come before permissions with unknown values are gained for a mapped resource.
  void expect_unknown_values(Heap& heap, const Resource& resource);
  /// Must come before permissions are gained whose values are those of `map`.
  void expect_values(Heap& heap, const Resource& resource, Term map);
  /// The values have been dealt with by one of the two above. `map` is what they are, if they are known.
  void gain_share(Heap& heap, const Claim& claim, Term map, bool bounded);
  void lose_region(Heap& heap, const Claim& claim, const Demand& demand);
  /// Needs some positive amount at each location.
  void require_region(const Heap& heap, const Claim& claim, const Demand& demand);
  void settle_injectivity(const Claim& claim, const Demand& demand);
  /// Over the resource's location variables.
  Term covers(const Claim& claim);
  /// The same permissions, with a variable for each part of the location.
  Claim by_location(const Claim& claim);
  /// That two maps are equal wherever a condition over the location variables holds.
  Term agreement(const Resource& resource, Term where, Term a, Term b);

  // writes.cpp
  /// Lets the locations that were last written trigger quantifiers, or be their witnesses.
  void mention_writes(const Heap& heap);

 private:
  void meet(Term goal, const Demand& demand);
  /// If the guard holds, makes a map's values unknown where a condition over the location variables does.
  void forget_where(Holding& holding, const Resource& resource, Term guard, Term where);

  // chunks.cpp
  /// The positions of chunks that together have `need` at the location or, without that, some positive amount.
  std::vector<uint32_t> sources(const std::vector<Chunk>& chunks, const TermList& location, Term need,
                                const Demand& demand);
  Term value_among(const std::vector<Chunk>& chunks, const std::vector<uint32_t>& positions, const Resource& resource,
                   TermSpan location);

  void gain_chunk(std::vector<Chunk>& chunks, const Claim& claim, Term value, bool bounded);
  Term lose_chunk(std::vector<Chunk>& chunks, const Claim& claim, const Demand& demand);
  void merge_aliases(std::vector<Chunk>& chunks, std::vector<uint32_t>& positions, const Claim& claim);

  // regions.cpp
  const Region& region_of(const Claim& claim);
  Share share_of(const Claim& claim);
  Term held(const std::vector<Share>& shares, const Resource& resource, TermSpan location);
  std::optional<size_t> evident_source(const std::vector<Share>& shares, const Share& wanted, bool any_amount);
  void add_share(std::vector<Share>& shares, const Share& share);
  void meet_for_all(const Claim& claim, Term goal, const Demand& demand);
  Term for_all(const Claim& claim, Term body, TermList more_patterns = {});

  // wand_instances.cpp
  void gain_wand(Holding& holding, const Claim& claim, Term value);
  Term lose_wand_chunk(std::vector<Chunk>& chunks, const Claim& claim, const Demand& demand);

  // writes.cpp
  Term updated(const Resource& field, Term map, Term receiver, Term value);
  Term value_in(const Resource& resource, Term map, const TermList& location);
  bool evidently_apart(Term a, Term b);

  Reasoner& reasoner_;
  smt::Terms& terms_;
  Theory& theory_;
  Amounts amounts_;
  std::set<uint32_t> mapped_;
  absl::flat_hash_map<Term, Term> summarised_;  ///< the run of writes that a map stands for
  std::set<Term> unproved_;
};

/// The holding of a resource, which is empty if the heap has none.
const Holding& holding_of(const Heap& heap, const Resource& resource);

/// Whether the heaps differ in their values only.
bool same_permissions(const Heap& a, const Heap& b);

}  // namespace cairn::viper
