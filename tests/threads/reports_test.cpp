// What the command says about the examples with threads.
#include <gtest/gtest.h>

#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

std::string threaded_example(const std::string& name) { return source_path("examples/c/threads/" + name + ".c"); }

TEST(LargeThreadExamples, AreSafeAndTheirPlantedBugsHappenNatively) {
  for (const auto& [name, symptom] :
       {std::pair("locked_set", "use-after-free"), {"treiber_stack", "use-after-free"}, {"worker_pool", "SEGV"}}) {
    SCOPED_TRACE(name);
    const Sandbox sandbox;
    const std::string file = threaded_example(name);
    EXPECT_EQ(sandbox.cairn({"analyze", "--json", file}).json("/verdict"), "true");
    const Outcome refuted = sandbox.cairn({"analyze", "--json", file, "--harness", "h.c", "--", "-DBUG"});
    ASSERT_EQ(refuted.json("/verdict"), "false");
    EXPECT_FALSE(contains(refuted.out, R"("thread":4)")) << "Three threads and main are enough.";
    const char* atomics = contains(sandbox.read("h.c"), "-fno-inline-atomics PROGRAM") ? "-fno-inline-atomics" : "-g";
    const Outcome built = sandbox.run(
        {"gcc", "-DBUG", "-fsanitize=address", "-fno-builtin", atomics, "-pthread", file, "h.c", "-o", "program"});
    ASSERT_EQ(built.status, 0) << built.err;
    EXPECT_CONTAINS(sandbox.run({"./program"}).err, symptom);
  }
}

TEST(ThreadReports, ShowTheScheduleInEachFormat) {
  const Sandbox sandbox;
  const std::string file = source_path("tests/programs/schedules/lost-update-of-an-atomic.c");
  const Outcome text =
      sandbox.cairn({"analyze", file, "--property", "unreach-call", "--html", "page.html", "--sarif", "log.sarif"});
  for (const char* part : {"schedule:", "thread 0 (main) runs", "thread 2 (add) runs", "and is interrupted"})
    EXPECT_CONTAINS(text.out, part);
  EXPECT_CONTAINS(sandbox.read("page.html"), "thread 2, line");
  const Outcome sarif{.out = sandbox.run({"tr", "-d", "\\n"}, sandbox.read("log.sarif")).out};
  EXPECT_EQ(sarif.json("/runs/0/results/0/codeFlows/0/threadFlows/2/id"), "thread 2");
  const Outcome json = sandbox.cairn({"analyze", "--json", file, "--property", "unreach-call"});
  EXPECT_EQ(json.json("/schedule/0/function"), "main");
}

TEST(ThreadReports, ShowWhatALockGuards) {
  const Sandbox sandbox;
  sandbox.write("p.c", R"c(#include <pthread.h>
    #include <stdlib.h>
    int __VERIFIER_nondet_int(void);
    struct node { struct node *next; } *top;
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    void *work(void *unused) {
      struct node *node = malloc(sizeof *node);
      pthread_mutex_lock(&mutex);
      node->next = top;
      top = node;
      pthread_mutex_unlock(&mutex);
      return unused;
    }
    int main(void) {
      for (pthread_t t; __VERIFIER_nondet_int(); pthread_detach(t)) pthread_create(&t, 0, work, 0);
      pthread_exit(0);
    })c");
  const Outcome outcome =
      sandbox.cairn({"analyze", "p.c", "--malloc-never-fails", "--invariants", "found.sl", "--html", "page.html"});
  EXPECT_CONTAINS(outcome.out, "The lock mutex guards top.");
  EXPECT_CONTAINS(sandbox.read("page.html"), "Lock invariants");
  sandbox.write("same.sl", R"(import "found.sl";
    pred sll(x) = x == nil || exists n: x |-> node{.next = n} * sll(n);
    prove "found": guarded_by_mutex(top) |- exists x: top |-> variable{.value = x} * sll(x);
    prove "expected": top |-> variable{.value = x} * sll(x) |- guarded_by_mutex(top);)");
  EXPECT_EQ(sandbox.cairn({"solve", "--json", "same.sl"}).verdicts(), "valid valid") << sandbox.read("found.sl");
}

TEST(ThreadReports, ShowWhatALockInABlockGuards) {
  const Sandbox sandbox;
  sandbox.write("p.c", R"c(#include <pthread.h>
    #include <stdlib.h>
    int __VERIFIER_nondet_int(void);
    struct node { struct node *next; };
    struct stack { struct node *top; pthread_spinlock_t lock; };
    void *work(void *given) {
      struct stack *stack = given;
      struct node *node = malloc(sizeof *node);
      pthread_spin_lock(&stack->lock);
      node->next = stack->top;
      stack->top = node;
      pthread_spin_unlock(&stack->lock);
      return 0;
    }
    struct stack *kept;
    int main(void) {
      kept = calloc(1, sizeof *kept);
      pthread_spin_init(&kept->lock, 0);
      for (pthread_t t; __VERIFIER_nondet_int(); pthread_detach(t)) pthread_create(&t, 0, work, kept);
      pthread_exit(0);
    })c");
  sandbox.cairn({"analyze", "p.c", "--malloc-never-fails", "--invariants", "found.sl"});
  sandbox.write("same.sl", R"(import "found.sl";
    pred sll(x) = x == nil || exists n: x |-> node{.next = n} * sll(n);
    prove "found": guarded_by_stack_lock(s) |- exists x: s |-> stack{.top = x} * sll(x);
    prove "not empty": guarded_by_stack_lock(s) |- s |-> stack{.top = nil};)");
  EXPECT_EQ(sandbox.cairn({"solve", "--json", "same.sl"}).verdicts(), "valid invalid") << sandbox.read("found.sl");
}

TEST(ThreadReports, SayWhichTurnsAHarnessCannotForce) {
  const Sandbox sandbox;
  const auto report = [&](const std::string& name) {
    return sandbox
        .cairn({"analyze", source_path("tests/programs/schedules/" + name), "--property", "unreach-call", "--rules",
                "sv-comp", "--harness", "h.c"})
        .out;
  };
  EXPECT_CONTAINS(report("lost-update.c"), "The harness cannot force the change of threads at ");
  EXPECT_FALSE(contains(report("lost-update-by-atomic-functions.c"), "The harness"));
}

TEST(ThreadReports, TheSearchForHiddenFaultsEndsWhenItStalls) {
  const std::string file = source_path("tests/programs/schedules/checked-in-another-section.c");
  const Outcome outcome = Sandbox().cairn({"analyze", "--json", "--stats", file, "--sarif", "log.sarif"});
  EXPECT_LT(std::stoll(outcome.json("/stats/steps")), 10'000'000);
}

TEST(ThreadReports, ATemporalFormulaIsUnknown) {
  const Outcome outcome = Sandbox().cairn({"analyze", "--json", threaded_example("worker_pool"), "--ltl", "G true"});
  EXPECT_EQ(outcome.json("/verdict"), "unknown");
  EXPECT_CONTAINS(outcome.json("/reason"), "with threads");
}

}  // namespace
}  // namespace cairn::harness
