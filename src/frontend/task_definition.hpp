// SV-COMP's task definitions: `.yml` files that name a program and its properties.
#pragma once

#include <string>
#include <vector>

#include "support/source.hpp"

namespace cairn::frontend {

/// The expected verdicts are not read, so they cannot influence an answer. Paths are relative to the working directory.
struct TaskDefinition {
  std::string language = "C";
  std::vector<std::string> input_files;  ///< with their wildcards expanded
  std::vector<std::string> property_files;
  std::vector<std::string> compiler_flags;  ///< for the data model
};

/// Formats 1.0, 2.0 and 2.1. Throws InputError.
TaskDefinition read_task_definition(const Source& source);

}  // namespace cairn::frontend
