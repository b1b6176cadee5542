// Stops Z3 when a budget runs out, as Z3 cannot be made to poll it.
#pragma once

#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include "smt/z3_api.hpp"
#include "support/budget.hpp"

namespace cairn::smt {

/// Must be destroyed before its context. Its thread starts at the first budget that has a limit.
class Watchdog {
 public:
  explicit Watchdog(Z3_context context) : context_(context) {}

  /// Runs `work`, which calls Z3. If the budget runs out meanwhile, this throws BudgetExhausted whatever Z3 answered,
  /// and the context must not be asked again.
  template <class Work>
  auto watch(const Budget& budget, const Work& work) {
    begin(budget);
    std::optional<decltype(work())> result;
    try {
      result.emplace(work());
    } catch (...) {
      end();
      throw;
    }
    end();
    return std::move(*result);
  }

 private:
  void begin(const Budget& budget);
  void end();
  void patrol(const std::stop_token& stop);

  Z3_context context_;
  std::mutex mutex_;  ///< guards the next two
  std::optional<Budget> watched_;
  std::exception_ptr exhaustion_;
  std::jthread thread_;
};

}  // namespace cairn::smt
