// Threads give the answers that one thread gives. `make threads` runs this under ThreadSanitizer.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <latch>
#include <thread>

#include "cairn/cairn.hpp"
#include "harness/families.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

constexpr size_t kThreads = 4;

TEST(Threads, ShareDefinitionsAndAnswers) {
  const auto lists = api::Definitions::from_text("import <lists>; import <dlists>; import <trees>;");
  const auto smtlib = api::Definitions::from_file(source_path("examples/lasso.smt2"));
  const api::Answer shared = lists.entails("lseg(x, y) * lseg(y, z)", "lseg(x, z)");
  const std::string heap = doubly_linked_list(20, HeapFormat::json);
  const api::Cancellation unused;
  const std::vector<std::pair<api::Verdict, std::function<api::Answer()>>> questions = {
      {api::Verdict::no, [&] { return api::Answer(shared); }},
      {api::Verdict::yes,
       [&] { return lists.entails("lseg_length(x, y, n) && n > 1", "lseg_length(x, y, n) && n > 0"); }},
      {api::Verdict::yes, [&] { return lists.entails("lseg(x, y) * sll(y)", "sll(x)", {.cancellation = &unused}); }},
      {api::Verdict::yes, [&] { return lists.entails("dlseg(a, nil, b, c) * dll(c, b)", "dll(a, nil)"); }},
      {api::Verdict::no, [&] { return lists.entails("x == nil || x |-> (a, b, c, d, e)", "sll(x)"); }},
      {api::Verdict::error, [&] { return lists.entails("missing(x)", "emp"); }},
      {api::Verdict::no, [&] { return smtlib.entails("(ls a b)", "(ls b a)"); }},
      {api::Verdict::yes, [&] { return lists.satisfiable("lseg_length(x, y, 4)", {.megabytes = 1U << 20U}); }},
      {api::Verdict::no, [&] { return lists.check(api::Quantifier::every, "acyclic", "dll(x, nil)"); }},
      {api::Verdict::yes, [&] { return lists.match(heap, "dll(x, nil)"); }},
      {api::Verdict::yes, [&] { return api::Definitions::infer(heap).match(heap); }},
  };
  const auto ask_all = [&] {
    std::string transcript;
    for (const auto& [expected, ask] : questions) {
      const api::Answer answer = ask();
      EXPECT_EQ(answer.verdict(), expected) << answer.reason() << " after\n" << transcript;
      transcript += answer.reason() + answer.heap() + answer.unfolding() + "\n";
    }
    return transcript;
  };
  // The threads go first, so that they race for whatever is made at its first use.
  std::vector<std::string> transcripts(kThreads);
  {
    std::latch start(kThreads);
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (std::string& transcript : transcripts) {
      threads.emplace_back([&] {
        start.arrive_and_wait();
        transcript = ask_all();
      });
    }
  }
  EXPECT_EQ(transcripts, std::vector(kThreads, ask_all()));
}

/// Each input is given twice. `verdicts` are those of one round.
void expect_the_same_with(const Arguments& threads, Arguments command, const Arguments& inputs,
                          const std::string& verdicts) {
  for (int round = 0; round < 2; ++round) {
    for (const std::string& input : inputs) command.push_back(source_path("examples/" + input));
  }
  command.insert(command.end(), {"--json", "--timeout", "250", "--memory", "1000000"});
  const Sandbox sandbox;
  const Outcome alone = sandbox.cairn(command);
  command.insert(command.end(), threads.begin(), threads.end());
  const Outcome together = sandbox.cairn(command);
  EXPECT_EQ(together.verdicts(), verdicts + " " + verdicts);
  EXPECT_EQ(together.out, alone.out);
  EXPECT_EQ(together.status, alone.status);
}

TEST(Threads, CheckJobs) {
  expect_the_same_with({"--jobs", "4"}, {"check"}, {"queue.sl", "dll.defs", "missing.sl", "tree.sid"},
                       "report report error report");
}

TEST(Threads, SolveJobs) {
  expect_the_same_with({"--jobs", "4"}, {"solve"}, {"entailments.sl", "append.sl", "lasso.smt2"},
                       "valid valid invalid valid sat unsat");
}

TEST(Threads, MatchJobs) {
  expect_the_same_with({"--jobs", "4"}, {"match", source_path("examples/queue.sl"), "--explain"},
                       {"heaps/queue.json", "heaps/stale-tail.json"}, "true false");
}

TEST(Threads, VerifyJobs) {
  expect_the_same_with({"--jobs", "4"}, {"verify"}, {"viper/search.vpr", "viper/replace-faulty.vpr"}, "true false");
}

TEST(Threads, ParallelVerifiers) {
  expect_the_same_with({"--numberOfParallelVerifiers", "4"}, {"verify"},
                       {"viper/buffers.vpr", "viper/buffers-faulty.vpr"}, "true false");
}

}  // namespace
}  // namespace cairn::harness
