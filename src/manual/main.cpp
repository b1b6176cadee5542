// cairn-manual DIRECTORY writes the manual page and the completions where they belong below DIRECTORY.
#include <filesystem>
#include <iostream>

#include "manual/manual.hpp"
#include "support/system/writing.hpp"

int main(int argc, char** argv) try {
  using namespace cairn::manual;
  if (argc != 2) throw std::invalid_argument("name one directory");
  const Commands commands = cairn::cli::usage_of_commands();
  for (const auto& [name, text] : {std::pair{"man/man1/cairn.1", man_page(commands)},
                                   {"bash-completion/completions/cairn", bash_completion(commands)},
                                   {"zsh/vendor-completions/_cairn", zsh_completion(commands)},
                                   {"fish/vendor_completions.d/cairn.fish", fish_completion(commands)}}) {
    const std::filesystem::path file = std::filesystem::path(argv[1]) / name;
    std::filesystem::create_directories(file.parent_path());
    cairn::write_file(file, text);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "cairn-manual: " << error.what() << "\n";
  return 1;
}
