#include "formats/recording.hpp"

namespace cairn {

bool starts_as_recording(std::string_view text) {
  constexpr std::string_view kStart = R"({"version":1,"types":{)";
  return kStart.starts_with(text.substr(0, kStart.size()));
}

std::string_view intact_part(std::string_view recording) {
  const size_t start = recording.rfind('\n') + 1;
  if (!starts_as_recording(recording.substr(start))) return recording;
  size_t depth = 0;
  bool quoted = false;
  for (size_t i = start; i < recording.size(); ++i) {
    const char c = recording[i];
    i += c == '\\' ? 1 : 0;
    quoted = quoted != (c == '"');
    if (!quoted && c == '{') ++depth;
    if (!quoted && c == '}' && --depth == 0) return recording;
  }
  return recording.substr(0, start);
}

}  // namespace cairn
