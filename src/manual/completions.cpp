#include <fmt/core.h>

#include <cctype>
#include <set>
#include <sstream>

#include "manual/manual.hpp"
#include "support/text.hpp"

namespace cairn::manual {

namespace {

/// What may stand for an option's value.
struct Choices {
  explicit Choices(const cli::ArgumentUsage& option) {
    const std::set<std::string> paths{"DEFS", "DIR", "FILE", "HEAPS", "OUT", "STEM"};
    std::vector<std::string> literal;
    std::istringstream alternatives(option.value);
    for (std::string word; std::getline(alternatives, word, '|');) {
      if (std::islower(static_cast<unsigned char>(word[0])) != 0) literal.push_back(word);
      files = files || paths.contains(word);
    }
    words = join(literal, " ");
  }

  std::string words;
  bool files = false;
};

/// All three shells read this as the text itself.
std::string shell_word(std::string_view text) {
  std::string result = "'";
  for (const char c : text) result += c == '\'' ? "'\\''" : std::string(1, c);
  return result + "'";
}

std::string bash_case(const cli::CommandUsage& command) {
  std::vector<std::string> names;
  std::string values;
  for (const cli::ArgumentUsage& option : command.options) {
    names.insert(names.end(), option.names.begin(), option.names.end());
    if (option.value.empty()) continue;
    const Choices choices(option);
    values +=
        fmt::format("        {}) words='{}' files={} ;;\n", join(option.names, " | "), choices.words, choices.files);
  }
  return fmt::format(R"(    {})
      case $previous in
{}        *) [[ $current != -* ]] || words='{}' files=false ;;
      esac
      ;;
)",
                     command.name, values, join(names, " "));
}

std::string zsh_specification(const cli::ArgumentUsage& option, const std::string& name) {
  std::string help;
  for (const char c : option.help) help += (c == '[' || c == ']' || c == ':' ? "\\" : "") + std::string(1, c);
  std::string text = fmt::format("{}{}[{}]", option.repeats ? "*" : "", name, help);
  if (option.value.empty()) return shell_word(text);
  const Choices choices(option);
  std::string action = choices.files ? "_files" : " ";
  if (!choices.words.empty())
    action = choices.files ? fmt::format("{{compadd {}; _files}}", choices.words) : "(" + choices.words + ")";
  return shell_word(fmt::format("{}:{}:{}", text, choices.words.empty() ? option.value : "value", action));
}

}  // namespace

std::string bash_completion(const Commands& commands) {
  std::string names;
  std::string cases;
  for (const cli::CommandUsage& command : commands) {
    names += command.name + " ";
    cases += bash_case(command);
  }
  return fmt::format(R"(# shellcheck shell=bash
_cairn() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words='' files=true
  case ${{COMP_WORDS[1]}} in
{}  esac
  ((COMP_CWORD > 1)) || words='{}--help --version' files=false
  mapfile -t COMPREPLY < <(
    compgen -W "$words" -- "$current"
    if $files; then compgen -f -- "$current"; fi
  )
}}
complete -o filenames -F _cairn cairn
)",
                     cases, names);
}

std::string zsh_completion(const Commands& commands) {
  std::string names;
  std::string cases;
  for (const cli::CommandUsage& command : commands) {
    names += "    " + shell_word(command.name + ":" + command.summary) + "\n";
    cases += fmt::format("  {})\n    _arguments -S", command.name);
    for (const cli::ArgumentUsage& option : command.options) {
      for (const std::string& name : option.names) cases += " \\\n      " + zsh_specification(option, name);
    }
    cases += " \\\n      '*:file:_files'\n    ;;\n";
  }
  return fmt::format(R"(#compdef cairn
if ((CURRENT == 2)); then
  local -a subcommands=(
{}  )
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     names, cases);
}

std::string fish_completion(const Commands& commands) {
  std::string text = "complete -c cairn -n __fish_use_subcommand -l help -l version\n";
  for (const cli::CommandUsage& command : commands) {
    text += fmt::format("complete -c cairn -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                        shell_word(command.summary));
    for (const cli::ArgumentUsage& option : command.options) {
      text += fmt::format("complete -c cairn -n '__fish_seen_subcommand_from {}'", command.name);
      for (const std::string& name : option.names)
        text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      const Choices choices(option);
      if (!option.value.empty()) text += choices.files ? " -r" : " -x";
      if (!choices.words.empty()) text += " -a " + shell_word(choices.words);
      text += " -d " + shell_word(option.help) + "\n";
    }
  }
  return text;
}

}  // namespace cairn::manual
