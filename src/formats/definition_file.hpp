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
  ~DefinitionFile();

  Format format() const { return format_; }
  Document& document();

  /// Reads a formula in the syntax of this file. That may add records and predicates to the document.
  Formula read_formula(const std::string& text, Budget& budget);
  Formula read_formula(const std::string& text);

 private:
  void read(const Source& source, Budget& budget);

  Format format_;
  Document document_;
  std::unique_ptr<SmtScript> script_;  ///< For SMT-LIB it holds the document, and the declarations.
};

std::string write(const Document& document, Format format);

}  // namespace cairn
