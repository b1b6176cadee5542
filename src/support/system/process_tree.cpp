#include "support/system/process_tree.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <vector>

namespace cairn {

namespace {

struct Pages {
  explicit Pages(const std::string& process) {
    uint64_t mapped = 0;
    std::ifstream("/proc/" + process + "/statm") >> mapped >> resident >> shared;
  }

  uint64_t resident = 0;
  uint64_t shared = 0;
};

uint64_t megabytes_in(uint64_t pages) { return pages * static_cast<uint64_t>(sysconf(_SC_PAGESIZE)) >> 20U; }

std::vector<int> children_of(int process) {
  std::vector<int> children;
  std::error_code gone;
  for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", process), gone), end; thread != end;
       thread.increment(gone)) {
    std::ifstream list(thread->path() / "children");
    for (int child = 0; list >> child;) children.push_back(child);
  }
  return children;
}

}  // namespace

uint64_t resident_megabytes() { return megabytes_in(Pages("self").resident); }

uint64_t megabytes_with_descendants(int process) {
  const Pages pages(std::to_string(process));
  uint64_t total = megabytes_in(pages.resident - std::min(pages.shared, pages.resident));
  for (const int child : children_of(process)) total += megabytes_with_descendants(child);
  return total;
}

void kill_with_descendants(int process) {
  kill(process, SIGSTOP);
  for (const int child : children_of(process)) kill_with_descendants(child);
  kill(process, SIGKILL);
}

}  // namespace cairn
