// The tokens of the small infix languages: definition files, heap files and properties.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn {

struct Token {
  enum class Kind : uint8_t { name, number, string, symbol, end };
  Kind kind = Kind::end;
  std::string_view text;  ///< a part of the source, so it is the token's position too
};

/// Reads one token ahead. Copy it to look further.
class Lexer {
 public:
  enum class Comments { hash, slashes };

  /// Each token is a step of the budget.
  Lexer(const Source& source, Comments comments, Budget& budget);

  const Source& source() const { return *source_; }
  Budget& budget() const { return *budget_; }
  const Token& peek() const { return token_; }
  Token peek_second() const;
  Token next();

  bool at_end() const { return token_.kind == Token::Kind::end; }
  bool at(std::string_view text) const { return token_.text == text; }
  bool at(Token::Kind kind) const { return token_.kind == kind; }
  bool accept(std::string_view text) {
    if (!at(text)) return false;
    next();
    return true;
  }
  void expect(std::string_view text);
  /// `what` describes the token for the error message.
  std::string_view expect(Token::Kind kind, std::string_view what);
  void expect_end() const;

  /// Reads `item, item, ...` up to and including `close`. The list may be empty.
  template <class Reader>
  void list_until(std::string_view close, const Reader& read_item) {
    if (accept(close)) return;
    do read_item();
    while (accept(","));
    if (!accept(close)) fail_expected("',' or '" + std::string(close) + "'");
  }

  /// Passes over raw text from the current token on, up to and including `close`.
  void skip_text_through(char close);

  /// The value of a decimal or `0x` literal.
  int64_t value_of(std::string_view literal) const;

  [[noreturn]] void fail_expected(std::string_view what) const;
  [[noreturn]] void fail(std::string_view place, std::string message) const;

 private:
  void skip_blanks();
  void scan();

  const Source* source_;
  Budget* budget_;
  Comments comments_;
  std::string_view rest_;
  Token token_;
};

}  // namespace cairn
