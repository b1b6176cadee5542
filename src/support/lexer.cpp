#include "support/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace cairn {

namespace {

constexpr std::array<std::string_view, 12> kLongSymbols = {
    "|->", "->", "=>", "!=", "<=", ">=", "==", "|=", "|-", "||", "&&", "::"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_name(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool continues_name(char c) { return starts_name(c) || is_digit(c) || c == '\''; }
bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

size_t symbol_length(std::string_view text) {
  if (std::string_view("|-=!<>&:").find(text[0]) == std::string_view::npos) return 1;
  const auto* found =
      std::ranges::find_if(kLongSymbols, [&](std::string_view symbol) { return text.starts_with(symbol); });
  return found == kLongSymbols.end() ? 1 : found->size();
}

}  // namespace

Lexer::Lexer(const Source& source, Comments comments, Budget& budget)
    : source_(&source), budget_(&budget), comments_(comments), rest_(source.text()) {
  scan();
}

void Lexer::skip_blanks() {
  while (!rest_.empty()) {
    if (is_blank(rest_[0])) {
      rest_.remove_prefix(1);
    } else if (comments_ == Comments::hash ? rest_[0] == '#' : rest_.starts_with("//")) {
      rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    } else if (comments_ == Comments::slashes && rest_.starts_with("/*")) {
      const size_t close = rest_.find("*/", 2);
      if (close == std::string_view::npos) fail(rest_.substr(0, 2), "this comment is never closed");
      rest_.remove_prefix(close + 2);
    } else {
      return;
    }
  }
}

void Lexer::scan() {
  const std::string_view after_last_token = rest_.substr(0, 0);
  skip_blanks();
  budget_->tick(1 + (rest_.data() - after_last_token.data()) / 32);
  if (rest_.empty()) {
    token_ = {Token::Kind::end, after_last_token};
    return;
  }
  const char first = rest_[0];
  size_t length = 1;
  if (starts_name(first) || is_digit(first)) {
    token_.kind = is_digit(first) ? Token::Kind::number : Token::Kind::name;
    while (length < rest_.size() && continues_name(rest_[length])) ++length;
  } else if (first == '"') {
    token_.kind = Token::Kind::string;
    length = rest_.find_first_of("\"\r\n", 1);
    if (length == std::string_view::npos || rest_[length] != '"')
      fail(rest_.substr(0, 1), "this string is never closed");
    ++length;
  } else if (first > ' ' && first <= '~') {
    token_.kind = Token::Kind::symbol;
    length = symbol_length(rest_);
  } else {
    fail(rest_.substr(0, 1),
         "this character is not printable ASCII (a typographic quote, dash or space?); only comments may have such");
  }
  token_.text = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

Token Lexer::next() {
  const Token current = token_;
  if (!at_end()) scan();
  return current;
}

Token Lexer::peek_second() const {
  Lexer ahead = *this;
  ahead.next();
  return ahead.peek();
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail_expected(fmt::format("'{}'", text));
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) fail_expected(what);
  return next().text;
}

void Lexer::expect_end() const {
  if (!at_end()) fail_expected("the end of the input");
}

void Lexer::skip_text_through(char close) {
  const size_t place = rest_.find(close);
  if (place == std::string_view::npos) fail(token_.text, fmt::format("no '{}' closes this", close));
  rest_.remove_prefix(place + 1);
  scan();
}

int64_t Lexer::value_of(std::string_view literal) const {
  const bool hexadecimal = literal.starts_with("0x") || literal.starts_with("0X");
  const std::string_view digits = literal.substr(hexadecimal ? 2 : 0);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, hexadecimal ? 16 : 10);
  if (error == std::errc::result_out_of_range) fail(literal, "this number does not fit in 64 bits");
  if (error != std::errc() || end != digits.end()) fail(literal, fmt::format("'{}' is not a number", literal));
  return value;
}

void Lexer::fail_expected(std::string_view what) const {
  const std::string found = at_end() ? "the input ends" : fmt::format("found '{}'", token_.text.substr(0, 40));
  fail(token_.text, fmt::format("expected {}, but {}", what, found));
}

void Lexer::fail(std::string_view place, std::string message) const {
  source_->fail(place, kSyntaxError, std::move(message));
}

}  // namespace cairn
