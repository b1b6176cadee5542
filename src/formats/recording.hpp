// A file of snapshots, which grows by one line for each heap. A full disk or a crash may cut its last line off.
#pragma once

#include <string_view>

namespace cairn {

/// Whether the text begins as a recorded heap does, or ends before that shows.
bool starts_as_recording(std::string_view text);

/// The text without its last line, if that is the mere beginning of a recorded heap.
std::string_view intact_part(std::string_view recording);

}  // namespace cairn
