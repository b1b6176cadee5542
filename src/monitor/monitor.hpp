// The state of the monitor in one process, and what it does at an assertion or a snapshot. It takes its settings from
// the environment (docs/run.md).
#pragma once

#include "monitor/assertion.hpp"
#include "monitor/recorder.hpp"

namespace cairn::monitor {

class Monitor {
 public:
  Monitor();

  const Module& add_module(const char* description);
  void define(const char* text, const char* file, uint32_t line);
  Registry& registry() { return registry_; }

  /// Ends the program if the formula cannot be checked, or if it is `fatal` and does not hold.
  bool check(const Site& site, const uint64_t* values, const char* formula, bool fatal);
  void record(const Site& site, const uint64_t* values);

 private:
  Assertion& assertion_at(const Site& site, const std::string& formula);
  void save(const Assertion& assertion, const Heap& heap) const;

  Catalogue catalogue_;
  Registry registry_{catalogue_};
  std::vector<TypeView> plain_views_;
  std::vector<Source> definitions_;
  std::string definitions_path_;
  std::filesystem::path failure_stem_;
  std::map<std::pair<const Site*, std::string>, Assertion> assertions_;
  std::optional<Recorder> recorder_;
};

/// For an assertion that comes while its thread cannot enter the monitor.
[[noreturn]] void end_as_busy(const char* formula);

}  // namespace cairn::monitor
