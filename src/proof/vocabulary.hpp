// The words that the writer and the reader of certificates share.
#pragma once

#include <array>
#include <string_view>

namespace cairn::proof {

/// The proof of an entailment is as it was in the first version. The second adds the line of cases.
inline constexpr int kVersion = 1;
inline constexpr int kVersionOfCases = 2;
inline constexpr std::array<std::string_view, 12> kRuleNames = {
    "axiom",       "contradiction",  "unfold-left",      "unfold-right",
    "match",       "split-pointers", "split-integers",   "lemma-left",
    "lemma-right", "segment-empty",  "segment-nonempty", "segment-prefix"};
inline constexpr std::array<std::string_view, 3> kRelationNames = {"=", "!=", "<="};

}  // namespace cairn::proof
