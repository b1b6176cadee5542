// Models as SMT-LIB's `get-model` and `get-value` give them. Locations are abstract values: `(as @a1 Loc)`.
#pragma once

#include "formats/smtlib/tree.hpp"
#include "tree/model.hpp"

namespace cairn::dialogue {

/// The scope must not change while it lives. Its functions give up (GiveUp) on a value that they cannot compute.
class Model {
 public:
  /// Of a symbolic heap, whose stack has the script's constants.
  Model(const smtlib::Scope& scope, Heap heap) : scope_(scope), heap_(std::move(heap)) {}
  Model(const smtlib::Scope& scope, std::unique_ptr<smtlib::TreeReader> reader, tree::Model model)
      : scope_(scope), reader_(std::move(reader)), model_(std::move(model)) {}

  /// The value of each constant and declared function, then `(heap (sep (pto ...) ...))`.
  std::string text(Budget& budget);
  std::string value_text(const smtlib::TermPtr& term, Budget& budget);

 private:
  void read_heap(Budget& budget);
  std::string text_of(const std::string& sort, tree::TermSpan value);
  std::string collection_text(const std::string& sort, tree::Term value);
  std::string function_text(const smtlib::Function& function);
  std::string heap_text(Budget& budget);
  tree::TermList zeros(const std::string& sort);

  const smtlib::Scope& scope_;
  std::optional<Heap> heap_;  ///< until it is first asked for, since most are never
  std::unique_ptr<smtlib::TreeReader> reader_;
  tree::Model model_;
};

}  // namespace cairn::dialogue
