#include "support/budget.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

namespace cairn {

namespace {
constexpr double kMemoryPollSeconds = 0.005;
}

uint64_t resident_megabytes() {
  uint64_t mapped_pages = 0;
  uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<uint64_t>(sysconf(_SC_PAGESIZE)) >> 20U;
}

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
      if (resident_megabytes() >= limits_.megabytes) {
        throw BudgetExhausted(fmt::format("the memory limit of {} MB was reached", limits_.megabytes));
      }
    }
  }
  if (steps_ >= step_limit_) throw OutOfSteps();
  next_poll_ = std::min(steps_ + kPollInterval, step_limit_);
}

}  // namespace cairn
