// The protocol names files by URI, counts lines from 0, and counts columns in UTF-16 code units.
#pragma once

#include <string_view>
#include <vector>

#include "lsp/transport.hpp"
#include "support/diagnostic.hpp"

namespace cairn::lsp {

/// A URI of another scheme than `file` stays as it is.
std::string path_of_uri(std::string_view uri);
std::string uri_of_path(const std::string& path);

class Lines {
 public:
  /// The text must outlive this.
  explicit Lines(std::string_view text);

  Json range_of(const Diagnostic& place) const;
  /// A position past the end of its line is that end.
  size_t offset_of(const Json& position) const;

 private:
  Json position_of(uint32_t line, uint32_t column) const;

  std::string_view text_;
  std::vector<std::string_view> lines_;
};

}  // namespace cairn::lsp
