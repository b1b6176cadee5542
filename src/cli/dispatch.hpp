#pragma once

namespace cairn::cli {

/// Runs the program, and returns its exit status.
int run(int argc, const char* const* argv);

}  // namespace cairn::cli
