// The state of the monitor in one process, and what it does at an assertion or a snapshot. It takes its settings from
// the environment (docs/run.md).
#pragma once

#include <absl/functional/function_ref.h>

#include "monitor/assertion.hpp"
#include "monitor/contracts/contract_checker.hpp"
#include "monitor/recorder.hpp"

namespace cairn::monitor {

class Monitor {
 public:
  Monitor();

  const Module& add_module(const char* description);
  void define(const char* text, const char* file, uint32_t line);
  Registry& registry() { return registry_; }
  LiveMemory& memory() { return memory_; }
  /// Does nothing unless contracts are checked. Ends the program if they make no sense.
  void with_contracts(absl::FunctionRef<void(ContractChecker&)> action);

  /// Ends the program if the formula cannot be checked, or if it is `fatal` and does not hold.
  bool check(const Site& site, const uint64_t* values, const char* formula, bool fatal);
  /// `newest_block` is the one that the thread has allocated last.
  void record(const Site& site, const uint64_t* values, uintptr_t newest_block);
  /// Whether the counts of the contracts go to no file, so that the program has to print them.
  bool reports_contracts() const { return reports_contracts_; }

 private:
  Assertion& assertion_at(const Site& site, const std::string& formula);
  bool is_in_allocator(const Site& site, const uint64_t* values, uintptr_t newest_block);
  void save(const Assertion& assertion, const Heap& heap) const;

  Catalogue catalogue_;
  Registry registry_{catalogue_};
  LiveMemory memory_{catalogue_, registry_};
  std::optional<ContractChecker> contracts_;
  std::vector<TypeView> plain_views_;
  std::vector<Source> definitions_;
  std::string definitions_path_;
  std::filesystem::path failure_stem_;
  std::map<std::pair<const Site*, std::string>, Assertion> assertions_;
  std::optional<Recorder> recorder_;
  std::set<const Site*> allocator_sites_;
  bool reports_contracts_ = false;
};

/// For an assertion that comes while its thread cannot enter the monitor.
[[noreturn]] void end_as_busy(const char* formula);

}  // namespace cairn::monitor
