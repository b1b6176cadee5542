// No output replaces what the user wrote, and neither memory nor a signal costs the results so far.
#include <filesystem>

#include "builds/project.hpp"
#include "support/system/memory_limit.hpp"

namespace cairn::harness {
namespace {

class Losses : public Project {
 protected:
  void expect_kept(const std::string& file, const Arguments& arguments) const {
    const std::string before = box.read(file);
    const Outcome outcome = box.cairn(arguments);
    EXPECT_EQ(outcome.status, 2) << file << "\n" << outcome.out;
    EXPECT_CONTAINS(outcome.err, "replace");
    EXPECT_EQ(box.read(file), before);
  }

  Outcome shell(const std::string& script) const { return box.run({"bash", "-c", script, program_path()}); }
};

TEST_F(Losses, AnOptionWithoutItsValueReplacesNoSource) {
  box.write("first.c", sized("0"));
  box.write("second.c", safe_if("0"));
  for (const char* option : {"--harness", "--invariants", "--html", "--sarif", "--dot"})
    expect_kept("first.c", {"analyze", option, "first.c", "second.c"});
  std::filesystem::create_symlink("first.c", box.path("link.html"));
  expect_kept("first.c", {"analyze", "second.c", "--html", "link.html"});
  expect_kept("first.c", {"infer", "-o", "first.c", "second.c"});
  for (const char* file : {"a.vpr", "b.vpr"}) box.write(file, "method m() {}");
  expect_kept("a.vpr", {"verify", "--sarif", "a.vpr", "b.vpr"});
  for (const char* file : {"a.sl", "b.sl"}) box.write(file, "prove emp |- emp;");
  expect_kept("a.sl", {"solve", "--proof", "a.sl", "b.sl"});
}

TEST_F(Losses, AHarnessReplacesAnEarlierOne) {
  box.write("p.c", safe_if("0"));
  box.write("h.c", "");
  for (int run = 0; run < 2; ++run) EXPECT_EQ(box.cairn({"analyze", "p.c", "--harness", "h.c"}).status, 1);
  EXPECT_NE(box.read("h.c"), "");
}

TEST_F(Losses, NoOutputReplacesAFileThatWasRead) {
  box.write("table.def", "enum { n = 1 };");
  box.write("flags.rsp", "-DX");
  add("p.c", "#include \"table.def\"\n" + safe_if("n"), "@flags.rsp");
  expect_kept("table.def", {"analyze", "p.c", "--html", "table.def"});
  expect_kept("table.def", {"run", "p.c", "--html", "table.def"});
  expect_kept("table.def", {"analyze", ".", "--sarif", "table.def"});
  expect_kept("flags.rsp", {"analyze", ".", "--sarif", "flags.rsp"});
  box.write("broken.c", "#include \"table.def\"\noops");
  expect_kept("table.def", {"analyze", "broken.c", "--sarif", "table.def"});

  box.write("source.txt", safe_if("1"));
  box.write("other.prp", "CHECK( init(main()), LTL(G something-else) )");
  box.write("task.yml", "format_version: '2.0'\ninput_files: source.txt\nproperties:\n  - property_file: other.prp\n");
  expect_kept("source.txt", {"analyze", "task.yml", "--sarif", "source.txt"});

  box.write("base.sl", "pred p(x) = x |-> (nil);");
  box.write("top.sl", "import \"base.sl\"; pred q(x) = p(x);");
  expect_kept("base.sl", {"convert", "top.sl", "-o", "base.sl"});
  EXPECT_EQ(shell("\"$0\" convert - -o base.sl <base.sl").status, 2);
  expect_kept("base.sl", {"run", "p.c", "--defs", "base.sl", "--failure", "base"});
}

TEST_F(Losses, TheDefaultMemoryLimitIsHalfOfTheLeastOfMachineAndGroups) {
  const uint64_t machine = default_megabytes(box.path("none"));
  EXPECT_GT(machine, 150U);
  box.write("two/proc/self/cgroup", "0::/a/b\n");
  box.write("two/sys/fs/cgroup/a/b/memory.max", "max\n");
  EXPECT_EQ(default_megabytes(box.path("two")), machine);
  box.write("two/sys/fs/cgroup/a/memory.max", "314572800\n");
  EXPECT_EQ(default_megabytes(box.path("two")), 150U);
  box.write("two/sys/fs/cgroup/a/b/memory.high", "209715200\n");
  EXPECT_EQ(default_megabytes(box.path("two")), 100U);
  box.write("one/proc/self/cgroup", "5:cpu:/\n4:memory:/docker/hidden\n0::/\n");
  box.write("one/sys/fs/cgroup/memory/memory.limit_in_bytes", "104857600\n");
  EXPECT_EQ(default_megabytes(box.path("one")), 50U);
}

}  // namespace
}  // namespace cairn::harness
