// The tokens of a Viper file. They are all read at once, since the grammar needs to look far ahead in places.
#pragma once

#include <functional>
#include <vector>

#include "support/budget.hpp"
#include "viper/syntax/ast.hpp"

namespace cairn::viper {

class Tokens {
 public:
  enum class Class : uint8_t { name, keyword, number, string, symbol, invalid, end };
  struct Token {
    std::string_view text;
    Class sort = Class::end;
    bool starts_line = false;
    uint32_t closer = UINT32_MAX;  ///< of a `(` or `[`, the position of its partner
  };

  Tokens(const Source& source, bool built_in, Budget& budget);

  const Token& peek(size_t ahead = 0) const { return tokens_[std::min(position_ + ahead, tokens_.size() - 1)]; }
  bool at(std::string_view text) const { return tokens_[position_].text == text; }
  bool at(Class sort) const { return tokens_[position_].sort == sort; }
  std::string_view next();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  /// `what` describes the token for the error message. A string comes without its quotes.
  std::string_view expect(Class sort, std::string_view what);
  /// How far ahead the token after the bracket that closes the one `ahead` is.
  size_t after_brackets(size_t ahead) const;

  size_t position() const { return position_; }
  /// After an error in what began at `start`: goes on to a token outside its braces that is a `}`, or that starts a
  /// line and passes `resumes`. Whatever the braces say, it stops at one that starts a line and passes `ends`.
  void recover(size_t start, const std::function<bool()>& resumes, const std::function<bool()>& ends);

  Place here() const { return {source_, peek().text}; }
  /// From `start` to the end of the last token taken.
  Place since(const Place& start) const;
  [[noreturn]] void fail_expected(std::string_view what) const;

 private:
  const Source* source_;
  Budget* budget_;
  std::vector<Token> tokens_;
  size_t position_ = 0;
  const char* taken_until_;
};

}  // namespace cairn::viper
