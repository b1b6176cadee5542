// What runs before an assertion fails, and before an object is made.
#include <gtest/gtest.h>

#include "harness/program.hpp"

namespace cairn::harness {
namespace {

TEST(LargeJava, NoCodeThatRunsIsPassedOver) {
  const Sandbox sandbox;
  sandbox.write("Plain.java", R"(class Plain {
    static Plain none;
    int key;
    static void message() { assert false : none.key; }
    static void joined(int n) { String text = "n = " + n; System.out.println(text + new Plain()); assert n > 0 : text + n; }
    static void kept() { Object unused = new AssertionError(); }
    static void streams() { assert System.out != System.err; }
  }
  class Loud {
    public String toString() { return "" + Plain.none.key; }
    static void literal() { assert false : "text"; }
    static void thing(boolean plain) { assert false : plain ? "text" : new Loud(); }
    static void joined() { System.out.println("" + new Loud()); }
  }
  interface Eager { int KEY = Plain.none.key; default void act() {} }
  interface Keen extends Eager {}
  class Heir implements Keen { static void make() { new Heir(); } })");
  ASSERT_EQ(sandbox.run({"javac", "-g", "Plain.java"}).status, 0);
  for (const auto& [file, entry, property, verdict] :
       std::initializer_list<std::array<const char*, 4>>{{"Plain.class", "message", "memsafety", "false"},
                                                         {"Plain.class", "joined", "memsafety", "true"},
                                                         {"Plain.class", "joined", "unreach-call", "false"},
                                                         {"Plain.class", "kept", "unreach-call", "unknown"},
                                                         {"Plain.class", "streams", "unreach-call", "true"},
                                                         {"Loud.class", "literal", "unreach-call", "false"},
                                                         {"Loud.class", "thing", "memsafety", "unknown"},
                                                         {"Loud.class", "joined", "memsafety", "unknown"},
                                                         {"Heir.class", "make", "memsafety", "unknown"}}) {
    EXPECT_EQ(sandbox.cairn({"analyze", file, "--entry", entry, "--property", property, "--json"}).verdicts(), verdict)
        << file << " " << entry;
  }
}

}  // namespace
}  // namespace cairn::harness
