// Builds JSON text piece by piece, so that only one file has to compile the JSON library for output.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

/// A string in quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);
/// The items are JSON already.
std::string json_array(const std::vector<std::string>& items);
/// An array of strings.
std::string json_strings(std::vector<std::string> texts);

class JsonObject {
 public:
  /// `json` is JSON already.
  JsonObject& raw(std::string_view key, std::string_view json);
  JsonObject& string(std::string_view key, std::string_view text) { return raw(key, json_string(text)); }
  JsonObject& number(std::string_view key, int64_t value) { return raw(key, std::to_string(value)); }
  JsonObject& boolean(std::string_view key, bool value) { return raw(key, value ? "true" : "false"); }
  JsonObject& merge(const JsonObject& other);

  std::string text() const { return "{" + members_ + "}"; }

 private:
  std::string members_;
};

}  // namespace cairn
