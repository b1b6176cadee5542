#include "harness/c_runs.hpp"

#include <filesystem>

#include "frontend/c_program.hpp"

namespace cairn::harness {

namespace {

program::Program compiled(const std::string& file, const Arguments& flags, const std::string& entry,
                          search::Property property) {
  Budget budget;
  return frontend::compile_c(std::filesystem::path(program_path()).replace_filename("../lib/cairn/cairn-cc"),
                             {{file}, flags, entry, search::semantics_for({property}, program::Rules::c)}, budget);
}

}  // namespace

Runnable::Runnable(const std::string& file, const Arguments& flags, const std::string& entry, search::Property property)
    : program(compiled(file, flags, entry, property)) {}

}  // namespace cairn::harness
