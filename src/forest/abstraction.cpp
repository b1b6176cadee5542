#include "forest/abstraction.hpp"

#include <map>

#include "forest/draft.hpp"

namespace cairn::forest {

namespace {

/// Marks the box of a transition that is used at the root of the whole tree only.
constexpr uint32_t kTop = 1U << 31U;

}  // namespace

uint32_t Abstraction::united(uint32_t set, WordSpan more) {
  Words result;
  std::ranges::set_union(sets_[set], more, std::back_inserter(result));
  return sets_.intern(result);
}

Abstraction::Class Abstraction::class_above(WordSpan words, uint32_t signature) {
  const Box& box = automata_.box(words[0] & ~kTop);
  const WordSpan children = words.subspan(1);
  const uint32_t nothing = sets_.intern({});
  Class result{signature, 0, nothing, 1};
  for (const uint32_t child : children) result.cells += classes_[child].cells;
  result.cells %= distinctions_.modulus;
  for (unsigned depth = 0; depth < distinctions_.height; ++depth) {
    Words top{words[0]};
    for (size_t i = 0; depth > 0 && i < children.size(); ++i) top.push_back(classes_[children[i]].tops[depth - 1]);
    result.tops.push_back(items_.intern(top));
  }
  Words data{box.kind};
  for (const Slot& slot : box.slots) {
    if (distinctions_.data != Data::none && slot.target == kData && slot.value != 0) append(data, slot);
  }
  result.root = items_.intern(data);
  if (distinctions_.data == Data::all) result.data = sets_.intern(Words{result.root});
  for (const Slot& slot : box.slots) {
    if (distinctions_.links && slot.target != kData)
      result.data = united(result.data, Words{items_.intern(Words{box.kind, slot.offset})});
  }
  for (const uint32_t child : children) result.data = united(result.data, sets_[classes_[child].data]);
  result.fields.assign(box.arity, nothing);
  const auto add = [&](Variable port, WordSpan fields) {
    if (port < box.arity && !has(automata_.signature(signature).inside, port))
      result.fields[port] = united(result.fields[port], fields);
  };
  for (const Slot& slot : box.slots) {
    const Words pointer = distinctions_.fields ? Words{slot.value, box.kind, slot.offset} : Words{slot.value};
    add(slot.target, Words{items_.intern(pointer)});
  }
  for (size_t i = 0; i < children.size(); ++i) {
    for (size_t port = 0; port < box.children[i].size(); ++port)
      add(box.children[i][port], sets_[classes_[children[i]].fields[port]]);
  }
  return result;
}

uint32_t Abstraction::abstract_transition(const Words& words, uint32_t signature) {
  const uint32_t number = transitions_.intern(words);
  if (number < targets_.size()) return number;
  budget_.tick(20);
  Class target = class_above(words, signature);
  Words key{target.signature, target.root, target.data, target.cells, (words[0] & kTop) != 0 ? words[0] : 0};
  key.insert(key.end(), target.tops.begin(), target.tops.end());
  key.insert(key.end(), target.fields.begin(), target.fields.end());
  targets_.push_back(class_numbers_.intern(key));
  if (targets_.back() == classes_.size()) classes_.push_back(std::move(target));
  return number;
}

/// A least fixed point over the states below `root` that are not classified yet: a transition is tried once for each
/// choice among the classes that its children have so far. A position 0 of size 1 stands before the children, so that
/// a leaf has one choice too.
void Abstraction::classify(StateId root) {
  classified_.resize(automata_.next_state().index);
  struct Pending {
    StateId state;
    uint32_t transition;
    Words done;  ///< how many classes each child had when the transition was last tried
  };
  std::vector<Pending> pending;
  const auto visit = [&](StateId state) {
    if (std::exchange(classified_[state.index].known, true)) return;
    for (uint32_t i = 0; i < count(automata_[state].transitions); ++i) pending.push_back({state, i});
  };
  visit(root);
  for (size_t next = 0; next < pending.size(); ++next)
    std::ranges::for_each(automata_[pending[next].state].transitions[pending[next].transition].children, visit);

  Words sizes;
  Words choice;
  Words words;
  for (bool changed = true; changed;) {
    changed = false;
    for (auto item = pending.rbegin(); item != pending.rend(); ++item) {
      const State& state = automata_[item->state];
      const Transition& transition = state.transitions[item->transition];
      sizes = {1};
      for (const StateId child : transition.children) sizes.push_back(count(classified_[child.index].classes));
      budget_.tick();
      if (sizes == item->done || std::ranges::count(sizes, 0) > 0) continue;
      item->done.resize(sizes.size());
      choice.assign(sizes.size(), 0);
      do {
        budget_.tick(2);
        if (std::ranges::equal(choice, item->done, std::less())) continue;
        words = {transition.box};
        for (size_t i = 0; i < transition.children.size(); ++i)
          words.push_back(classified_[transition.children[i].index].classes[choice[i + 1]]);
        const uint32_t abstract = abstract_transition(words, state.signature);
        Classified& own = classified_[item->state.index];
        own.derivations.push_back({item->transition, abstract});
        if (std::ranges::count(own.classes, targets_[abstract]) == 0) own.classes.push_back(targets_[abstract]);
      } while (next_choice(choice, sizes));
      item->done = sizes;
      changed = true;
    }
  }
}

LanguageId Abstraction::language(StateId root, const std::vector<Derivation>& tops) {
  Words words{targets_[tops[0].abstract]};
  std::vector<std::pair<StateId, uint32_t>> pending;
  absl::flat_hash_set<std::pair<StateId, uint32_t>> seen;
  const auto take = [&](StateId state, const Derivation& derivation) {
    budget_.tick();
    words.push_back(derivation.abstract);
    const auto& children = automata_[state].transitions[derivation.transition].children;
    for (size_t i = 0; i < children.size(); ++i) {
      const std::pair below{children[i], transitions_[derivation.abstract][i + 1]};
      if (seen.insert(below).second) pending.push_back(below);
    }
  };
  for (const Derivation& top : tops) take(root, top);
  while (!pending.empty()) {
    const auto [state, wanted] = pending.back();
    pending.pop_back();
    budget_.tick(2 + classified_[state.index].derivations.size() / 8);
    for (const Derivation& derivation : classified_[state.index].derivations) {
      if (targets_[derivation.abstract] == wanted) take(state, derivation);
    }
  }
  std::sort(words.begin() + 1, words.end());
  words.erase(std::unique(words.begin() + 1, words.end()), words.end());
  return {languages_.intern(words)};
}

const std::vector<LanguageId>& Abstraction::abstract(StateId state) {
  if (state.index >= classified_.size() || !classified_[state.index].known) classify(state);
  Classified& own = classified_[state.index];
  if (!own.languages.empty()) return own.languages;
  std::map<uint32_t, std::vector<Derivation>> by_class;
  for (Derivation derivation : own.derivations) {
    if (distinctions_.top) {
      Words words(transitions_[derivation.abstract].begin(), transitions_[derivation.abstract].end());
      words[0] |= kTop;
      derivation.abstract = abstract_transition(words, automata_[state].signature);
    }
    by_class[targets_[derivation.abstract]].push_back(derivation);
  }
  for (const auto& [number, tops] : by_class) own.languages.push_back(language(state, tops));
  return own.languages;
}

LanguageId Abstraction::join(LanguageId a, LanguageId b) {
  if (a == b) return a;
  const auto [entry, added] = joins_.try_emplace({a, b});
  if (added) {
    Words words{class_of(a)};
    std::ranges::set_union(languages_[a.index].subspan(1), languages_[b.index].subspan(1), std::back_inserter(words));
    budget_.tick(words.size() / 8);
    entry->second = {languages_.intern(words)};
  }
  return entry->second;
}

/// The transitions into a set of classes, each as a box and a set of classes for each child.
std::vector<Words> Abstraction::grouped(WordSpan classes, const Words& language) {
  const Words wanted(classes.begin(), classes.end());
  std::vector<Words> rows;
  size_t width = 0;
  for (const uint32_t transition : WordSpan(language).subspan(1)) {
    if (!std::ranges::binary_search(wanted, targets_[transition])) continue;
    Words& row = rows.emplace_back(transitions_[transition].begin(), transitions_[transition].end());
    for (size_t i = 1; i < row.size(); ++i) row[i] = sets_.intern(Words{row[i]});
    width = std::max(width, row.size());
  }
  budget_.tick(language.size() / 8 + 10 * rows.size());
  for (size_t column = 1; column < width; ++column) {
    std::map<Words, size_t> first_alike;
    std::vector<Words> fewer;
    for (Words& row : rows) {
      Words rest = row;
      if (column < row.size()) rest[column] = classes_[sets_[row[column]][0]].signature;
      const auto [entry, added] = first_alike.try_emplace(std::move(rest), fewer.size());
      if (added) {
        fewer.push_back(std::move(row));
      } else if (column < row.size()) {
        fewer[entry->second][column] = united(fewer[entry->second][column], sets_[row[column]]);
      }
    }
    rows = std::move(fewer);
  }
  return rows;
}

StateId Abstraction::automaton(LanguageId language) {
  if (const auto known = built_.find(language); known != built_.end()) return known->second;
  const Words words(languages_[language.index].begin(), languages_[language.index].end());
  const uint32_t first = automata_.next_state().index;
  Words sets{sets_.intern(Words{words[0]})};
  std::vector<State> states;
  while (states.size() < sets.size()) {
    const uint32_t set = sets[states.size()];
    State state{classes_[sets_[set][0]].signature};
    for (const Words& row : grouped(sets_[set], words)) {
      Transition& transition = state.transitions.emplace_back(Transition{row[0] & ~kTop});
      for (const uint32_t child : WordSpan(row).subspan(1)) {
        const auto position = static_cast<uint32_t>(std::ranges::find(sets, child) - sets.begin());
        if (position == sets.size()) sets.push_back(child);
        transition.children.push_back({first + position});
      }
    }
    states.push_back(std::move(state));
  }
  return built_[language] = automata_.add(std::move(states));
}

}  // namespace cairn::forest
