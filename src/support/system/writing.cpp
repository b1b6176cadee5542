#include "support/system/writing.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "support/diagnostic.hpp"
#include "support/system/files_read.hpp"

namespace cairn {

namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code open_and_write(const std::string& path, int flags, std::filesystem::perms mode, std::string_view text) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, static_cast<mode_t>(mode));
  if (descriptor < 0) return last_error();
  const std::error_code error = write_all(descriptor, text);
  return close(descriptor) != 0 && !error ? last_error() : error;
}

std::error_code replace_file(const std::string& path, std::filesystem::perms mode, std::string_view text) {
  std::error_code error;
  const std::string target = std::filesystem::weakly_canonical(path, error);
  if (error) return error;
  const std::string draft = fmt::format("{}.{}.part", target, gettid());
  // Signals wait until the draft is gone.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  error = open_and_write(draft, O_CREAT | O_TRUNC | O_NOFOLLOW, mode, text);
  if (!error) std::filesystem::rename(draft, target, error);
  if (error) unlink(draft.c_str());
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return error;
}

}  // namespace

std::error_code write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return last_error();
    if (written > 0) text.remove_prefix(written);
  }
  return {};
}

void write_file(const std::string& path, std::string_view text) {
  namespace fs = std::filesystem;
  constexpr auto kUsualMode = static_cast<fs::perms>(0666);
  if (was_read(path)) throw InputError(kIoError, "this file is an input, so it is not replaced", path);
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  // A device or a pipe cannot be replaced, and neither can a file that this process has open as its output.
  const bool in_place =
      fs::exists(old) && (!fs::is_regular_file(old) || path == "/dev/stdout" || path == "/dev/stderr");
  error = in_place ? open_and_write(path, O_APPEND, kUsualMode, text)
                   : replace_file(path, fs::exists(old) ? old.permissions() : kUsualMode, text);
  if (error) throw InputError(kIoError, "cannot write the file: " + error.message(), path);
}

}  // namespace cairn
