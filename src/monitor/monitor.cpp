#include "monitor/monitor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "formats/heap_file.hpp"
#include "formats/sl.hpp"
#include "support/system/files_read.hpp"
#include "support/system/writing.hpp"

namespace cairn::monitor {

namespace {

constexpr uint64_t kUsualMostSnapshots = 1000;
enum ExitStatus { refuted = 1, bad_input = 2, undecided = 3 };

/// A path means what it meant at the start, wherever the program goes.
std::filesystem::path path_setting(const char* name, const char* otherwise = "") {
  const char* value = std::getenv(name);
  std::error_code ignored;
  return std::filesystem::absolute(value == nullptr || *value == 0 ? otherwise : value, ignored);
}

void say(const Diagnostic& diagnostic, std::string_view label) {
  std::fflush(stdout);
  std::fputs(render(diagnostic, label).c_str(), stderr);
}

void say_at(const Site& site, std::string_view label, std::string message) {
  say({.message = std::move(message), .file = site.file, .line = site.line, .column = site.column}, label);
}

/// The program's own handlers must not run on a broken heap.
[[noreturn]] void end_program(ExitStatus status) {
  std::fflush(nullptr);
  if (std::getenv("CAIRN_ABORT") != nullptr) std::abort();
  std::_Exit(status);
}

}  // namespace

void end_as_busy(const char* formula) {
  std::fprintf(stderr,
               "cairn: unknown: %s is not decided: a signal has interrupted the monitor, or the assertion is in the "
               "program's own malloc\n",
               formula);
  end_program(undecided);
}

Monitor::Monitor()
    : definitions_path_(path_setting("CAIRN_DEFS")), failure_stem_(path_setting("CAIRN_FAILURE", "cairn-failure")) {
  start_protecting_files_read();
  const char* cap = std::getenv("CAIRN_MAX_SNAPSHOTS");
  const uint64_t most = cap == nullptr ? 0 : std::min<uint64_t>(std::strtoull(cap, nullptr, 10), UINT32_MAX);
  if (const std::filesystem::path directory = path_setting("CAIRN_RECORD"); !directory.empty())
    recorder_.emplace(directory, most == 0 ? kUsualMostSnapshots : most);
  const char* contracts = std::getenv("CAIRN_CONTRACTS");
  if (contracts == nullptr || *contracts == 0) return;
  const std::filesystem::path tally = path_setting("CAIRN_TALLY");
  reports_contracts_ = tally.empty();
  try {
    contracts_.emplace(ContractChecker::Settings{contracts, tally, std::getenv("CAIRN_ALL_CALLS") != nullptr,
                                                 std::getenv("CAIRN_ABORT") != nullptr},
                       memory_);
  } catch (const InputError& error) {
    say(error.diagnostic(), "error");
    end_program(bad_input);
  }
}

void Monitor::with_contracts(absl::FunctionRef<void(ContractChecker&)> action) {
  try {
    if (contracts_) action(*contracts_);
  } catch (const InputError& error) {
    say(error.diagnostic(), "error");
    end_program(bad_input);
  } catch (const GiveUp& reason) {
    say({.message = std::string("the contracts cannot be read: ") + reason.what()}, "error");
    end_program(bad_input);
  }
}

const Module& Monitor::add_module(const char* description) {
  assertions_.clear();  // They know the earlier types only.
  plain_views_.clear();
  if (contracts_) contracts_->note_new_module();
  return catalogue_.add_module(description);
}

void Monitor::define(const char* text, const char* file, uint32_t line) {
  // Each file that includes a header repeats its definitions.
  if (std::ranges::count(definitions_, text, &Source::text) > 0) return;
  try {
    definitions_.emplace_back(file, text, line);
  } catch (const InputError& error) {
    say(error.diagnostic(), "error");
    end_program(bad_input);
  }
}

Assertion& Monitor::assertion_at(const Site& site, const std::string& formula) {
  if (!definitions_path_.empty()) definitions_.push_back(Source::read(std::exchange(definitions_path_, "")));
  return assertions_.try_emplace({&site, formula}, memory_, definitions_, site, formula).first->second;
}

void Monitor::save(const Assertion& assertion, const Heap& heap) const {
  std::error_code ignored;
  const std::filesystem::path relative = std::filesystem::proximate(failure_stem_, ignored);
  const std::string stem = relative.empty() || *relative.begin() == ".." ? failure_stem_ : relative;
  try {
    write_file(stem + ".json", write_json_heap(heap) + "\n");
    write_file(stem + ".sl", assertion.as_file());
    std::fputs(
        fmt::format("  The heap is saved. To draw it: cairn match {0}.sl {0}.json --partial --dot heap.dot\n", stem)
            .c_str(),
        stderr);
  } catch (const InputError& error) {
    say(error.diagnostic(), "warning");
  }
}

bool Monitor::check(const Site& site, const uint64_t* values, const char* formula, bool fatal) {
  try {
    Assertion& assertion = assertion_at(site, formula);
    const std::optional<Violation> violation = assertion.check(registry_, values);
    if (!violation) return true;
    say_at(site, fatal ? "error" : "note", fmt::format("{} does not hold\n  {}", formula, violation->reason));
    if (!fatal) return false;
    if (violation->heap) save(assertion, *violation->heap);
    end_program(refuted);
  } catch (const InputError& error) {
    if (!error.diagnostic().file.empty()) say(error.diagnostic(), "error");
    say_at(site, error.diagnostic().file.empty() ? "error" : "note",
           fmt::format("{} cannot be checked: {}", formula, error.what()));
    end_program(bad_input);
  } catch (const GiveUp& reason) {
    say_at(site, "unknown", fmt::format("{} is not decided: {}", formula, reason.what()));
    end_program(undecided);
  }
}

/// An allocator of the program's own sees cells that are half made or half destroyed, which would mislead `infer`. Its
/// functions know the struct of its headers, and get or return nothing but those and `void *`.
bool Monitor::is_in_allocator(const Site& site, const uint64_t* values, uintptr_t newest_block) {
  if (!site.place.ends_with("_entry") && !site.place.ends_with("_exit")) return false;
  for (size_t i = 0; i < site.variables.size(); ++i) {
    const uint32_t header =
        site.variables[i].target == kNone ? registry_.header_before(values[i], newest_block) : kNone;
    const auto is_untyped = [&](const Slot& variable) { return variable.target == kNone || variable.target == header; };
    if (header != kNone && std::ranges::count(site.module->types, header) > 0 &&
        std::ranges::all_of(site.variables, is_untyped))
      allocator_sites_.insert(&site);
  }
  return allocator_sites_.contains(&site);
}

void Monitor::record(const Site& site, const uint64_t* values, uintptr_t newest_block) {
  if (!recorder_ || is_in_allocator(site, values, newest_block)) return;
  if (plain_views_.empty()) plain_views_ = plain_views(catalogue_);
  try {
    recorder_->record(registry_, plain_views_, site, values);
  } catch (const InputError& error) {
    say(error.diagnostic(), "error");
    end_program(bad_input);
  }
}

}  // namespace cairn::monitor
