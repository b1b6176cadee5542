#include "analysis/safety/refinement.hpp"

#include <algorithm>
#include <ranges>

#include "analysis/safety/ladder.hpp"

namespace cairn::analysis {
namespace {

/// Each variable that is split multiplies the states, and the latest tests of a path matter most.
constexpr size_t kSplitAtOnce = 4;
constexpr unsigned kMostSplittings = 3;
constexpr uint32_t kSmallTable = 8;
constexpr unsigned kFewPaths = 4;
constexpr unsigned kManyPaths = 2048;
constexpr uint64_t kEvidenceSteps = 10000;
constexpr unsigned kTurnsForLists = 3;
constexpr unsigned kTurnsForTrees = 15;
/// The first so many rungs tell cells apart by their links and their data, and prove most programs that do not compute.
constexpr unsigned kCoarseRungs = 4;

bool computes(const Subject& subject) {
  using program::Op;
  const auto does = [](const program::Instruction& one) {
    return one.op == Op::add || one.op == Op::subtract ||
           (is_comparison(one.op) && one.op > Op::unequal &&
            std::ranges::all_of(one.operands, &program::Operand::is_register));
  };
  return std::ranges::any_of(subject.program.functions, [&](const program::Function& function) {
    return !function.is_library() && std::ranges::any_of(function.code, does);
  });
}

bool has_small_table(const Explorer& explorer) {
  const auto is_small_table = [](const Object& cell) { return is_table(cell, kSmallTable); };
  return std::ranges::any_of(std::views::iota(0U, static_cast<uint32_t>(explorer.size())), [&](uint32_t number) {
    return std::ranges::any_of(explorer.checkpoint(number).first->objects, is_small_table);
  });
}

}  // namespace

Refinement::Refinement(const Subject& subject, Links& links, bool is_shown, Budget& budget)
    : subject_(subject), links_(links), is_shown_(is_shown), budget_(budget), computes_(computes(subject)) {
  const std::vector<Precision> shapes = precisions(subject);
  auto next = shapes.begin();
  const auto add_shapes = [&](ptrdiff_t many) {
    for (; many > 0 && next != shapes.end(); --many, ++next)
      ladder_.emplace_back(*next, ladder_.empty() || next->grammar ? Need::nothing : Need::parts);
  };
  if (shapes[0].grammar) {
    add_shapes(std::ssize(shapes));
    return;
  }
  const forest::Distinctions by_data{.fields = true, .data = forest::Data::root};
  add_shapes(1);
  if (computes_) ladder_.push_back({{.data = false, .lengths = true}, Need::lengths});
  add_shapes(3);
  ladder_.push_back({{.fine_arrays = true}, Need::arrays});
  ladder_.push_back({{.trees = by_data, .splits_all = true, .counters = 1}, Need::numbers});
  ladder_.push_back({{.trees = by_data, .lengths = true, .pinned = true}, Need::lengths});
  ladder_.push_back({{.enumerated = 256}, Need::arrays});
  // Two lists may be as long as each other without any counter.
  ladder_.push_back({{.data = false, .lengths = true}, Need::parts});
  add_shapes(std::ssize(shapes));
  ladder_.push_back({{.fine_arrays = true, .enumerated = 256, .splits_all = true, .counters = shapes.back().counters},
                     Need::numbers});
}

void Refinement::add_gauges() {
  has_gauges_ = true;
  GaugeEvidence evidence(subject_.program, links_);
  ExactShapes shapes(links_, &evidence);
  Monitor monitor;
  Explorer exact(subject_, Property::termination, shapes, {}, monitor, budget_);
  exact.start(subject_.initial_state());
  for (unsigned turn = 0; turn < (evidence.has_trees() ? kTurnsForTrees : kTurnsForLists); ++turn) {
    try {
      if (!budget_.venture(4 * kEvidenceSteps, [&] { exact.run(kEvidenceSteps); })) break;
    } catch (const Alarm&) {
      continue;
    }
  }
  const std::vector<GaugeChoice> choices = evidence.choices();
  for (const GaugeChoice& choice : std::views::reverse(choices)) {
    const Precision gauged{.data = false, .pinned = true, .paths = kManyPaths, .owning = false, .gauge = choice};
    // A flag may say whether the keys are in order yet.
    Precision by_flags = gauged;
    by_flags.splits_all = true;
    by_flags.counters = 1;
    ladder_.emplace(
        ladder_.begin() + std::min<ptrdiff_t>(std::ssize(ladder_), choice.kind == GaugeChoice::Kind::order ? 3 : 0),
        by_flags, Need::nothing);
    // Counters are commoner than keys, but a balanced tree is hard to mistake.
    const bool waits = choice.kind == GaugeChoice::Kind::order && !ladder_.empty() && ladder_[0].first.lengths;
    ladder_.emplace(ladder_.begin() + (waits ? 1 : 0), gauged, Need::nothing);
  }
}

bool Refinement::is_met(Need need) const {
  switch (need) {
    case Need::parts: return losses_.parts;
    case Need::lengths: return losses_.parts && tests_numbers_;
    case Need::arrays: return losses_.arrays;
    case Need::numbers: return is_refuted_ || losses_.arrays;
    default: return true;
  }
}

std::optional<Precision> Refinement::next() {
  Precision precision;
  if (retries_.empty()) {
    const bool may_be_gauged = !subject_.program.semantics.checks_initialisation &&
                               (subject_.shapes == nullptr || subject_.shapes->choice() != DomainChoice::grammar);
    if (!has_gauges_ && may_be_gauged && is_met(Need::lengths) && (computes_ || rungs_taken_ >= kCoarseRungs))
      add_gauges();
    ++rungs_taken_;
    const auto found = std::ranges::find_if(ladder_, [&](const auto& rung) { return is_met(rung.second); });
    if (found == ladder_.end()) return std::nullopt;
    precision = std::move(found->first);
    ladder_.erase(found);
    if (precision.lengths)
      std::erase_if(ladder_,
                    [&](const auto& rung) { return rung.first.lengths && rung.first.pinned == precision.pinned; });
  } else {
    precision = std::move(retries_.front());
    retries_.pop_front();
  }
  // A counter that follows a length must stay a symbol.
  if (!precision.lengths && !precision.gauge && precision.tabulated == 0) precision.split = split_;
  precision.glimpses = !is_shown_;
  precision.whole_heap = whole_heap_;
  precision.summaries = summaries_;
  precision.owning = precision.owning && !is_shown_;
  if (!joins_paths_ && (precision.splits_all || precision.trees.fields || precision.trees.top)) {
    precision.paths = kManyPaths;
    precision.owning = false;
  }
  return precision;
}

void Refinement::note(const Explorer::Losses& losses) {
  losses_.parts = losses_.parts || losses.parts;
  losses_.arrays = losses_.arrays || losses.arrays;
}

void Refinement::note_excess(const Precision& precision) {
  losses_.parts = true;
  // The cells' own data may be what keeps the shapes regular.
  if (!precision.data)
    std::ranges::stable_partition(
        ladder_, [](const auto& rung) { return rung.first.data || rung.first.gauge || rung.first.grammar; });
}

void Refinement::learn(const Precision& refuted, const Alarm& alarm, const Explorer& explorer) {
  const Explorer::Losses& losses = explorer.losses();
  note(losses);
  is_refuted_ = true;
  if (alarm.kind == Alarm::Kind::foreign && (!refuted.whole_heap || losses.summaries)) {
    (refuted.whole_heap ? summaries_ : whole_heap_) = !refuted.whole_heap;
    retries_.push_front(refuted);
    return;
  }
  if (!has_tables_ && !refuted.grammar && has_small_table(explorer)) {
    has_tables_ = true;
    // Each access has several cases, which are best joined again soon.
    retries_.push_front({.tabulated = kSmallTable, .paths = kFewPaths});
  }
  const std::vector<VariableName> tested = explorer.traces().tested(alarm.trace);
  tests_numbers_ = tests_numbers_ || !tested.empty();
  const size_t known = split_.size();
  for (const VariableName name : tested) {
    if (name != kNone && splittings_ < kMostSplittings && !refuted.splits_all && !refuted.lengths && !refuted.gauge &&
        split_.size() < known + kSplitAtOnce)
      split_.insert(name);
  }
  if (split_.size() > known) {
    ++splittings_;
    retries_.push_back(refuted);
    return;
  }
  if (losses.merges || losses.owning) joins_paths_ = false;
  if (losses.summaries && std::exchange(summaries_, false)) retries_.push_back(refuted);
  if (alarm.kind == Alarm::Kind::leak && !refuted.dead_variables) {
    // The block may have been held by a variable that was dropped as dead. That is rarer than a coarse shape.
    Precision retry = refuted;
    retry.dead_variables = true;
    ladder_.insert(ladder_.begin() + std::min<ptrdiff_t>(std::ssize(ladder_), 3), {retry, Need::nothing});
  }
}

}  // namespace cairn::analysis
