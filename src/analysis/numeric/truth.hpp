// What a symbolic state knows of a claim: it holds in all of its heaps, in none, or that is not known.
#pragma once

#include <algorithm>
#include <cstdint>

namespace cairn::analysis {

enum class Truth : uint8_t { no, yes, maybe };

inline Truth truth_of(bool value) { return value ? Truth::yes : Truth::no; }
inline Truth negated(Truth truth) { return truth == Truth::maybe ? truth : truth_of(truth == Truth::no); }
inline Truth both(Truth a, Truth b) { return a == Truth::no || b == Truth::no ? Truth::no : std::max(a, b); }
inline Truth either(Truth a, Truth b) { return negated(both(negated(a), negated(b))); }

}  // namespace cairn::analysis
