#include "report/witness/source_map.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>
#include <utility>

#include "support/text.hpp"

namespace cairn::report {

namespace {

std::string_view without_indent(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

std::string normal_name(std::string_view file) {
  std::error_code unknown;
  return std::filesystem::absolute(file, unknown).lexically_normal();
}

/// Follows `# 12 "file"` and `#line 12`, and tells whether the line is one of these.
bool follow_marker(std::string_view line, std::string& file, uint32_t& number) {
  line = without_indent(line);
  if (!line.starts_with('#')) return false;
  line = without_indent(line.substr(1));
  if (line.starts_with("line")) line = without_indent(line.substr(4));
  if (std::from_chars(line.data(), line.data() + line.size(), number).ec != std::errc()) return false;
  if (const size_t open = line.find('"'); open != line.rfind('"'))
    file = normal_name(line.substr(open + 1, line.rfind('"') - open - 1));
  return true;
}

bool is_in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '$' || c >= 0x80; }

/// Of the text up to `stop`, which a backslash takes its meaning from, or else up to the end of the line.
size_t length_until(std::string_view rest, char stop) {
  size_t end = 1;
  for (; end < rest.size() && rest[end] != stop && rest[end] != '\n'; ++end) {
    if (rest[end] == '\\') end += rest.substr(end + 1).starts_with("\r\n") ? 2 : 1;
  }
  return std::min(end + 1, rest.size());
}

bool takes_condition(std::string_view word) {
  return word == "if" || word == "while" || word == "for" || word == "switch";
}

}  // namespace

SourceMap::SourceMap(const std::string& name, std::string_view text) : text_(text) {
  read_lines(name);
  read_tokens();
}

void SourceMap::read_lines(const std::string& name) {
  std::string file = normal_name(name);
  uint32_t number = 1;
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (!follow_marker(line, file, number)) lines_.emplace(std::pair(file, number++), line_starts_.size());
    line_starts_.push_back(offset_of(line));
  }
  line_starts_.push_back(text_.size());
}

void SourceMap::read_tokens() {
  for (std::string_view rest = text_; !rest.empty();) {
    size_t length = 1;
    if (rest.starts_with("/*")) {
      length = std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    } else if (rest.starts_with("//") || rest[0] == '#') {
      length = length_until(rest, '\n');
    } else if (std::isspace(static_cast<unsigned char>(rest[0])) == 0) {
      if (rest[0] == '"' || rest[0] == '\'') length = length_until(rest, rest[0]);
      if (is_in_word(rest[0])) length = std::ranges::find_if_not(rest, is_in_word) - rest.begin();
      tokens_.push_back(rest.substr(0, length));
    }
    rest.remove_prefix(length);
  }
}

std::vector<size_t> SourceMap::offsets_of(const std::string& file, uint32_t line, uint32_t column) const {
  std::vector<size_t> offsets;
  for (auto [next, end] = lines_.equal_range({normal_name(file), line}); next != end; ++next) {
    const size_t offset = line_starts_[next->second] + std::max(column, 1U) - 1;
    if (offset >= line_starts_[next->second + 1]) continue;
    if (column == 0 || std::isspace(static_cast<unsigned char>(text_[offset])) == 0) offsets.push_back(offset);
  }
  return offsets;
}

std::pair<uint32_t, uint32_t> SourceMap::line_and_column(size_t offset) const {
  const auto after = std::ranges::upper_bound(line_starts_, offset);
  return {after - line_starts_.begin(), offset - after[-1] + 1};
}

std::optional<size_t> SourceMap::end_of_call(size_t offset, std::string_view callee) const {
  auto token = std::ranges::lower_bound(tokens_, offset, {}, [&](std::string_view one) { return offset_of(one); });
  if (tokens_.end() - token < 2 || offset_of(*token) != offset || *token != callee || token[1] != "(")
    return std::nullopt;
  for (int depth = 0; ++token != tokens_.end();) {
    if (*token == "(") ++depth;
    if (*token == ")" && --depth == 0) return offset_of(*token);
  }
  return std::nullopt;
}

size_t SourceMap::start_of_statement(size_t offset) const {
  struct Bracket {
    bool separates;  ///< It encloses statements or a condition, and is not a part of an expression.
    size_t outer_start;
  };
  std::vector<Bracket> open;
  size_t start = 0;
  bool starts_next = true;
  unsigned open_conditionals = 0;
  for (size_t i = 0; i < tokens_.size() && offset_of(tokens_[i]) <= offset; ++i) {
    const std::string_view token = tokens_[i];
    const std::string_view previous = i == 0 ? "" : tokens_[i - 1];
    const bool is_first = std::exchange(starts_next, false);
    if (is_first) start = offset_of(token);
    if (token == "(" || token == "{") {
      // A block begins a statement, the body of a function, or GNU's `({ ... })`. Other braces hold initialisers.
      const bool is_block = is_first || previous == "(" || (open.empty() && previous == ")");
      starts_next = token == "(" ? takes_condition(previous) : is_block;
      open.push_back({starts_next, start});
    } else if ((token == ")" || token == "}") && !open.empty()) {
      starts_next = open.back().separates;
      if (!starts_next) start = open.back().outer_start;
      open.pop_back();
    } else if (token == "?") {
      ++open_conditionals;
    } else if (token == ":" && open_conditionals > 0) {
      --open_conditionals;
    } else {
      starts_next = token == ";" || token == ":" || token == "else" || token == "do";
    }
  }
  return start;
}

}  // namespace cairn::report
