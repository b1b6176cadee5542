#include "formats/sl/library.hpp"

#include <algorithm>
#include <utility>

#include "support/lexer.hpp"

namespace cairn {

namespace {

constexpr LibraryFile kLibrary[] = {
#include "library.inc"
};

struct LibraryDeclaration {
  std::string_view file;
  bool is_struct = false;
  std::vector<std::string> tokens;  ///< from the keyword to the semicolon
  bool is_needed = false;
  std::string given;

  const std::string& name() const { return tokens[1]; }
  /// Whether the token names this declaration.
  bool is_at(const std::vector<std::string>& text, size_t place) const {
    return text[place] == name() && place + 1 < text.size() && (text[place + 1] != "(") == is_struct;
  }
};

std::vector<LibraryDeclaration> library_declarations() {
  std::vector<LibraryDeclaration> declarations;
  Budget unlimited;
  for (const LibraryFile& file : kLibrary) {
    const Source source(std::string(file.name), std::string(file.text));
    for (Lexer lexer(source, Lexer::Comments::slashes, unlimited); !lexer.at_end();) {
      LibraryDeclaration& declaration = declarations.emplace_back(LibraryDeclaration{file.name, lexer.at("struct")});
      for (const std::string_view end : {declaration.is_struct ? "}" : "=", ";"}) {
        do declaration.tokens.emplace_back(lexer.next().text);
        while (!lexer.at_end() && declaration.tokens.back() != end);
      }
      declaration.given = declaration.name();
    }
  }
  return declarations;
}

bool has_fields_of(const Record& record, const LibraryDeclaration& declaration) {
  const std::vector<std::string>& tokens = declaration.tokens;
  for (size_t end = 2; end + 1 < tokens.size(); ++end) {
    if (tokens[end] != ";") continue;
    const auto field = std::ranges::find(record.fields, tokens[end - 1], &Variable::name);
    if (field == record.fields.end() || (field->sort == Sort::pointer) != (tokens[end - 2] == "*")) return false;
  }
  return true;
}

void mark_needed(std::vector<LibraryDeclaration>& declarations, LibraryDeclaration& needed) {
  if (std::exchange(needed.is_needed, true)) return;
  for (size_t place = 2; place < needed.tokens.size(); ++place) {
    for (LibraryDeclaration& other : declarations) {
      if (other.is_at(needed.tokens, place)) mark_needed(declarations, other);
    }
  }
}

}  // namespace

std::span<const LibraryFile> library_files() { return kLibrary; }

LibraryExcerpt library_excerpt(const SlNames& names, const std::vector<Record>& program) {
  std::vector<LibraryDeclaration> declarations = library_declarations();
  const auto is_taken = [&](const LibraryDeclaration& one) {
    if (!one.is_struct) return names.predicates.contains(one.given);
    return names.structs.contains(one.given) || std::ranges::count(program, one.given, &Record::name) > 0;
  };
  // The message about a name that is unknown here too can then suggest one.
  const bool needs_all = std::ranges::any_of(names.called, [&](const std::string& name) {
    return !names.predicates.contains(name) && std::ranges::count(declarations, name, &LibraryDeclaration::given) == 0;
  });
  for (LibraryDeclaration& one : declarations) {
    const bool is_wanted =
        one.is_struct ? names.others.contains(one.name()) : needs_all || names.called.contains(one.name());
    if (is_wanted && !is_taken(one)) mark_needed(declarations, one);
  }
  LibraryExcerpt excerpt;
  for (LibraryDeclaration& one : declarations) {
    const auto own = std::ranges::find(program, one.name(), &Record::name);
    const bool is_programs = one.is_struct && one.file != "memory" && own != program.end() &&
                             !names.structs.contains(one.name()) && has_fields_of(*own, one);
    one.is_needed = one.is_needed && !is_programs && !names.imported_files.contains(one.file);
    while (one.is_needed && is_taken(one)) one.given.insert(0, "library_");
    if (one.is_needed || names.imported_files.contains(one.file))
      excerpt.names.push_back({one.file, one.is_struct, one.name(), one.given});
  }
  for (const LibraryDeclaration& one : declarations) {
    for (size_t place = 0; one.is_needed && place < one.tokens.size(); ++place) {
      const auto named = std::ranges::find_if(
          declarations, [&](const LibraryDeclaration& other) { return other.is_at(one.tokens, place); });
      excerpt.text +=
          (named == declarations.end() ? one.tokens[place] : named->given) + (one.tokens[place] == ";" ? "\n" : " ");
    }
  }
  return excerpt;
}

}  // namespace cairn
