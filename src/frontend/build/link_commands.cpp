#include "frontend/build/link_commands.hpp"

#include <map>
#include <set>

#include "frontend/build/paths.hpp"
#include "support/linker_flags.hpp"
#include "support/source.hpp"
#include "support/text.hpp"

namespace cairn::frontend {

namespace {

namespace fs = std::filesystem;

struct LinkStep {
  std::vector<fs::path> inputs;
  std::vector<std::string> flags;
  bool links = false;
};

using LinkSteps = std::map<fs::path, LinkStep>;

/// The words of a shell's command.
std::vector<std::string> shell_words(std::string_view line) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (c == '\\' && quote != '\'' && i + 1 < line.size()) {
      words.back() += line[++i];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (quote == 0 && c == ' ') {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return words;
}

/// The words of a statement of Ninja, in which `$` escapes and `:` is a word of its own.
std::vector<std::string> ninja_words(std::string_view line) {
  std::vector<std::string> words(1);
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == ':') {
      words.insert(words.end(), {":", ""});
    } else if (line[i] == ' ') {
      words.emplace_back();
    } else {
      words.back() += line[line[i] == '$' && i + 1 < line.size() ? ++i : i];
    }
  }
  std::erase(words, "");
  return words;
}

/// A statement is `build OUTPUT...: RULE INPUT... | INPUT... || EARLIER...`, and its variables follow it, indented.
void read_ninja(const fs::path& directory, LinkSteps& steps, Budget& budget) {
  const Source source = Source::read(directory / "build.ninja", budget);
  LinkStep* step = nullptr;
  for (std::string_view rest = source.text(); !rest.empty(); budget.tick()) {
    const std::string_view line = take_line(rest);
    if (line.starts_with(' ') && step != nullptr) {
      for (std::string& word : shell_words(line)) step->flags.push_back(std::move(word));
      continue;
    }
    step = nullptr;
    if (!line.starts_with("build ")) continue;
    const std::vector<std::string> words = ninja_words(line);
    const auto colon = std::ranges::find(words, ":");
    if (words.end() - colon < 2) continue;
    // Meson depends on a shared library by way of the list of its symbols.
    const bool links = colon[1].find("_LINKER") != std::string::npos;
    if (!links && colon[1] != "SHSYM") continue;
    step = &(steps[settled(directory / words[1])] = {.links = links});
    for (auto word = colon + 2; word != words.end() && *word != "||"; ++word)
      step->inputs.push_back(settled(directory / *word));
  }
}

/// Its first line is `cc OBJECT... -o OUTPUT LIBRARY...`, or `ar qc OUTPUT OBJECT...`, and further lines of `ar` may
/// add.
void read_link_script(const fs::path& target, LinkSteps& steps, Budget& budget) {
  const fs::path directory = target.parent_path().parent_path();
  const Source source = Source::read(target / "link.txt", budget);
  for (std::string_view rest = source.text(); !rest.empty(); budget.tick()) {
    const std::vector<std::string> words = shell_words(take_line(rest));
    const auto flag = std::ranges::find(words, "-o");
    if (words.size() < 3 || words.end() - flag == 1 || (flag == words.end() && !words[2].ends_with(".a"))) continue;
    const auto output = flag == words.end() ? words.begin() + 2 : flag + 1;
    LinkStep& step = steps[settled(directory / *output)];
    step.links = true;
    for (auto word = words.begin() + 1; word != words.end(); ++word) {
      if (word->starts_with('-')) {
        step.flags.push_back(*word);
      } else if (word != output) {
        step.inputs.push_back(settled(directory / *word));
      }
    }
  }
}

bool is_archive(const fs::path& output) { return output.extension() == ".a"; }

class ExecutableReader {
 public:
  ExecutableReader(const LinkSteps& steps, const std::vector<Compilation>& compilations) : steps_(steps) {
    for (size_t number = 0; number < compilations.size(); ++number) numbers_[compilations[number].output] = number;
  }

  Executable read(const fs::path& path) const {
    Executable executable{path};
    for (const fs::path& input : steps_.at(path).inputs) {
      if (numbers_.contains(input)) executable.objects.push_back(numbers_.at(input));
    }
    // Breadth first, as a loader searches shared libraries.
    std::vector<fs::path> order{path};
    bool takes_whole_archives = false;
    for (size_t next = 0; next < order.size(); ++next) {
      const LinkStep& step = steps_.at(order[next]);
      for (const std::string& flag : step.flags) {
        if (redirects_symbols(flag)) executable.redirection = flag;
        takes_whole_archives = takes_whole_archives || flag.find("-whole-archive") != std::string::npos;
      }
      for (fs::path input : step.inputs) {
        if (steps_.contains(input) && !steps_.at(input).links && !steps_.at(input).inputs.empty())
          input = steps_.at(input).inputs[0];
        if (next > 0 && numbers_.contains(input))
          executable.libraries.push_back({numbers_.at(input), is_archive(order[next]) && !takes_whole_archives});
        if (steps_.contains(input) && std::ranges::count(order, input) == 0) order.push_back(input);
      }
    }
    return executable;
  }

 private:
  const LinkSteps& steps_;
  std::map<fs::path, size_t> numbers_;
};

}  // namespace

fs::path target_directory(const fs::path& object) {
  for (fs::path directory = object.parent_path(); directory.has_relative_path(); directory = directory.parent_path()) {
    const bool is_cmakes = directory.extension() == ".dir" && directory.parent_path().filename() == "CMakeFiles";
    if (is_cmakes || directory.extension() == ".p") return directory;
  }
  return {};
}

std::vector<Executable> read_executables(const std::vector<fs::path>& directories,
                                         const std::vector<Compilation>& compilations, Budget& budget) {
  LinkSteps steps;
  std::error_code missing;
  for (const fs::path& directory : directories) {
    if (fs::is_regular_file(directory / "build.ninja", missing)) read_ninja(directory, steps, budget);
  }
  std::set<fs::path> targets;
  for (const Compilation& compilation : compilations) targets.insert(target_directory(compilation.output));
  for (const fs::path& target : targets) {
    if (!target.empty() && fs::is_regular_file(target / "link.txt", missing)) read_link_script(target, steps, budget);
  }
  const ExecutableReader reader(steps, compilations);
  std::vector<Executable> executables;
  for (const auto& [output, step] : steps) {
    budget.tick(step.inputs.size());
    if (step.links && !is_archive(output) && std::ranges::count(step.flags, "-shared") == 0 &&
        (output.filename().string() + ".").find(".so.") == std::string::npos)
      executables.push_back(reader.read(output));
  }
  return executables;
}

}  // namespace cairn::frontend
