// A C project in a sandbox, with a compilation database that the test writes.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "formats/json_text.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {

class Project : public testing::Test {
 protected:
  /// A program that is safe if and only if the expression is true.
  static std::string safe_if(const std::string& expression) {
    return "int main(void) { char a[1]; a[(" + expression + ") ? 0 : 1] = 0; return 0; }\n";
  }
  /// It is safe if `size` is at least 2.
  static constexpr const char* kUser = "int size(void);\nint main(void) { char a[2]; a[2 - size()] = 0; return 0; }\n";
  static std::string sized(const std::string& size) { return "int size(void) { return " + size + "; }\n"; }

  void compiles(const std::string& file, const std::string& command) {
    entries.push_back(
        JsonObject().string("directory", box.path("")).string("file", file).string("command", command).text());
    box.write("compile_commands.json", json_array(entries));
  }
  /// Writes the file, and an entry for it.
  void add(const std::string& file, const std::string& text, const std::string& flags = "") {
    box.write(file, text);
    compiles(file, "cc " + flags + " -c " + file);
  }

  Outcome analyze(Arguments arguments = {"compile_commands.json"}) const {
    arguments.insert(arguments.begin(), {"analyze", "--json"});
    return box.cairn(arguments);
  }
  /// `PROGRAM=VERDICT` for each result, with spaces between.
  static std::string results(const Outcome& outcome) {
    std::string text;
    for (size_t line = 0; line < static_cast<size_t>(std::ranges::count(outcome.out, '\n')); ++line) {
      const std::string program = outcome.json("/program", line);
      text += (line == 0 ? "" : " ") + (program == "(missing)" ? "" : program + "=") + outcome.json("/verdict", line);
    }
    return text;
  }

  Sandbox box;
  std::vector<std::string> entries;
};

}  // namespace cairn::harness
