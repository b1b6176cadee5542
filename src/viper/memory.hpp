// The results of earlier runs on a file, for the members that an edit has left alone.
//
// A member's result rests on its own text, on the contracts of the methods that it calls, on the fields, functions and
// predicates that these reach, and on the axioms. Its fingerprint is a hash of all that.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <optional>

#include "viper/check/dependencies.hpp"
#include "viper/verifier.hpp"

namespace cairn::viper {

class Fingerprints {
 public:
  struct Print {
    uint64_t meaning = 0;
    uint64_t layout = 0;  ///< of the same declarations as they are written, without the lines on which they start
  };

  Fingerprints(const Program& program, const Dependencies& dependencies, Budget& budget);

  Print of(const Member& member) const;
  /// By member: whether the verification of one of these rests on it.
  std::vector<bool> needed_by(const std::vector<const Member*>& members) const;

 private:
  /// Each member has a vertex, and another for its contract alone. The last is for the domains.
  Graph uses_;
  std::vector<Print> prints_;
};

class Memory {
 public:
  /// Takes note of where the declarations are now, and forgets the members that are gone.
  void begin_run(const Program& program);
  /// With its errors moved to where their declarations are now.
  std::optional<MemberResult> recall(const Member& member, Fingerprints::Print print) const;
  /// Whether a function or predicate that is recalled may be taken on trust.
  bool is_trusted(const Member& member) const { return entries_.at(std::string(member.name)).trusted; }
  void keep(const Member& member, Fingerprints::Print print, const MemberResult& result, bool trusted);

 private:
  /// The starts of the members, in the order of their positions.
  using Starts = std::vector<std::pair<std::tuple<std::string, uint32_t, uint32_t>, std::string>>;
  struct Entry {
    Fingerprints::Print print;
    MemberResult result;
    bool trusted;
    std::shared_ptr<const Starts> starts;  ///< when it had failures
  };

  void move(Diagnostic& place, const Starts& earlier) const;

  absl::flat_hash_map<std::string, Entry> entries_;
  std::shared_ptr<const Starts> starts_;
  absl::flat_hash_map<std::string, Diagnostic> places_;
};

}  // namespace cairn::viper
