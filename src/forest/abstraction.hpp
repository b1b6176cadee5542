// Abstraction of tree automata by merging states (Bouajjani, Habermehl, Rogalewicz, Vojnar, SAS 2006).
//
// Trees fall into finitely many classes, computed from the leaves up: two trees of a class agree in signature, and in
// whatever the precision adds. Abstraction lets subtrees of one class replace each other. The result has a state for
// each class and is deterministic, so it is just a set of transitions, and its join with another is their union.
#pragma once

#include "forest/automata.hpp"
#include "support/budget.hpp"

namespace cairn::forest {

/// Whose data count: those of the root, or also the set of those of all cells.
enum class Data : uint8_t { none, root, all };

/// What tells trees apart, besides their signature, the kind of their root, and where in each port they point to.
struct Distinctions {
  bool top = false;     ///< The whole tree is set apart from its subtrees, and known by its first box.
  bool fields = false;  ///< by which fields each port is pointed to
  bool links = false;   ///< which fields hold a pointer in some cell
  unsigned height = 0;  ///< the boxes down to this depth
  Data data = Data::none;
  unsigned modulus = 1;  ///< the number of cells, modulo this
};

/// An abstract set of trees of one class.
using LanguageId = Id<struct LanguageTag>;

/// Its tables are left half filled by an exception, so it must not be used after one.
class Abstraction {
 public:
  Abstraction(Automata& automata, Distinctions distinctions, Budget& budget)
      : automata_(automata), distinctions_(distinctions), budget_(budget) {}

  /// Languages that together hold the state's trees, one for each class among them.
  const std::vector<LanguageId>& abstract(StateId state);

  uint32_t class_of(LanguageId language) const { return languages_[language.index][0]; }
  /// Of two languages of one class. It is `a` exactly if that includes `b`.
  LanguageId join(LanguageId a, LanguageId b);

  /// Transitions that differ in one child are united, so that unfolding has fewer cases.
  StateId automaton(LanguageId language);

 private:
  struct Class {
    uint32_t signature = 0;
    uint32_t root = 0;  ///< its kind, and maybe its data
    uint32_t data = 0;  ///< a set of data and of fields
    uint32_t cells = 0;
    Words tops;    ///< for each depth, the tree cut off there
    Words fields;  ///< for each port, the set of pointers to it
  };
  /// One way in which a state has a tree of a class.
  struct Derivation {
    uint32_t transition;  ///< of the state
    uint32_t abstract;    ///< the transition between classes
  };
  struct Classified {
    bool known = false;
    std::vector<uint32_t> classes;
    std::vector<Derivation> derivations;
    std::vector<LanguageId> languages;
  };

  void classify(StateId root);
  /// From a box and the children's classes.
  uint32_t abstract_transition(const Words& words, uint32_t signature);
  Class class_above(WordSpan words, uint32_t signature);
  uint32_t united(uint32_t set, WordSpan more);
  /// The transitions that trees of the state need, below the given ones at its root.
  LanguageId language(StateId root, const std::vector<Derivation>& tops);
  std::vector<Words> grouped(WordSpan classes, const Words& language);

  Automata& automata_;
  Distinctions distinctions_;
  Budget& budget_;
  Interner transitions_;
  std::vector<uint32_t> targets_;  ///< the class of each abstract transition
  Interner class_numbers_;
  std::vector<Class> classes_;
  Interner items_;
  Interner sets_;
  Interner languages_;  ///< the class, and then the abstract transitions in order
  std::deque<Classified> classified_;
  absl::flat_hash_map<std::pair<LanguageId, LanguageId>, LanguageId> joins_;
  absl::flat_hash_map<LanguageId, StateId> built_;
};

}  // namespace cairn::forest
