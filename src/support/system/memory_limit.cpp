#include "support/system/memory_limit.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "support/text.hpp"

namespace cairn {

namespace {

/// Empty if there is none. This runs at every start, for which streams are too slow.
std::string kernel_file(const std::string& path) {
  std::array<char, 4096> buffer{};
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return "";
  const ssize_t size = read(descriptor, buffer.data(), buffer.size());
  close(descriptor);
  return {buffer.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

/// The groups above limit it too. In a container, only the topmost may be visible.
uint64_t least_limit(const std::string& mount, std::string_view group, const char* setting) {
  uint64_t least = UINT64_MAX;
  for (group = group == "/" ? "" : group;; group = group.substr(0, group.rfind('/'))) {
    const std::string text = kernel_file(mount + std::string(group) + setting);
    uint64_t bytes = UINT64_MAX;  // as it stays for `max`
    std::from_chars(text.data(), text.data() + text.size(), bytes);
    least = std::min(least, bytes);
    if (!group.starts_with('/')) return least;
  }
}

}  // namespace

uint64_t default_megabytes(const std::string& root) {
  uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  const std::string groups = kernel_file(root + "/proc/self/cgroup");
  // A line is `0::GROUP` in version 2, and `NUMBER:CONTROLLERS:GROUP` in version 1.
  constexpr std::string_view kController = ":memory:";
  for (std::string_view rest = groups; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (line.starts_with("0::")) {
      for (const char* setting : {"/memory.max", "/memory.high"})
        bytes = std::min(bytes, least_limit(root + "/sys/fs/cgroup", line.substr(3), setting));
    } else if (const size_t at = line.find(kController); at != std::string_view::npos) {
      bytes = std::min(bytes, least_limit(root + "/sys/fs/cgroup/memory", line.substr(at + kController.size()),
                                          "/memory.limit_in_bytes"));
    }
  }
  return std::max<uint64_t>((bytes / 2) >> 20U, 1);
}

}  // namespace cairn
