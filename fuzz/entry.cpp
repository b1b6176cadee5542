#include "targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  return cairn::fuzz::CAIRN_FUZZ_TARGET({data, size}) == cairn::fuzz::Outcome::skipped ? -1 : 0;
}
