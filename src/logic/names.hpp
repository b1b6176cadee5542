// Distinct, legal names for things that are written out.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "logic/formula.hpp"

namespace cairn {

/// Hands out identifiers made of letters, digits and `_`, each as near to the wish as it can be.
class NamePool {
 public:
  explicit NamePool(const std::vector<std::string>& reserved = {}) : taken_(reserved.begin(), reserved.end()) {}
  /// A pool that also avoids the names that `outer` has handed out.
  static NamePool inside(const NamePool& outer);

  std::string take(std::string_view wish);
  /// A name for each variable of the formula; nil keeps its own.
  std::vector<std::string> take_all(const Formula& formula);

 private:
  const NamePool* outer_ = nullptr;
  std::set<std::string> taken_;
  std::map<std::string, uint32_t> last_number_;
};

}  // namespace cairn
