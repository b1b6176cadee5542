#include "frontend/task_definition.hpp"

#include <glob.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <span>

#include "support/system/files_read.hpp"
#include "support/system/process.hpp"

namespace cairn::frontend {

namespace {

class TaskReader {
 public:
  explicit TaskReader(const Source& source)
      : source_(source), directory_(std::filesystem::path(source.name()).parent_path()) {}

  TaskDefinition read() const {
    // The library cannot be interrupted, and takes a hundred times the file's size in memory.
    constexpr size_t kLargestTask = 1U << 18U;
    if (source_.text().size() > kLargestTask)
      throw InputError(kIoError, "a task definition has at most 256 KiB", source_.name());
    try {
      return task_of(YAML::Load(std::string(source_.text())));
    } catch (const YAML::DeepRecursion& error) {
      fail(error.mark, "this is nested too deeply");
    } catch (const YAML::Exception& error) {
      const bool after_tab = error.mark.pos > 0 && source_.text().substr(0, error.mark.pos).ends_with('\t');
      fail(error.mark,
           after_tab ? "YAML is indented with spaces, and not with tabs" : "this is no valid YAML: " + error.msg);
    }
  }

 private:
  [[noreturn]] void fail(const YAML::Mark& mark, std::string message, std::string_view id = kSyntaxError) const {
    const size_t offset = std::min<size_t>(std::max(mark.pos, 0), source_.text().size());
    source_.fail(source_.text().substr(offset, 0), id, std::move(message));
  }

  YAML::Node member(const YAML::Node& mapping, const std::string& key) const {
    if (!mapping.IsMap()) fail(mapping.Mark(), "expected a mapping with '" + key + "'");
    if (!mapping[key]) fail(mapping.Mark(), "'" + key + "' is missing");
    return mapping[key];
  }

  std::string text_of(const YAML::Node& node, const std::string& what) const {
    if (!node.IsScalar() || node.Scalar().empty() || node.Scalar().find('\0') != std::string::npos)
      fail(node.Mark(), "expected " + what);
    return node.Scalar();
  }

  std::string path_of(const YAML::Node& name) const {
    return as_operand(directory_ / text_of(name, "the name of a file"));
  }

  void add_input(const YAML::Node& name, std::vector<std::string>& files) const {
    const std::string pattern = path_of(name);
    if (std::error_code unreadable; std::filesystem::exists(pattern, unreadable)) return files.push_back(pattern);
    glob_t found{};
    if (glob(pattern.c_str(), 0, nullptr, &found) != 0)
      fail(name.Mark(), "there is no file '" + pattern + "'", kIoError);
    for (const char* file : std::span(found.gl_pathv, found.gl_pathc)) files.push_back(as_operand(file));
    globfree(&found);
  }

  void read_options(const YAML::Node& options, TaskDefinition& task) const {
    if (!options.IsMap()) fail(options.Mark(), "expected a mapping with 'language' and 'data_model'");
    if (options["language"]) task.language = text_of(options["language"], "the name of a language");
    if (!options["data_model"]) return;
    const std::string model = text_of(options["data_model"], "ILP32 or LP64");
    if (model != "ILP32" && model != "LP64") fail(options["data_model"].Mark(), "expected ILP32 or LP64");
    task.compiler_flags = {model == "ILP32" ? "-m32" : "-m64"};
  }

  TaskDefinition task_of(const YAML::Node& root) const {
    const YAML::Node version = member(root, "format_version");
    if (const std::string number = text_of(version, "a version"); number != "1.0" && number != "2.0" && number != "2.1")
      fail(version.Mark(), "Cairn reads the formats 1.0, 2.0 and 2.1");
    TaskDefinition task;
    if (root["options"]) read_options(root["options"], task);
    const YAML::Node inputs = member(root, "input_files");
    if (inputs.IsSequence() && inputs.size() > 0) {
      for (const YAML::Node& name : inputs) add_input(name, task.input_files);
    } else {
      add_input(inputs, task.input_files);
    }
    const YAML::Node properties = root["properties"];
    if (!properties || properties.IsNull()) return task;
    if (!properties.IsSequence()) fail(properties.Mark(), "expected a list of properties");
    for (const YAML::Node& property : properties)
      task.property_files.push_back(path_of(member(property, "property_file")));
    return task;
  }

  const Source& source_;
  std::filesystem::path directory_;
};

}  // namespace

TaskDefinition read_task_definition(const Source& source) {
  TaskDefinition task = TaskReader(source).read();
  // They are inputs even if no question gets as far as reading them.
  for (const auto* files : {&task.input_files, &task.property_files}) {
    for (const std::string& file : *files) note_as_read(file);
  }
  return task;
}

}  // namespace cairn::frontend
