// The page of --html, as text and in a browser.
#include <gtest/gtest.h>
#include <unistd.h>

#include "harness/families.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

class Page : public testing::Test {
 protected:
  /// Also checks that asking for the page changes nothing else.
  std::string page_of(Arguments arguments) const {
    const Outcome plain = sandbox.cairn(arguments);
    arguments.insert(arguments.begin() + 1, {"--html", "page.html"});
    const Outcome outcome = sandbox.cairn(arguments);
    EXPECT_EQ(outcome.status, plain.status);
    EXPECT_EQ(outcome.out, plain.out);
    EXPECT_EQ(outcome.err, plain.err);
    const std::string page = sandbox.read("page.html");
    EXPECT_FALSE(contains(page, "http:") || contains(page, "https:"));
    return page;
  }

  /// Loads the page in Chromium, runs the script after the page's own, and returns the lines that it gave to `say`.
  std::string in_browser(const std::string& page, const std::string& script) const {
    sandbox.write("driven.html", page + R"(<script>
      const said = [], say = (text) => said.push(text);
      const shown = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
      const words = (selector) => shown(selector).map((one) => one.textContent.trim()).join("|");
      const press = (move) => document.querySelector(`[data-go=${move}]`).click();
      try {)" + script + R"(} catch (error) { say(error); }
      document.documentElement.replaceChildren(Object.assign(document.createElement("xmp"), {textContent: said.join("\n")}));
      </script>)");
    Arguments command{"chromium",
                      "--headless",
                      "--disable-gpu",
                      "--disable-quic",
                      "--no-first-run",
                      "--disable-background-networking",
                      "--disable-component-update",
                      "--disable-sync",
                      "--user-data-dir=" + sandbox.path("profile"),
                      "--dump-dom",
                      "file://" + sandbox.path("driven.html")};
    if (geteuid() == 0) command.emplace_back("--no-sandbox");
    const Outcome outcome = sandbox.run(command);
    const size_t start = outcome.out.find("<xmp>");
    if (start == std::string::npos) return "the browser did not run the script: " + outcome.err;
    return outcome.out.substr(start + 5, outcome.out.rfind("</xmp>") - start - 5);
  }

  Sandbox sandbox;
};

constexpr const char* kUseAfterFree = R"(#include <stdlib.h>
struct node { struct node *next; };
int main(void) {
  struct node *first = malloc(sizeof *first);
  first->next = malloc(sizeof *first);
  free(first->next);
  first->next->next = first;
}
)";

TEST_F(Page, ABrowserStepsThroughSourceAndHeap) {
  sandbox.write("p.c", kUseAfterFree);
  EXPECT_EQ(in_browser(page_of({"analyze", "p.c", "--malloc-never-fails"}), R"(
      const look = () => say([".current .number", ".events", ".heaps text"].map(words).join(" / "));
      look();
      for (const move of ["next", "next", "last", "next", "back", "first"]) press(move), look();
      document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
      say(words(".current .number"));
      document.querySelector(".line[data-place='p.c:6']").click();
      say(words(".step b"));
      say(words(".remark"));)"),
            "4 / allocates a1 / \n"
            "5 / allocates a2 / a1: node|next = ?|first\n"
            "6 / frees a2 / a1: node|next|a2: node|next = ?|first\n"
            "7 / a write in a block that was freed / a1: node|next|a2: freed on line 6|first\n"
            "7 / a write in a block that was freed / a1: node|next|a2: freed on line 6|first\n"
            "7 /  / a1: node|next|a2: freed on line 6|first\n"
            "4 / allocates a1 / \n"
            "5\n"
            "Step 3 of 5\n"
            "the block was allocated here|and freed here|a write in a block that was freed");
}

TEST_F(Page, AModuleShowsItsFunctionsAndWhatIsKnownOfEachLine) {
  sandbox.write("m.c", R"(#include <stdlib.h>
void elsewhere(void);
static void die(void) { abort(); }
static int scaled(int n, int twice) {
  if (twice)
    return n + n;
  return n;
}
int same(int n) {
  if (n < 0) {
    die();
    n = 0;
  }
  return scaled(n, 0);
}
static void drop(void *p) { free(p); }
void twice(void) {
  void *p = malloc(1);
  drop(p);
  drop(p);
}
int asks(int n) {
  elsewhere();
  return same(n);
}
/* if
 * else */ int unused;
)");
  EXPECT_EQ(in_browser(page_of({"analyze", "m.c"}), R"(
      say(words(".module:first-child h2"));
      say(words(".functions :is(.badge, a) "));
      for (const kind of ["good", "fault", "open", "unreached"]) say(words(`.module .${kind}.line .number`));
      say(words(".module .comment"));
      say(words(".module .remark.fault"));
      say(words(".module .remark.open").slice(0, 6));
      say(words(document.querySelector(".functions a").hash + " .finding"));)"),
            "3 functions  1 faulty 1 open 1 proved\n"
            "false|twice|m.c:17|unknown|asks|m.c:22|true|same|m.c:9\n"
            "3|4|5|7|8|9|10|11|14\n"
            "16|20\n"
            "18|19|21|22|23|24\n"
            "6|12\n"
            "/* if|* else */\n"
            "twice: a block is freed twice|twice: within this call, a block is freed twice\n"
            "asks: \n"
            "a block is freed twice valid-free");
}

TEST_F(Page, NamesStayTextInABrowser) {
  const std::string file = "<img src=x onerror=document.title=1>\"'{}.json";
  sandbox.write(file, R"({"version": 1, "types": {"</svg><script>1</script>": ["<!--", "&lt;\u0001\uffff"]},
                          "stack": {"x1": "\" id=\"a"},
                          "cells": [{"at": "\" id=\"a", "type": "</svg><script>1</script>", "fields": [1, 2]}]})");
  const std::string heaps = page_of({"match", source_path("examples/tree.sid"), file});
  sandbox.write("\"><i>.c", "int main(void) { return *(volatile int *)0; } // </code></script><i>&amp;\n");
  const std::string run = page_of({"analyze", "\"><i>.c"});
  const size_t start = run.find("<section");
  std::string both = heaps;
  both.insert(both.find("</main>"), run.substr(start, run.find("</main>") - start));
  EXPECT_EQ(in_browser(both, R"(
      say(document.querySelectorAll("img, i").length + " " + document.scripts.length);
      for (const selector of ["h2", "svg text", ".current code"]) say(words(selector));)"),
            "0 2\nfalse " + file +
                "|false \"><i>.c\n"
                "\" id=\"a: </svg><script>1</script>|<!-- = 1|&lt;\\u0001\uFFFD = 2|x1\n"
                "int main(void) { return *(volatile int *)0; } // </code></script><i>&amp;");
}

TEST_F(Page, ALeakMarksTheLostBlockAndALongRunLosesItsMiddle) {
  sandbox.write("p.c", R"(#include <stdlib.h>
    struct node { struct node *next; };
    int main(void) {
      struct node *list = 0;
      for (int i = 0; i < 100; ++i) {
        struct node *cell = malloc(sizeof *cell);
        cell->next = list;
        list = cell;
      }
      list = list->next;
    })");
  const std::string page = page_of({"analyze", "p.c", "--malloc-never-fails"});
  for (const char* part : {"steps left out", "more cells", "#ffb3b3", "the last pointer to a block is lost"})
    EXPECT_CONTAINS(page, part);
  EXPECT_FALSE(contains(page, "Step 200 of"));
}

TEST_F(Page, EndlessRunsShowWhereTheyRepeat) {
  const std::string temporal = page_of({"analyze", source_path("examples/ltl/lists.c"), "--entry", "reverse",
                                        "--driver", "main", "--ltl", "F terminated | G x == null", "--", "-DBUG=2"});
  for (const char* part : {"the run repeats for ever", "no atom holds", "a1: item"}) EXPECT_CONTAINS(temporal, part);
  const std::string loops =
      page_of({"analyze", source_path("examples/c/termination/reverse.c"), "--property", "termination", "--", "-DBUG"});
  for (const char* part : {"the run repeats for ever", "the loop in reverse can run for ever", "the loop in main ends"})
    EXPECT_CONTAINS(loops, part);
}

TEST_F(Page, AProofOfSafetyHasItsInvariants) {
  const std::string page = page_of({"analyze", source_path("examples/c/termination/reverse.c")});
  for (const char* part : {"Loop invariants", "reverse_line_12(", "<svg"}) EXPECT_CONTAINS(page, part);
}

TEST_F(Page, SaysThatAPreconditionWasInferred) {
  sandbox.write("p.c", "struct node { struct node *next; }; void walk(struct node *x) { while (x) x = x->next; }");
  sandbox.write("heap.json", R"({"version": 1, "types": {"node": ["next"]}, "stack": {"x": "a"}, "cells": [
      {"at": "a", "type": "node", "fields": ["b"]}, {"at": "b", "type": "node", "fields": ["c"]},
      {"at": "c", "type": "node", "fields": ["d"]}, {"at": "d", "type": "node", "fields": [null]}]})");
  const std::string page = page_of({"analyze", "p.c", "--entry", "walk", "--infer-pre", "heap.json"});
  for (const char* part : {"Loop invariants", "covers only inputs of their shape"}) EXPECT_CONTAINS(page, part);
}

TEST_F(Page, SolveAndCertifyShowTheTreeOfAProof) {
  sandbox.write("q.sl", R"(pred list(x) = x == nil || exists n: x |-> (n) * list(n);
                           prove a |-> (b) * list(b) |- list(a);)");
  for (const std::string& page :
       {page_of({"solve", "q.sl", "--proof", "q.proof"}), page_of({"certify", "q.sl", "q.proof"})}) {
    for (const char* part : {"a |-&gt; (b) * list(b)", "unfold list(a) by rule 2", "match list(b)", "follows"})
      EXPECT_CONTAINS(page, part);
  }
  sandbox.write("bad.proof", R"({"cairn-proof":1,"lemmas":[{"steps":[{"rule":"split-pointers","pairs":[[7,99]]}]}]})");
  const std::string refused = page_of({"certify", "q.sl", "bad.proof"});
  EXPECT_CONTAINS(refused, "a split needs universal pointers");
  EXPECT_FALSE(contains(refused, "accepted by the checker"));
}

TEST_F(Page, SeveralInputsShareOnePage) {
  sandbox.write("faulty.sl", "pred p( = emp;");
  const std::string page = page_of({"check", source_path("examples/queue.sl"), "faulty.sl", "--jobs", "2"});
  for (const char* part : {"2 results", "<th>garbage-free</th>", "<th>broken_list</th>", "faulty.sl:1:9: error"})
    EXPECT_CONTAINS(page, part);
  EXPECT_CONTAINS(page_of({"match", "faulty.sl", "none.json"}), "faulty.sl:1:9: error");
  EXPECT_CONTAINS(page_of({"solve", source_path("examples/append.sl")}), "A countermodel, with 2 cells");
  EXPECT_CONTAINS(page_of({"infer", source_path("examples/heaps/queue.json")}), "<svg");
}

TEST_F(Page, ALargeHeapIsSummarised) {
  sandbox.write("tree.json", binary_tree(5000, HeapFormat::json));
  const std::string page = page_of({"match", source_path("library/trees.sl"), "tree.json"});
  for (const char* part : {"16 of 5000 locations shown", "more cells"}) EXPECT_CONTAINS(page, part);
  EXPECT_LT(page.size(), 100'000U);
}

TEST_F(Page, AFoldedPartKeepsItsPointers) {
  std::string cells;
  for (int i = 0; i < 300; ++i) {
    cells += (i == 0 ? "" : ",") + std::string(R"({"at": "c)") + std::to_string(i) + R"(", "fields": ["c)" +
             std::to_string(i < 299 ? i + 1 : 5) + "\"]}";
  }
  sandbox.write("p.sl", "pred p(x) = x |-> (nil);");
  sandbox.write("lasso.json", R"({"version": 1, "stack": {"x": "c0"}, "cells": [)" + cells + "]}");
  sandbox.cairn({"match", "p.sl", "lasso.json", "--dot", "heap.dot"});
  const std::string graph = sandbox.read("heap.dot");
  for (const char* part : {"200 more cells", "n99:f0:e -> n100:top:w", "n5:top:e -> n100:top:w [dir=back"})
    EXPECT_CONTAINS(graph, part);
  EXPECT_FALSE(contains(graph, "n0:top:e -> n100"));
}

TEST_F(Page, ViperErrorsStandInTheirSource) {
  const std::string program = "method m(x: Int) {\n  if (x > 3) {\n    assert x < 4\n  }\n}\nmethod fine() {}\n";
  EXPECT_EQ(sandbox.cairn({"verify", "-", "--counterexample", "--html", "page.html"}, program).status, 1);
  for (const char* part :
       {"    assert x &lt; 4", "2. 'x &gt; 3' holds", "Candidate values", "true</span></td><td>fine"})
    EXPECT_CONTAINS(sandbox.read("page.html"), part);
}

TEST_F(Page, WithoutGraphvizTheVerdictStandsAndThePageSaysWhy) {
  const Outcome outcome = sandbox.run({"env", "PATH=" + sandbox.path(""), program_path(), "solve",
                                       source_path("examples/append.sl"), "--html", "page.html"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_CONTAINS(outcome.err, "install Graphviz");
  EXPECT_CONTAINS(sandbox.read("page.html"), "install Graphviz");
}

TEST_F(Page, NeverReplacesAnInput) {
  sandbox.write("p.sl", "pred p() = emp;");
  EXPECT_EQ(sandbox.cairn({"check", "p.sl", "--html", "./p.sl"}).status, 2);
  EXPECT_EQ(sandbox.read("p.sl"), "pred p() = emp;");
}

}  // namespace
}  // namespace cairn::harness
