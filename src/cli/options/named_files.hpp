// Which files the outputs may replace. `write_file` also refuses any file that has turned out to be an input.
#pragma once

#include <string>
#include <vector>

namespace cairn::cli {

/// What is written, which decides what an existing file of that name may hold.
enum class Content { report, certificate, definitions, harness, witness };

struct OutputFile {
  std::string option;
  std::string path;
  Content content = Content::report;
  bool may_be_standard = true;  ///< whether `-` may stand for standard output
};

/// The files that a command line names. An empty path stands for an option that was not given.
struct NamedFiles {
  std::vector<std::string> inputs;
  std::vector<OutputFile> outputs;
};

/// Why one of the outputs cannot be written, as far as the command line tells. Empty if all can.
std::string objection_to_outputs(NamedFiles files);

}  // namespace cairn::cli
