// Source code on a page. Of a long file, only the surroundings of the lines that matter are shown.
#pragma once

#include "report/page/html.hpp"
#include "support/source.hpp"

namespace cairn::report {

struct LineMark {
  /// Of several marks on a line, the last kind gives it its colour.
  enum class Kind : uint8_t { passed, unreached, good, note, open, fault };

  std::string file;
  uint32_t line = 0;
  Kind kind = Kind::passed;
  std::string message;  ///< shown below the line
};

/// What a line's attribute `data-place` holds.
std::string place_key(const std::string& file, uint32_t line);

/// Files are read again, except for `known`, which may have come from a pipe. `context` is in lines.
Html listing(const std::vector<LineMark>& marks, uint32_t context, const Source* known = nullptr);

}  // namespace cairn::report
