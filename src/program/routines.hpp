// The operations of `Op::compute`, on the bits of their operands.
#pragma once

#include <array>
#include <span>

#include "program/program.hpp"

namespace cairn::program {

inline constexpr size_t kMostRoutineOperands = 6;

struct Computed {
  enum class Status : uint8_t {
    exact,
    arbitrary,   ///< C allows any value, as for a real that does not fit an integer
    overflowed,  ///< signed arithmetic, whose result has wrapped
    undefined,   ///< a division by 0, a quotient that does not fit, or a shift too far
  };

  std::array<int64_t, 2> parts{};
  Status status = Status::exact;
};

Computed run_routine(const Instruction& instruction, std::span<const int64_t> operands);

/// Whether `Routine::mathematics` has a function of this name.
bool is_mathematical(std::string_view name);

/// A real of 32, 64 or 80 bits, from the registers that hold it and back.
long double real_of(unsigned bits, int64_t low, int64_t high);
std::array<int64_t, 2> parts_of_real(unsigned bits, long double value);

}  // namespace cairn::program
