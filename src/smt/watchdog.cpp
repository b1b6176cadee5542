#include "smt/watchdog.hpp"

#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>

#include "support/thread.hpp"

namespace cairn::smt {

namespace {

constexpr std::chrono::milliseconds kPatrolInterval{20};
/// Z3 gets so many intervals to return and to free its memory.
constexpr int kPatrolsOfGrace = 10;

struct Dismissed : std::exception {};

}  // namespace

/// What the two threads share. It outlives the watchdog.
struct Watchdog::Post {
  std::mutex mutex;
  std::condition_variable changed;
  const std::function<void()>* work = nullptr;  ///< null once it has ended
  std::exception_ptr failure;
  bool unattended = false;
  bool closing = false;
  bool closed = false;
  Orphan orphan;

  void serve() {
    std::unique_lock lock(mutex);
    while (true) {
      changed.wait(lock, [&] { return work != nullptr || closing; });
      if (work == nullptr) break;
      lock.unlock();
      try {
        (*work)();
      } catch (...) {
        failure = std::current_exception();
      }
      announce([&] { work = nullptr; });
      lock.lock();
    }
    Orphan last = std::move(orphan);
    lock.unlock();
    last.reset();
    announce([&] { closed = true; });
  }

  template <class Change>
  void announce(const Change& change) {
    {
      const std::lock_guard lock(mutex);
      change();
    }
    changed.notify_all();
  }

  void set_unattended(bool value) {
    const std::lock_guard lock(mutex);
    if (closing) throw Dismissed();
    unattended = value;
  }

  /// Returns when the thread has ended, or has had its time and no longer needs anything of the caller.
  void dismiss(std::unique_lock<std::mutex>& lock, Z3_context context) {
    closing = true;
    changed.notify_all();
    for (int patrols = 0; !closed && (patrols < kPatrolsOfGrace || (work != nullptr && !unattended)); ++patrols) {
      // Z3 forgets an interruption that comes between two of its calls, so it is repeated.
      if (work != nullptr) z3().interrupt(context);
      changed.wait_for(lock, kPatrolInterval, [&] { return closed; });
    }
  }
};

Watchdog::Watchdog(size_t stack_bytes) : stack_bytes_(stack_bytes), post_(std::make_shared<Post>()) {}

Watchdog::~Watchdog() {
  if (!thread_) return;
  post_->announce([&] { post_->closing = true; });
  pthread_join(*thread_, nullptr);
}

void Watchdog::run(Budget& budget, Z3_context context, const std::function<void()>& work,
                   const std::function<Orphan()>& take_owner) {
  const Limits& limits = budget.limits();
  if (limits.seconds == 0 && limits.megabytes == 0 && limits.cancelled == nullptr) return work();
  if (!thread_) thread_ = start_thread(stack_bytes_, [post = post_] { post->serve(); });
  if (!thread_) throw GiveUp("the system refused to start a thread");
  const std::shared_ptr<Post> post = post_;
  post->announce([&] {
    post->work = &work;
    post->unattended = false;
  });
  std::unique_lock lock(post->mutex);
  try {
    while (!post->changed.wait_for(lock, kPatrolInterval, [&] { return post->work == nullptr; })) budget.poll();
  } catch (...) {
    pthread_detach(*thread_);
    thread_.reset();
    post->orphan = take_owner();
    post->dismiss(lock, context);
    throw;
  }
  if (post->failure) std::rethrow_exception(std::exchange(post->failure, nullptr));
}

void Watchdog::unattended(const std::function<void()>& call) {
  post_->set_unattended(true);
  call();
  post_->set_unattended(false);
}

}  // namespace cairn::smt
