#include "support/system/files_read.hpp"

#include <atomic>
#include <mutex>
#include <set>

namespace cairn {

namespace {

struct ReadFiles {
  std::mutex mutex;
  std::set<std::pair<dev_t, ino_t>> identities;
};

/// Never freed, since the monitor still works while a program's destructors run.
std::atomic<ReadFiles*> read_files = nullptr;

}  // namespace

void start_protecting_files_read() {
  if (read_files == nullptr) read_files = new ReadFiles;
}

void note_as_read(const struct stat& file) {
  ReadFiles* const files = read_files;
  if (files == nullptr || !S_ISREG(file.st_mode)) return;
  const std::lock_guard lock(files->mutex);
  files->identities.emplace(file.st_dev, file.st_ino);
}

void note_as_read(const std::string& path) {
  if (struct stat file{}; stat(path.c_str(), &file) == 0) note_as_read(file);
}

bool was_read(const std::string& path) {
  ReadFiles* const files = read_files;
  struct stat file{};
  if (files == nullptr || stat(path.c_str(), &file) != 0) return false;
  const std::lock_guard lock(files->mutex);
  return files->identities.contains({file.st_dev, file.st_ino});
}

}  // namespace cairn
