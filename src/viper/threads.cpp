#include "viper/threads.hpp"

#include <exception>
#include <vector>

#include "support/budget.hpp"
#include "support/thread.hpp"

namespace cairn::viper {

namespace {

/// Address space only: pages are taken as they are touched.
constexpr size_t kStackBytes = size_t{512} << 20U;

}  // namespace

void run_on_large_stacks(unsigned count, const std::function<void(unsigned)>& work) {
  std::vector<std::optional<pthread_t>> threads(count);
  std::vector<std::exception_ptr> failures(count);
  for (unsigned i = 0; i < count; ++i) {
    threads[i] = start_thread(kStackBytes, [&, i] {
      try {
        work(i);
      } catch (...) {
        failures[i] = std::current_exception();
      }
    });
  }
  for (const std::optional<pthread_t>& thread : threads) {
    if (thread) pthread_join(*thread, nullptr);
  }
  for (unsigned i = 0; i < count; ++i) {
    if (!threads[i]) throw GiveUp("the system refused to start a thread");
    if (failures[i]) std::rethrow_exception(failures[i]);
  }
}

}  // namespace cairn::viper
