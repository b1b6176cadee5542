#include "tally/tally_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <system_error>

namespace cairn::tally {

namespace {

/// The file is sparse. It starts with the number of bytes that the rows take.
constexpr size_t kCapacity = size_t{32} << 20U;

/// The function, the file and the reason follow, each with a 0.
struct Header {
  uint32_t size;  ///< with the texts
  uint32_t line;
  uint32_t column;
  Side side;
  Outcome outcome;
  uint8_t is_written;
  uint64_t calls;
};

std::atomic_ref<uint64_t> used_bytes(char* bytes) { return std::atomic_ref(*reinterpret_cast<uint64_t*>(bytes)); }

}  // namespace

void TallyFile::Counter::raise() const { std::atomic_ref(*place_).fetch_add(1, std::memory_order_relaxed); }

TallyFile::TallyFile(const std::string& path) {
  const int file = path.empty() ? -1 : open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  const bool is_ready = path.empty() || (file >= 0 && ftruncate(file, kCapacity) == 0);
  const int flags = MAP_SHARED | MAP_NORESERVE | (path.empty() ? MAP_ANONYMOUS : 0);
  void* memory = is_ready ? mmap(nullptr, kCapacity, PROT_READ | PROT_WRITE, flags, file, 0) : MAP_FAILED;
  const std::error_code error(errno, std::generic_category());
  if (file >= 0) close(file);
  if (memory == MAP_FAILED)
    throw InputError(kIoError, "cannot count the checks of contracts: " + error.message(), path);
  bytes_ = static_cast<char*>(memory);
}

TallyFile::~TallyFile() { munmap(bytes_, kCapacity); }

TallyFile::Counter TallyFile::add(const Row& row) {
  const std::string texts = row.function + '\0' + row.file + '\0' + row.reason + '\0';
  const size_t size = (sizeof(Header) + texts.size() + alignof(Header) - 1) / alignof(Header) * alignof(Header);
  const size_t start = sizeof(uint64_t) + used_bytes(bytes_).fetch_add(size);
  if (start > kCapacity - size) throw InputError(kIoError, "the checks of contracts have too many outcomes to count");
  auto* header =
      new (bytes_ + start) Header{static_cast<uint32_t>(size), row.line, row.column, row.side, row.outcome, 0, 0};
  std::ranges::copy(texts, bytes_ + start + sizeof(Header));
  std::atomic_ref(header->is_written).store(1);
  return Counter(&header->calls);
}

std::vector<Row> TallyFile::rows() const {
  return read_rows({bytes_ + sizeof(uint64_t), std::min(used_bytes(bytes_).load(), kCapacity - sizeof(uint64_t))});
}

std::vector<Row> read_rows(std::string_view bytes) {
  std::string_view rest = bytes;
  std::vector<Row> rows;
  for (Header header{}; rest.size() >= sizeof header; rest.remove_prefix(header.size)) {
    std::memcpy(&header, rest.data(), sizeof header);
    // A process that was killed just after it took room for a row has left zeros, and the rows of others may follow.
    if (header.size == 0) {
      header.size = alignof(Header);
      continue;
    }
    if (header.size < sizeof header || header.size > rest.size()) break;
    if (header.is_written == 0 || header.side > Side::exit || header.outcome > Outcome::incomplete) continue;
    Row& row = rows.emplace_back(Row{.side = header.side,
                                     .outcome = header.outcome,
                                     .line = header.line,
                                     .column = header.column,
                                     .calls = header.calls});
    std::string_view texts = rest.substr(sizeof header, header.size - sizeof header);
    for (std::string* text : {&row.function, &row.file, &row.reason}) {
      *text = texts.substr(0, texts.find('\0'));
      texts.remove_prefix(std::min(text->size() + 1, texts.size()));
    }
  }
  return rows;
}

}  // namespace cairn::tally
