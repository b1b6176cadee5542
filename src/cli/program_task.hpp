// What `analyze` is asked: a program in C or Java, its input, and its questions.
#pragma once

#include "analysis/scene.hpp"
#include "analysis/subject.hpp"
#include "cli/options.hpp"

namespace cairn::cli {

struct ProgramTask {
  program::Program program;
  analysis::Staging staging;
  std::string entry;
  analysis::Property property = analysis::Property::memsafety;
  std::vector<std::string> formulas;  ///< If there are any, they are asked in place of the property.
};

/// Throws InputError.
ProgramTask load_program_task(const Options& options, Budget& budget);

}  // namespace cairn::cli
