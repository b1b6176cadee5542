#include "infer/random_shapes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "logic/notation.hpp"
#include "solver/model.hpp"

namespace cairn::harness {

namespace {

/// A predicate `pN(x, up, owner, end, last)`, with its struct. Not every kind uses every parameter.
class Level {
 public:
  enum Kind { optional_children, ring, with_last, full, linked_leaves };

  Level(uint32_t number, Generator& random)
      : number_(number),
        kind_(static_cast<Kind>(random.below(5))),
        has_up_(random.chance(40)),
        has_owner_(random.chance(30)) {
    children_ = kind_ == optional_children ? 1 + random.below(3) : kind_ >= full ? 2 : 1;
  }

  /// The fields of an owner `x` that hold this level, and the call for them.
  std::pair<std::string, std::string> held() const {
    const bool needs_last = kind_ == with_last || kind_ == linked_leaves;
    return {needs_last ? ".below = s, .other = t" : ".below = s, .other = nil",
            fmt::format(" * p{}(s, x, x, {}, t)", number_, kind_ == ring ? "x" : "nil")};
  }

  std::string text(const Level* inner, Generator& random) const {
    std::vector<std::string> fields{"below", "other", "up", "owner", "link"};
    for (uint32_t child = 0; child < children_; ++child) fields.push_back(fmt::format("c{}", child));
    std::string text = fmt::format("struct t{} {{ int data;", number_);
    while (!fields.empty()) {
      std::swap(fields[random.below(fields.size())], fields.back());
      text += " void *" + fields.back() + ";";
      fields.pop_back();
    }
    const auto [held_fields, held_call] =
        inner != nullptr ? inner->held() : std::pair<std::string, std::string>(".below = nil, .other = nil", "");
    const auto rule = [&](const std::string& guard, bool is_leaf) {
      std::string cell = fmt::format("{}, .up = {}, .owner = {}, .link = {}", held_fields, has_up_ ? "up" : "nil",
                                     has_owner_ ? "owner" : "nil", is_leaf && kind_ == linked_leaves ? "end" : "nil");
      std::string calls = held_call;
      for (uint32_t child = 0; child < children_; ++child) {
        const std::string name = is_leaf ? "nil" : fmt::format("c{}", child);
        cell += fmt::format(", .c{} = {}", child, name);
        const char* ends = kind_ != linked_leaves ? "end, last" : child == 0 ? "m, last" : "end, m";
        if (!is_leaf) calls += fmt::format(" * p{}({}, x, owner, {})", number_, name, ends);
      }
      return fmt::format("exists s, t, m, c0, c1, c2: {}x |-> t{}{{{}}}{}", guard, number_, cell, calls);
    };
    const std::string base = kind_ <= ring ? "x == end" : rule(kind_ == full ? "" : "x == last * ", true);
    return text + fmt::format(" }};\npred p{}(x, up, owner, end, last) = {}\n || {};\n", number_, base,
                              rule(kind_ == ring ? "x != end * " : "", false));
  }

 private:
  uint32_t number_;
  Kind kind_;
  bool has_up_;
  bool has_owner_;
  uint32_t children_;
};

/// For each predicate, a rule that starts a smallest unfolding.
std::vector<uint32_t> smallest_rules(const Definitions& definitions) {
  std::vector<uint32_t> rules(definitions.predicates.size());
  std::vector<uint64_t> sizes(rules.size(), UINT32_MAX);
  for (size_t round = 0; round < rules.size(); ++round) {
    for (const PredicateId id : definitions.predicates.ids()) {
      for (uint32_t index = 0; index < definitions.predicates[id].rules.size(); ++index) {
        uint64_t size = 1 + definitions.rule({id, index}).cells.size();
        for (const Call& call : definitions.rule({id, index}).calls) size += sizes[call.predicate.index];
        if (size >= sizes[id.index]) continue;
        sizes[id.index] = size;
        rules[id.index] = index;
      }
    }
  }
  return rules;
}

}  // namespace

std::string random_shape(Generator& random) {
  std::vector<Level> levels;
  for (const uint32_t depth = 1 + random.below(3); levels.size() < depth;) levels.emplace_back(count(levels), random);
  const auto [fields, call] = levels[0].held();
  std::string text = fmt::format(
      "struct top {{ void *other; void *below; }};\npred whole(x) = exists s, t: x |-> top{{{}}}{};\n", fields, call);
  for (size_t i = 0; i < levels.size(); ++i)
    text += levels[i].text(i + 1 < levels.size() ? &levels[i + 1] : nullptr, random);
  return text;
}

Heap random_model(const Document& document, uint32_t cells, Generator& random) {
  const Definitions& definitions = document.definitions;
  const std::vector<uint32_t> smallest = smallest_rules(definitions);
  for (int attempt = 0; attempt < 100; ++attempt) {
    Formula formula = definitions.call_of(document.first_predicate);
    for (uint32_t step = 0; !formula.calls.empty(); ++step) {
      std::swap(formula.calls[random.below(formula.calls.size())], formula.calls.back());
      const Call call = formula.calls.back();
      formula.calls.pop_back();
      const std::vector<Formula>& rules = definitions.predicates[call.predicate].rules;
      const uint32_t least = smallest[call.predicate.index];
      uint32_t index = random.below(rules.size());
      if (index == least) index = random.below(rules.size());
      if (formula.cells.size() >= cells || step >= 4 * cells) index = least;
      const bool is_guarded = std::ranges::count(formula.distinct, call.arguments[0], &VarPair::left) > 0;
      if (is_guarded && rules[index].cells.empty()) index = (index + 1) % rules.size();
      formula.instantiate(rules[index], call.arguments);
    }
    if (std::optional<Heap> heap = solver::general_model(definitions, formula, {})) return std::move(*heap);
  }
  throw std::runtime_error("no random unfolding has a model");
}

}  // namespace cairn::harness
