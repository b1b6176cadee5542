// C programs in Cairn's interpreter.
#pragma once

#include "harness/program.hpp"
#include "machine/interpreter.hpp"
#include "search/property.hpp"

namespace cairn::harness {

/// A program with all that runs of it need.
struct Runnable {
  /// Under C's rules.
  Runnable(const std::string& file, const Arguments& flags, const std::string& entry = "main",
           search::Property property = search::Property::memsafety);
  Runnable(const Runnable&) = delete;

  const program::Program program;
  const program::Flow flow{program};
  const machine::Executable executable{program, flow};
};

}  // namespace cairn::harness
