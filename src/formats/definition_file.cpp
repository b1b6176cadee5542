#include "formats/definition_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "formats/cyclist.hpp"
#include "formats/harrsh.hpp"
#include "formats/sl.hpp"
#include "formats/smtlib/script.hpp"
#include "formats/writers.hpp"
#include "support/lexer.hpp"

namespace cairn {

namespace {

/// Reading computes with numbers, and one that is too large is a fault of the input.
template <class Reader>
auto refusing_overflow(const Source& source, const Reader& read) {
  try {
    return read();
  } catch (const BudgetExhausted&) {
    throw;
  } catch (const GiveUp& reason) {
    throw InputError(kTypeError, reason.what(), source.name());
  }
}

/// What follows `name {`: Cyclist may name a predicate as Harrsh names a block.
bool reads_as_cyclist(Lexer lexer) {
  while (!lexer.at_end() && !lexer.at("=>") && !lexer.at("}") && !lexer.at("|=") && !lexer.at("<=")) lexer.next();
  return lexer.at("=>");
}

std::optional<Format> format_by_content(const Source& source) {
  const std::string_view text = source.text();
  const size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) return std::nullopt;
  if (text[start] == '(' || text[start] == ';') return Format::smt2;
  if (text[start] == '/') return Format::sl;
  try {
    Budget unlimited;
    Lexer lexer(source, Lexer::Comments::hash, unlimited);
    const std::string_view first = lexer.next().text;
    if (lexer.at("{")) {
      const bool block = first == "query" || first == "sid" || first == "info";
      return block && !reads_as_cyclist(lexer) ? Format::hrs : Format::defs;
    }
    // `sat (x1` may start a query as well as a rule of Harrsh's.
    if (lexer.at("(") && (first == "sat" || first == "prove" || first == "frame" || first == "abduce"))
      return std::nullopt;
    if (lexer.at("<=") || (lexer.at("(") && lexer.peek_second().text == "x1")) return Format::sid;
    if (first == "version" || first == "import" || first == "struct" || first == "pred") return Format::sl;
  } catch (const InputError&) {
    return std::nullopt;  // The reader reports it.
  }
  return std::nullopt;
}

}  // namespace

std::optional<Format> format_named(std::string_view name) {
  constexpr std::array<std::string_view, 5> kNames = {"sl", "smt2", "defs", "sid", "hrs"};
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Format>(found - kNames.begin());
}

std::string extension_of(const std::string& path) {
  const size_t dot = path.find_last_of("./");
  std::string extension = dot == std::string::npos || path[dot] == '/' ? "" : path.substr(dot + 1);
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

std::optional<Format> format_of_path(const std::string& path) { return format_named(extension_of(path)); }

Format format_of(const Source& source) {
  const std::optional<Format> shown = format_by_content(source);
  return shown ? *shown : format_of_path(source.name()).value_or(Format::sl);
}

DefinitionFile::DefinitionFile(const Source& source, Budget& budget) : format_(format_of(source)) {
  read(source, budget);
}

DefinitionFile::DefinitionFile(const Source& source) : format_(format_of(source)) {
  Budget unlimited;
  read(source, unlimited);
}

void DefinitionFile::read(const Source& source, Budget& budget) {
  refusing_overflow(source, [&] {
    switch (format_) {
      case Format::sl: document_ = read_sl(source, budget); break;
      case Format::smt2: script_ = std::make_unique<SmtScript>(read_smtlib(source, budget)); break;
      case Format::defs: document_ = read_cyclist(source, budget); break;
      case Format::sid: document_ = read_harrsh_definitions(source, budget); break;
      case Format::hrs: document_ = read_harrsh_query(source, budget); break;
    }
  });
}

DefinitionFile::DefinitionFile(const DefinitionFile& other)
    : format_(other.format_),
      document_(other.document_),
      script_(other.script_ ? std::make_unique<SmtScript>(*other.script_) : nullptr) {}

DefinitionFile::~DefinitionFile() = default;

Document& DefinitionFile::document() { return script_ ? script_->document() : document_; }

const Document& DefinitionFile::document() const { return script_ ? script_->document() : document_; }

PredicateId DefinitionFile::predicate(const std::optional<std::string>& name, const std::string& path) const {
  const Definitions& definitions = document().definitions;
  const PredicateId id = name ? definitions.find_predicate(*name) : document().first_predicate;
  if (id.valid()) return id;
  const std::string wanted =
      name ? fmt::format(" '{}'{}", *name, suggestion(*name, definitions.predicate_names())) : "";
  throw InputError(kUsageError, "the file defines no predicate" + wanted, path);
}

Formula DefinitionFile::read_formula(const std::string& text) {
  Budget unlimited;
  return read_formula(text, unlimited);
}

Formula DefinitionFile::read_formula(const std::string& text, Budget& budget) {
  return read_formula(Source("--formula", text), budget);
}

Formula DefinitionFile::read_formula(const Source& source, Budget& budget) {
  return refusing_overflow(source, [&] {
    if (script_) return script_->read_formula(source, budget);
    if (format_ == Format::sl) return read_sl_formula(source, document_, budget);
    if (format_ == Format::defs) return read_cyclist_formula(source, document_, budget);
    return read_harrsh_formula(source, document_, budget);
  });
}

Query DefinitionFile::read_subject(const Source& source, Budget& budget) {
  std::optional<Query> query = refusing_overflow(source, [&]() -> std::optional<Query> {
    if (format_ == Format::sl) return read_sl_query(Query::Kind::satisfiability, source, nullptr, document_, budget);
    return script_ ? script_->read_tree(std::array{&source}, budget) : std::nullopt;
  });
  return query ? std::move(*query) : Query{.left = read_formula(source, budget)};
}

Query DefinitionFile::read_entailment(const Source& left, const Source& right, Budget& budget, Query::Kind kind) {
  std::optional<Query> whole = refusing_overflow(right, [&]() -> std::optional<Query> {
    if (format_ == Format::sl) return read_sl_query(kind, left, &right, document_, budget);
    return script_ && kind == Query::Kind::entailment ? script_->read_tree(std::array{&left, &right}, budget)
                                                      : std::nullopt;
  });
  if (whole) return std::move(*whole);
  Query query{.kind = kind, .left = read_formula(left, budget), .right = read_formula(right, budget)};
  std::vector<Variable> free(query.left.free_variables().begin(), query.left.free_variables().end());
  for (const Variable& variable : query.right.free_variables()) {
    budget.tick(free.size());
    const Var known = query.left.find_free(variable.name);
    if (known == kNone) {
      free.push_back(variable);
    } else if (query.left.variables[known].sort != variable.sort) {
      throw InputError(kTypeError, fmt::format("'{}' is an integer on one side only", variable.name), right.name());
    }
  }
  for (Formula* side : {&query.left, &query.right}) {
    Vars order;
    for (const Variable& variable : free) {
      budget.tick(free.size());
      const Var known = side->find_free(variable.name);
      order.push_back(known == kNone ? side->add_variable(variable) : known);
    }
    side->set_free(order);
  }
  return query;
}

std::string write(const Document& document, Format format) {
  switch (format) {
    case Format::smt2: return write_smtlib(document);
    case Format::defs: return write_cyclist(document);
    case Format::sid: return write_harrsh_definitions(document);
    case Format::hrs: return write_harrsh_query(document);
    case Format::sl: break;
  }
  return write_sl(document);
}

}  // namespace cairn
