// Which programs a build has, and which files each is linked with.
#include <filesystem>

#include "builds/project.hpp"

namespace cairn::harness {
namespace {

using Programs = Project;

TEST_F(Programs, EachMainGetsTheFilesThatItNeeds) {
  add("one.c", kUser);
  add("two.c", safe_if("0"));
  add("lib/size.c", "int two(void);\n" + sized("two()"));
  add("lib/two.c", "int two(void) { return 2; }");
  add("lib/unused.c", "int other(void) { return 0; }");
  const Outcome outcome = analyze({".", "--jobs", "2"});
  EXPECT_EQ(results(outcome), "one.c=true two.c=false");
  EXPECT_EQ(outcome.json("/files"), R"(["one.c","lib/size.c","lib/two.c"])");
  EXPECT_EQ(outcome.json("/label", 1), "two.c");
  EXPECT_EQ(outcome.status, 1);
}

TEST_F(Programs, AFileOrAnEntryChoosesOne) {
  add("tests/one.c", kUser);
  add("tests/two.c", "void test(void) {}\n" + safe_if("0"));
  add("size.c", sized("2"));
  add("broken.c", "int main(void) {");
  EXPECT_EQ(results(analyze()), "error tests/one.c=true tests/two.c=false");
  EXPECT_EQ(results(analyze({".", "tests/one.c"})), "tests/one.c=true");
  EXPECT_EQ(results(analyze({"two.c", "."})), "tests/two.c=false");
  EXPECT_EQ(results(analyze({".", "size.c"})), "tests/one.c=true");
  EXPECT_EQ(results(analyze({".", "--entry", "test"})), "error tests/two.c=true");
  EXPECT_CONTAINS(analyze({".", "tow.c"}).out, "did you mean 'two.c'");
  EXPECT_CONTAINS(analyze({".", "--harness", "h.c"}).out, "take one program");
  box.write("driver.c", "int size(void);\n" + safe_if("size() == 3"));
  EXPECT_EQ(results(analyze({".", "driver.c"})), "driver.c=false");
  box.write("stub.c", sized("0"));
  EXPECT_EQ(results(analyze({".", "tests/one.c", "stub.c"})), "tests/one.c=false");
}

TEST_F(Programs, AFileMayBeCompiledTwice) {
  add("main.c", "int size(void);\n" + safe_if("size() == N"), "-DN=2 -o good.o");
  compiles("main.c", "cc -DN=3 -c main.c -o bad.o");
  compiles("main.c", "cc -DN=2 -fPIE -c main.c -o again.o");
  add("size.c", sized("2"), "-o static/size.o");
  compiles("size.c", "cc -fPIC -DPIC -fvisibility=hidden -c size.c -o shared/size.o");
  EXPECT_EQ(results(analyze()), "main.c (good.o)=true main.c (bad.o)=false");
}

TEST_F(Programs, ARivalDefinitionGoesToTheProgramThatItBelongsTo) {
  for (const std::string directory : {"a", "b"}) add(directory + "/main.c", kUser);
  add("b/size.c", sized("0"));
  add("a/size.c", sized("2"));
  EXPECT_EQ(results(analyze()), "a/main.c=true b/main.c=false");
  box.write("b/size.c", "broken");
  EXPECT_EQ(results(analyze()), "error a/main.c=true b/main.c=unknown");

  entries.clear();
  add("one.c", kUser, "-o CMakeFiles/one.dir/one.o");
  add("two.c", kUser, "-o two.p/two.o");
  add("small.c", sized("0"), "-o two.p/small.o");
  add("large.c", sized("2"), "-o CMakeFiles/lib.dir/large.o");
  EXPECT_EQ(results(analyze()), "one.c=true two.c=false");

  entries.clear();
  add("one.c", kUser, "-DN=2");
  add("two.c", kUser, "-DN=0");
  add("size.c", sized("N"), "-DN=0");
  compiles("size.c", "cc -DN=2 -c size.c");
  EXPECT_EQ(results(analyze()), "one.c=true two.c=false");
}

TEST_F(Programs, NoGuessDecidesAVerdict) {
  add("one.c", kUser);
  add("two.c", "int size(void);\n" + safe_if("size() < 5"));
  add("small.c", sized("0"));
  add("large.c", sized("2"));
  const Outcome outcome = analyze();
  EXPECT_EQ(results(outcome), "one.c=unknown two.c=true");
  EXPECT_CONTAINS(outcome.json("/reason"), "linked with small.c or with large.c");
  EXPECT_EQ(results(analyze({".", "one.c", "small.c"})), "one.c=false");
}

TEST_F(Programs, AFileThatNothingNeedsMayStillMatter) {
  const std::string weak = "__attribute__((weak)) " + sized("2") + kUser;
  const std::string standard = "int abs(int);\nint n = 1;\n" + safe_if("abs(n) == 1");
  for (const auto& [program, other] :
       {std::pair(weak, sized("0")), std::pair(standard, std::string("int abs(int n) { return 0; }")),
        std::pair("int flag;\n" + safe_if("!flag"), std::string("int flag = 1;"))}) {
    entries.clear();
    add("one.c", program, "-fno-builtin");
    add("other.c", other, "-fno-builtin");
    EXPECT_EQ(results(analyze()), "one.c=false") << program;
    add("two.c", safe_if("1"), "-fno-builtin");
    EXPECT_EQ(results(analyze()), "one.c=unknown two.c=true") << program;
  }
}

TEST_F(Programs, AMockOfTheLibraryIsNotTakenForGranted) {
  add("one.c", "#include <stdlib.h>\n" + safe_if("rand() == 4"));
  add("two.c", safe_if("1"));
  add("mock.c", "int rand(void) { return 4; }");
  EXPECT_EQ(results(analyze()), "one.c=unknown two.c=true");
}

TEST_F(Programs, AFunctionIsLinkedWithTheConstructorsThatCanReachIt) {
  add("f.c", "int n;\nvoid f(void) { char a[1]; a[n] = 0; }");
  add("start.c", "void set(void);\n__attribute__((constructor)) static void start(void) { set(); }");
  add("set.c", "void set(void) {}");
  EXPECT_EQ(analyze({".", "--entry", "f"}).json("/files"), R"(["f.c"])");
  box.write("set.c", "extern int n;\nvoid set(void) { n = 1; }");
  EXPECT_EQ(analyze({".", "--entry", "f"}).json("/files"), R"(["f.c","start.c","set.c"])");
}

TEST_F(Programs, SkippedFilesAreNamed) {
  add("main.c", safe_if("1"));
  add("a.cpp", "class A {};");
  add("start.S", "");
  add("b.c", "class B {};", "-x c++");
  box.write("c.c", "class C {};");
  compiles("c.c", "g++ -c c.c");
  const Outcome outcome = analyze();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.json("/warnings/0/message"), "skipped 3 C++ files: a.cpp, b.c, c.c");
  EXPECT_EQ(outcome.json("/warnings/1/message"), "skipped 1 assembly file: start.S");
}

/// One `main` is linked with two builds of a library, which only the link commands tell apart.
class Generated : public Project {
 protected:
  Generated() {
    box.write("my project/include/put.h", "static inline void put(char *a, int i) { a[i] = 0; }\n");
    box.write("my project/src/size.c", sized("SIZE"));
    box.write("my project/tests/main.c",
              "#include \"put.h\"\nint size(void);\nint main(void) { char a[2]; put(a, 2 - size()); return 0; }\n");
  }

  void expect_both_programs(const std::string& build) const {
    const Outcome outcome = analyze({build, "--sarif", "log.sarif", "--html", "page.html"});
    ASSERT_EQ(outcome.verdicts(), "false true") << outcome.out;
    EXPECT_CONTAINS(outcome.json("/program"), "/bad)");
    EXPECT_EQ(outcome.json("/location/file"), "include/put.h");
    EXPECT_EQ(outcome.json("/callers/0/file"), "tests/main.c");
    EXPECT_CONTAINS(box.read("log.sarif"), R"("uri":"include/put.h")");
    EXPECT_CONTAINS(box.read("page.html"), "<code>static inline void put");
    EXPECT_CONTAINS(box.cairn({"analyze", build}).out, "static inline void put");
  }
};

TEST_F(Generated, ByCMake) {
  box.write("my project/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
    set(CMAKE_C_COMPILER_FORCED ON)
    project(P C)
    include_directories(include)
    add_library(small SHARED src/size.c)
    add_library(large STATIC src/size.c)
    target_compile_definitions(small PRIVATE SIZE=0)
    target_compile_definitions(large PRIVATE SIZE=2)
    add_executable(bad tests/main.c)
    add_executable(good tests/main.c)
    target_precompile_headers(good PRIVATE <stdlib.h>)
    target_link_libraries(bad small)
    target_link_libraries(good large))");
  for (const auto& [generator, build] :
       {std::pair("Ninja", "my project/build"), std::pair("Unix Makefiles", "apart")}) {
    ASSERT_EQ(box.run({"cmake", "-S", "my project", "-B", build, "-G", generator, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"})
                  .status,
              0);
    expect_both_programs(build);
  }
}

TEST_F(Generated, ByMeson) {
  const auto entry = [&](const std::string& file, const std::string& flags, const std::string& object) {
    return JsonObject()
        .string("directory", box.path("my project/out"))
        .string("command", "cc -I.. -I../include -O3 " + flags + " -MD -MQ " + object + " -MF " + object + ".d -o " +
                               object + " -c " + file)
        .string("file", file)
        .string("output", object)
        .text();
  };
  box.write(
      "my project/out/compile_commands.json",
      json_array({entry("../src/size.c", "-DSIZE=0", "libsmall.so.p/size.c.o"),
                  entry("../src/size.c", "-DSIZE=2", "liblarge.a.p/size.c.o"),
                  entry("../tests/main.c", "", "bad.p/main.c.o"), entry("../tests/main.c", "", "good.p/main.c.o")}));
  const std::string links = R"(build libsmall.so.p/libsmall.so.symbols: SHSYM libsmall.so
build libsmall.so: c_LINKER libsmall.so.p/size.c.o
 LINK_ARGS = -shared -fPIC
build liblarge.a: STATIC_LINKER liblarge.a.p/size.c.o
build bad: c_LINKER bad.p/main.c.o | libsmall.so.p/libsmall.so.symbols
build good: c_LINKER good.p/main.c.o | liblarge.a
)";
  box.write("my project/out/build.ninja", links);
  expect_both_programs("my project/out");
  box.write("my project/out/build.ninja", links + " LINK_ARGS = -Wl,--wrap,size\n");
  EXPECT_CONTAINS(analyze({"my project/out"}).json("/reason", 1), "'-Wl,--wrap,size'");
  box.write("my project/include/put.h", "oops");
  EXPECT_EQ(analyze({"my project/out"}).json("/errors/0/file"), "include/put.h");
}

}  // namespace
}  // namespace cairn::harness
