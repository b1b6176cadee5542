#include "formats/json_text.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace cairn {

std::string json_string(std::string_view text) {
  // The library's serialiser allocates half a kilobyte for each call, which shows in large batches.
  const bool needs_no_escape =
      std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; });
  if (needs_no_escape) return std::string(1, '"').append(text).append(1, '"');
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_array(const std::vector<std::string>& items) { return "[" + join(items, ",") + "]"; }

std::string json_strings(std::vector<std::string> texts) {
  for (std::string& text : texts) text = json_string(text);
  return json_array(texts);
}

JsonObject& JsonObject::raw(std::string_view key, std::string_view json) {
  members_.append(members_.empty() ? "" : ",").append(json_string(key)).append(":").append(json);
  return *this;
}

JsonObject& JsonObject::merge(const JsonObject& other) {
  members_.append(members_.empty() || other.members_.empty() ? "" : ",").append(other.members_);
  return *this;
}

}  // namespace cairn
