// Real C programs under the monitor. Compiling takes most of the time, so each test asks much of one program.
#include <gtest/gtest.h>

#include <algorithm>

#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

std::string printed_flags(const Sandbox& sandbox, const char* step) {
  const std::string line = sandbox.cairn({"run", "--print-flags", step}).out;
  return line.substr(0, line.size() - 1);
}

/// As an existing build would: compile, then link.
void build_with_monitor(const Sandbox& sandbox, const std::string& source, const char* flag) {
  const Outcome compiled =
      sandbox.run({"clang-19", printed_flags(sandbox, "compile"), flag, "-c", source, "-o", "program.o"});
  ASSERT_EQ(compiled.status, 0) << compiled.err;
  const Outcome linked = sandbox.run({"clang-19", "program.o", printed_flags(sandbox, "link"), "-o", "program"});
  ASSERT_EQ(linked.status, 0) << linked.err;
}

TEST(Monitor, ChecksLiveMemoryInAnOptimisedBuild) {
  const Sandbox sandbox;
  ASSERT_NO_FATAL_FAILURE(build_with_monitor(sandbox, source_path("tests/monitor/scenarios.c"), "-O2"));
  const auto run = [&](const char* scenario) { return sandbox.run({"./program", scenario}); };
  const Outcome questions = run("questions");
  EXPECT_EQ(questions.out, "10101011010") << questions.err;
  EXPECT_EQ(questions.status, 0);
  EXPECT_EQ(run("random").out, "200 1");

  for (const auto& [scenario, reason] :
       {std::pair("wild", "is 0x1230 (wild)"), std::pair("freed", " (freed)"),
        std::pair("uninitialised", " (uninitialised)"), std::pair("cycle", "a cycle")}) {
    const Outcome outcome = run(scenario);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_CONTAINS(outcome.err, "scenarios.c:");
    EXPECT_CONTAINS(outcome.err, "error: sll(head) does not hold");
    EXPECT_CONTAINS(outcome.err, "field next of cell 0x");
    EXPECT_CONTAINS(outcome.err, reason);
    const Outcome again = sandbox.cairn({"match", "cairn-failure.sl", "cairn-failure.json", "--partial", "--dot", "-"});
    EXPECT_CONTAINS(again.out, reason);
    EXPECT_CONTAINS(again.out, "digraph");
  }
  EXPECT_CONTAINS(run("no-variable").err, "the program has no variable 'tail' here");
  EXPECT_CONTAINS(run("no-predicate").err, "did you mean 'sll'?");
  EXPECT_EQ(run("no-predicate").status, 2);
}

void expect_cells_and_variables(const char* optimisation) {
  const Sandbox sandbox;
  const Outcome compiled =
      sandbox.run({"clang-19", printed_flags(sandbox, "compile"), optimisation, "-fverify-intermediate-code", "-c",
                   source_path("tests/monitor/memory.c"), source_path("tests/monitor/other_file.c")});
  ASSERT_EQ(compiled.status, 0) << compiled.err;
  const Outcome linked =
      sandbox.run({"clang-19", "memory.o", "other_file.o", printed_flags(sandbox, "link"), "-o", "program"});
  ASSERT_EQ(linked.status, 0) << linked.err;
  for (const auto& [scenario, answers, status] :
       {std::tuple("several-structs", "100110", 1), std::tuple("namesakes", "101", 0),
        std::tuple("receivers", "1111111", 0), std::tuple("arrays", "10010", 0), std::tuple("unnamed", "1101", 0),
        std::tuple("early-ends", "101100", 0), std::tuple("scopes", "100100", 0), std::tuple("integers", "11110", 3),
        std::tuple("resized", "01011011", 0), std::tuple("long-stale", "00001", 0), std::tuple("odd-sizes", "100", 0),
        std::tuple("predecessors", "101", 0), std::tuple("wide", "", 2), std::tuple("first-field", "", 2)}) {
    const Outcome outcome = sandbox.run({"./program", scenario});
    EXPECT_EQ(outcome.out, answers) << scenario << "\n" << outcome.err;
    EXPECT_EQ(outcome.status, status) << scenario << "\n" << outcome.err;
  }
  for (const char* where : {"global", "local", "alloca", "thread", "mmap", "pool", "embedded", "void", "tiny"}) {
    const Outcome outcome = sandbox.run({"./program", "hidden", where});
    EXPECT_EQ(outcome.out, "0") << where;
    EXPECT_EQ(outcome.status, 3) << where;
    EXPECT_CONTAINS(outcome.err, "where the monitor cannot see");
  }
  const Outcome again = sandbox.cairn({"match", "cairn-failure.sl", "cairn-failure.json", "--partial", "--explain"});
  EXPECT_CONTAINS(again.out, "needs least <= d, but least is 2 and d is 1");
}

TEST(Monitor, FindsTheCellsAndVariablesThatTheProgramMeans) { expect_cells_and_variables("-O0"); }

TEST(Monitor, FindsThemInAnOptimisedBuild) { expect_cells_and_variables("-O2"); }

TEST(Monitor, TheMacrosAreNothingOutsideCairn) {
  const Sandbox sandbox;
  const Outcome compiled = sandbox.run({"gcc", "-std=c99", "-pedantic-errors", "-I", source_path("include"),
                                        source_path("tests/monitor/scenarios.c"), "-o", "program"});
  ASSERT_EQ(compiled.status, 0) << compiled.err;
  EXPECT_EQ(sandbox.run({"./program", "cycle"}).status, 0);
}

TEST(Run, TheProgramKeepsItsArgumentsStreamsAndStatus) {
  const Sandbox sandbox;
  sandbox.write("main.c", R"(#include <stdio.h>
    int twice(int);
    int main(int argc, char **argv) { printf("%s %c", argv[2], getchar()); fputs("aside", stderr); return twice(argc); })");
  sandbox.write("other file.c", "int twice(int n) { return FACTOR * n; }");
  const Outcome outcome =
      sandbox.cairn({"run", "--cflag=-DFACTOR=2", "main.c", "other file.c", "--", "--json", "$a b"}, "z");
  EXPECT_EQ(outcome.out, "$a b z");
  EXPECT_EQ(outcome.err, "aside");
  EXPECT_EQ(outcome.status, 6);

  const Outcome broken = sandbox.cairn({"run", "other file.c"});
  EXPECT_EQ(broken.status, 2);
  EXPECT_CONTAINS(broken.err, "other file.c:1:27: error");
}

TEST(Run, RecordsEachSnapshotOnceUpToTheCapAndBeforeACrash) {
  const Sandbox sandbox;
  sandbox.write("crash.c", R"(#include <stdlib.h>
    struct node { struct node *next; };
    int main(void) {
      struct node *head = NULL;
      for (int i = 0; i < 9; ++i) {
        struct node *fresh = malloc(sizeof *fresh);
        fresh->next = head;
        head = fresh;
      }
      for (int i = 0; i < 3; ++i) CAIRN_SNAPSHOT("../built");
      abort();
    })");
  const Outcome outcome =
      sandbox.cairn({"run", "crash.c", "--record", "heaps", "--at", "steps", "--max-snapshots", "5"});
  EXPECT_EQ(outcome.status, 134);
  EXPECT_CONTAINS(outcome.err, "the cap is reached at main_line_7, with 5 snapshots kept");
  EXPECT_EQ(std::ranges::count(sandbox.read("heaps/main_line_7.json"), '\n'), 5);
  EXPECT_EQ(std::ranges::count(sandbox.read("heaps/___built.json"), '\n'), 1);
  ASSERT_EQ(sandbox.cairn({"infer", "heaps", "-o", "learned.sl"}).status, 0);
  EXPECT_EQ(sandbox.cairn({"match", "learned.sl", "heaps/main_line_6.json", "--pred", "main_line_6"}).status, 0);
}

TEST(Run, ARecordingThatIsCutOffSpoilsNothing) {
  const Sandbox sandbox;
  sandbox.write("list.c", R"(#include <stdlib.h>
    struct node { struct node *next; };
    int main(void) {
      struct node *head = NULL;
      for (int i = 0; i < 12; ++i) {
        struct node *fresh = malloc(sizeof *fresh);
        fresh->next = head;
        head = fresh;
        CAIRN_SNAPSHOT("grown");
      }
    })");
  ASSERT_NO_FATAL_FAILURE(build_with_monitor(sandbox, "list.c", "-O0"));
  const auto record = [&](const std::string& limit) {
    return sandbox.run({"bash", "-c", "trap '' XFSZ; ulimit -f " + limit + "; CAIRN_RECORD=heaps ./program"});
  };
  ASSERT_EQ(record("unlimited").status, 0);
  const std::string whole = sandbox.read("heaps/grown.json");
  sandbox.write("heaps/other.json", "");
  sandbox.write("list.sl",
                "struct node { struct node *next; };\n"
                "pred list(node *head) = head == nil || exists n: head |-> node{n} * list(n);");
  for (const size_t size : {size_t{5}, whole.size() / 2, whole.size() - 2, whole.size() - 1}) {
    sandbox.write("heaps/grown.json", whole.substr(0, size));
    sandbox.write("heaps/intact.json", whole);
    const Outcome inferred = sandbox.cairn({"infer", "heaps"});
    EXPECT_EQ(inferred.status, 0) << inferred.err;
    EXPECT_EQ(contains(inferred.err, "grown.json: warning"), size < whole.size() - 1);
    const Outcome matched = sandbox.cairn({"match", "list.sl", "heaps/grown.json"});
    EXPECT_EQ(matched.status, size == 5 ? 2 : 0) << matched.err;
    EXPECT_EQ(record("unlimited").status, 0);
    EXPECT_EQ(sandbox.read("heaps/grown.json").substr(0, whole.size() - 1) + "\n", whole);
  }
  sandbox.write("heaps/grown.json", "");
  EXPECT_CONTAINS(record("1").err, "cannot write a snapshot: File too large");
  EXPECT_TRUE(sandbox.read("heaps/grown.json").ends_with("}\n"));

  sandbox.write("heaps/grown.json", R"({"version":2,"name":"the user's)");
  EXPECT_CONTAINS(record("unlimited").err, "no recording");
  EXPECT_EQ(sandbox.read("heaps/grown.json"), R"({"version":2,"name":"the user's)");
}

TEST(Run, TheMonitorsMemoryGrowsWithTheProgramsOnly) {
  const Outcome outcome = Sandbox().cairn({"run", source_path("bench/live_list.c"), "--memory", "500", "--", "100000"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST(Run, ASnapshotShowsTextAsData) {
  const Sandbox sandbox;
  sandbox.write("words.c", R"(#include <stdlib.h>
    struct word { char *text, *buffer; long count, *counter; };
    int main(void) {
      struct word *word = calloc(2, sizeof *word), *gone = malloc(sizeof *word);
      word->text = (char *)(word + 1);
      word->counter = &word->count;
      char *fence = malloc(100);
      gone = realloc(gone, 1000);
      word->buffer = malloc(sizeof *word);
      gone = NULL;
      CAIRN_SNAPSHOT("built");
    })");
  ASSERT_EQ(sandbox.cairn({"run", "words.c", "--record", "heaps", "--at", "marks"}).status, 0);
  const std::string heap = sandbox.read("heaps/built.json");
  EXPECT_CONTAINS(heap, R"("text":"data2","buffer":"data3","count":0,"counter":{"cell":"c1","field":"count"})");
}

TEST(Run, RecordingChangesNoVerdict) {
  const Sandbox sandbox;
  sandbox.write("union.c", R"c(#include <stdlib.h>
    struct node { struct node *next; };
    struct term { union { struct term *inner; struct node *list; }; };
    int main(void) {
      struct term *term = malloc(sizeof *term);
      term->list = calloc(1, sizeof *term->list);
      struct node *list = term->list;
      CAIRN_ASSERT("sll(list)");
    })c");
  const Outcome outcome = sandbox.cairn({"run", "union.c", "--record", "heaps", "--at", "steps"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST(Run, AProgramMayHaveItsOwnMalloc) {
  const Sandbox sandbox;
  const std::string link_flags = sandbox.run({"cat", printed_flags(sandbox, "link").substr(sizeof "--config")}).out;
  if (link_flags.find("-fsanitize") != std::string::npos) GTEST_SKIP() << "the sanitizer has its own malloc";
  sandbox.write("own.c", R"c(#include <stdio.h>
    struct header { size_t size, padding; };
    void *__libc_malloc(size_t);
    static struct header *last;
    void *malloc(size_t size) { return last = __libc_malloc(size); }
    int main(void) {
      struct node { struct node *next; } cell = {NULL};
      printf("%d", CAIRN_HOLDS("sll(cell)"));
    })c");
  const Outcome outcome = sandbox.cairn({"run", "own.c", "--timeout", "60"});
  EXPECT_EQ(outcome.out, "1") << outcome.err;
}

TEST(Run, ASignalHandlerMayInterruptTheMonitor) {
  const Sandbox sandbox;
  sandbox.write("alarm.c", R"(#include <signal.h>
    #include <stdlib.h>
    #include <sys/time.h>
    struct event { volatile int number; };
    static volatile int ticks;
    static void count(struct event *event) { if (event->number == SIGALRM) ++ticks; }
    static void handle(int number) { struct event event = {number}; count(&event); }
    int main(void) {
      signal(SIGALRM, handle);
      setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
      while (ticks < 50) handle(0);
    })");
  const Outcome outcome = sandbox.cairn({"run", "alarm.c", "--timeout", "60"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST(Run, AnInferredPredicateIsTheLibrarysAndCatchesABug) {
  const Sandbox sandbox;
  const std::string program = R"(#include <stdlib.h>
    struct dll_node { struct dll_node *next, *prev; };
    static struct dll_node *push(struct dll_node *head) {
      struct dll_node *cell = calloc(1, sizeof *cell);
      cell->next = head;
      if (head && BACK) head->prev = cell;
      return cell;
    }
    int main(int argc, char **argv) {
      struct dll_node *head = NULL;
      for (int i = atoi(argv[argc - 1]); i > 0; --i) head = push(head);
      CHECK;
    })";
  sandbox.write("list.c", program);
  const Outcome inferred =
      sandbox.cairn({"infer", "list.c", "--cflag=-DBACK=1", "--cflag=-DCHECK=", "-o", "learned.sl", "--", "12"});
  ASSERT_EQ(inferred.status, 0) << inferred.err << inferred.out;

  const std::string learned = sandbox.read("learned.sl");
  sandbox.write("same.sl", "import <dlists>;\n" + learned.substr(learned.find("pred ")) +
                               "prove push_entry(x) |- dll(x, nil); prove dll(x, nil) |- push_entry(x);");
  EXPECT_EQ(sandbox.cairn({"solve", "same.sl", "--json"}).verdicts(), "valid valid") << learned;

  const Outcome caught =
      sandbox.cairn({"run", "list.c", "--defs", "learned.sl", "--cflag=-DBACK=!head->next",
                     "--cflag=-DCHECK=CAIRN_ASSERT(\"push_entry(head)\")", "--html", "page.html", "--", "3"});
  EXPECT_EQ(caught.status, 1);
  EXPECT_CONTAINS(caught.err, "list.c:12:7: error: push_entry(head) does not hold\n  field prev of cell");
  for (const char* part : {"exited with status 1", "field prev of cell", "<svg"})
    EXPECT_CONTAINS(sandbox.read("page.html"), part);

  // The files of that failure are still there.
  sandbox.write("one.c", "int main(void) { return 1; }");
  EXPECT_EQ(sandbox.cairn({"run", "one.c", "--html", "page.html"}).status, 1);
  EXPECT_CONTAINS(sandbox.read("page.html"), "No assertion ended the run");
}

}  // namespace
}  // namespace cairn::harness
