// What is no text, or is past a limit of docs/limits.md, gets an error that names the cause.
#include <gtest/gtest.h>

#include <filesystem>

#include "harness/program.hpp"
#include "harness/text.hpp"
#include "limits/inputs.hpp"

namespace cairn::harness {
namespace {

void expect_refusal(const Outcome& outcome, std::string_view cause) {
  EXPECT_EQ(outcome.status, 2) << outcome.out << outcome.err;
  EXPECT_CONTAINS(outcome.err, cause);
}

struct FilePosition {
  const char* name;
  const char* file;
  Arguments arguments;
};

class AnyFilePosition : public testing::TestWithParam<FilePosition> {};

TEST_P(AnyFilePosition, RefusesWhatIsNoText) {
  namespace fs = std::filesystem;
  const Sandbox box;
  box.write("ls.sl", kSegments);
  box.write("heap.mdl", list_heap(1));
  box.write("main.c", "int main(void) { return 0; }");
  box.write("imports.sl", "import \"bad.sl\";");
  box.write("imports.vpr", "import \"bad.vpr\"");
  box.write("task.attestor", "--class A --classpath . --grammar bad.json");
  const std::string path = box.path(GetParam().file);
  const bool is_class = path.ends_with(".class");

  box.write(GetParam().file, std::string("\177ELF\2\1\1\0\0", 9));
  expect_refusal(box.cairn(GetParam().arguments), is_class ? "damaged" : "binary");
  fs::resize_file(path, uintmax_t{2} << 30U);
  expect_refusal(box.cairn(GetParam().arguments), "larger than the limit");
  fs::remove(path);
  fs::create_symlink("/dev/zero", path);
  expect_refusal(box.cairn(GetParam().arguments), is_class ? "not a regular file" : "binary");
  fs::remove(path);
  fs::create_directory(path);
  expect_refusal(box.cairn(GetParam().arguments), "directory");
}

INSTANTIATE_TEST_SUITE_P(
    Limits, AnyFilePosition,
    testing::Values(FilePosition{"check", "bad.sl", {"check", "bad.sl"}},
                    FilePosition{"import", "bad.sl", {"convert", "imports.sl"}},
                    FilePosition{"solve", "bad.smt2", {"solve", "bad.smt2"}},
                    FilePosition{"certify", "bad.proof", {"certify", "ls.sl", "bad.proof"}},
                    FilePosition{"match_definitions", "bad.sl", {"match", "bad.sl", "heap.mdl"}},
                    FilePosition{"match_heap", "bad.json", {"match", "ls.sl", "bad.json"}},
                    FilePosition{"infer", "bad.c", {"infer", "bad.c"}}, FilePosition{"run", "bad.c", {"run", "bad.c"}},
                    FilePosition{"verify", "bad.vpr", {"verify", "bad.vpr"}},
                    FilePosition{"viper_import", "bad.vpr", {"verify", "imports.vpr"}},
                    FilePosition{"c", "bad.c", {"analyze", "main.c", "bad.c"}},
                    FilePosition{"database", "bad.json", {"analyze", "bad.json"}},
                    FilePosition{"java", "Bad.java", {"analyze", "Bad.java"}},
                    FilePosition{"class_file", "Bad.class", {"analyze", "Bad.class"}},
                    FilePosition{"property", "bad.prp", {"analyze", "main.c", "--property", "bad.prp"}},
                    FilePosition{"settings", "bad.attestor", {"analyze", "bad.attestor"}},
                    FilePosition{"grammar", "bad.json", {"analyze", "task.attestor"}}),
    [](const auto& instance) { return instance.param.name; });

TEST(InputLimits, AnEndlessTextIsRefused) {
  const Sandbox box;
  expect_refusal(box.run({"sh", "-c", R"(yes 'pred p(x) = emp;' | "$0" check -)", program_path()}), "128 MiB");
}

TEST(InputLimits, DeepNestingIsRefusedByEachReader) {
  constexpr size_t kDeep = 20'000;
  const Sandbox box;
  box.write("ls.sl", std::string(kSegments) + "prove ls(x, y) |- ls(x, y);");
  box.write("main.c", "int main(void) { return 0; }");
  box.write("task.attestor", "--class A --classpath . --grammar deep.json");
  const auto refuses = [&](const std::string& file, const std::string& text, const Arguments& arguments,
                           std::string_view cause) {
    SCOPED_TRACE(text.substr(0, 60));
    box.write(file, text);
    expect_refusal(box.cairn(arguments), cause);
  };
  for (const char* opener : {"(", "-"})
    refuses("deep.sl", "sat x == " + repeated(opener, kDeep) + "1;", {"solve", "deep.sl"}, "limit of 500");
  refuses("deep.sl", "sat " + repeated("(", kDeep) + "emp;", {"solve", "deep.sl"}, "limit of 500");
  refuses("deep.smt2", "(assert " + repeated("(not ", kDeep), {"solve", "deep.smt2"}, "limit of 500");
  refuses("deep.json", repeated("[", kDeep), {"certify", "ls.sl", "deep.json"}, "limit of 500");
  refuses("deep.json", repeated("[", kDeep), {"analyze", "task.attestor"}, "limit of 500");
  for (const char* opener : {"(", "!", "true --* "})
    refuses("deep.vpr", "method m() { assert " + repeated(opener, 600), {"verify", "deep.vpr"}, "limit of 500");
  for (const char* link : {"1 + ", "true ==> "})
    refuses("deep.vpr", "method m() { assert " + repeated(link, kDeep) + "1 }", {"verify", "deep.vpr"},
            "10000 operators");
  refuses("deep.c", "int main(int a) { return " + repeated("!", 10 * kDeep) + "a; }", {"analyze", "deep.c"},
          "nested too deeply");
  expect_refusal(box.cairn({"check", "ls.sl", "--some", repeated("not ", 600) + "sat"}), "limit of 500");
  expect_refusal(box.cairn({"analyze", "main.c", "--ltl", repeated("!", 600) + "true"}), "limit is 500");
  expect_refusal(box.cairn({"analyze", "main.c", "--ltl", repeated("true & ", 3000) + "true"}), "limit is 2000");
}

TEST(InputLimits, WideDeclarationsAreRefused) {
  EXPECT_CONTAINS(definition_error("p { x->" + repeated("y,", 10'000) + "y => p(x) }"), "limit of 10000 fields");
  EXPECT_CONTAINS(definition_error("p { emp => p(" + numbered("x@,", 1000) + "y) }"), "limit of 1000 parameters");
}

TEST(InputLimits, ShortViperProgramsCannotHaveHugeTypes) {
  const Sandbox box;
  box.write("pairs.vpr", "domain P[A, B] { function p(a: A, b: B): P[A, B] }\nmethod m() { assert let a0 == (1) in " +
                             numbered("let a$ == (p(a@, a@)) in ", 40) + "true }");
  expect_refusal(box.cairn({"verify", "pairs.vpr"}), "limit of 10000 parts");
}

}  // namespace
}  // namespace cairn::harness
