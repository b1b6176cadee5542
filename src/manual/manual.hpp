// The manual page and the completions of three shells, from the table of options. The build writes them.
#pragma once

#include "cli/usage.hpp"

namespace cairn::manual {

using Commands = std::vector<cli::CommandUsage>;

std::string man_page(const Commands& commands);

std::string bash_completion(const Commands& commands);
std::string zsh_completion(const Commands& commands);
std::string fish_completion(const Commands& commands);

}  // namespace cairn::manual
