// Parses as words, for the states of the automaton, and as readings, for certificates.
#include <algorithm>
#include <map>
#include <utility>

#include "solver/formulas.hpp"
#include "solver/profile/parse.hpp"

namespace cairn::solver::profile {

Words Parse::encode(const Vars& variables, History* history) const {
  if (history != nullptr) *history = history_;
  // Trees are ordered by what they say without their locals, which are then numbered as they come.
  const auto outline = [&](const Piece& piece) {
    Words key{piece.is_head ? 0U : 1U, piece.symbol};
    for (const Term term : piece.arguments)
      key.push_back(term < kLocal ? variables[term] : is_hidden(term) ? kNone : kLocal);
    return key;
  };
  std::map<uint32_t, std::vector<std::pair<Words, uint32_t>>> by_tree;
  for (uint32_t index = 0; index < pieces_.size(); ++index)
    by_tree[pieces_[index].tree].emplace_back(outline(pieces_[index]), index);
  std::vector<std::vector<std::pair<Words, uint32_t>>> trees;
  for (auto& [number, tree] : by_tree) std::ranges::sort(trees.emplace_back(std::move(tree)));
  std::ranges::sort(trees);

  Vars order;
  const auto name = [&](Term term) -> Term {
    if (term < kLocal) return variables[term];
    if (std::ranges::count(order, term) == 0) order.push_back(term);
    return kLocal + (std::ranges::find(order, term) - order.begin());
  };
  Words words{count(pieces_)};
  for (const auto& tree : trees) {
    for (const auto& [key, index] : tree) {
      words.insert(words.end(), {key[0], key[1], count(pieces_[index].arguments)});
      for (const Term term : pieces_[index].arguments) words.push_back(name(term));
      if (history != nullptr) history->remaining.emplace_back(pieces_[index].origin, pieces_[index].is_head);
    }
  }
  std::vector<VarPair> pairs = distinct_;
  std::ranges::sort(pairs, {}, [&](VarPair pair) {
    const Local none;
    const Local& local = pair.right >= kLocal ? locals_[pair.right - kLocal] : none;
    return std::tuple(name(pair.left), local.allocated, local.apart);
  });
  for (const std::vector<VarPair>* list : {&std::as_const(pairs), &equal_}) {
    std::vector<VarPair> named;
    for (const auto& [a, b] : *list) named.push_back({name(a), name(b)});
    std::ranges::sort(named);
    words.push_back(count(named));
    for (const auto& [a, b] : named) words.insert(words.end(), {a, b});
  }
  for (const Term term : order) {
    const Local& local = locals_[term - kLocal];
    words.insert(words.end(), {local.hidden ? 1U : 0U, local.allocated ? 1U : 0U, count(local.apart)});
    for (const Var variable : local.apart) words.push_back(variables[variable]);
    std::sort(words.end() - std::ssize(local.apart), words.end());
  }
  return words;
}

Parse Parse::decode(WordSpan words, const Vars& variables) {
  size_t at = 0;
  const auto term = [&] {
    const Term word = words[at++];
    return word < kLocal ? variables[word] : word;
  };
  Parse parse;
  uint32_t heads = 0;
  parse.pieces_.resize(words[at++]);
  for (Piece& piece : parse.pieces_) {
    piece.is_head = words[at++] == 0;
    heads += piece.is_head ? 1 : 0;
    piece.tree = heads - 1;
    piece.symbol = words[at++];
    piece.arguments.resize(words[at++]);
    std::ranges::generate(piece.arguments, term);
  }
  for (std::vector<VarPair>* list : {&parse.distinct_, &parse.equal_}) {
    list->resize(words[at++]);
    for (VarPair& pair : *list) pair = {term(), term()};
  }
  while (at < words.size()) {
    Local& local = parse.locals_.emplace_back(Local{words[at] != 0, words[at + 1] != 0, Vars(words[at + 2])});
    at += 3;
    std::ranges::generate(local.apart, term);
    std::ranges::sort(local.apart);
    local.apart.erase(std::unique(local.apart.begin(), local.apart.end()), local.apart.end());
  }
  return parse;
}

std::optional<Parse> Parse::decode(WordSpan words, const Vars& variables, Frontier& frontier) {
  Parse parse = decode(words, variables);
  for (const auto& [a, b] : std::exchange(parse.equal_, {})) {
    if (!parse.unify(a, b, frontier)) return std::nullopt;
  }
  return parse;
}

proof::Reading Parse::reading_of(WordSpan words, uint32_t arity,
                                 const std::function<proof::Item(const Item&)>& translate) {
  Parse parse = decode(words, consecutive(0, arity + 1));
  proof::Reading reading{.equal = parse.equal_};
  Vars numbers(parse.locals_.size(), kNone);
  for (const bool hidden : {true, false}) {
    for (uint32_t index = 0; index < parse.locals_.size(); ++index) {
      const Local& local = parse.locals_[index];
      if (local.hidden != hidden || !parse.occurs(kLocal + index)) continue;
      numbers[index] = arity + 1 + count(reading.hidden) + reading.unknown_count;
      if (hidden) reading.hidden.push_back({local.allocated, local.apart});
      reading.unknown_count += hidden ? 0 : 1;
    }
  }
  const auto number = [&](Term term) { return term < kLocal ? term : numbers[term - kLocal]; };
  for (const auto& [a, b] : parse.distinct_) {
    if (parse.occurs(b)) {
      reading.distinct.push_back({number(a), number(b)});
    } else {
      reading.avoids.emplace_back(number(a),
                                  proof::Unnamed{parse.locals_[b - kLocal].allocated, parse.locals_[b - kLocal].apart});
    }
  }
  for (Piece& piece : parse.pieces_) {
    std::ranges::transform(piece.arguments, piece.arguments.begin(), number);
    if (piece.is_head) {
      reading.pieces.push_back({translate(piece)});
    } else {
      reading.pieces.back().holes.push_back(translate(piece));
    }
  }
  return reading;
}

}  // namespace cairn::solver::profile
