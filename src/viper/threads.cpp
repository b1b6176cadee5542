#include "viper/threads.hpp"

#include <pthread.h>

#include <exception>
#include <vector>

#include "support/budget.hpp"

namespace cairn::viper {

namespace {

/// Address space only: pages are taken as they are touched.
constexpr size_t kStackBytes = size_t{512} << 20U;

struct Task {
  const std::function<void(unsigned)>* work = nullptr;
  unsigned index = 0;
  pthread_t thread{};
  bool started = false;
  std::exception_ptr failure;
};

void* run_task(void* argument) {
  Task& task = *static_cast<Task*>(argument);
  try {
    (*task.work)(task.index);
  } catch (...) {
    task.failure = std::current_exception();
  }
  return nullptr;
}

}  // namespace

void run_on_large_stacks(unsigned count, const std::function<void(unsigned)>& work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  std::vector<Task> tasks(count);
  for (unsigned i = 0; i < count; ++i) {
    tasks[i].work = &work;
    tasks[i].index = i;
    tasks[i].started = pthread_create(&tasks[i].thread, &attributes, run_task, &tasks[i]) == 0;
  }
  pthread_attr_destroy(&attributes);
  for (const Task& task : tasks) {
    if (task.started) pthread_join(task.thread, nullptr);
  }
  for (const Task& task : tasks) {
    if (!task.started) throw GiveUp("the system refused to start a thread");
    if (task.failure) std::rethrow_exception(task.failure);
  }
}

}  // namespace cairn::viper
