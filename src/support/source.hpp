// The text of one input, and positions in it.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "support/diagnostic.hpp"

namespace cairn {

class Budget;

/// Brackets, imports and expressions nested deeper than this are refused.
inline constexpr unsigned kMaxNesting = 500;

class Source {
 public:
  /// Drops a UTF-8 byte order mark. Refuses what is not text.
  Source(std::string name, std::string text, uint32_t first_line = 1, uint32_t first_column = 1);

  /// Reads a file, or standard input for `-`. The budget also ends the wait for a pipe.
  static Source read(const std::string& path, Budget& budget);
  static Source read(const std::string& path);

  const std::string& name() const { return name_; }
  std::string_view text() const { return text_; }

  /// `place` is a part of text(), maybe an empty one.
  Diagnostic diagnose(std::string_view place, std::string_view id, std::string message) const;
  [[noreturn]] void fail(std::string_view place, std::string_view id, std::string message) const;

 private:
  class Landmarks;

  std::string name_;
  std::string text_;
  std::shared_ptr<Landmarks> landmarks_;
};

/// Throws InputError if `size` bytes are more than an input may have. A stream may have less than a regular file, so
/// that an endless one is soon refused.
void require_readable_size(const std::string& name, size_t size, bool is_stream);

/// Reads a regular file that is no text.
std::string read_bytes(const std::string& path);

}  // namespace cairn
