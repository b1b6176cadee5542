#include "solver/profile/parse.hpp"

#include <algorithm>

namespace cairn::solver::profile {

template <class Visitor>
void Parse::each_term(const Visitor& visit) {
  for (Piece& piece : pieces_) std::ranges::for_each(piece.arguments, visit);
  for (VarPair& pair : distinct_) visit(pair.left), visit(pair.right);
  std::ranges::for_each(pending_, visit);
}

void Parse::replace(Term from, Term to) {
  each_term([&](Term& term) { term = term == from ? to : term; });
}

Parse::Term Parse::representative(Term term) const {
  const auto replaced = std::ranges::find(equal_, term, &VarPair::right);
  return replaced == equal_.end() ? term : replaced->left;
}

bool Parse::unify(Term a, Term b, Frontier& frontier) {
  a = representative(a);
  b = representative(b);
  if (a == b) return true;
  if (is_unknown(a) || (!is_unknown(b) && a > b)) std::swap(a, b);
  if (!is_unknown(b)) {
    if (b >= kLocal || !frontier.negotiable[a] || !frontier.negotiable[b] || frontier.aliases.distinct(a, b))
      return false;
    for (VarPair& condition : equal_) {
      if (condition.left != a && condition.left != b) continue;
      if (frontier.aliases.distinct(condition.left == a ? b : a, condition.right)) return false;
      condition.left = a;
    }
    equal_.push_back({a, b});
  }
  replace(b, a);
  return true;
}

bool Parse::unify_all(Vars a, Vars b, Frontier& frontier) {
  const size_t size = a.size();
  pending_ = std::move(a);
  pending_.insert(pending_.end(), b.begin(), b.end());
  for (size_t i = 0; i < size; ++i) {
    if (!unify(pending_[i], pending_[size + i], frontier)) return false;
  }
  pending_.clear();
  return true;
}

std::optional<Parse> Parse::of(const Production& production, const PointsTo& cell, Frontier& frontier) {
  Parse parse;
  parse.locals_.resize(production.variable_count);
  parse.pieces_.push_back({production.head, 0, true});
  for (const Item& call : production.calls) parse.pieces_.push_back({call});
  parse.distinct_ = production.distinct;
  parse.pending_ = production.cell.values;
  parse.pending_.push_back(production.cell.source);
  parse.each_term([](Term& term) { term += term == kNil ? 0 : kLocal; });
  Vars found = cell.values;
  found.push_back(cell.source);
  if (!parse.unify_all(parse.pending_, found, frontier)) return std::nullopt;
  return parse;
}

bool Parse::anchor(uint32_t start, const Vars& free_variables, Frontier& frontier) {
  const auto head = std::ranges::find(pieces_, start, &Piece::symbol);
  return head == pieces_.end() || unify_all(head->arguments, free_variables, frontier);
}

bool Parse::is_complete(uint32_t start, Frontier& frontier) {
  return pieces_.size() == 1 && pieces_[0].symbol == start && simplify_disequalities(frontier) && distinct_.empty() &&
         equal_.empty();
}

bool Parse::known_apart(Term a, Term b, Frontier& frontier) const {
  if (a > b) std::swap(a, b);
  if (a == b || is_unknown(a) || is_unknown(b)) return false;
  if (b < kLocal) return frontier.aliases.distinct(a, b);
  const Local& hidden = locals_[b - kLocal];
  if (a >= kLocal) return hidden.allocated && locals_[a - kLocal].allocated;
  return std::ranges::count(hidden.apart, a) > 0 || (hidden.allocated && frontier.aliases.allocated(a));
}

bool Parse::occurs(Term term) const {
  return term < kLocal ||
         std::ranges::any_of(
             pieces_, [&](const Piece& piece) { return std::ranges::count(piece.arguments, term) > 0; });
}

void Parse::start_history(uint32_t factor, uint32_t choice) {
  if (history_.choices.size() <= factor) history_.choices.resize(factor + 1, kNone);
  history_.choices[factor] = choice;
  for (uint32_t index = 0; index < pieces_.size(); ++index) pieces_[index].origin = {factor, index};
}

void Parse::end_history(const Parse& empty, uint32_t factor, uint32_t choice) {
  history_ = empty.history_;
  history_.ends_empty = true;
  start_history(factor, choice);
}

/// Drops the disequalities that are settled. False if one can never be.
bool Parse::simplify_disequalities(Frontier& frontier) {
  std::vector<VarPair> open;
  for (auto [a, b] : distinct_) {
    if (a == b) return false;
    if (known_apart(a, b, frontier) || (is_unknown(a) && !occurs(a)) || (is_unknown(b) && !occurs(b))) continue;
    if (is_hidden(a) || (!is_hidden(b) && a > b)) std::swap(a, b);
    if (is_hidden(a) || (is_hidden(b) && a < kLocal && !frontier.live[a])) return false;
    // Locations that occur nowhere else matter only for what is known of them.
    const auto same = [&, first = a, second = b](VarPair other) {
      if (other.left != first || other.right == second) return other.left == first;
      return is_hidden(second) && is_hidden(other.right) && !occurs(second) && !occurs(other.right) &&
             locals_[second - kLocal].allocated == locals_[other.right - kLocal].allocated &&
             locals_[second - kLocal].apart == locals_[other.right - kLocal].apart;
    };
    if (std::ranges::none_of(open, same)) open.push_back({a, b});
  }
  distinct_ = std::move(open);
  return true;
}

void Parse::hide_dead_variables(Frontier& frontier) {
  std::erase_if(distinct_, [&](VarPair pair) { return known_apart(pair.left, pair.right, frontier); });
  for (Local& local : locals_) {
    local.apart.erase(
        std::remove_if(local.apart.begin(), local.apart.end(), [&](Var variable) { return !frontier.live[variable]; }),
        local.apart.end());
  }
  Vars dead;
  each_term([&](Term term) {
    if (term < kLocal && !frontier.live[term] && std::ranges::count(dead, term) == 0) dead.push_back(term);
  });
  for (const Var variable : dead) {
    Local& local = locals_.emplace_back(Local{true, frontier.aliases.allocated(variable)});
    for (Var other = 0; other < frontier.live.size() && frontier.has_disequalities; ++other) {
      if (frontier.live[other] && frontier.aliases.distinct(variable, other)) local.apart.push_back(other);
    }
    replace(variable, kLocal + count(locals_) - 1);
  }
}

/// Whether cells outside the part could derive the hole. Its first cell must be one of them, while later ones may come
/// from another piece of this part.
bool Parse::can_stay_open(const Piece& hole, const Grammar& grammar, const Frontier& frontier) const {
  for (size_t i = 0; i < hole.arguments.size(); ++i) {
    const Term term = hole.arguments[i];
    if (is_unknown(term)) continue;
    const auto out_of_reach = [&](const Grammar::Symbol::Demands& demands) {
      return (demands.mentioned[i] && (term >= kLocal || !frontier.live[term])) ||
             (demands.allocated[i] && (term == kNil || frontier.allocated[term]));
    };
    const auto may_supply = [&](const Piece& head) {
      return head.is_head && head.tree != hole.tree && head.symbol < grammar.start &&
             std::ranges::any_of(head.arguments, [&](Term other) { return other == term || is_unknown(other); });
    };
    const Grammar::Symbol& symbol = grammar.symbols[hole.symbol];
    if (out_of_reach(symbol.of_first_cell) ||
        (out_of_reach(symbol.of_any_cell) && std::ranges::none_of(pieces_, may_supply)))
      return false;
  }
  return true;
}

bool Parse::is_viable(const Grammar& grammar, const Frontier& frontier) const {
  uint32_t starts = 0;
  uint32_t adrift = 0;  // pieces that no variable ties to the rest of the heap
  Vars wanted;
  for (const Piece& piece : pieces_) {
    const Grammar::Symbol& symbol = grammar.symbols[piece.symbol];
    const auto is_named = [&](size_t i) { return piece.arguments[i] != kNil && piece.arguments[i] < kLocal; };
    bool tied = false;
    if (piece.symbol == grammar.start) {
      if (++starts > 1 || std::ranges::any_of(piece.arguments, [&](Term term) { return is_hidden(term); }))
        return false;
      continue;
    }
    if (piece.is_head) {
      bool callable = false;
      for (const std::vector<bool>& seen : symbol.callers) {
        bool fits = true;
        bool named = false;
        for (size_t i = 0; i < seen.size(); ++i) {
          fits &= !seen[i] || !is_hidden(piece.arguments[i]);
          named |= seen[i] && is_named(i);
        }
        callable |= fits;
        tied |= fits && named;
      }
      if (!callable) return false;
    } else {
      if (!can_stay_open(piece, grammar, frontier)) return false;
      const size_t of_others = wanted.size();
      for (size_t i = 0; i < piece.arguments.size(); ++i) {
        tied |= symbol.of_first_cell.mentioned[i] && is_named(i);
        if (!symbol.of_first_cell.allocated[i]) continue;
        if (std::count(wanted.begin(), wanted.begin() + of_others, piece.arguments[i]) > 0) return false;
        wanted.push_back(piece.arguments[i]);
      }
    }
    adrift += tied ? 0 : 1;
  }
  // Neither bound matters for connected definitions. For others, they keep the number of parses finite.
  return adrift <= grammar.most_calls && pieces_.size() <= (2 + grammar.most_calls) * (1 + frontier.live_count);
}

class Parse::Combiner {
 public:
  const Grammar& grammar;
  Frontier& frontier;
  Budget& budget;
  const std::function<void(Parse)>& visit;

  /// Decides for each hole from `next` on whether a head fills it. Pieces that are used up get the symbol kNone.
  void fill(Parse parse, size_t next) const {
    budget.tick(8 + 2 * parse.pieces_.size());
    for (; next < parse.pieces_.size(); ++next) {
      const Piece& hole = parse.pieces_[next];
      if (hole.is_head) continue;
      for (size_t index = 0; index < parse.pieces_.size(); ++index) {
        const Piece& head = parse.pieces_[index];
        if (!head.is_head || head.symbol != hole.symbol || head.is_foreign == hole.is_foreign || head.tree == hole.tree)
          continue;
        budget.tick(4 + parse.pieces_.size());
        Parse joined = parse;
        if (!joined.unify_all(hole.arguments, head.arguments, frontier)) continue;
        if (!joined.history_.choices.empty()) joined.history_.links.emplace_back(hole.origin, head.origin);
        joined.pieces_[next].symbol = joined.pieces_[index].symbol = kNone;
        for (Piece& piece : joined.pieces_) piece.tree = piece.tree == head.tree ? hole.tree : piece.tree;
        fill(std::move(joined), next + 1);
      }
      if (!parse.can_stay_open(hole, grammar, frontier)) return;
    }
    std::erase_if(parse.pieces_, [](const Piece& piece) { return piece.symbol == kNone; });
    for (Piece& piece : parse.pieces_) piece.is_foreign = false;
    parse.hide_dead_variables(frontier);
    if (parse.is_viable(grammar, frontier) && parse.simplify_disequalities(frontier)) visit(std::move(parse));
  }
};

void Parse::combine(const Parse& a, const Parse& b, const Grammar& grammar, Frontier& frontier, Budget& budget,
                    const std::function<void(Parse)>& visit) {
  uint32_t first_tree = 0;
  for (const Piece& piece : a.pieces_) first_tree = std::max(first_tree, piece.tree + 1);
  Parse both = b;
  both.history_.links = a.history_.links;
  both.history_.choices.resize(std::max(a.history_.choices.size(), b.history_.choices.size()), kNone);
  for (size_t factor = 0; factor < a.history_.choices.size(); ++factor) {
    both.history_.choices[factor] = std::min(both.history_.choices[factor], a.history_.choices[factor]);
  }
  both.each_term([&](Term& term) { term += term >= kLocal ? count(a.locals_) : 0; });
  for (Piece& piece : both.pieces_) {
    piece.tree += first_tree;
    piece.is_foreign = true;
  }
  both.pieces_.insert(both.pieces_.begin(), a.pieces_.begin(), a.pieces_.end());
  both.locals_.insert(both.locals_.begin(), a.locals_.begin(), a.locals_.end());
  both.distinct_.insert(both.distinct_.end(), a.distinct_.begin(), a.distinct_.end());
  both.equal_.clear();
  for (const Parse* side : {&a, &b}) {
    for (const auto& [left, right] : side->equal_) {
      if (!both.unify(left, right, frontier)) return;
    }
  }
  Combiner{grammar, frontier, budget, visit}.fill(std::move(both), 0);
}

}  // namespace cairn::solver::profile
