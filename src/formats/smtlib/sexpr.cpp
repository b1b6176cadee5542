#include "formats/smtlib/sexpr.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace cairn {

namespace {

constexpr std::string_view kBlanks = " \t\r\n\f\v";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool in_symbol(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
         std::string_view("~!@$%^&*_-+=<>.?/").find(c) != std::string_view::npos;
}

/// Solvers' own files use a few characters that the standard leaves out.
bool in_word(char c) { return in_symbol(c) || c == ':' || c == '#' || c == '\''; }

}  // namespace

void SExprReader::skip_blanks() {
  while (true) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kBlanks), rest_.size()));
    if (!rest_.starts_with(';')) return;
    rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
  }
}

std::optional<SExpr> SExprReader::next() {
  skip_blanks();
  if (rest_.empty()) return std::nullopt;
  return read(0);
}

SExpr SExprReader::read_quoted() {
  const char quote = rest_[0];
  size_t close = rest_.find(quote, 1);
  while (quote == '"' && close != std::string_view::npos && rest_.substr(close + 1).starts_with('"')) {
    close = rest_.find(quote, close + 2);
  }
  if (close == std::string_view::npos) source_.fail(rest_.substr(0, 1), kSyntaxError, "this quotation is never closed");
  SExpr result = quote == '"' ? SExpr{SExpr::Kind::string, rest_.substr(0, close + 1)}
                              : SExpr{SExpr::Kind::symbol, rest_.substr(1, close - 1)};
  rest_.remove_prefix(close + 1);
  return result;
}

SExpr SExprReader::read(unsigned depth) {
  budget_.tick(2);
  const std::string_view start = rest_;
  const std::string_view first = start.substr(0, 1);
  if (first == "\"" || first == "|") return read_quoted();
  if (first == "(") {
    if (depth >= kMaxNesting)
      source_.fail(first, kSyntaxError, fmt::format("nested deeper than the limit of {}", kMaxNesting));
    SExpr list;
    rest_.remove_prefix(1);
    for (skip_blanks(); !rest_.starts_with(')'); skip_blanks()) {
      if (rest_.empty()) source_.fail(first, kSyntaxError, "this '(' is never closed");
      list.items.push_back(read(depth + 1));
    }
    rest_.remove_prefix(1);
    list.text = start.substr(0, start.size() - rest_.size());
    return list;
  }
  const std::string_view word = start.substr(0, std::ranges::find_if_not(start, in_word) - start.begin());
  if (word.empty()) {
    source_.fail(
        first, kSyntaxError,
        first == ")" ? "this ')' closes nothing" : "this character cannot occur outside comments and quotations");
  }
  rest_.remove_prefix(word.size());
  if (word[0] == ':') return {SExpr::Kind::keyword, word};
  if (std::ranges::all_of(word, is_digit)) return {SExpr::Kind::numeral, word};
  return {is_digit(word[0]) || word[0] == '#' ? SExpr::Kind::literal : SExpr::Kind::symbol, word};
}

std::optional<Source> CommandSplitter::next(const std::string& name, bool at_end) {
  bool complete = false;
  while (!complete && scanned_ < buffer_.size()) {
    const char c = buffer_[scanned_++];
    if (c == '\0') {
      complete = true;  // Source refuses it.
    } else if (closer_ != 0) {
      if (c == closer_ || (closer_ == '\n' && c == '\r')) closer_ = 0;
    } else if (c == ';' || c == '"' || c == '|') {
      closer_ = c == ';' ? '\n' : c;
    } else if (c == '(') {
      ++depth_;
    } else if (c == ')') {
      complete = --depth_ <= 0;
    }
  }
  require_readable_size(name, scanned_ - start_, true);
  if (!complete && (!at_end || start_ == buffer_.size())) {
    buffer_.erase(0, start_);
    scanned_ -= std::exchange(start_, 0);
    return std::nullopt;
  }
  Source command(name, buffer_.substr(start_, scanned_ - start_), line_, column_);
  const std::string_view text = command.text();
  line_ += static_cast<uint32_t>(std::ranges::count(text, '\n'));
  const size_t last_break = text.rfind('\n');
  column_ = last_break == std::string::npos ? column_ + text.size() : text.size() - last_break;
  start_ = scanned_;
  depth_ = 0;
  return command;
}

std::string smt_symbol(std::string_view name) {
  const bool plain = !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, in_symbol);
  return plain ? std::string(name) : fmt::format("|{}|", name);
}

std::string smt_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + "\"";
}

std::string smt_number(int64_t value) { return value < 0 ? fmt::format("(- {})", -value) : std::to_string(value); }

}  // namespace cairn
