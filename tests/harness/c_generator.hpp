// Random C functions with arithmetic near the limits of the types, arrays of fixed and of chosen sizes, strings, casts,
// embedded structs and pointers to functions. A seed gives the same text on every machine.
#pragma once

#include <cstdint>
#include <string>

namespace cairn::harness {

struct CShape {
  /// Of each hundred places at which a programmer may slip, as in a bound that is off by one, so many do. With none,
  /// every function is safe and ends, and passes its assertions. Its signed arithmetic may still overflow.
  uint32_t slips = 0;
  uint32_t statements = 4;  ///< at most, not counting those within others
  /// The function returns at once unless its first input is kKey, which no search finds. A verdict on the rest can
  /// then only come from a proof.
  bool locked = false;
};

inline constexpr int32_t kKey = 0x2F6B9A41;

/// The declarations that the functions need. Their inputs come from `__VERIFIER_nondet_int`.
std::string c_prelude();

/// `void name(void)`, which prints a checksum of what it has computed.
std::string c_function(uint64_t seed, const std::string& name, CShape shape = {});

}  // namespace cairn::harness
