#include "formats/sl/declaration.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "logic/notation.hpp"

namespace cairn {

namespace {

constexpr std::string_view kIntegerWords[] = {
    "int",       "unsigned", "signed",  "char",    "short",   "long",    "bool",     "size_t",   "ssize_t", "intptr_t",
    "uintptr_t", "int8_t",   "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t"};

/// These words are not reserved: one is a name if no name or star follows, or if a struct has it.
bool at_integer_word(const Lexer& lexer, const Definitions& definitions) {
  if (std::ranges::count(kIntegerWords, lexer.peek().text) == 0) return false;
  const Token next = lexer.peek_second();
  return (next.kind == Token::Kind::name || next.text == "*") && !definitions.find_record(lexer.peek().text).valid();
}

}  // namespace

RecordId read_sl_record(Lexer& lexer, const Definitions& definitions) {
  const std::string_view name = lexer.expect(Token::Kind::name, "the name of a struct");
  lexer.budget().tick(definitions.records.size() / 16);
  const RecordId id = definitions.find_record(name);
  if (id.valid()) return id;
  std::vector<std::string> names{"int"};
  for (const Record& record : definitions.records) names.push_back(record.name);
  lexer.source().fail(name, kTypeError, fmt::format("there is no struct '{}'{}", name, suggestion(name, names)));
}

std::string read_sl_field_path(Lexer& lexer) {
  std::string path(lexer.expect(Token::Kind::name, "the name of a field"));
  while (lexer.accept(".")) path.append(".").append(lexer.expect(Token::Kind::name, "the name of a field"));
  return path;
}

std::string_view read_sl_name(Lexer& lexer, std::string_view what) {
  const std::string_view name = lexer.expect(Token::Kind::name, fmt::format("the name of {}", what));
  if (name == "_" || std::ranges::count(reserved_words(), name) > 0)
    lexer.fail(name, fmt::format("'{}' cannot be the name of {}", name, what));
  return name;
}

SlType read_sl_type(Lexer& lexer, const Definitions& definitions) {
  lexer.accept("const");
  if (lexer.accept("void")) return {};
  if (lexer.accept("struct") || !at_integer_word(lexer, definitions))
    return {false, read_sl_record(lexer, definitions)};
  while (at_integer_word(lexer, definitions)) lexer.next();
  return {true};
}

SlDeclaration read_sl_declaration(Lexer& lexer, const Definitions& definitions) {
  SlDeclaration result;
  const Token second = lexer.peek_second();
  result.typed = lexer.at(Token::Kind::name) && (second.kind == Token::Kind::name || second.text == "*");
  if (result.typed) {
    const SlType type = read_sl_type(lexer, definitions);
    if (!type.is_integer && !lexer.at("*")) lexer.fail_expected("'*', as a variable is a pointer or an integer");
    result.variable.sort = lexer.accept("*") ? Sort::pointer : Sort::integer;
    result.variable.target = type.record;
    while (lexer.accept("*")) result.variable.target = {};
  }
  result.variable.name = result.place = read_sl_name(lexer, "a variable");
  return result;
}

}  // namespace cairn
