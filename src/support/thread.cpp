#include "support/thread.hpp"

#include <memory>

namespace cairn {

std::optional<pthread_t> start_thread(size_t stack_bytes, std::function<void()> work) {
  using Work = std::function<void()>;
  const auto run = [](void* argument) -> void* {
    const std::unique_ptr<Work> own(static_cast<Work*>(argument));
    (*own)();
    return nullptr;
  };
  auto* handed = new Work(std::move(work));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread{};
  const bool started = pthread_create(&thread, &attributes, run, handed) == 0;
  pthread_attr_destroy(&attributes);
  if (started) return thread;
  delete handed;
  return std::nullopt;
}

}  // namespace cairn
