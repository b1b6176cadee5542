#include "support/source.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace cairn {

namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr size_t kExcerptMargin = 80;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

uint32_t characters(std::string_view text) {
  return static_cast<uint32_t>(std::ranges::count_if(text, [](char byte) { return !continues_character(byte); }));
}

[[noreturn]] void fail_system(const std::string& path, std::string_view action, int error) {
  throw InputError(kIoError, fmt::format("cannot {} the file: {}", action, std::generic_category().message(error)),
                   path);
}

void refuse_binary(std::string_view bytes, const std::string& name) {
  if (bytes.find('\0') != std::string_view::npos) {
    throw InputError(kIoError, "the file is binary or UTF-16; Cairn reads UTF-8 text", name);
  }
}

/// Reads with the system's calls: a stream takes as long to open as a small file takes to solve.
std::string read_all(int descriptor, const std::string& name) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) fail_system(name, "read", errno);
  const auto announced = static_cast<size_t>(status.st_size);
  std::string text;
  for (size_t size = 0; std::max(size, announced) <= kMaxInputBytes;) {
    if (size == text.size()) text.resize(std::max(announced + 1, 2 * size + 1));
    const ssize_t got = ::read(descriptor, text.data() + size, text.size() - size);
    if (got < 0) fail_system(name, "read", errno);
    refuse_binary({text.data() + size, static_cast<size_t>(got)}, name);
    size += static_cast<size_t>(got);
    if (got == 0) {
      text.resize(size);
      return text;
    }
  }
  throw InputError(kIoError, "the file is larger than the limit of 1 GiB", name);
}

}  // namespace

Source::Source(std::string name, std::string text, uint32_t first_line)
    : name_(std::move(name)), text_(std::move(text)), first_line_(first_line) {
  refuse_binary(text_, name_);
  if (text_.starts_with(kByteOrderMark)) text_.erase(0, kByteOrderMark.size());
}

Source Source::read(const std::string& path) {
  if (path == "-") return {path, read_all(STDIN_FILENO, path)};
  const struct File {
    int descriptor;
    ~File() { close(descriptor); }
  } file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (file.descriptor < 0) fail_system(path, "read", errno);
  return {path, read_all(file.descriptor, path)};
}

Diagnostic Source::diagnose(std::string_view place, std::string_view id, std::string message) const {
  const std::string_view all = text_;
  const auto offset = static_cast<size_t>(place.data() - all.data());
  uint32_t line = first_line_;
  size_t line_start = 0;
  for (size_t i = 0; i < offset; ++i) {
    if (all[i] == '\n' || (all[i] == '\r' && all.substr(i + 1, 1) != "\n")) {
      ++line;
      line_start = i + 1;
    }
  }
  size_t from = std::max(line_start, offset - std::min(offset, kExcerptMargin));
  size_t to = std::min({all.find_first_of("\r\n", offset), all.size(), offset + kExcerptMargin});
  while (from < offset && continues_character(all[from])) ++from;
  while (to < all.size() && continues_character(all[to])) ++to;
  std::string excerpt(all.substr(from, to - from));
  std::ranges::replace_if(excerpt, [](char byte) { return static_cast<unsigned char>(byte) < ' '; }, ' ');
  return {.id = std::string(id),
          .message = std::move(message),
          .file = name_,
          .line = line,
          .column = characters(all.substr(line_start, offset - line_start)) + 1,
          .excerpt = std::move(excerpt),
          .caret = characters(all.substr(from, offset - from)),
          .width = characters(place.substr(0, to - offset))};
}

void Source::fail(std::string_view place, std::string_view id, std::string message) const {
  throw InputError(diagnose(place, id, std::move(message)));
}

void write_file(const std::string& path, std::string_view text) {
  namespace fs = std::filesystem;
  std::error_code error;
  // A device or a pipe, such as /dev/stdout, cannot be replaced and is written to.
  const bool in_place = fs::exists(path, error) && !fs::is_regular_file(path, error);
  const std::string target = in_place ? path : fs::weakly_canonical(path, error).string();
  if (!in_place && error) fail_system(path, "write", error.value());
  const std::string draft = in_place ? path : fmt::format("{}.{}.part", target, getpid());
  std::ofstream file(draft, std::ios::binary);
  file << text;
  file.close();
  if (file && (in_place || std::rename(draft.c_str(), target.c_str()) == 0)) return;
  const int cause = errno;
  if (!in_place) fs::remove(draft, error);
  fail_system(path, "write", cause);
}

}  // namespace cairn
