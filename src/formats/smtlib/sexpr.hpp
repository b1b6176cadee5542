// The bracketed expressions of SMT-LIB.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn {

struct SExpr {
  /// A `literal` is a decimal fraction, or a hexadecimal or binary number.
  enum class Kind { list, symbol, keyword, numeral, string, literal };
  Kind kind = Kind::list;
  std::string_view text;  ///< a part of the source; a quoted symbol without its bars
  std::vector<SExpr> items;

  bool is(std::string_view symbol) const { return kind == Kind::symbol && text == symbol; }
  bool is_list() const { return kind == Kind::list; }
  bool starts_with(std::string_view symbol) const { return !items.empty() && items[0].is(symbol); }
};

class SExprReader {
 public:
  SExprReader(const Source& source, Budget& budget) : source_(source), budget_(budget), rest_(source.text()) {}

  /// Nothing at the end of the input.
  std::optional<SExpr> next();

 private:
  void skip_blanks();
  SExpr read(unsigned depth);
  SExpr read_quoted();

  const Source& source_;
  Budget& budget_;
  std::string_view rest_;
};

/// Cuts text that arrives piece by piece into whole commands.
class CommandSplitter {
 public:
  void feed(std::string_view piece) { buffer_ += piece; }
  /// The next complete command, with its line and column kept. With `at_end`, whatever is left.
  std::optional<Source> next(const std::string& name, bool at_end);

 private:
  std::string buffer_;
  size_t start_ = 0;  ///< of the command at hand
  size_t scanned_ = 0;
  int depth_ = 0;
  char closer_ = 0;  ///< what ends the comment, string or quoted symbol that is open
  uint32_t line_ = 1;
  uint32_t column_ = 1;
};

/// A name as SMT-LIB writes it: between bars, if need be.
std::string smt_symbol(std::string_view name);
std::string smt_string(std::string_view text);
std::string smt_number(int64_t value);

}  // namespace cairn
