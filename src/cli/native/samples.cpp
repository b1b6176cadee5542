#include "cli/native/samples.hpp"

#include <algorithm>

#include "cli/session/terminal.hpp"
#include "formats/definition_file.hpp"
#include "formats/heap_file.hpp"
#include "formats/recording.hpp"

namespace cairn::cli {

namespace {

void warn_about(const std::string& path, const char* message) {
  print_messages(render({.severity = Severity::warning, .message = message, .file = path}));
}

void add_samples(const std::string& path, const std::string& place, std::vector<infer::Sample>& samples,
                 Budget& budget) {
  const Source source = Source::read(path, budget);
  if (intact_part(source.text()).empty()) return warn_about(path, "this file has no whole heap, and is left out");
  for (Heap& heap : read_whole_heaps(source, budget)) samples.push_back({std::move(heap), place});
}

}  // namespace

std::vector<Heap> read_whole_heaps(const Source& source, Budget& budget) {
  const std::string_view intact = intact_part(source.text());
  if (intact.empty() || intact.size() == source.text().size()) return read_heaps(source, budget);
  warn_about(source.name(), "the last heap is cut off, and is left out");
  return read_heaps(Source(source.name(), std::string(intact)), budget);
}

std::vector<infer::Sample> recorded_samples(const std::filesystem::path& directory, Budget& budget) {
  std::vector<std::filesystem::path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(directory, error)) {
    if (extension_of(entry.path()) == "json") files.push_back(entry.path());
  }
  if (error) throw InputError(kIoError, error.message(), directory);
  std::ranges::sort(files);
  std::vector<infer::Sample> samples;
  for (const std::filesystem::path& file : files) add_samples(file, file.stem(), samples, budget);
  return samples;
}

std::vector<infer::Sample> read_samples(const std::vector<std::string>& paths, Budget& budget) {
  std::vector<infer::Sample> samples;
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(path, ignored)) {
      add_samples(path, "", samples, budget);
      continue;
    }
    std::vector<infer::Sample> recorded = recorded_samples(path, budget);
    if (recorded.empty()) throw InputError(kUsageError, "the directory has no .json file with a heap", path);
    std::ranges::move(recorded, std::back_inserter(samples));
  }
  if (samples.empty()) throw InputError(kSyntaxError, "there is no heap to learn from", paths[0]);
  return samples;
}

}  // namespace cairn::cli
