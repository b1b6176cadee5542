// How the parts of the checker refuse a proof.
#pragma once

#include <stdexcept>

namespace cairn::certify {

struct Flaw : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool condition, const char* flaw) {
  if (!condition) throw Flaw(flaw);
}

}  // namespace cairn::certify
