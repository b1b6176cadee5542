#include "support/budget.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <vector>

namespace cairn {

namespace {

constexpr double kMemoryPollSeconds = 0.005;
constexpr double kChildPollSeconds = 0.05;

enum class Pages { all, unshared };

uint64_t megabytes_of(const std::string& process, Pages counted) {
  uint64_t mapped_pages = 0;
  uint64_t resident_pages = 0;
  uint64_t shared_pages = 0;
  std::ifstream("/proc/" + process + "/statm") >> mapped_pages >> resident_pages >> shared_pages;
  if (counted == Pages::unshared) resident_pages -= std::min(shared_pages, resident_pages);
  return resident_pages * static_cast<uint64_t>(sysconf(_SC_PAGESIZE)) >> 20U;
}

/// Without their code, which is large for Clang and the same in each of its processes.
uint64_t megabytes_with_descendants(int root) {
  std::multimap<int, int> children;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end; entry.increment(error)) {
    // The line is `process (name) state parent ...`, and the name may hold anything.
    std::string line;
    if (std::isdigit(entry->path().filename().c_str()[0]) == 0) continue;
    std::getline(std::ifstream(entry->path() / "stat"), line);
    char state = 0;
    int parent = 0;
    if (std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> parent)
      children.emplace(parent, std::atoi(line.c_str()));
  }
  uint64_t total = 0;
  for (std::vector<int> pending{root}; !pending.empty();) {
    const int process = pending.back();
    pending.pop_back();
    total += megabytes_of(std::to_string(process), Pages::unshared);
    while (const auto child = children.extract(process)) pending.push_back(child.mapped());
  }
  return total;
}

void require_within(const Limits& limits, uint64_t more_megabytes) {
  if (resident_megabytes() + more_megabytes >= limits.megabytes)
    throw BudgetExhausted(fmt::format("the memory limit of {} MB was reached", limits.megabytes));
}

}  // namespace

uint64_t resident_megabytes() { return megabytes_of("self", Pages::all); }

double Budget::elapsed_seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Budget::poll() {
  if (limits_.cancelled != nullptr && limits_.cancelled->load()) throw BudgetExhausted("cancelled");
  if (limits_.seconds > 0 || limits_.megabytes > 0) {
    const double now = elapsed_seconds();
    if (limits_.seconds > 0 && now > limits_.seconds) {
      throw BudgetExhausted(fmt::format("the time limit of {} s was reached", limits_.seconds));
    }
    if (limits_.megabytes > 0 && now >= next_memory_poll_) {
      next_memory_poll_ = now + kMemoryPollSeconds;
      require_within(limits_, 0);
    }
  }
  if (steps_ >= step_limit_) throw OutOfSteps();
  next_poll_ = std::min(steps_ + kPollInterval, step_limit_);
}

void Budget::poll_with_child(int process) {
  if (limits_.megabytes > 0 && elapsed_seconds() >= next_memory_poll_) {
    require_within(limits_, megabytes_with_descendants(process));
    next_memory_poll_ = elapsed_seconds() + kChildPollSeconds;
  }
  poll();
}

void Budget::make_room(uint64_t bytes) const {
  if (limits_.megabytes > 0 && bytes >> 20U > 0) require_within(limits_, bytes >> 20U);
}

}  // namespace cairn
