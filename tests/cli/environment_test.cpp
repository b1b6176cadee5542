// Terminals, signals, and output that cannot be written.
#include <gtest/gtest.h>

#include "harness/families.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

class Environment : public testing::Test {
 protected:
  Environment() {
    sandbox.write("sat.sl", "pred p(x) = x |-> (nil);");
    sandbox.write("hard.sl", binary_counter(60, Successor::recursive));
    sandbox.write("tmp/.keep", "");
  }

  /// `$0` is the program. Jobs in the background take signals as those of an interactive shell do.
  Outcome shell(const std::string& script) const {
    return sandbox.run({"bash", "-c", "set -m; export TMPDIR=$PWD/tmp\n" + script, program_path()});
  }

  std::string on_terminal(const std::string& variables, const std::string& arguments) const {
    return shell("env -u NO_COLOR TERM=xterm " + variables + " script -qec \"'$0' " + arguments + "\" /dev/null").out;
  }

  Sandbox sandbox;
};

TEST_F(Environment, ColourIsForTerminalsThatWantIt) {
  const std::string coloured = on_terminal("", "solve sat.sl none.sl");
  EXPECT_CONTAINS(coloured, "\x1b[1;32msat\x1b[0m");
  EXPECT_CONTAINS(coloured, "\x1b[1;31merror:\x1b[0m");
  const Outcome piped = sandbox.cairn({"solve", "sat.sl", "none.sl"});
  for (const std::string& plain : {on_terminal("NO_COLOR=1", "solve sat.sl none.sl"),
                                   on_terminal("TERM=dumb", "solve sat.sl none.sl"), piped.out + piped.err}) {
    EXPECT_CONTAINS(plain, "sat.sl: sat");
    EXPECT_FALSE(contains(plain, "\x1b"));
  }
}

TEST_F(Environment, ControlCharactersAreSpelledOut) {
  const std::string name = "a\x1b[2J\xC2\x9B\xFF.sl";
  sandbox.write(name, "pred p() = emp;");
  const Outcome outcome = sandbox.cairn({"solve", name, name + "x"});
  EXPECT_CONTAINS(outcome.out, R"(a\u001b[2J\u009b\xff.sl: sat)");
  EXPECT_CONTAINS(outcome.err, R"(a\u001b[2J\u009b\xff.slx: error)");
  EXPECT_CONTAINS(sandbox.cairn({"solve", "--\x1b"}).err, R"(--\u001b)");
  EXPECT_CONTAINS(sandbox.cairn({"solve", "é\xC0\x80€\xE2\x82!😀\xF4\x90\x80\x80"}).err,
                  R"(é\xc0\x80€\xe2\x82!😀\xf4\x90\x80\x80: error)");
  sandbox.write("echo.smt2", "(echo \"\x1b[2J\")");
  EXPECT_EQ(on_terminal("", "solve echo.smt2"), "\"\\u001b[2J\"\r\n");
  EXPECT_EQ(sandbox.cairn({"solve", "echo.smt2"}).out, "\"\x1b[2J\"\n");
}

TEST_F(Environment, AnInterruptLeavesTheResultsSoFar) {
  for (const auto& [signal, status] : {std::pair("INT", "130"), std::pair("TERM", "143")}) {
    // Opening the pipe for writing waits until the second input is being read.
    const Outcome outcome = shell(std::string(R"(rm -f pipe.sl; mkfifo pipe.sl
      "$0" solve sat.sl pipe.sl sat.sl --json --html page.html >results &
      cat hard.sl >pipe.sl; kill -)") +
                                  signal + " $!; wait $!; echo $? >status; cat results");
    EXPECT_EQ(sandbox.read("status"), std::string(status) + "\n");
    EXPECT_EQ(outcome.json("/verdict"), "sat");
    EXPECT_EQ(outcome.json("/verdict", 2), "(missing)");
    for (const char* part : {"was interrupted", "sat.sl", "</html>"}) EXPECT_CONTAINS(sandbox.read("page.html"), part);
  }
}

TEST_F(Environment, ASignalLeavesTheResultsEvenIfTheWorkDoesNotEnd) {
  // Writing the certificate into a pipe that nobody empties looks at no budget.
  std::string queries;
  for (int i = 0; i < 2000; ++i) queries += "prove ls(x, y) |- ls(x, y);\n";
  sandbox.write("many.sl", "pred ls(x, y) = x == y || exists n: x |-> (n) * ls(n, y);\n" + queries);
  const Outcome outcome = shell(R"(mkfifo pipe
    "$0" solve many.sl --json --proof pipe --html page.html >results &
    exec 3<pipe; kill -TERM $!; wait $!; echo $? >status; cat results)");
  EXPECT_EQ(sandbox.read("status"), "143\n");
  EXPECT_EQ(outcome.json("/verdict", 1999), "valid");
  EXPECT_EQ(outcome.json("/reason", 2000), "cancelled");
  for (const char* part : {"was interrupted", "</html>"}) EXPECT_CONTAINS(sandbox.read("page.html"), part);
}

TEST_F(Environment, AnInterruptEndsAProgramAndItsChildren) {
  sandbox.write("stubborn.c", R"(#include <signal.h>
    #include <stdio.h>
    #include <unistd.h>
    int main(void) {
      signal(SIGINT, SIG_IGN);
      if (fork() == 0) puts("started"), fflush(stdout);
      sleep(600);
    })");
  // The pipe ends only when no process holds it any more.
  const Outcome outcome = shell(R"(mkfifo pipe; "$0" run stubborn.c >pipe &
    exec 3<pipe; read -r word <&3; echo "$word"; kill -INT $!; wait $!; echo $?
    timeout 60 cat <&3; echo $?; ls tmp)");
  EXPECT_EQ(outcome.out, "started\n130\n0\n");
}

TEST_F(Environment, OutputThatIsLostIsReported) {
  for (const char* command : {"solve sat.sl hard.sl", "solve sat.sl hard.sl --jobs 2", "--help"}) {
    const Outcome full = shell(std::string("\"$0\" ") + command + " >/dev/full");
    EXPECT_EQ(full.status, 2);
    EXPECT_CONTAINS(full.err, "cannot write to standard output: No space left on device");
  }
  const Outcome closed = shell("exec 3> >(true); wait $!; \"$0\" solve sat.sl >&3");
  EXPECT_EQ(closed.status, 2);
  EXPECT_CONTAINS(closed.err, "Broken pipe");
  const Outcome page = sandbox.cairn({"solve", "sat.sl", "--html", "/dev/full"});
  EXPECT_EQ(page.status, 2);
  EXPECT_CONTAINS(page.err, "/dev/full: error: cannot write the file");
}

TEST_F(Environment, AFailedWriteLeavesTheOldFile) {
  sandbox.write("out/page.html", "old");
  const Outcome outcome = shell("(ulimit -f 4; \"$0\" solve sat.sl --html out/page.html >/dev/null); echo $?; ls out");
  EXPECT_EQ(outcome.out, "2\npage.html\n");
  EXPECT_EQ(sandbox.read("out/page.html"), "old");
}

TEST_F(Environment, AScriptThatAsksNothingSaysSo) {
  sandbox.write("empty.smt2", "");
  sandbox.write("silent.smt2", "(set-logic QF_SHID)");
  EXPECT_EQ(sandbox.cairn({"solve", "empty.smt2", "--json"}).json("/errors/0/message"), "the script has no commands");
  const Outcome silent = sandbox.cairn({"solve", "silent.smt2"});
  EXPECT_EQ(silent.status, 0);
  EXPECT_CONTAINS(silent.err, "warning: the script has no 'check-sat'");
}

}  // namespace
}  // namespace cairn::harness
