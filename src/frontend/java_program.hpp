// From Java's sources or class files to a pointer program.
#pragma once

#include "program/program.hpp"
#include "support/budget.hpp"

namespace cairn::frontend {

struct JavaSources {
  std::string directory;  ///< the root of the packages, with sources or with class files
  std::string type;       ///< the class to start in, with dots
  std::string method = "main";
  std::vector<std::string> flags;  ///< for javac
  bool from_classes = false;       ///< even if there are sources
  /// Attestor's programs use `args.length` as a source of arbitrary numbers, and read it anew each time.
  bool changing_lengths = false;
  /// Otherwise a variable keeps its value until its method returns.
  bool scopes_end = true;
  /// Whether a temporal formula sees a moment before each parameter gets its value.
  bool binds_in_steps = false;
};

/// The sources of the class that a `.java` or `.class` file holds.
JavaSources java_sources_of(const std::string& path, Budget& budget);

/// Runs `javac -g` if the class has a source file. Throws InputError.
program::Program compile_java(const JavaSources& sources, Budget& budget);

}  // namespace cairn::frontend
