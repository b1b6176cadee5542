// Finds, in the text of a C file, the places that a witness has to name and that the IR does not keep.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cairn::report {

class SourceMap {
 public:
  /// The text has to outlive this object.
  SourceMap(const std::string& name, std::string_view text);

  /// The offsets that the compiler's position may mean. Line markers can give one number to several lines.
  std::vector<size_t> offsets_of(const std::string& file, uint32_t line, uint32_t column) const;
  std::pair<uint32_t, uint32_t> line_and_column(size_t offset) const;

  /// The closing parenthesis, if a call of that function is spelled out at the offset.
  std::optional<size_t> end_of_call(size_t offset, std::string_view callee) const;
  /// The start of the statement, or of the condition or clause of a statement, that the offset lies in.
  size_t start_of_statement(size_t offset) const;

 private:
  void read_lines(const std::string& name);
  void read_tokens();
  size_t offset_of(std::string_view token) const { return token.data() - text_.data(); }

  std::string_view text_;
  std::vector<size_t> line_starts_;
  std::multimap<std::pair<std::string, uint32_t>, uint32_t>
      lines_;                             ///< from a marked position to an index of the above
  std::vector<std::string_view> tokens_;  ///< words, literals and single characters; without comments and directives
};

}  // namespace cairn::report
