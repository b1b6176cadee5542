// What the command says about the examples with threads.
#include <gtest/gtest.h>

#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

std::string threaded_example(const std::string& name) { return source_path("examples/c/threads/" + name + ".c"); }

TEST(LargeThreadExamples, AreSafeAndTheirPlantedBugsHappenNatively) {
  for (const std::string name : {"locked_set", "treiber_stack", "worker_pool"}) {
    SCOPED_TRACE(name);
    const Sandbox sandbox;
    const std::string file = threaded_example(name);
    EXPECT_EQ(sandbox.cairn({"analyze", "--json", file}).json("/verdict"), "true");
    ASSERT_EQ(sandbox.cairn({"analyze", "--json", file, "--harness", "h.c", "--", "-DBUG"}).json("/violation"),
              "valid-deref");
    const Outcome built = sandbox.run({"gcc", "-DBUG", "-fsanitize=address", "-fno-builtin", "-fno-inline-atomics",
                                       "-pthread", file, "h.c", "-o", "program"});
    ASSERT_EQ(built.status, 0) << built.err;
    EXPECT_CONTAINS(sandbox.run({"./program"}).err, "use-after-free");
  }
}

TEST(ThreadReports, ShowTheScheduleInEachFormat) {
  const Sandbox sandbox;
  const std::string file = threaded_example("treiber_stack");
  const Outcome text = sandbox.cairn({"analyze", file, "--html", "page.html", "--sarif", "log.sarif", "--", "-DBUG"});
  for (const char* part : {"schedule:", "thread 0 (main) runs", "thread 2 (work) runs", "and is interrupted"})
    EXPECT_CONTAINS(text.out, part);
  EXPECT_CONTAINS(sandbox.read("page.html"), "thread 2, line");
  const Outcome sarif{.out = sandbox.run({"tr", "-d", "\\n"}, sandbox.read("log.sarif")).out};
  EXPECT_EQ(sarif.json("/runs/0/results/0/codeFlows/0/threadFlows/2/id"), "thread 2");
  const Outcome json = sandbox.cairn({"analyze", "--json", file, "--", "-DBUG"});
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
    prove "found": guarded_by_mutex(x) |- sll(x);
    prove "expected": sll(x) |- guarded_by_mutex(x);)");
  EXPECT_EQ(sandbox.cairn({"solve", "--json", "same.sl"}).verdicts(), "valid valid") << sandbox.read("found.sl");
}

TEST(ThreadReports, ATemporalFormulaIsUnknown) {
  const Outcome outcome = Sandbox().cairn({"analyze", "--json", threaded_example("worker_pool"), "--ltl", "G true"});
  EXPECT_EQ(outcome.json("/verdict"), "unknown");
  EXPECT_CONTAINS(outcome.json("/reason"), "with threads");
}

}  // namespace
}  // namespace cairn::harness
