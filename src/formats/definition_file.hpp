// One entrance to all the formats of definitions.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "logic/definitions.hpp"
#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn {

class SmtScript;

enum class Format { sl, smt2, defs, sid, hrs };

std::optional<Format> format_named(std::string_view name);
/// By the extension, in either case.
std::optional<Format> format_of_path(const std::string& path);
/// The extension of a file name, in lower case and without its dot.
std::string extension_of(const std::string& path);

/// The format that the first words show, or else the one that the name does. Text is `.sl` if neither tells.
Format format_of(const Source& source);

class DefinitionFile {
 public:
  DefinitionFile(const Source& source, Budget& budget);
  explicit DefinitionFile(const Source& source);
  DefinitionFile(const DefinitionFile& other);
  ~DefinitionFile();

  Format format() const { return format_; }
  Document& document();
  const Document& document() const;

  /// The predicate of that name or, without one, the first. If there is none, the error is about the file `path`.
  PredicateId predicate(const std::optional<std::string>& name, const std::string& path) const;

  /// Reads a formula in the syntax of this file. That may add records and predicates to the document.
  Formula read_formula(const Source& source, Budget& budget);
  Formula read_formula(const std::string& text, Budget& budget);
  Formula read_formula(const std::string& text);
  /// The same, as the question whether it can hold. That has a tree if the formula is no symbolic heap.
  Query read_subject(const Source& source, Budget& budget);
  /// The same for two formulas, which share their free variables by name. Only an entailment may have a tree.
  Query read_entailment(const Source& left, const Source& right, Budget& budget,
                        Query::Kind kind = Query::Kind::entailment);

 private:
  void read(const Source& source, Budget& budget);

  Format format_;
  Document document_;
  std::unique_ptr<SmtScript> script_;  ///< For SMT-LIB it holds the document, and the declarations.
};

std::string write(const Document& document, Format format);

}  // namespace cairn
