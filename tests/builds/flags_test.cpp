// A file is read as its own compiler reads it: each flag is honoured, refused, or without meaning.
#include "builds/project.hpp"

namespace cairn::harness {
namespace {

class Flags : public Project {
 protected:
  /// The verdict on a program that is safe if the expression is true under the command.
  std::string under(const std::string& command, const std::string& expression) {
    entries.clear();
    box.write("p.c", safe_if(expression));
    compiles("p.c", command + " -c p.c");
    return analyze().verdicts();
  }

  std::string refusal(const std::string& command) {
    EXPECT_EQ(under(command, "1"), "error") << command;
    return analyze().json("/errors/0/message");
  }
};

TEST_F(Flags, WordsAreSplitAsByAShell) {
  EXPECT_EQ(under("cc\t-DA=1\t -DB=2\n-DC=3 \\\n -DD=4", "A + B + C + D == 10"), "true");
  EXPECT_EQ(under("cc '-DT=\"\t\"' -DS=\\\"a\\ b\\\"", "T[0] == 9 && sizeof S == 4"), "true");
}

TEST_F(Flags, ResponseFilesAreExpanded) {
  box.write("outer.rsp", "\xEF\xBB\xBF-DA=1\r\n@inner.rsp\r\n");
  box.write("inner.rsp", "\"-DB=1 + 1\" -m32");
  EXPECT_EQ(under("cc @outer.rsp", "A + B == 3 && sizeof(long) == 4"), "true");
  EXPECT_EQ(analyze({"p.c", "--", "@outer.rsp"}).verdicts(), "true");
  EXPECT_CONTAINS(refusal("cc @gone.rsp"), "no response file 'gone.rsp'");
  box.write("loop.rsp", "@loop.rsp");
  EXPECT_CONTAINS(refusal("cc @loop.rsp"), "recursive");
}

TEST_F(Flags, TheCompilersNameImpliesTheTarget) {
  for (const char* compiler : {"i686-linux-gnu-gcc", "/opt/bin/arm-linux-gnueabihf-gcc-12",
                               "ccache riscv32-unknown-elf-gcc", "x86_64-w64-mingw32-gcc-posix",
                               "armv7a-linux-androideabi21-clang", "emcc", "env A=gcc icecc i686-linux-gnu-gcc"})
    EXPECT_EQ(under(compiler, "sizeof(long) == 4"), "true") << compiler;
  for (const char* compiler : {"musl-gcc", "gcc-12", "clang-19", "i686-linux-gnu-gcc -m64"})
    EXPECT_EQ(under(compiler, "sizeof(long) == 8"), "true") << compiler;
  EXPECT_EQ(under("aarch64-linux-gnu-gcc", "(char)-1 > 0"), "true");
  EXPECT_EQ(under("arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb --specs=nano.specs", "sizeof(enum {e}) == 1"), "true");
  EXPECT_EQ(under("arm-none-eabi-gcc -fno-short-enums", "sizeof(enum {e}) == 4"), "true");
  EXPECT_CONTAINS(refusal("rl78-elf-gcc"), "does not know the machine");
  EXPECT_EQ(analyze({"compile_commands.json", "--", "--target=i686-linux-gnu"}).verdicts(), "true");
  EXPECT_CONTAINS(refusal("cl.exe /DX"), "GCC and Clang only");
}

TEST_F(Flags, MacrosShowTheOptimisationAndTheSanitizer) {
  box.write("seen.h", R"(enum { seen = 0
    #ifdef __OPTIMIZE__
      + 1
    #endif
    #ifdef __OPTIMIZE_SIZE__
      + 2
    #endif
    #ifdef __NO_INLINE__
      + 4
    #endif
    #ifdef __FAST_MATH__
      + 8
    #endif
    #if defined __SANITIZE_ADDRESS__ && __has_feature(address_sanitizer)
      + 16
    #endif
    };)");
  for (const auto& [flags, seen] :
       {std::pair("", "4"), std::pair("-O", "1"), std::pair("-O2", "1"), std::pair("-Og", "1"), std::pair("-Os", "3"),
        std::pair("-O3 -O0", "4"), std::pair("-O2 -fno-inline", "5"), std::pair("-Ofast", "9"),
        std::pair("-O2 -U__OPTIMIZE__", "0"), std::pair("-fsanitize=undefined,address", "20")})
    EXPECT_EQ(under(std::string("gcc -include stdlib.h -include seen.h ") + flags, std::string("seen == ") + seen),
              "true")
        << flags;
}

TEST_F(Flags, OptimisationAndHardeningChangeNoFunction) {
  box.write("p.c", R"(#include <ctype.h>
    #include <stdio.h>
    #include <string.h>
    int main(void) { char a[4]; strcpy(a, "abc"); memset(a, 'x', 2); printf("%s", a); putchar(getchar()); return tolower(*a); })");
  const auto code = [&](Arguments flags) {
    flags.insert(flags.begin(), {"p.c", "--print-ir", "--"});
    return analyze(flags).json("/ir");
  };
  EXPECT_CONTAINS(code({}), "function @main");
  EXPECT_EQ(code({"-O2", "-D_FORTIFY_SOURCE=2", "-fstack-protector-strong", "-flto", "--coverage", "-g0",
                  "-fsanitize=address,undefined"}),
            code({}));
}

TEST_F(Flags, ThoseWithoutMeaningLeaveTheOthersInForce) {
  for (const char* flags :
       {"-mtune=intel", "-fno-tree-loop-distribute-patterns -fconserve-stack -mindirect-branch=thunk-extern",
        "--param max-inline-insns-single=9 -Wlogical-op -Werror -pedantic-errors -fanalyzer",
        "-specs=/usr/lib/rpm/redhat/redhat-hardened-cc1 -Wl,-z,now -lm",
        "-Wp,-MD,p.d -MJ p.j -save-temps -ftime-trace -o p.o"})
    EXPECT_EQ(under(std::string("gcc -m32 ") + flags + " -funsigned-char", "sizeof(long) == 4 && (char)-1 > 0"), "true")
        << flags;
  for (const char* file : {"p.d", "p.j", "p.i", "p.o", "p.json"}) EXPECT_FALSE(box.has(file)) << file;
}

TEST_F(Flags, ThoseWithAMeaningAreHonouredOrRefused) {
  EXPECT_EQ(under("gcc -fpack-struct", "sizeof(struct { char a; int b; }) == 5"), "true");
  EXPECT_EQ(under("gcc -fshort-wchar -std=c99", "sizeof L'a' == 2 && __STDC_VERSION__ == 199901"), "true");
  for (const std::string flag : {"-fsso-struct=big-endian", "-fplan9-extensions", "-fsingle-precision-constant",
                                 "-funsigned-bitfields", "-finstrument-functions", "-fexec-charset=IBM1047",
                                 "-specs=own.specs", "-Wl,--wrap=malloc", "-fnever-heard-of"})
    EXPECT_CONTAINS(refusal("gcc " + flag), flag);
  EXPECT_CONTAINS(analyze({"p.c", "--", "-fshort-enum"}).json("/errors/0/message"), "did you mean '-fshort-enums'");
  EXPECT_CONTAINS(analyze({"p.c", "--", "q.c"}).json("/errors/0/message"), "'q.c' is no flag");
}

TEST_F(Flags, TheOutputOfGccsPreprocessorIsRead) {
  box.write("p.c", R"(#define _GNU_SOURCE
    #include <assert.h>
    #include <math.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <wchar.h>
    int main(void) { char *linux = malloc(1); if (linux) linux[INDEX] = 0; free(linux); return 0; })");
  ASSERT_EQ(box.run({"gcc", "-E", "-O2", "-std=c11", "-DINDEX=1", "p.c", "-o", "faulty.i"}).status, 0);
  const Outcome faulty = analyze({"faulty.i"});
  EXPECT_EQ(faulty.json("/location/file") + ":" + faulty.json("/location/line"), "p.c:8") << faulty.out;
  ASSERT_EQ(box.run({"gcc", "-E", "-P", "-Dlinux=p", "-w", "-DINDEX=0", "p.c", "-o", "safe.c"}).status, 0);
  EXPECT_EQ(analyze({"safe.c"}).verdicts(), "true");
  ASSERT_EQ(box.run({"clang-19", "-E", "-std=c11", "-DINDEX=0", "p.c", "-o", "clang.i"}).status, 0);
  EXPECT_EQ(analyze({"clang.i"}).verdicts(), "true");
}

TEST_F(Flags, ADatabaseIsReadAsToolsWriteIt) {
  box.write("p.c", safe_if("N"));
  box.write(
      "build/compile_commands.json",
      "\xEF\xBB\xBF[\r\n\t{\r\n\t\t\"directory\": \"..\",\r\n\t\t\"file\": \"p.c\",\t\"id\": 7,\r\n\t\t\"arguments\": "
      "[\"cc\", \"-DN=1\", \"-c\", \"\\u0070.c\"]\r\n\t}\r\n]");
  for (const char* path : {"build/compile_commands.json", "build", "."}) EXPECT_EQ(analyze({path}).verdicts(), "true");
  for (const auto& [text, message] :
       {std::pair("[{\"file\": \"p.c\",\n \"dire", "d.json:2:"), std::pair("{}", "expected a list"),
        std::pair("[]", "names no C file"), std::pair(R"([{"file": "p.c", "directory": "."}])", "'command'"),
        std::pair(R"([{"file": "p.c", "directory": ".", "arguments": []}])", "empty command"),
        std::pair(R"([{"file": "p.c", "directory": "/gone", "command": "cc p.c"}])", "'/gone', which is gone")}) {
    box.write("d.json", text);
    EXPECT_CONTAINS(box.cairn({"analyze", "d.json"}).err, message);
  }
  box.write("d.json", std::string(100'000, '['));
  EXPECT_CONTAINS(box.cairn({"analyze", "d.json"}).err, "limit of 500");
}

}  // namespace
}  // namespace cairn::harness
