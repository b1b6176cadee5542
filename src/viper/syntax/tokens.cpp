#include "viper/syntax/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "support/text.hpp"

namespace cairn::viper {

namespace {

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"Bool",       "Int",           "Map",       "Multiset",  "Perm",     "Rational", "Ref",
     "Seq",        "Set",           "acc",       "apply",     "applying", "assert",   "asserting",
     "assume",     "axiom",         "decreases", "define",    "domain",   "else",     "elseif",
     "ensures",    "epsilon",       "exhale",    "exists",    "false",    "field",    "fold",
     "forall",     "forperm",       "function",  "goto",      "if",       "import",   "in",
     "inhale",     "intersection",  "invariant", "label",     "let",      "lhs",      "method",
     "new",        "none",          "null",      "old",       "package",  "perm",     "predicate",
     "quasihavoc", "quasihavocall", "refute",    "requires",  "result",   "returns",  "setminus",
     "subset",     "true",          "unfold",    "unfolding", "union",    "unique",   "var",
     "while",      "wildcard",      "write"});
static_assert(std::ranges::is_sorted(kKeywords));

constexpr auto kLongSymbols =
    std::to_array<std::string_view>({"<==>", "==>", "--*", "==", "!=", "<=", ">=", "&&", "||", "++", "::", ":=", ".."});

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_name(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$'; }

/// Drops blanks and comments, and tells whether a line ended among them.
bool skip_blanks(std::string_view& rest) {
  bool new_line = false;
  while (!rest.empty()) {
    size_t length = 1;
    if (rest[0] == '\n' || rest[0] == '\r') {
      new_line = true;
    } else if (rest.starts_with("//")) {
      length = std::min(rest.find_first_of("\r\n"), rest.size());
    } else if (rest.starts_with("/*")) {
      length = rest.find("*/", 2);
      if (length == std::string_view::npos) break;
      length += 2;
    } else if (rest[0] != ' ' && rest[0] != '\t' && rest[0] != '\f') {
      break;
    }
    rest.remove_prefix(length);
  }
  return new_line;
}

Tokens::Token scan_token(std::string_view rest, bool built_in) {
  using Class = Tokens::Class;
  const auto run = [&](const auto& test) {
    return rest.substr(0, std::find_if_not(rest.begin() + 1, rest.end(), test) - rest.begin());
  };
  if (starts_name(rest[0])) {
    const std::string_view word =
        run([&](char c) { return starts_name(c) || is_digit(c) || c == '\'' || (built_in && c == '#'); });
    return {word, std::ranges::binary_search(kKeywords, word) ? Class::keyword : Class::name};
  }
  if (is_digit(rest[0])) return {run(is_digit), Class::number};
  if (rest[0] == '"') {
    const size_t close = rest.find_first_of("\"\r\n", 1);
    if (close == std::string_view::npos || rest[close] != '"') return {rest.substr(0, close), Class::invalid};
    return {rest.substr(0, close + 1), Class::string};
  }
  for (const std::string_view symbol : kLongSymbols) {
    if (symbol[0] == rest[0] && rest.starts_with(symbol)) return {rest.substr(0, symbol.size()), Class::symbol};
  }
  if (rest.starts_with("/*")) return {rest, Class::invalid};
  if (rest[0] < ' ' || rest[0] > '~') return {run(continues_character), Class::invalid};
  return {rest.substr(0, 1), Class::symbol};
}

}  // namespace

Tokens::Tokens(const Source& source, bool built_in, Budget& budget)
    : source_(&source), budget_(&budget), taken_until_(source.text().data()) {
  std::string_view rest = source.text();
  std::vector<size_t> open;
  for (bool new_line = skip_blanks(rest); !rest.empty(); new_line = skip_blanks(rest)) {
    budget.tick();
    if (tokens_.size() == tokens_.capacity()) budget.make_room(tokens_.size() * sizeof(Token));
    Token& token = tokens_.emplace_back(scan_token(rest, built_in));
    token.starts_line = new_line;
    rest.remove_prefix(token.text.size());
    if (token.text == "(" || token.text == "[") open.push_back(tokens_.size() - 1);
    if ((token.text == ")" || token.text == "]") && !open.empty()) {
      tokens_[open.back()].closer = tokens_.size() - 1;
      open.pop_back();
    }
    if (open.size() > kMaxNesting)
      source.fail(token.text, kSyntaxError, fmt::format("the nesting is deeper than the limit of {}", kMaxNesting));
  }
  tokens_.push_back({rest, Class::end, true});
}

std::string_view Tokens::next() {
  budget_->tick(2);
  const std::string_view text = peek().text;
  taken_until_ = text.data() + text.size();
  if (!at(Class::end)) ++position_;
  return text;
}

bool Tokens::accept(std::string_view text) {
  if (!at(text)) return false;
  next();
  return true;
}

void Tokens::expect(std::string_view text) {
  if (!accept(text)) fail_expected(fmt::format("'{}'", text));
}

std::string_view Tokens::expect(Class sort, std::string_view what) {
  if (!at(sort)) fail_expected(what);
  const std::string_view text = next();
  return sort == Class::string ? text.substr(1, text.size() - 2) : text;
}

size_t Tokens::after_brackets(size_t ahead) const {
  return std::min(size_t{peek(ahead).closer} + 1, tokens_.size() - 1) - position_;
}

Place Tokens::since(const Place& start) const {
  const char* first = std::to_address(start.text.begin());
  return {source_, {first, std::max(taken_until_, first)}};
}

void Tokens::recover(size_t start, const std::function<bool()>& resumes, const std::function<bool()>& ends) {
  const size_t error = std::exchange(position_, start);
  for (size_t depth = 0; !at(Class::end); next()) {
    const bool may_resume = position_ > start && depth == 0;
    if (position_ >= error && peek().starts_line && ((position_ > start && ends()) || (may_resume && resumes())))
      return;
    if (position_ >= error && may_resume && at("}")) return;
    if (at("{")) ++depth;
    if (at("}") && depth > 0) --depth;
  }
}

void Tokens::fail_expected(std::string_view what) const {
  if (at(Class::invalid)) {
    const std::string_view text = peek().text;
    if (text.starts_with("/*")) source_->fail(text.substr(0, 2), kSyntaxError, "this comment never ends");
    here().fail(text[0] == '"' ? "this string does not end on its line"
                               : "this character is not printable ASCII (a typographic quote, dash or space?); only "
                                 "comments and strings may have such");
  }
  const std::string found = at(Class::end) ? "the end of the file" : fmt::format("'{}'", peek().text);
  here().fail(fmt::format("expected {}, found {}", what, found));
}

}  // namespace cairn::viper
