// Writing that is complete, or else known to have failed.
#pragma once

#include <string>
#include <string_view>
#include <system_error>

namespace cairn {

std::error_code write_all(int descriptor, std::string_view text);

/// Replaces the file in one step, so that a failure or a signal leaves the old content. Throws InputError.
void write_file(const std::string& path, std::string_view text);

}  // namespace cairn
