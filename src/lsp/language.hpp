// What the server needs from the language of a document.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "support/budget.hpp"
#include "support/source.hpp"
#include "viper/verifier.hpp"

namespace cairn::lsp {

struct Finding {
  Diagnostic diagnostic;  ///< Its notes are related places.
  std::string evidence;   ///< plain text that is shown on hover
  bool is_fault = true;   ///< If not, it is only something to hover over.
};
using Findings = std::vector<Finding>;

struct Summary {
  std::string verdict;
  size_t checked = 0;  ///< members or queries that were worked on, and not remembered
};

/// One for each open document, since it remembers the results of earlier versions.
class Language {
 public:
  virtual ~Language() = default;

  /// Hands on the findings of each member or query as it ends. It may throw InputError or GiveUp.
  virtual Summary check(const Source& source, const Limits& limits, const std::function<void(Findings)>& found) = 0;
  /// May run while check() does.
  virtual std::optional<Diagnostic> declaration_at(const Source& source, size_t offset, Budget& budget) const = 0;
};

std::unique_ptr<Language> viper_language(viper::Settings settings);
std::unique_ptr<Language> sl_language();

}  // namespace cairn::lsp
