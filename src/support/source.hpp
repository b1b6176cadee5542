// The text of one input, and positions in it.
#pragma once

#include <string>
#include <string_view>

#include "support/diagnostic.hpp"

namespace cairn {

/// Inputs larger than this are refused.
inline constexpr size_t kMaxInputBytes = size_t{1} << 30U;
/// Brackets, imports and expressions nested deeper than this are refused.
inline constexpr unsigned kMaxNesting = 500;

class Source {
 public:
  /// Drops a UTF-8 byte order mark. Refuses what is not text.
  Source(std::string name, std::string text, uint32_t first_line = 1);

  /// Reads a file, or standard input for `-`.
  static Source read(const std::string& path);

  const std::string& name() const { return name_; }
  std::string_view text() const { return text_; }

  /// `place` is a part of text(), maybe an empty one.
  Diagnostic diagnose(std::string_view place, std::string_view id, std::string message) const;
  [[noreturn]] void fail(std::string_view place, std::string_view id, std::string message) const;

 private:
  std::string name_;
  std::string text_;
  uint32_t first_line_;
};

/// Replaces the file in one step, so that a failure leaves the old content.
void write_file(const std::string& path, std::string_view text);

}  // namespace cairn
