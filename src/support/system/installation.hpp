// Finds the files that come with the program, wherever it is built or installed.
#pragma once

#include <string>
#include <string_view>

namespace cairn {

/// The path of a file in lib/cairn, which lies beside the running program's directory.
std::string installed_file(std::string_view name);

}  // namespace cairn
