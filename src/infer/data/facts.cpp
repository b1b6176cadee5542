#include "infer/data/facts.hpp"

#include <algorithm>
#include <cctype>
#include <set>

namespace cairn::infer {

namespace {

/// An extreme is a bound if so many cells of one heap have it. The snapshots of a run repeat each other's cells.
constexpr uint32_t kCellsAtBound = 4;
/// So many different pairs of neighbours are in order by chance once in 720 lists.
constexpr size_t kPairsInOrder = 5;
constexpr int64_t kLeastHeight = 3;

/// With such a name, a field that always agrees with a count needs no further evidence.
bool is_named_as_count(std::string name) {
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return std::ranges::any_of(std::array{"len", "size", "count", "num"},
                             [&](const char* word) { return name.find(word) != std::string::npos; });
}

class FactFinder {
 public:
  FactFinder(const Corpus& corpus, const std::vector<Sample>& samples, const Backbone& backbone,
             const std::vector<PredicateId>& describers, const Definitions& definitions, Budget& budget)
      : corpus_(corpus),
        samples_(samples),
        backbone_(backbone),
        describers_(describers),
        definitions_(definitions),
        budget_(budget) {}

  Facts run() {
    std::map<std::pair<RecordId, PredicateId>, std::vector<uint32_t>> groups;
    for (auto cell = backbone_.preorder.rbegin(); cell != backbone_.preorder.rend(); ++cell)
      groups[{corpus_.record_of[*cell], describers_[*cell]}].push_back(*cell);
    for (const RecordId record : corpus_.records.ids()) {
      for (const uint32_t field : corpus_.layouts[record].numbers) {
        read_values(record, field);
        for (const auto& [key, cells] : groups) {
          if (key.first != record) continue;
          budget_.tick(cells.size());
          subject_ = {key.second, record, field};
          cells_ = cells;
          if (find_count() || find_height()) continue;
          find_order();
          find_range();
        }
      }
    }
    return std::move(facts_);
  }

 private:
  void read_values(RecordId record, uint32_t field) {
    values_.resize(corpus_.cell_count());
    uint32_t cell = 0;
    for (const Sample& sample : samples_) {
      for (const uint32_t location : cell_locations(sample.heap)) {
        if (corpus_.record_of[cell++] != record) continue;
        const std::vector<std::string>& names = sample.heap.types[sample.heap.type_of(location)].fields;
        const auto named = std::ranges::find(names, corpus_.records[record].fields[field].name);
        values_[cell - 1] = sample.heap.fields(location)[named == names.end() ? field : named - names.begin()].number;
      }
    }
  }

  const Vars& links() const { return corpus_.layouts[subject_.record].links; }

  /// The cell that a link owns, by the link's place in the layout, or kNone.
  uint32_t child(uint32_t cell, size_t place) const {
    const uint32_t edge = corpus_.first_edge[cell] + place;
    return backbone_.owns(edge, corpus_.edges[edge]) ? corpus_.edges[edge].cell : kNone;
  }

  /// The places of the links by which the predicate calls itself. None unless each of its rules has at most one cell,
  /// and nothing else leads back to it.
  Vars recursive_links() const {
    std::set<uint32_t> places;
    for (const Formula& rule : definitions_.predicates[subject_.predicate].rules) {
      if (rule.cells.size() > 1 || (rule.cells.empty() ? !rule.calls.empty() : rule.cells[0].record != subject_.record))
        return {};
      for (const Call& call : rule.calls) {
        const auto* link =
            std::ranges::find(links(), call.arguments[0], [&](uint32_t field) { return rule.cells[0].values[field]; });
        if (call.predicate == subject_.predicate && link != links().end()) {
          places.insert(link - links().begin());
        } else if (std::ranges::count(definitions_.reachable_from(Atoms{.calls = {call}}), subject_.predicate) > 0) {
          return {};
        }
      }
    }
    return {places.begin(), places.end()};
  }

  /// For each position of the preorder, how many cells of the record come before it.
  const std::vector<uint32_t>& cells_before(RecordId record) {
    std::vector<uint32_t>& sums = cells_before_[record];
    if (!sums.empty()) return sums;
    sums.push_back(0);
    for (const uint32_t cell : backbone_.preorder)
      sums.push_back(sums.back() + (corpus_.record_of[cell] == record ? 1 : 0));
    return sums;
  }

  bool find_count() {
    const bool is_named = is_named_as_count(corpus_.records[subject_.record].fields[subject_.field].name);
    const auto [least, most] =
        std::ranges::minmax(cells_ | std::views::transform([&](uint32_t cell) { return values_[cell]; }));
    if (least < 0 || most > corpus_.cell_count() || (!is_named && (most < 2 || least == most))) return false;
    // Without an element in any sample, a count is all that keeps the field from holding anything.
    if (most == 0 &&
        std::ranges::any_of(cells_, [&](uint32_t cell) { return backbone_.end[cell] > backbone_.position[cell] + 1; }))
      return false;
    if (most == 0) return !links().empty() && (facts_.counts.push_back({subject_}), true);
    for (const RecordId counted : corpus_.records.ids()) {
      // The keys of a list are often 1, 2, 3 and so on.
      if (counted == subject_.record && !is_named && recursive_links().size() < 2) continue;
      const std::vector<uint32_t>& before = cells_before(counted);
      for (size_t place = links().size() + 1; place-- > 0;) {
        const bool is_whole = place == links().size();
        const auto agrees = [&](uint32_t cell) {
          const uint32_t root = is_whole ? cell : child(cell, place);
          return values_[cell] == (root == kNone ? 0 : before[backbone_.end[root]] - before[backbone_.position[root]]);
        };
        if (!std::ranges::all_of(cells_, agrees)) continue;
        facts_.counts.push_back({subject_, counted, is_whole ? kNone : links()[place]});
        return true;
      }
    }
    return false;
  }

  template <class Fact>
  bool has_fact_already(const std::vector<Fact>& facts) const {
    return std::ranges::count(facts, subject_.predicate, &Subject::predicate) > 0;
  }

  bool find_height() {
    const Vars places = recursive_links();
    if (places.size() != 2 || has_fact_already(facts_.heights)) return false;
    std::vector<int64_t> heights(corpus_.cell_count());
    std::array<bool, 4> agrees{true, true, true, true};  // the height, one less, and the two differences
    int64_t greatest = 0;
    int64_t greatest_difference = 0;
    for (const uint32_t cell : cells_) {
      const auto height = [&](uint32_t place) { return child(cell, place) == kNone ? 0 : heights[child(cell, place)]; };
      const int64_t difference = height(places[1]) - height(places[0]);
      heights[cell] = 1 + std::max(height(places[0]), height(places[1]));
      const std::array candidates{heights[cell], heights[cell] - 1, difference, -difference};
      for (size_t i = 0; i < agrees.size(); ++i) agrees[i] = agrees[i] && values_[cell] == candidates[i];
      greatest = std::max(greatest, heights[cell]);
      greatest_difference = std::max(greatest_difference, std::abs(difference));
    }
    const int64_t found = std::ranges::find(agrees, true) - agrees.begin();
    if (found == std::ssize(agrees) || greatest < kLeastHeight || (found >= 2 && greatest_difference == 0))
      return false;
    HeightFact fact{subject_, {links()[places[0]], links()[places[1]]}};
    if (found < 2) fact.offset = -found;
    if (found == 3) std::swap(fact.links[0], fact.links[1]);
    fact.is_balanced = greatest_difference <= 1 && greatest > kLeastHeight;
    facts_.heights.push_back(fact);
    return true;
  }

  void find_order() {
    const Vars places = recursive_links();
    if (places.empty() || has_fact_already(facts_.orders)) return;
    struct Evidence {
      bool has_greater = false;
      bool has_less = false;
      bool has_equal = false;
    };
    std::vector<Evidence> evidence(places.size());
    std::vector<std::pair<int64_t, int64_t>> extremes(corpus_.cell_count());
    std::set<std::pair<int64_t, int64_t>> pairs;
    for (const uint32_t cell : cells_) {
      const int64_t value = values_[cell];
      auto& [least, most] = extremes[cell] = {value, value};
      for (size_t i = 0; i < places.size(); ++i) {
        const uint32_t below = child(cell, places[i]);
        if (below == kNone || describers_[below] != subject_.predicate) continue;
        const auto [low, high] = extremes[below];
        evidence[i] = {evidence[i].has_greater || high > value, evidence[i].has_less || low < value,
                       evidence[i].has_equal || low == value || high == value};
        if (evidence[i].has_greater && evidence[i].has_less) return;
        if (values_[below] != value && pairs.size() < kPairsInOrder) pairs.emplace(value, values_[below]);
        least = std::min(least, low);
        most = std::max(most, high);
      }
    }
    OrderFact fact{subject_};
    for (size_t i = 0; i < places.size(); ++i) {
      if (evidence[i].has_greater == evidence[i].has_less) return;
      fact.ascends[links()[places[i]]] = evidence[i].has_greater;
    }
    // Only a search tree has a reason to keep each key once.
    fact.is_strict = places.size() == 2 && evidence[0].has_less != evidence[1].has_less &&
                     std::ranges::none_of(evidence, &Evidence::has_equal);
    if (pairs.size() == kPairsInOrder) facts_.orders.push_back(std::move(fact));
  }

  void find_range() {
    const auto [least, most] =
        std::ranges::minmax(cells_ | std::views::transform([&](uint32_t cell) { return values_[cell]; }));
    const auto as_bound = [&](int64_t extreme) -> std::optional<int64_t> {
      std::map<const Snapshot*, uint32_t> times;
      for (const uint32_t cell : cells_) {
        if (values_[cell] != extreme) continue;
        if (++times[&*std::ranges::upper_bound(corpus_.snapshots, cell, {}, &Snapshot::end_cell)] == kCellsAtBound)
          return extreme;
      }
      return std::nullopt;
    };
    // A field that never changes is mostly one that the run does not use, and a large number may be the bits of a
    // float.
    if (least == most || least < INT32_MIN || most > INT16_MAX) return;
    const RangeFact fact{subject_, as_bound(least), as_bound(most)};
    if (fact.least || fact.most) facts_.ranges.push_back(fact);
  }

  const Corpus& corpus_;
  const std::vector<Sample>& samples_;
  const Backbone& backbone_;
  const std::vector<PredicateId>& describers_;
  const Definitions& definitions_;
  Budget& budget_;
  std::map<RecordId, std::vector<uint32_t>> cells_before_;
  Subject subject_;
  std::span<const uint32_t> cells_;  ///< of the subject, each after those that it owns
  std::vector<int64_t> values_;      ///< of its field, by the cell
  Facts facts_;
};

}  // namespace

Facts find_facts(const Corpus& corpus, const std::vector<Sample>& samples, const Backbone& backbone,
                 const std::vector<PredicateId>& describers, const Definitions& definitions, Budget& budget) {
  return FactFinder(corpus, samples, backbone, describers, definitions, budget).run();
}

}  // namespace cairn::infer
