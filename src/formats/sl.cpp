// A file may use a name before it is declared, and files may import each other. So reading takes three passes over
// all files: find the declarations, read the structs and the heads of predicates, then read the formulas.
#include "formats/sl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

#include "formats/sl/formula.hpp"
#include "formats/sl/library.hpp"
#include "logic/notation.hpp"

namespace cairn {

namespace {

constexpr int64_t kSlVersion = 1;
constexpr size_t kMaxStructs = 10000;

/// The first `left_count` of the reader's formulas are the alternatives of the left side, and the rest of the right.
void finish_query(SlFormulaReader& reader, size_t left_count, Definitions& definitions, Linker& linker, Query& query) {
  std::vector<Formula> formulas = reader.finish();
  const auto side = [&](size_t from, size_t to) {
    if (to - from == 1) return std::move(formulas[from]);
    return any_of(definitions, linker.names(), {formulas.data() + from, formulas.data() + to},
                  formulas[from].free_variables());
  };
  query.left = side(0, left_count);
  if (formulas.size() > left_count) query.right = side(left_count, formulas.size());
}

/// Reads the left side and, unless the query asks for satisfiability, what is `between` and the right side. The first
/// `declared_records` are those that do not come from queries.
template <class Between, class After>
void read_sides(SlFormulaReader& reader, bool as_tree, const Between& between, const After& after,
                size_t declared_records, Definitions& definitions, Linker& linker, Query& query) {
  std::vector<SlFormulaReader::Branch> trees;
  size_t left_count = 0;
  for (size_t side = 0; side < (query.kind == Query::Kind::satisfiability ? 1 : 2); ++side) {
    if (side == 1) between();
    if (as_tree) {
      trees.push_back(reader.read_tree());
    } else if (const size_t alternatives = reader.read_alternatives(); side == 0) {
      left_count = alternatives;
    }
  }
  after();
  if (as_tree) {
    reader.finish_tree(trees[0], trees.size() == 1 ? nullptr : &trees[1], declared_records, query);
  } else {
    finish_query(reader, left_count, definitions, linker, query);
  }
}

class SlReader {
 public:
  SlReader(Document& document, Budget& budget)
      : document_(document), budget_(budget), definitions_(document.definitions), linker_(document) {}

  void find_declarations(std::span<const Source> sources) {
    for (const Source& source : sources) {
      loaded_.insert(identity_of(source.name()));
      find_declarations(source, 0);
    }
  }

  /// Declares what the sources use and lack. Returns the names that come from the library.
  std::vector<LibraryExcerpt::Name> supply(std::span<const Source> sources, const ProgramContext& context) {
    for (const Source& source : sources) note_names(source);
    for (const Source& source : imported_) note_names(source);
    for (const Source* formula : context.formulas) note_names(*formula);
    for (const Lexer& head : predicates_) names_.predicates.emplace(head.peek().text);
    for (const Record& record : definitions_.records) names_.structs.insert(record.name);
    LibraryExcerpt excerpt = library_excerpt(names_, context.structs);
    find_declarations(imported_.emplace_back("<library>", std::move(excerpt.text)), 1);
    note_names(imported_.back());
    for (const Record& record : context.structs) {
      if ((context.keeps_unmentioned_structs || names_.others.contains(record.name)) &&
          !definitions_.find_record(record.name).valid())
        definitions_.records.add(record);
    }
    for (Record& record : definitions_.records) {  // The declared ones have no fields yet.
      for (Variable& field : record.fields) {
        if (field.target.valid()) field.target = definitions_.find_record(context.structs[field.target.index].name);
      }
    }
    return std::move(excerpt.names);
  }

  void read(std::span<const Source> sources) {
    for (const RecordId id : structs_.ids()) read_struct(id);
    std::vector<PredicateId> ids;
    ids.reserve(predicates_.size());
    for (Lexer& lexer : predicates_) {
      ids.push_back(read_head(lexer));
      if (&lexer.source() == sources.data() && !document_.first_predicate.valid())
        document_.first_predicate = ids.back();
    }
    if (!document_.first_predicate.valid() && !ids.empty()) document_.first_predicate = ids.front();
    for (size_t i = 0; i < ids.size(); ++i) read_rules(predicates_[i], ids[i]);
    const size_t declared_records = definitions_.records.size();
    for (Lexer& lexer : queries_) read_query(lexer, declared_records);
  }

 private:
  static std::string identity_of(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(path, ignored).string();
  }

  void note_names(const Source& source) {
    for (Lexer lexer(source, Lexer::Comments::slashes, budget_); !lexer.at_end();) {
      const Token token = lexer.next();
      const bool is_connective = token.text == "and" || token.text == "or" || token.text == "not";
      if (token.kind == Token::Kind::name && !is_connective)
        (lexer.at("(") ? names_.called : names_.others).emplace(token.text);
    }
  }

  void find_declarations(const Source& source, unsigned import_depth) {
    Lexer lexer(source, Lexer::Comments::slashes, budget_);
    if (lexer.accept("version")) read_version(lexer);
    while (!lexer.at_end()) {
      if (lexer.accept("import")) {
        read_import(lexer, import_depth);
      } else if (lexer.accept("struct")) {
        declare_struct(lexer);
      } else if (lexer.accept("pred")) {
        predicates_.push_back(lexer);
        skip_through(lexer, ";");
      } else if (lexer.at("sat") || lexer.at("prove") || lexer.at("frame") || lexer.at("abduce")) {
        if (import_depth == 0) queries_.push_back(lexer);
        skip_through(lexer, ";");
      } else if (lexer.at("{")) {
        lexer.fail(lexer.peek().text, "expected definitions, but this looks like a heap in JSON");
      } else if (!lexer.accept(";")) {
        const std::string_view word = lexer.peek().text;
        lexer.fail(
            word,
            fmt::format("expected 'struct', 'pred', 'import', 'sat', 'prove', 'frame' or 'abduce', but found '{}'{}",
                        word, suggestion(word, {"struct", "pred", "import", "sat", "prove", "frame", "abduce"})));
      }
    }
  }

  /// A missing `close` is reported by the pass that reads what is skipped.
  static void skip_through(Lexer& lexer, std::string_view close) {
    while (!lexer.at_end() && lexer.next().text != close) {
    }
  }

  static void read_version(Lexer& lexer) {
    const std::string_view number = lexer.expect(Token::Kind::number, "a version number");
    if (lexer.value_of(number) != kSlVersion) {
      lexer.fail(number, fmt::format("this Cairn reads version {} of the format; the file needs another", kSlVersion));
    }
    lexer.expect(";");
  }

  void read_import(Lexer& lexer, unsigned depth) {
    const std::string_view place = lexer.peek().text;
    if (depth >= kMaxNesting) lexer.fail(place, fmt::format("imports nest deeper than the limit of {}", kMaxNesting));
    const size_t known = imported_.size();
    if (lexer.accept("<")) {
      const std::string_view name = lexer.expect(Token::Kind::name, "the name of a library file");
      const auto file = std::ranges::find(library_files(), name, &LibraryFile::name);
      if (file == library_files().end()) {
        lexer.fail(name, fmt::format("the library has no '{}'; it has {}", name, join(library_names(), ", ")));
      }
      lexer.expect(">");
      names_.imported_files.emplace(name);
      const std::string title = fmt::format("<{}>", name);
      if (loaded_.insert(title).second) imported_.emplace_back(title, std::string(file->text));
    } else {
      const std::string_view quoted = lexer.expect(Token::Kind::string, "\"file.sl\" or <name>");
      const auto path =
          std::filesystem::path(lexer.source().name()).parent_path() / "." / quoted.substr(1, quoted.size() - 2);
      try {
        if (loaded_.insert(identity_of(path)).second) imported_.push_back(Source::read(path, budget_));
      } catch (const InputError& error) {
        lexer.source().fail(quoted, kIoError, error.what());
      }
    }
    lexer.expect(";");
    if (imported_.size() > known) find_declarations(imported_.back(), depth + 1);
  }

  void declare_struct(Lexer& lexer) {
    const std::string_view name = read_sl_name(lexer, "a struct");
    if (lexer.accept(";")) return;  // A forward declaration, which C needs and this format does not.
    if (definitions_.find_record(name).valid()) {
      lexer.source().fail(name, kTypeError, fmt::format("the struct '{}' is defined twice", name));
    }
    if (structs_.size() == kMaxStructs)
      lexer.fail(name, fmt::format("there are more than the limit of {} structs", kMaxStructs));
    budget_.tick(structs_.size() / 16);
    lexer.expect("{");
    definitions_.records.add({std::string(name)});
    structs_.add(lexer);
    skip_through(lexer, "}");
  }

  void read_struct(RecordId id) {
    Lexer& lexer = structs_[id];
    while (!lexer.accept("}")) {
      const SlType type = read_sl_type(lexer, definitions_);
      lexer.list_until(";", [&] { read_field(lexer, id, type); });
    }
  }

  void read_field(Lexer& lexer, RecordId owner, SlType type) {
    int stars = 0;
    while (lexer.accept("*")) ++stars;
    const std::string_view place = lexer.peek().text;
    const std::string name = read_sl_field_path(lexer);
    const auto fail = [&](std::string message) { lexer.source().fail(place, kTypeError, std::move(message)); };
    std::vector<Variable>& fields = definitions_.records[owner].fields;
    const std::string prefix = name + ".";
    const auto clashes = [&](const Variable& field) { return field.name == name || field.name.starts_with(prefix); };
    budget_.tick(fields.size() / 8);
    if (std::ranges::any_of(fields, clashes)) fail(fmt::format("the field '{}' is declared twice", name));
    if (stars > 0) {
      fields.push_back({name, Sort::pointer, stars == 1 ? type.record : RecordId()});
    } else if (type.is_integer) {
      fields.push_back({name, Sort::integer});
    } else if (type.record < owner) {
      for (const Variable& inner : definitions_.records[type.record].fields) {
        budget_.tick(1 + inner.name.size() / 32);
        fields.push_back({prefix + inner.name, inner.sort, inner.target});
      }
    } else {
      fail(fmt::format("only a struct that is defined earlier can be embedded; did you mean '*{}'?", name));
    }
    if (fields.size() > kMaxFields) fail(fmt::format("the struct has more than the limit of {} fields", kMaxFields));
  }

  PredicateId read_head(Lexer& lexer) {
    const std::string_view name = read_sl_name(lexer, "a predicate");
    lexer.expect("(");
    if (lexer.peek_second().text == ")") lexer.accept("void");
    std::vector<Variable> parameters;
    std::set<std::string_view> names;
    lexer.list_until(")", [&] {
      SlDeclaration parameter = read_sl_declaration(lexer, definitions_);
      if (!names.insert(parameter.place).second) {
        lexer.source().fail(parameter.place, kTypeError, fmt::format("'{}' is declared twice", parameter.place));
      }
      parameters.push_back(std::move(parameter.variable));
    });
    return linker_.declare(lexer.source(), name, std::move(parameters));
  }

  static void expect_end_of_formula(Lexer& lexer) {
    if (!lexer.accept(";")) lexer.fail_expected("'*', '||' or ';'");
  }

  void read_rules(Lexer& lexer, PredicateId id) {
    lexer.expect("=");
    SlFormulaReader reader(lexer, definitions_, linker_, definitions_.predicates[id].parameters);
    reader.read_alternatives();
    expect_end_of_formula(lexer);
    definitions_.predicates[id].rules = reader.finish();
  }

  void read_query(Lexer& lexer, size_t declared_records) {
    const std::string_view keyword = lexer.next().text;
    Query query;
    if (keyword != "sat")
      query.kind = keyword == "prove"   ? Query::Kind::entailment
                   : keyword == "frame" ? Query::Kind::frame
                                        : Query::Kind::abduction;
    if (lexer.at(Token::Kind::string)) {
      const std::string_view quoted = lexer.next().text;
      query.name = quoted.substr(1, quoted.size() - 2);
      lexer.expect(":");
    }
    SlFormulaReader reader(lexer, definitions_, linker_, std::nullopt);
    const bool as_tree = (keyword == "sat" || keyword == "prove") && reader.needs_tree(lexer);
    const auto between = [&] {
      if (!lexer.accept("|-") && !lexer.accept("|=")) lexer.fail_expected("'*', '||' or '|-'");
    };
    read_sides(
        reader, as_tree, between, [&] { expect_end_of_formula(lexer); }, declared_records, definitions_, linker_,
        query);
    document_.queries.push_back(std::move(query));
  }

  Document& document_;
  Budget& budget_;
  Definitions& definitions_;
  Linker linker_;
  std::deque<Source> imported_;
  std::set<std::string> loaded_;
  SlNames names_;
  // Where each declaration is to be read on from.
  IdVector<RecordId, Lexer> structs_;
  std::vector<Lexer> predicates_;
  std::vector<Lexer> queries_;
};

}  // namespace

std::vector<std::string> library_names() {
  std::vector<std::string> names;
  for (const LibraryFile& file : library_files()) names.emplace_back(file.name);
  return names;
}

Document read_sl(const Source& source, Budget& budget) {
  Document document;
  SlReader reader(document, budget);
  reader.find_declarations({&source, 1});
  reader.read({&source, 1});
  return document;
}

ProgramDefinitions read_sl_for_program(const std::vector<Source>& sources, const ProgramContext& context) {
  ProgramDefinitions result;
  Budget unlimited;
  SlReader reader(result.document, unlimited);
  reader.find_declarations(sources);
  for (const auto& [file, is_struct, original, given] : reader.supply(sources, context)) {
    if (file == "memory") (is_struct ? result.memory_structs : result.memory_predicates)[given] = original;
    if (is_struct) result.library_structs[given] = original;
  }
  reader.read(sources);
  return result;
}

Formula read_sl_formula(const Source& source, Document& document) {
  Budget unlimited;
  return read_sl_formula(source, document, unlimited);
}

Formula read_sl_formula(const Source& source, Document& document, Budget& budget) {
  Lexer lexer(source, Lexer::Comments::slashes, budget);
  Linker linker(document);
  SlFormulaReader reader(lexer, document.definitions, linker, std::nullopt);
  reader.read_alternatives();
  lexer.expect_end();
  const std::vector<Formula> formulas = reader.finish();
  return any_of(document.definitions, linker.names(), formulas, formulas[0].free_variables());
}

Query read_sl_query(Query::Kind kind, const Source& left, const Source* right, Document& document, Budget& budget) {
  Lexer lexer(left, Lexer::Comments::slashes, budget);
  const Lexer second(right == nullptr ? left : *right, Lexer::Comments::slashes, budget);
  Linker linker(document);
  SlFormulaReader reader(lexer, document.definitions, linker, std::nullopt);
  const bool as_tree =
      kind <= Query::Kind::entailment && (reader.needs_tree(lexer) || (right != nullptr && reader.needs_tree(second)));
  const auto between = [&] {
    lexer.expect_end();
    lexer = second;
  };
  Query query{kind};
  read_sides(
      reader, as_tree, between, [&] { lexer.expect_end(); }, document.definitions.records.size(), document.definitions,
      linker, query);
  return query;
}

}  // namespace cairn
