// Checks the contracts of a file at the calls of their functions, and counts the outcomes.
#pragma once

#include <absl/container/node_hash_map.h>

#include <filesystem>
#include <set>
#include <thread>

#include "monitor/contracts/contract.hpp"
#include "monitor/contracts/live_matcher.hpp"
#include "tally/tally_file.hpp"

namespace cairn::monitor {

class ContractChecker {
 public:
  struct Settings {
    std::string contracts;
    /// The file for the counts. Without one, each finding is printed at once.
    std::string tally;
    bool checks_all_calls = false;
    bool aborts = false;  ///< at the first failure
  };
  /// Where the calling thread is.
  struct Caller {
    const Site* call = nullptr;  ///< the last that it has made
    uintptr_t stack_pointer = 0;
  };

  /// Throws InputError, as does `enter`.
  ContractChecker(Settings settings, LiveMemory& memory);

  void name_global(const Module& module, uint32_t global, uintptr_t address) {
    addresses_[&module.globals[global]] = address;
  }
  /// The next call finds the contracts' functions and structs anew.
  void note_new_module() { reading_.reset(); }

  /// Returns a ticket for `leave`, or 0 if the function has no contract.
  uint64_t enter(const Site& function, const uint64_t* arguments, Caller caller);
  void leave(uint64_t ticket, uint64_t result);
  /// The calling thread's functions whose frames lie below this address will not return.
  void abandon_calls(uintptr_t stack_pointer);

  std::string table_text() const { return tally::table_text(tally::by_function(tally_.rows())); }

 private:
  using Key = std::tuple<tally::Side, tally::Outcome, const Site*>;

  struct Checked {
    Contract contract;
    std::string obstacle;  ///< why it cannot be checked, if it cannot
    int64_t credit = 0;    ///< in steps
    std::map<Key, tally::TallyFile::Counter> counters;
  };
  /// The file, as it applies to the modules that are loaded.
  struct Reading {
    Reading(LiveMemory& memory, std::vector<std::string> names, ProgramDefinitions definitions)
        : vocabulary(memory.catalogue(), std::move(names), std::move(definitions)), matcher(vocabulary, memory) {}

    Vocabulary vocabulary;
    LiveMatcher matcher;
    absl::node_hash_map<const Site*, Checked> functions;
    std::set<std::string> files_of_module;
  };
  /// A call that has not returned.
  struct Activation {
    uint64_t ticket = 0;
    Caller caller;
    std::shared_ptr<Reading> reading;
    Checked* checked = nullptr;  ///< if its precondition held
    LiveAnswer entry;
  };

  void read();
  void tie_to_functions(const std::vector<std::string>& names);
  std::optional<Binding> find_global(const std::string& name, const std::vector<const Module*>& modules) const;
  void check_entry(Checked& checked, const uint64_t* arguments, bool is_inside, Activation& activation);
  void count_call(Checked& checked, Key key, const std::function<std::string()>& reason = {});

  Settings settings_;
  LiveMemory& memory_;
  Source source_;
  tally::TallyFile tally_;
  std::map<const Slot*, uintptr_t> addresses_;
  std::shared_ptr<Reading> reading_;
  std::map<std::thread::id, std::vector<Activation>> activations_;
  uint64_t tickets_ = 0;
};

}  // namespace cairn::monitor
