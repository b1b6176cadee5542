#include "cli/options/declarations.hpp"

#include <CLI/CLI.hpp>
#include <cmath>
#include <optional>

namespace cairn::cli {

Declared Declared::required() { return Declared(option_->required()); }
Declared Declared::needs(Declared other) { return Declared(option_->needs(other.option_)); }
Declared Declared::excludes(Declared other) { return Declared(option_->excludes(other.option_)); }
Declared Declared::positive() { return Declared(option_->check(CLI::PositiveNumber)); }
Declared Declared::threads() { return Declared(option_->check(CLI::Range(1, 1024))); }
Declared Declared::comma_separated() { return Declared(option_->delimiter(',')); }

Declared Declared::choice() {
  std::vector<std::string> alternatives;
  std::istringstream placeholder(option_->get_option_text());
  for (std::string word; std::getline(placeholder, word, '|');) alternatives.push_back(word);
  return Declared(option_->check(CLI::IsMember(alternatives)));
}

template <typename Value>
Declared Declarations::value(const char* name, const char* placeholder, Value& target, const char* help) {
  return Declared(command_.add_option(name, target, help)->option_text(placeholder)->allow_extra_args(false));
}

template Declared Declarations::value(const char*, const char*, std::string&, const char*);
template Declared Declarations::value(const char*, const char*, std::optional<std::string>&, const char*);
template Declared Declarations::value(const char*, const char*, std::vector<std::string>&, const char*);
template Declared Declarations::value(const char*, const char*, uint32_t&, const char*);
template Declared Declarations::value(const char*, const char*, uint64_t&, const char*);

Declared Declarations::flag(const char* name, bool& target, const char* help) {
  return Declared(command_.add_flag(name, target, help));
}

Declared Declarations::counted_flag(const char* name, int& target, const char* help) {
  return Declared(command_.add_flag(name, target, help));
}

void Declarations::ignored_flag(const char* name, const char* help) { command_.add_flag(name)->description(help); }

Declared Declarations::file_operand(const char* name, std::string& path, const char* help) {
  names_files([&path](NamedFiles& files) { files.inputs.push_back(path); });
  return Declared(command_.add_option(name, path, help)->required());
}

Declared Declarations::file_operands(const char* name, std::vector<std::string>& paths, const char* help) {
  names_files([&paths](NamedFiles& files) { files.inputs.insert(files.inputs.end(), paths.begin(), paths.end()); });
  return Declared(command_.add_option(name, paths, help));
}

void Declarations::inputs(const char* name, const char* help) { file_operands(name, common_->inputs, help).required(); }

void Declarations::single_input(const char* name, const char* help) {
  inputs(name, help);
  command_.get_option(name)->expected(1)->allow_extra_args(false);
}

Declared Declarations::file_read(const char* name, const char* placeholder, std::string& path, const char* help) {
  names_files([&path](NamedFiles& files) { files.inputs.push_back(path); });
  return value(name, placeholder, path, help);
}

Declared Declarations::files_read(const char* name, const char* placeholder, std::vector<std::string>& paths,
                                  const char* help) {
  names_files([&paths](NamedFiles& files) { files.inputs.insert(files.inputs.end(), paths.begin(), paths.end()); });
  return value(name, placeholder, paths, help);
}

Declared Declarations::output(const char* name, std::string& path, OutputFile file, const char* help) {
  const std::string_view names = name;
  file.option = names.substr(names.rfind(',') + 1);
  names_files([&path, file = std::move(file)](NamedFiles& files) { files.outputs.emplace_back(file).path = path; });
  return value(name, "OUT", path, help);
}

Declared Declarations::file_written(const char* name, std::string& path, Content content, const char* help) {
  return output(name, path, {.content = content, .may_be_standard = false}, help);
}

Declared Declarations::file_or_standard_output(const char* name, std::string& path, Content content, const char* help) {
  return output(name, path, {.content = content}, help);
}

void Declarations::dot(const char* help) { file_or_standard_output("--dot", common_->dot, Content::report, help); }

void Declarations::html() {
  file_or_standard_output("--html", common_->html, Content::report, "Show the results on one web page, in this file");
}

void Declarations::sarif() {
  file_or_standard_output("--sarif", common_->sarif, Content::report,
                          "Write the bugs and their paths as SARIF, into this file");
  file_read("--baseline", "SARIF", common_->baseline,
            "Fail only for what this earlier output of --sarif does not have");
}

void Declarations::limits_and_style() {
  command_
      .add_option_function<double>(
          "--timeout",
          // In Limits, 0 stands for the command's default.
          [&limits = common_->limits](double seconds) { limits.seconds = seconds > 0 ? seconds : HUGE_VAL; },
          "Answer 'unknown' after this many seconds on one question; 0: never")
      ->check(CLI::NonNegativeNumber)
      ->option_text("SECONDS");
  value("--memory", "MB", common_->limits.megabytes,
        "Answer 'unknown' when the process holds this much memory (default: half of what there is)")
      .positive();
  value("--jobs", "N", common_->jobs, "Work on this many inputs at once").threads();
  flag("--stats", common_->stats, "Report the time and the steps of each question");
  flag("--json", common_->json, "Print one JSON object a line");
}

}  // namespace cairn::cli
