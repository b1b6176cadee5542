// A server of the Language Server Protocol, version 3.17, for Viper programs and `.sl` files.
#pragma once

#include "support/budget.hpp"
#include "viper/verifier.hpp"

namespace cairn::lsp {

/// Serves until the client says `exit` or goes away, and returns the exit status. Throws InputError if what it reads
/// is not the protocol.
int serve(int input, int output, const viper::Settings& settings, const Limits& limits);

}  // namespace cairn::lsp
