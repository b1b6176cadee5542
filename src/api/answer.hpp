// What stands behind an Answer, and how a call under limits comes to one.
#pragma once

#include <absl/functional/function_ref.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <vector>

#include "boolean/queries.hpp"
#include "cairn/cairn.hpp"
#include "logic/heap.hpp"
#include "support/budget.hpp"

namespace cairn::api::detail {

struct Findings {
  Verdict verdict = Verdict::unknown;
  bool proof_checked = false;
  std::string reason;
  std::string unfolding;
  std::string missing;
  std::vector<std::string> frames;
  std::string replies;
  std::vector<Diagnostic> diagnostics;
  std::optional<Heap> heap;
  // Writing the heap out costs as much as finding it, and many callers never look.
  mutable std::once_flag heap_written;
  mutable std::string heap_text;

  void add(const cairn::Diagnostic& diagnostic, Severity severity);
  /// Takes the heap, and notes whether there is a proof.
  void keep_evidence(boolean::Solution& solution);
};

struct Flag {
  std::atomic<bool> raised = false;
};

/// The library's way into the public classes.
struct Access {
  static Answer answer(std::shared_ptr<const Findings> findings) { return Answer(std::move(findings)); }
  static Definitions definitions(std::shared_ptr<const Loaded> loaded) { return Definitions(std::move(loaded)); }
  static const std::atomic<bool>* flag(const Cancellation& cancellation) { return &cancellation.flag_->raised; }
};

/// Runs `work`, which fills in the findings. If it throws, they give way to the error or to `unknown`.
/// An error that names no file is about `input`. `finish` gets the findings in any case.
Answer answer_within(const Limits& limits, const std::string& input, absl::FunctionRef<void(Findings&, Budget&)> work,
                     const std::function<void(Findings&)>& finish = {});

/// An error in the use of the API.
Answer refusal(std::string message);

/// Whether the caller has set the size, and no limit that only a later version knows.
template <class SomeLimits>
bool is_understood(const SomeLimits& limits) {
  const auto* bytes = reinterpret_cast<const char*>(&limits);
  return limits.size >= sizeof limits &&
         std::all_of(bytes + sizeof limits, bytes + limits.size, [](char byte) { return byte == 0; });
}

}  // namespace cairn::api::detail
