// Help, the manual page, the completions in their shells, and the guides.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "cli/usage.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"
#include "support/source.hpp"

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

class Guide : public testing::TestWithParam<std::string> {};

/// In a `console` block of a page, a line that starts with `$` is a command. The lines after it are parts of its
/// output, in order; `...` stands for what is left out.
TEST_P(Guide, ItsCommandsPrintWhatItSays) {
  const Sandbox sandbox;
  std::filesystem::copy(source_path("examples"), sandbox.path("examples"), std::filesystem::copy_options::recursive);
  const std::string programs = std::filesystem::path(program_path()).parent_path();
  std::ifstream page(source_path(GetParam()));
  bool in_block = false;
  int commands = 0;
  std::string rest;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      in_block = line == "```console";
    } else if (in_block && line.starts_with("$ ")) {
      const Outcome outcome = sandbox.run({"bash", "-c", "PATH=$0:$PATH; exec 2>&1; " + line.substr(2), programs});
      EXPECT_TRUE(outcome.status <= 1 || outcome.status == 3) << line << "\n" << outcome.out;
      rest = "\n" + outcome.out;
      ++commands;
    } else if (in_block && line.find_first_not_of(" .") != std::string::npos) {
      ASSERT_PRED2(contains, rest, "\n" + line + "\n");
      rest.erase(0, rest.find("\n" + line + "\n") + line.size() + 1);
    }
  }
  EXPECT_GT(commands, 0);
}

/// The pages that have a `console` block.
std::vector<std::string> guides() {
  std::vector<std::string> pages{"README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") pages.push_back("docs" / entry.path().filename());
  }
  std::erase_if(pages,
                [](const std::string& page) { return !contains(read_bytes(source_path(page)), "```console\n"); });
  std::ranges::sort(pages);
  return pages;
}

INSTANTIATE_TEST_SUITE_P(Manual, Guide, testing::ValuesIn(guides()), [](const auto& page) {
  std::string name = std::filesystem::path(page.param).stem();
  std::ranges::replace(name, '-', '_');
  return name;
});

/// As GitHub makes it from a heading.
std::string anchor_of(std::string_view heading) {
  std::string anchor;
  for (const unsigned char c : heading.substr(heading.find(' ') + 1)) {
    if (std::isalnum(c) != 0 || c == '-' || c == '_' || c == ' ')
      anchor += c == ' ' ? '-' : static_cast<char>(std::tolower(c));
  }
  return anchor;
}

TEST(Manual, EachLinkLeadsSomewhere) {
  namespace fs = std::filesystem;
  std::vector<fs::path> pages{source_path("README.md"), source_path("CHANGELOG.md")};
  for (const auto& entry : fs::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  for (const fs::path& page : pages) {
    const std::string text = read_bytes(page);
    for (size_t start = 0; (start = text.find("](", start)) != std::string::npos;) {
      start += 2;
      const std::string link = text.substr(start, text.find(')', start) - start);
      if (link.starts_with("http") || contains(link, " ")) continue;
      const size_t hash = std::min(link.find('#'), link.size());
      const fs::path target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
      EXPECT_TRUE(fs::exists(target)) << page << ": " << link;
      bool is_found = hash == link.size();
      std::ifstream lines(target);
      for (std::string line; !is_found && std::getline(lines, line);)
        is_found = line.starts_with('#') && anchor_of(line) == link.substr(hash + 1);
      EXPECT_TRUE(is_found) << page << ": " << link;
    }
  }
}

}  // namespace
}  // namespace cairn::harness
