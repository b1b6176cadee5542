// Contracts on live memory. Compiling takes most of the time, so one program plays many scenarios.
#include <gtest/gtest.h>

#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

TEST(ContractsAtRunTime, HoldFailOrAreNotDecided) {
  const Sandbox sandbox;
  Arguments build{"clang-19",
                  "-DCAIRN_CHECK_CONTRACTS",
                  "-O1",
                  "-fverify-intermediate-code",
                  "-o",
                  "program",
                  source_path("tests/monitor/contracted.c")};
  for (const char* step : {"compile", "link"}) {
    const std::string line = sandbox.cairn({"run", "--print-flags", step}).out;
    build.push_back(line.substr(0, line.size() - 1));
  }
  const Outcome compiled = sandbox.run(build);
  ASSERT_EQ(compiled.status, 0) << compiled.err;
  const auto run = [&](const std::string& contracts, const char* scenario) {
    return sandbox.run({"env", "CAIRN_CONTRACTS=" + contracts, "./program", scenario});
  };
  const auto expect = [&](const char* scenario, std::initializer_list<const char*> parts) {
    const std::string messages = run(source_path("tests/monitor/contracted.sl"), scenario).err;
    for (const char* part : parts) EXPECT_CONTAINS(messages, part) << scenario;
  };
  expect("good", {"is_empty: requires 4 not met inside the module\n", "first: requires 1 held; ensures 1 held\n",
                  "push: requires 4 held; ensures 4 held\n", "count: requires 5 held; ensures 5 held\n",
                  "key_of: requires 1 held\n", "enrol: requires 1 held; ensures 1 held\n",
                  "7 contracts checked, 0 failed, 8 never called, 1 for functions that the program lacks\n"});
  expect("stale",
         {"contracted.c:83:33: error: is_empty_requires does not hold\n  field prev of the node",
          "is_empty: requires 2 failed, 2 not met", "clear: requires 1 failed\n", "key_of: requires 1 failed"});
  expect("wrong", {"warning: clear_ensures leaves memory out", "error: push_ensures does not hold\n  field length"});
  expect("jump", {"is_empty: requires 1 failed", "needs cells == 0, but cells is 1"});
  expect("unseen", {"is_empty: requires 1 not decided", "measure: requires 1 not decided", "small struct by value",
                    "3 contracts checked, 0 failed"});
  expect("bytes", {"6 contracts checked, 0 failed", "measure: requires 1 held", "join: requires 1 held"});
  expect("bad-bytes", {"which is constant", "needs separate memory", "needs 3 bytes at from", "needs a function",
                       "needs a 0 at the offset 2", "needs 32 bytes at words", "(freed)", "none of its 8 bytes is 0"});

  for (const auto& [text, error] :
       {std::pair("pred push_requires(list) = emp;", "push_requires has 1 parameter, but the function has 2"),
        std::pair("pred push_requires(list, key) = emp;", "'key' is a pointer in push_requires, but an integer in"),
        std::pair("pred clear_requires(x) = emp; pred clear_ensures(x, y) = emp;", "returns no number or pointer"),
        std::pair("struct list { int size; }; pred clear_requires(x) = x |-> list{};", "has no integer field 'size'"),
        std::pair("pred clear_requires(x) = slll(x);", "did you mean 'sll'?"),
        std::pair("pred clear(x) = emp;", "there is no contract")}) {
    sandbox.write("bad.sl", text);
    const Outcome outcome = run("bad.sl", "good");
    EXPECT_EQ(outcome.status, 2) << text;
    EXPECT_CONTAINS(outcome.err, error);
  }
  sandbox.write("endless.sl", "pred clear_requires(x) = clear_requires(x) * emp;");
  EXPECT_CONTAINS(run("endless.sl", "good").err, "clear: requires 1 not decided");
}

TEST(ContractsAtRunTime, ThoseThatAreProvedAreCountedDespiteACrash) {
  const Sandbox sandbox;
  sandbox.write("stack.h",
                "struct item { struct item *next; };\nstruct item *push(struct item *), *pop(struct item *);");
  sandbox.write("stack.c", R"(#include <stdlib.h>
    #include "stack.h"
    struct item *push(struct item *top) {
      struct item *item = malloc(sizeof *item);
      if (!item) abort();
      item->next = top;
      return item;
    }
    struct item *pop(struct item *top) {
      struct item *rest = top ? top->next : NULL;
      free(top);
      return rest;
    })");
  sandbox.write("test.c", R"(#include "stack.h"
    int main(void) {
      struct item *top = push(push(0));
      pop(pop(top));
      pop(top);
    })");
  ASSERT_EQ(sandbox.cairn({"analyze", "stack.c", "--contracts", "stack.sl"}).status, 0);
  const Outcome outcome = sandbox.cairn({"run", "test.c", "stack.c", "--contracts", "stack.sl", "--json"});
  EXPECT_EQ(outcome.status, 134) << outcome.err;
  for (const auto& [pointer, value] :
       {std::pair("0/function", "push"), std::pair("0/ensures/held", "2"), std::pair("1/calls", "3"),
        std::pair("1/requires/failed", "1"), std::pair("1/ensures/held", "2"),
        std::pair("1/requires/findings/0/file", "test.c"), std::pair("1/requires/findings/0/line", "5")})
    EXPECT_EQ(outcome.json(std::string("/contracts/") + pointer), value) << outcome.out;
}

}  // namespace
}  // namespace cairn::harness
