// Help, the manual page, the completions in their shells, and the tutorial.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "cli/usage.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

std::string shared_file(const std::string& name) {
  return std::filesystem::path(program_path()).parent_path().parent_path() / "share" / name;
}

TEST(Manual, HelpAndTheManualPageHaveEveryOptionAndAnExample) {
  const Sandbox sandbox;
  const Outcome page =
      sandbox.run({"groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n", shared_file("man/man1/cairn.1")});
  EXPECT_EQ(page.err, "");
  for (const cli::CommandUsage& command : cli::usage_of_commands()) {
    for (const std::string& text : {sandbox.cairn({command.name, "--help"}).out, page.out}) {
      EXPECT_CONTAINS(text, "cairn " + command.example);
      for (const cli::ArgumentUsage& option : command.options) EXPECT_CONTAINS(text, option.names.back());
    }
    // The example gets as far as its files, which are not here, or else as the end of its input.
    const Outcome example = sandbox.run({"bash", "-c", "\"$0\" " + command.example, program_path()});
    EXPECT_TRUE(command.operands.empty() ? example.err.empty() : contains(example.err, "o such file")) << example.err;
  }
}

TEST(Manual, TheShellsComplete) {
  const Sandbox sandbox;
  sandbox.write("my list.sl", "");
  const std::string bash = R"(source "$0"; read -ra COMP_WORDS <<<"$1"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                              _cairn; echo "${COMPREPLY[*]}")";
  const std::string zsh = R"(zmodload zsh/zpty; zpty editor zsh -f
    zpty -w editor "fpath=(${0:h} \$fpath); autoload compinit; compinit -uD"
    zpty -w editor 'show() { print -r "<<${(Q)BUFFER% }>>"; exit }; zle -N show; bindkey "^T" show; print REA""DY'
    zpty -r editor line '*READY*'; zpty -wn editor "$1"$'\t\x14'; zpty -r editor line '*<<cairn*>>*'; print -r "$line")";
  for (const auto& [typed, word] : {std::pair<std::string, std::string>{"cairn cert", "certify"},
                                    {"cairn analyze --sar", "--sarif"},
                                    {"cairn analyze --property term", "termination"},
                                    {"cairn convert --to sm", "smt2"},
                                    {"cairn check my", "my list.sl"}}) {
    EXPECT_EQ(sandbox.run({"bash", "-c", bash, shared_file("bash-completion/completions/cairn"), typed}).out,
              word + "\n");
    EXPECT_CONTAINS(sandbox.run({"zsh", "-fc", zsh, shared_file("zsh/vendor-completions/_cairn"), typed}).out,
                    word + ">>");
    EXPECT_CONTAINS(sandbox
                        .run({"fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]",
                              shared_file("fish/vendor_completions.d/cairn.fish"), typed})
                        .out,
                    word);
  }
}

/// In a block of the tutorial, a line that starts with `$` is a command. The lines after it are parts of its output, in
/// order; `...` stands for what is left out.
TEST(Manual, TheTutorialsCommandsPrintWhatItSays) {
  const Sandbox sandbox;
  std::filesystem::copy(source_path("examples"), sandbox.path("examples"), std::filesystem::copy_options::recursive);
  const std::string programs = std::filesystem::path(program_path()).parent_path();
  std::ifstream tutorial(source_path("docs/tutorial.md"));
  bool in_block = false;
  int commands = 0;
  std::string rest;
  for (std::string line; std::getline(tutorial, line);) {
    if (line.starts_with("```")) {
      in_block = line == "```console";
    } else if (in_block && line.starts_with("$ ")) {
      const Outcome outcome = sandbox.run({"bash", "-c", "PATH=$0:$PATH; exec 2>&1; " + line.substr(2), programs});
      EXPECT_LE(outcome.status, 1) << line << "\n" << outcome.out;
      rest = "\n" + outcome.out;
      ++commands;
    } else if (in_block && line.find_first_not_of(" .") != std::string::npos) {
      ASSERT_PRED2(contains, rest, "\n" + line + "\n");
      rest.erase(0, rest.find("\n" + line + "\n") + line.size() + 1);
    }
  }
  EXPECT_GE(commands, 8);
}

}  // namespace
}  // namespace cairn::harness
