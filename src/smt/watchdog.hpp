// Ends a question to Z3 when its budget runs out. Z3 cannot be made to poll one, and it can take minutes to notice an
// interruption while it works on a large matrix or a huge number. So it gets a thread, which can be left behind.
#pragma once

#include <pthread.h>

#include <functional>
#include <memory>
#include <optional>

#include "smt/z3_api.hpp"
#include "support/budget.hpp"

namespace cairn::smt {

/// A member of the object that owns the context. Its thread starts at the first budget that has a limit.
class Watchdog {
 public:
  explicit Watchdog(size_t stack_bytes);
  Watchdog(const Watchdog&) = delete;
  ~Watchdog();

  /// Runs `work`, which calls Z3. If the budget runs out meanwhile, this throws BudgetExhausted whatever Z3 answered,
  /// and takes the owner away, to destroy it once Z3 has returned.
  template <class Owner, class Work>
  auto watch(Budget& budget, std::unique_ptr<Owner>& owner, const Work& work) {
    std::optional<decltype(work())> result;
    run(budget, owner->context(), [&] { result.emplace(work()); }, [&] { return Orphan(std::move(owner)); });
    return std::move(*result);
  }

  /// For each part of the work that may take long. The caller of watch() may go away meanwhile, so `call` must refer
  /// only to the owner and to the work's own variables, and the work must catch nothing that this throws.
  void unattended(const std::function<void()>& call);

 private:
  using Orphan = std::shared_ptr<void>;
  struct Post;

  void run(Budget& budget, Z3_context context, const std::function<void()>& work,
           const std::function<Orphan()>& take_owner);

  size_t stack_bytes_;
  std::shared_ptr<Post> post_;
  std::optional<pthread_t> thread_;
};

}  // namespace cairn::smt
