// The figures of the library in docs/figures.md.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <span>

#include "cairn/cairn.hpp"

namespace cairn::harness {
namespace {

struct Entailment {
  std::string_view left;
  std::string_view right;
  bool valid;
};

/// What a verifier asks at the steps of list programs, and the same with a premise missing or a pointer wrong.
constexpr Entailment kLists[] = {
    {"lseg(x, y) * lseg(y, nil)", "lseg(x, nil)", true},
    {"lseg(x, y) * lseg(y, z)", "lseg(x, z)", false},
    {"x |-> sll_node{y} * lseg(y, z) * x != z", "lseg(x, z)", true},
    {"x |-> sll_node{y} * lseg(y, z)", "lseg(x, z)", false},
    {"lseg(h, p) * p |-> sll_node{c} * c |-> sll_node{n} * lseg(n, nil)",
     "lseg(h, c) * c |-> sll_node{n} * lseg(n, nil)", true},
    {"lseg(h, p) * p |-> sll_node{c} * lseg(c, nil)", "lseg(h, c) * lseg(c, nil)", true},
    {"lseg(h, p) * p |-> sll_node{c}", "lseg(h, c)", false},
    {"x == y", "lseg(x, y)", true},
    {"lseg(x, y)", "lseg(y, x)", false},
    {"lseg(x, y) * x != y", "x |-> sll_node{y}", false},
    {"lseg(a, b) * lseg(b, c) * lseg(c, nil)", "lseg(a, c) * lseg(c, nil)", true},
    {"lseg(a, nil) * lseg(b, nil)", "lseg(a, nil)", false},
    {"x |-> sll_node{y} * y |-> sll_node{z} * z |-> sll_node{nil}", "lseg(x, nil)", true},
    {"x |-> sll_node{y} * y |-> sll_node{x}", "lseg(x, x)", false},
    {"lseg(x, y) * sll(y)", "sll(x)", true},
    {"lseg(x, y) * sll(z)", "sll(x)", false},
    {"x |-> sll_node{r} * sll(r) * sll(n)", "sll(x) * sll(n)", true},
    {"x |-> sll_node{n} * sll(r) * sll(n)", "sll(x)", false},
    {"sll(x)", "lseg(x, nil)", true},
    {"sll(x)", "lseg(x, y) * sll(y)", false},
    {"sll(x) * x != nil", "exists n: x |-> sll_node{n} * sll(n)", true},
    {"sll(x)", "exists n: x |-> sll_node{n} * sll(n)", false},
    {"lseg(h, t) * t |-> sll_node{u} * u |-> sll_node{nil}", "sll(h)", true},
    {"lseg(h, t) * t |-> sll_node{h}", "sll(h)", false},
};

/// These are beyond the procedure for list segments.
constexpr Entailment kDoublyLinkedAndNested[] = {
    {"x |-> dll_node{y, nil} * dll(y, x)", "dll(x, nil)", true},
    {"x |-> dll_node{y, nil} * dll(y, nil)", "dll(x, nil)", false},
    {"dlseg(a, nil, b, c) * dll(c, b)", "dll(a, nil)", true},
    {"dlseg(a, nil, b, c) * dll(c, a)", "dll(a, nil)", false},
    {"nested_lseg(x, y) * nested_list(y)", "nested_list(x)", true},
    {"nested_lseg(x, y) * nested_lseg(y, z)", "nested_lseg(x, z)", false},
    {"lseg(x, y) * y |-> sll_node{x}", "cyclic_list(y)", true},
    {"cyclic_list(x)", "lseg(x, x)", false},
};

/// Each question is read from its text, and its proof or countermodel is checked.
void library_entailments(benchmark::State& state, std::span<const Entailment> entailments) {
  const auto definitions = api::Definitions::from_text("import <lists>; import <dlists>;");
  while (state.KeepRunningBatch(std::ssize(entailments))) {
    for (const auto& [left, right, valid] : entailments) {
      const api::Answer answer = definitions.entails(left, right);
      if (answer.verdict() != (valid ? api::Verdict::yes : api::Verdict::no) || answer.proof_checked() != valid)
        return state.SkipWithError(fmt::format("{} |- {}: {}", left, right, answer.reason()).c_str());
    }
  }
  state.SetItemsProcessed(state.iterations());
}

BENCHMARK_CAPTURE(library_entailments, lists, kLists)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(library_entailments, doubly_linked_and_nested, kDoublyLinkedAndNested)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace cairn::harness
