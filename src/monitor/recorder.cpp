#include "monitor/recorder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>

#include "formats/heap_file.hpp"
#include "formats/recording.hpp"
#include "support/system/writing.hpp"

namespace cairn::monitor {

namespace {

constexpr uint64_t kLooksPerSnapshot = 10;
constexpr uint64_t kCellsPerSnapshot = 500;

/// Open and locked, since the processes of a program, and several runs, may share a file.
class Recording {
 public:
  explicit Recording(const std::filesystem::path& path)
      : path_(path), file_(open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
    if (file_ < 0) fail({errno, std::generic_category()});
    while (flock(file_, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
  Recording(const Recording&) = delete;
  ~Recording() { close(file_); }

  void append(std::string line) const {
    off_t size = lseek(file_, 0, SEEK_END);
    if (char last = '\n'; size > 0 && pread(file_, &last, 1, size - 1) == 1 && last != '\n') {
      const auto intact = static_cast<off_t>(intact_part(read_bytes(path_)).size());
      if (intact == size) line.insert(0, "\n");
      size = intact;
      if (ftruncate(file_, size) != 0) fail({errno, std::generic_category()});
    }
    const std::error_code error = write_all(file_, line);
    if (!error) return;
    std::error_code ignored;
    std::filesystem::resize_file(path_, size, ignored);
    fail(error);
  }

 private:
  [[noreturn]] void fail(const std::error_code& error) const {
    throw InputError(kIoError, "cannot write a snapshot: " + error.message(), path_);
  }

  std::string path_;
  int file_;
};

/// A snapshot may have the name of one of the user's files.
void require_heaps(const std::filesystem::path& path) {
  try {
    read_heaps(Source::read(path));
  } catch (const InputError&) {
    throw InputError(kIoError, "this file is no recording, so no snapshot is added to it", path);
  }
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
  bool is_first = true;
  for (std::string line; std::getline(earlier, line);) {
    if (std::exchange(is_first, false) && !starts_as_recording(line)) require_heaps(place.file);
    if (intact_part(line).size() == line.size()) place.hashes.insert(std::hash<std::string>()(line));
  }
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
  if (place.hashes.insert(std::hash<std::string>()(line)).second) Recording(place.file).append(line + "\n");
}

}  // namespace cairn::monitor
