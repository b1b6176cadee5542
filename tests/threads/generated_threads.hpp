// Small random programs whose threads pass cells around, through lists under locks and through atomic pointers.
#pragma once

#include <cstdint>
#include <string>

namespace cairn::harness {

struct ThreadShape {
  unsigned threads = 2;
  unsigned statements = 3;  ///< of each thread
  unsigned slips = 0;  ///< Of a hundred chances to take a wrong lock, keep a pointer or the like, so many are taken.
};

/// It has no input, and no slip-free one has a fault or a race. Each thread starts at a place of its own.
std::string threaded_program(uint32_t seed, const ThreadShape& shape, const std::string& entry = "main");
/// What has to come before any number of them.
std::string threaded_prelude();

}  // namespace cairn::harness
