#include "support/source.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <mutex>
#include <system_error>

#include "support/budget.hpp"
#include "support/system/files_read.hpp"
#include "support/text.hpp"

namespace cairn {

namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr size_t kExcerptMargin = 80;
constexpr size_t kMaxFileBytes = size_t{1} << 30U;
constexpr size_t kMaxStreamBytes = size_t{128} << 20U;
constexpr size_t kBytesInOneRead = size_t{4} << 20U;
constexpr size_t kBytesInFirstRead = 4096;
constexpr int kWaitMilliseconds = 50;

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

/// Opening a named pipe would wait for its writer, where no budget could end it.
struct OpenFile {
  explicit OpenFile(const std::string& path) : descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor < 0) fail_system(path, "read", errno);
  }
  OpenFile(const OpenFile&) = delete;
  ~OpenFile() { close(descriptor); }

  int descriptor;
};

enum class Content { text, bytes };

/// Reads with the system's calls: a stream takes as long to open as a small file takes to solve.
std::string read_all(int descriptor, const std::string& name, Content content, Budget& budget) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) fail_system(name, "read", errno);
  note_as_read(status);
  const bool is_stream = !S_ISREG(status.st_mode);
  if (is_stream && content == Content::bytes) throw InputError(kIoError, "this is not a regular file", name);
  const size_t announced = is_stream ? 0 : status.st_size;
  require_readable_size(name, announced, false);
  std::string text;
  for (size_t size = 0;; require_readable_size(name, size, is_stream)) {
    if (size == text.size()) {
      if (size >= kBytesInOneRead) budget.make_room(is_stream ? size : kBytesInOneRead);
      text.reserve(announced + 1);
      const size_t expected = size < announced ? announced + 1 - size : std::max(size, kBytesInFirstRead);
      text.resize(size + std::min(expected, kBytesInOneRead));
    }
    for (pollfd readable{descriptor, POLLIN, 0}; is_stream && ::poll(&readable, 1, kWaitMilliseconds) <= 0;)
      budget.poll();
    const ssize_t got = ::read(descriptor, text.data() + size, text.size() - size);
    if (got < 0) fail_system(name, "read", errno);
    if (got == 0) {
      text.resize(size);
      return text;
    }
    if (content == Content::text) refuse_binary({text.data() + size, static_cast<size_t>(got)}, name);
    if (size > 0) budget.poll();
    size += static_cast<size_t>(got);
  }
}

}  // namespace

/// The positions of evenly spaced bytes, so that many diagnostics of a long file do not each count its lines.
class Source::Landmarks {
 public:
  struct Position {
    uint32_t line;
    uint32_t column;
    size_t line_start = 0;
  };

  explicit Landmarks(Position first) : first_(first) {}

  Position position_of(std::string_view text, size_t offset) {
    const std::lock_guard lock(mutex_);
    if (known_.empty()) known_.push_back(first_);
    while (known_.size() <= offset / kSpacing)
      known_.push_back(advanced(known_.back(), text, (known_.size() - 1) * kSpacing, known_.size() * kSpacing));
    return advanced(known_[offset / kSpacing], text, offset - offset % kSpacing, offset);
  }

 private:
  static constexpr size_t kSpacing = 1024;

  static Position advanced(Position position, std::string_view text, size_t from, size_t to) {
    for (size_t i = from; i < to; ++i) {
      if (text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n")) {
        position = {position.line + 1, 1, i + 1};
      } else if (!continues_character(text[i])) {
        ++position.column;
      }
    }
    return position;
  }

  Position first_;
  std::mutex mutex_;
  std::vector<Position> known_;
};

void require_readable_size(const std::string& name, size_t size, bool is_stream) {
  if (size > kMaxFileBytes) throw InputError(kIoError, "the file is larger than the limit of 1 GiB", name);
  if (is_stream && size > kMaxStreamBytes)
    throw InputError(kIoError, "the stream is longer than the limit of 128 MiB; a regular file may have 1 GiB", name);
}

std::string read_bytes(const std::string& path) {
  Budget unlimited;
  return read_all(OpenFile(path).descriptor, path, Content::bytes, unlimited);
}

Source::Source(std::string name, std::string text, uint32_t first_line, uint32_t first_column)
    : name_(std::move(name)),
      text_(std::move(text)),
      landmarks_(std::make_shared<Landmarks>(Landmarks::Position{first_line, first_column})) {
  refuse_binary(text_, name_);
  if (text_.starts_with(kByteOrderMark)) text_.erase(0, kByteOrderMark.size());
}

Source Source::read(const std::string& path, Budget& budget) {
  if (path == "-") return {path, read_all(STDIN_FILENO, path, Content::text, budget)};
  return {path, read_all(OpenFile(path).descriptor, path, Content::text, budget)};
}

Source Source::read(const std::string& path) {
  Budget unlimited;
  return read(path, unlimited);
}

Diagnostic Source::diagnose(std::string_view place, std::string_view id, std::string message) const {
  const std::string_view all = text_;
  const auto offset = static_cast<size_t>(place.data() - all.data());
  const auto [line, column, line_start] = landmarks_->position_of(all, offset);
  const Landmarks::Position end = landmarks_->position_of(all, offset + place.size());
  size_t from = std::max(line_start, offset - std::min(offset, kExcerptMargin));
  size_t to = std::min(
      {all.substr(0, offset + kExcerptMargin).find_first_of("\r\n", offset), all.size(), offset + kExcerptMargin});
  while (from < offset && continues_character(all[from])) ++from;
  while (to < all.size() && continues_character(all[to])) ++to;
  std::string excerpt(all.substr(from, to - from));
  std::ranges::replace_if(excerpt, [](char byte) { return static_cast<unsigned char>(byte) < ' '; }, ' ');
  return {.id = std::string(id),
          .message = std::move(message),
          .file = name_,
          .line = line,
          .column = column,
          .excerpt = std::move(excerpt),
          .caret = characters(all.substr(from, offset - from)),
          .width = characters(place.substr(0, to - offset)),
          .end_line = place.empty() ? 0 : end.line,
          .end_column = place.empty() ? 0 : end.column};
}

void Source::fail(std::string_view place, std::string_view id, std::string message) const {
  throw InputError(diagnose(place, id, std::move(message)));
}

}  // namespace cairn
