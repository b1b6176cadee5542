// `cairn infer` on the snapshots of a run.
#include <gtest/gtest.h>

#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

TEST(Infer, ThePlacesOfARunShareOnePredicateForEachStructure) {
  const Sandbox sandbox;
  const std::string program = source_path("tests/infer/recorded.c");
  ASSERT_EQ(sandbox.cairn({"run", program, "--cflag=-DHEADERS", "--record", "heaps"}).status, 0);
  ASSERT_EQ(sandbox.cairn({"infer", "heaps", "-o", "learned.sl"}).status, 0);
  const std::string learned = sandbox.read("learned.sl");
  for (const char* part :
       {"pred chain(chain_t *x) =", "chain_nodes(head, nil, tail, len);", "chain_nodes(next, x, tail, cells - 1)",
        "pred chain_push_exit(_ChainEntry *result, chain_t *chain, value) =\n     chain_with(chain, result)",
        "cursor |-> cursor{.at = at} * chain_nodes_with(first, nil, _, _, at)"})
    EXPECT_CONTAINS(learned, part);
  for (const char* part : {"_part", "header", "checked_"}) EXPECT_FALSE(contains(learned, part)) << learned;
  EXPECT_EQ(sandbox.cairn({"match", "learned.sl", "heaps/chain_push_exit.json", "--pred", "chain_push_exit"}).status,
            0);
  EXPECT_EQ(sandbox.cairn({"infer", "heaps/chain_last_entry.json", "--to", "attestor"}).status, 0);

  const auto verdict = [&](const char* function) {
    return sandbox.cairn({"analyze", program, "--entry", function, "--infer-pre", "heaps", "--json"}).verdicts();
  };
  EXPECT_EQ(verdict("chain_last"), "true");
  EXPECT_EQ(verdict("chain_clear"), "unknown");
}

}  // namespace
}  // namespace cairn::harness
