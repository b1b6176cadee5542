#include "monitor/recorder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

#include "formats/heap_file.hpp"

namespace cairn::monitor {

namespace {

constexpr uint64_t kLooksPerSnapshot = 10;
constexpr uint64_t kCellsPerSnapshot = 500;

void append_line(const std::filesystem::path& path, const std::string& line) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0) throw InputError(kIoError, std::strerror(errno), path);
  const off_t before = lseek(file, 0, SEEK_END);
  const bool written = write(file, line.data(), line.size()) == std::ssize(line);
  close(file);
  if (written) return;
  std::error_code ignored;
  std::filesystem::resize_file(path, before, ignored);
  throw InputError(kIoError, "cannot write a snapshot", path);
}

}  // namespace

Recorder::Place& Recorder::place_named(const std::string& name) {
  const auto [entry, is_new] = places_.try_emplace(name);
  Place& place = entry->second;
  if (!is_new) return place;
  std::error_code reported_on_writing;
  std::filesystem::create_directories(directory_, reported_on_writing);
  place.file = directory_ / (NamePool().take(name) + ".json");
  std::ifstream earlier(place.file);
  for (std::string line; std::getline(earlier, line);) place.hashes.insert(std::hash<std::string>()(line));
  return place;
}

void Recorder::record(Registry& registry, const std::vector<TypeView>& views, const Site& site,
                      const uint64_t* values) {
  Place& place = place_named(site.place);
  if (place.closed) return;
  if (place.hashes.size() >= most_snapshots_ || ++place.looks > kLooksPerSnapshot * most_snapshots_ ||
      place.cells > kCellsPerSnapshot * most_snapshots_) {
    place.closed = true;
    const std::string message = fmt::format("the cap is reached at {}, with {} kept; no more are taken there",
                                            site.place, counted(place.hashes.size(), "snapshot"));
    std::fputs(render({.message = message, .file = site.file}, "note").c_str(), stderr);
    return;
  }
  std::vector<BoundVariable> variables;
  for (size_t i = 0; i < site.variables.size(); ++i) {
    if (values[i] != kUninitialisedPointer) variables.push_back({&site.variables[i], values[i]});
  }
  const Heap heap = capture(registry, views, variables, Purpose::snapshot).heap;
  place.cells += heap.cell_count();
  const std::string line = write_json_heap(heap);
  if (place.hashes.insert(std::hash<std::string>()(line)).second) append_line(place.file, line + "\n");
}

}  // namespace cairn::monitor
