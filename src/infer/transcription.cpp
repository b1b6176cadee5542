#include "infer/transcription.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "support/interner.hpp"

namespace cairn::infer {

namespace {

/// Of one field and direction, for one subtree. Those to the cells of variables do not count.
constexpr uint32_t kMostCrossings = 3;

/// The references of one field to one address that cross the border of a subtree.
struct Crossing {
  Parameter parameter;
  Address target;
  uint32_t first_source = 0;  ///< of inward ones: positions in the preorder
  uint32_t last_source = 0;
};

class Transcriber {
 public:
  Transcriber(const Corpus& corpus, const Backbone& backbone, Budget& budget)
      : corpus_(corpus),
        backbone_(backbone),
        budget_(budget),
        contexts_(corpus.cell_count()),
        paths_(corpus.cell_count()) {
    index_references();
    count_references();
  }

  Transcription run() {
    for (size_t index = 0; index < corpus_.snapshots.size(); ++index) {
      snapshot_ = &corpus_.snapshots[index];
      find_contexts(backbone_.roots[index]);
      for (uint32_t position = snapshot_->end_cell; position-- > snapshot_->first_cell;) {
        budget_.tick(4);
        add_cell(backbone_.preorder[position]);
        if (!result_.unbounded.empty()) return {{}, result_.unbounded};
      }
      add_snapshot(backbone_.roots[index]);
      count_uses(index);
    }
    return std::move(result_);
  }

 private:
  struct Reference {
    uint32_t source;
    uint32_t edge;
  };
  /// A finished subtree that waits for its parent. Its crossings are the last of `waiting_crossings_`.
  struct Subtree {
    PredicateId nonterminal;
    uint32_t crossings;
  };
  struct Occurrence {
    uint32_t clause;
    uint32_t path;
  };
  struct Term {
    uint32_t role;
    Address address;
    Var variable;
  };

  void index_references() {
    first_reference_.assign(corpus_.cell_count() + 1, 0);
    const auto each_reference = [&](const auto& visit) {
      for (uint32_t cell = 0; cell < corpus_.cell_count(); ++cell) {
        for (const uint32_t edge : corpus_.edges_of(cell)) {
          const Address target = corpus_.edges[edge];
          if (target.is_cell() && !backbone_.owns(edge, target)) visit(target.cell, Reference{cell, edge});
        }
      }
    };
    each_reference([&](uint32_t target, Reference /*reference*/) { ++first_reference_[target]; });
    std::partial_sum(first_reference_.begin(), first_reference_.end(), first_reference_.begin());
    references_.resize(first_reference_.back());
    each_reference([&](uint32_t target, Reference reference) { references_[--first_reference_[target]] = reference; });
  }

  void count_references() {
    surplus_references_.resize(corpus_.roles.size());
    for (uint32_t cell = 0; cell < corpus_.cell_count(); ++cell) {
      for (const uint32_t edge : corpus_.edges_of(cell)) {
        const Address target = corpus_.edges[edge];
        if (target.is_cell()) surplus_references_[corpus_.role_of(cell, edge)] += backbone_.owns(edge, target) ? -1 : 1;
      }
    }
  }

  /// Whether the owning edge is a back pointer, which a variable in the middle of a structure has led to follow.
  bool leads_backwards(uint32_t cell, uint32_t edge) const {
    if (surplus_references_[corpus_.role_of(cell, edge)] <= 0) return false;
    const uint32_t target = corpus_.edges[edge].cell;
    for (const uint32_t back : corpus_.edges_of(target)) {
      if (corpus_.edges[back].cell == cell && surplus_references_[corpus_.role_of(target, back)] < 0) return true;
    }
    return false;
  }

  /// The index of the first variable that points into the cell, or kNone.
  uint32_t variable_at(uint32_t cell) const {
    const auto found = std::ranges::find(snapshot_->variables, cell, &Address::cell);
    return found == snapshot_->variables.end() ? kNone : found - snapshot_->variables.begin();
  }

  /// The address by which a cell's owner holds it.
  Address entry_of(uint32_t cell) const {
    if (backbone_.owner[cell] != kNone) return corpus_.edges[backbone_.owner[cell]];
    const uint32_t variable = variable_at(cell);
    return variable == kNone ? Address{cell} : snapshot_->variables[variable];
  }

  /// Whether the clause of the whole snapshot has the address at hand.
  bool is_named(Address address) const {
    return !address.is_cell() || (backbone_.owner[address.cell] == kNone && entry_of(address.cell) == address);
  }

  void find_contexts(const Vars& roots) {
    intact_ = true;
    for (const uint32_t root : roots) {
      contexts_[root].is_root = true;
      if (variable_at(root) != kNone)
        contexts_[root].role = corpus_.groups[snapshot_->group].variables[variable_at(root)];
      for (uint32_t position = backbone_.position[root]; position < backbone_.end[root]; ++position) {
        const uint32_t cell = backbone_.preorder[position];
        const Context here = contexts_[cell];
        for (const uint32_t edge : corpus_.edges_of(cell)) {
          const Address target = corpus_.edges[edge];
          if (!backbone_.owns(edge, target)) {
            intact_ &= target.is_cell() ? backbone_.is_below(target, root) : target.cell != Address::kWild;
            continue;
          }
          intact_ &= !leads_backwards(cell, edge);
          const uint32_t role = corpus_.role_of(cell, edge);
          paths_[target.cell] = std::rotl(paths_[cell] + role + 1, 7) * 0x9E3779B1U;
          contexts_[target.cell] = role == here.role ? Context{role, here.turn, !here.odd}
                                                     : Context{role, cell == root ? kNone : here.role, true};
        }
      }
    }
  }

  void start_clause(uint32_t cell) {
    cell_ = cell;
    clause_.head.clear();
    clause_.cell.clear();
    clause_.calls.clear();
    clause_.record = cell == kNone ? RecordId() : corpus_.record_of[cell];
    clause_.variable_count = 1;
    terms_.clear();
    crossings_.clear();
  }

  Var term(uint32_t role, Address address) {
    if (address.cell == Address::kNull) return kNil;
    if (address.cell == Address::kWild) return clause_.variable_count++;
    if (address.cell == cell_) return 1 + address.port;
    if (cell_ == kNone && is_named(address)) role = kNone;
    for (const Term& known : terms_) {
      if (known.role == role && known.address == address) return known.variable;
    }
    terms_.push_back({role, address, clause_.variable_count});
    return clause_.variable_count++;
  }

  /// Keeps those that cross the border of this cell's subtree.
  void offer(const Crossing& crossing) {
    if (cell_ == kNone) return;
    const bool crosses = crossing.parameter.inward ? crossing.first_source < backbone_.position[cell_] ||
                                                         crossing.last_source >= backbone_.end[cell_]
                                                   : !backbone_.is_below(crossing.target, cell_);
    if (!crosses) return;
    for (Crossing& known : crossings_) {
      if (known.parameter != crossing.parameter || known.target != crossing.target) continue;
      known.first_source = std::min(known.first_source, crossing.first_source);
      known.last_source = std::max(known.last_source, crossing.last_source);
      return;
    }
    const auto rank = [](const Crossing& any) { return std::pair(any.parameter.inward, any.parameter.role); };
    crossings_.insert(std::ranges::upper_bound(crossings_, rank(crossing), {}, rank), crossing);
  }

  void call_next_subtree(Var root) {
    const Subtree subtree = waiting_.back();
    waiting_.pop_back();
    Call& call = clause_.calls.emplace_back(Call{subtree.nonterminal, {root}});
    for (const Crossing& crossing : std::span(waiting_crossings_).last(subtree.crossings)) {
      call.arguments.push_back(term(crossing.parameter.role, crossing.target));
      offer(crossing);
    }
    waiting_crossings_.resize(waiting_crossings_.size() - subtree.crossings);
  }

  void offer_references_to(uint32_t cell) {
    for (uint32_t i = first_reference_[cell]; i < first_reference_[cell + 1]; ++i) {
      const auto [source, edge] = references_[i];
      const uint32_t position = backbone_.position[source];
      if (!is_named(corpus_.edges[edge]))
        offer({{corpus_.role_of(source, edge), true}, corpus_.edges[edge], position, position});
    }
    for (size_t i = 0; backbone_.owner[cell] == kNone && i < snapshot_->variables.size(); ++i) {
      const Address address = snapshot_->variables[i];
      if (address.cell == cell && !is_named(address))
        offer({{corpus_.groups[snapshot_->group].variables[i], true}, address, 0, kNone});
    }
  }

  void add_cell(uint32_t cell) {
    start_clause(cell);
    for (size_t port = 0; port < corpus_.layouts[clause_.record].ports.size(); ++port)
      clause_.cell.push_back(clause_.variable_count++);
    offer_references_to(cell);
    for (const uint32_t edge : corpus_.edges_of(cell)) {
      const Address target = corpus_.edges[edge];
      if (backbone_.owns(edge, target)) {
        clause_.cell.push_back(clause_.variable_count++);
        call_next_subtree(clause_.cell.back());
        continue;
      }
      const uint32_t role = corpus_.role_of(cell, edge);
      clause_.cell.push_back(term(role, target));
      if (target.is_cell() || target.cell == Address::kOutside) offer({{role, false}, target});
    }
    if (clause_.calls.size() > kMostCalls) throw GiveUp(fmt::format("a cell owns more than {} others", kMostCalls));
    if (crossings_.size() > kMostCrossings) find_unbounded();

    const Context& context = contexts_[cell];
    words_.assign(
        {kNone, intact_, context.role, context.turn, context.odd, context.is_root ? snapshot_->group : kNone});
    clause_.head.push_back(1 + entry_of(cell).port);
    for (const Crossing& crossing : crossings_) {
      clause_.head.push_back(term(crossing.parameter.role, crossing.target));
      words_.insert(words_.end(), {crossing.parameter.role, crossing.parameter.inward});
    }
    const PredicateId id{nonterminals_.intern(words_)};
    if (id.index == result_.grammar.size()) {
      result_.grammar.add({.parameters = {Parameter()}, .intact = intact_, .context = context});
      for (const Crossing& crossing : crossings_) result_.grammar[id].parameters.push_back(crossing.parameter);
    }
    note_clause(id);
    waiting_.push_back({id, count(crossings_)});
    waiting_crossings_.insert(waiting_crossings_.end(), crossings_.begin(), crossings_.end());
  }

  void find_unbounded() {
    for (const Crossing& crossing : crossings_) {
      const auto alike = std::ranges::count_if(crossings_, [&](const Crossing& other) {
        return other.parameter == crossing.parameter && !is_named(other.target);
      });
      if (alike > kMostCrossings) result_.unbounded.push_back(crossing.parameter.role);
    }
  }

  void add_snapshot(const Vars& roots) {
    start_clause(kNone);
    const Vars& roles = corpus_.groups[snapshot_->group].variables;
    for (size_t i = 0; i < roles.size(); ++i) clause_.head.push_back(term(roles[i], snapshot_->variables[i]));
    for (const uint32_t root : roots) call_next_subtree(term(kNone, entry_of(root)));
    words_.assign({snapshot_->group});
    const PredicateId id{nonterminals_.intern(words_)};
    if (id.index == result_.grammar.size()) {
      result_.grammar.add({.group = snapshot_->group});
      for (const uint32_t role : roles) result_.grammar[id].parameters.push_back({role, false});
    }
    note_clause(id);
  }

  void note_clause(PredicateId id) {
    encode(id, clause_, words_);
    const uint32_t number = clauses_.intern(words_);
    if (number == places_.size()) {
      std::vector<Clause>& clauses = result_.grammar[id].clauses;
      places_.push_back({id, count(clauses)});
      clauses.emplace_back(clause_).uses = {{id.index}};
    }
    occurrences_.push_back({number, cell_ == kNone ? 0 : paths_[cell_]});
  }

  /// The snapshots of one run mostly repeat each other, and a repetition is no evidence. So there a clause counts once
  /// at each path. A snapshot is taken to be of a run if it has a place, or if it is much like the one before.
  void count_uses(size_t snapshot) {
    std::vector<bool> is_repeated(occurrences_.size());
    size_t as_before = 0;
    for (size_t i = 0; i < occurrences_.size() && corpus_.snapshots.size() > 1; ++i) {
      const auto [last, is_new] =
          last_seen_.try_emplace(uint64_t{occurrences_[i].clause} << 32U | occurrences_[i].path);
      is_repeated[i] = !is_new;
      as_before += !is_new && last->second + 1 == snapshot ? 1 : 0;
      last->second = snapshot;
    }
    const bool is_of_run = !corpus_.groups[snapshot_->group].place.empty() ||
                           4 * as_before >= 3 * std::max(occurrences_.size(), occurrences_before_);
    for (size_t i = 0; i < occurrences_.size(); ++i) {
      const RuleRef place = places_[occurrences_[i].clause];
      result_.grammar[place.predicate].clauses[place.index].uses[0].times += is_of_run && is_repeated[i] ? 0 : 1;
    }
    occurrences_before_ = occurrences_.size();
    occurrences_.clear();
  }

  const Corpus& corpus_;
  const Backbone& backbone_;
  Budget& budget_;
  std::vector<Context> contexts_;
  std::vector<uint32_t> paths_;              ///< a hash of the fields from its root to each cell
  std::vector<int64_t> surplus_references_;  ///< for each role: how much more often it refers than owns
  std::vector<uint32_t> first_reference_;
  std::vector<Reference> references_;  ///< by target

  const Snapshot* snapshot_ = nullptr;
  bool intact_ = true;
  std::vector<Subtree> waiting_;
  std::vector<Crossing> waiting_crossings_;

  uint32_t cell_ = kNone;  ///< of the clause being built
  Clause clause_;
  std::vector<Term> terms_;
  std::vector<Crossing> crossings_;
  Words words_;

  Interner nonterminals_;
  Interner clauses_;
  std::vector<RuleRef> places_;          ///< of the clauses
  std::vector<Occurrence> occurrences_;  ///< in this snapshot
  size_t occurrences_before_ = 0;
  absl::flat_hash_map<uint64_t, uint32_t> last_seen_;  ///< for each occurrence: a snapshot
  Transcription result_;
};

}  // namespace

Transcription transcribe(const Corpus& corpus, const Backbone& backbone, Budget& budget) {
  return Transcriber(corpus, backbone, budget).run();
}

}  // namespace cairn::infer
