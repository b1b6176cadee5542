// Going on after a syntax error. The parser resumes only at a keyword that starts a line, or at a closing brace, since
// anywhere else it would report errors that merely follow from the first.
#include <algorithm>
#include <array>

#include "viper/syntax/parser.hpp"

namespace cairn::viper {

namespace {

constexpr auto kStatementKeywords =
    std::to_array<std::string_view>({"apply", "assert", "assume", "exhale", "fold", "goto", "if", "inhale", "label",
                                     "package", "quasihavoc", "quasihavocall", "refute", "unfold", "var", "while"});

}  // namespace

bool Parser::at_statement() const { return std::ranges::count(kStatementKeywords, tokens_.peek().text) > 0; }

bool Parser::at_domain_part() const { return tokens_.at("function") || tokens_.at("unique") || tokens_.at("axiom"); }

bool Parser::at_outer_declaration() const {
  if (tokens_.at("import")) return true;
  const bool is_named = tokens_.peek(1).sort == Class::name;
  return is_named && (tokens_.at("method") || tokens_.at("predicate") || tokens_.at("field") || tokens_.at("domain") ||
                      tokens_.at("adt"));
}

bool Parser::at_declaration() const { return at_outer_declaration() || tokens_.at("function"); }

void Parser::record(const InputError& error) {
  if (errors_.size() < kMostInputErrors) errors_.push_back(error.diagnostic());
}

void Parser::read_part(const std::function<void()>& read, bool (Parser::*starts_part)() const,
                       bool (Parser::*ends_list)() const) {
  const size_t start = tokens_.position();
  const bool macros_allowed = macros_allowed_;
  try {
    read();
  } catch (const InputError& error) {
    record(error);
    if (errors_.size() == kMostInputErrors) throw Unfinished();
    macros_allowed_ = macros_allowed;
    const auto ends = [&] { return (this->*ends_list)(); };
    if (tokens_.position() > start || !ends()) tokens_.recover(start, [&] { return (this->*starts_part)(); }, ends);
    if (tokens_.at(Class::end) || ends()) throw Unfinished();
  }
}

std::vector<Import> Parser::file() {
  std::vector<Import> imports;
  while (!tokens_.at(Class::end) && errors_.size() < kMostInputErrors) {
    const size_t start = tokens_.position();
    const size_t errors = errors_.size();
    macros_allowed_ = true;
    try {
      declaration(imports);
    } catch (const Unfinished&) {  // NOLINT(bugprone-empty-catch): the next declaration is at hand.
    } catch (const InputError& error) {
      record(error);
      tokens_.recover(
          start, [&] { return at_declaration() || tokens_.at("define"); }, [&] { return at_outer_declaration(); });
    }
    // With a brace too few or too many, the rest of a faulty declaration seems to be outside it.
    while (errors_.size() > errors && !tokens_.at(Class::end) && !at_declaration() && !tokens_.at("define"))
      tokens_.next();
  }
  return imports;
}

}  // namespace cairn::viper
