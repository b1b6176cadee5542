#include "api/answer.hpp"

#include <fmt/core.h>

#include <cmath>

#include "formats/heap_file.hpp"

namespace cairn::api {

namespace detail {

namespace {

std::shared_ptr<Findings> unknown(std::string reason) {
  auto findings = std::make_shared<Findings>();
  findings->reason = std::move(reason);
  return findings;
}

std::shared_ptr<Findings> error(const cairn::Diagnostic& diagnostic) {
  auto findings = std::make_shared<Findings>();
  findings->verdict = Verdict::error;
  findings->reason = render(diagnostic);
  findings->reason.pop_back();  // the end of the line
  findings->add(diagnostic, Severity::error);
  return findings;
}

std::shared_ptr<Findings> misuse(std::string message) {
  return error({.id = std::string(kUsageError), .message = std::move(message)});
}

std::shared_ptr<Findings> find_within(const Limits& limits, const std::string& input,
                                      absl::FunctionRef<void(Findings&, Budget&)> work) {
  if (!is_understood(limits)) return misuse("the limits lack their size, or have one that needs a later Cairn");
  if (std::isnan(limits.seconds) || limits.seconds < 0) return misuse("the time limit must be 0 or more");
  try {
    Budget budget({.seconds = limits.seconds,
                   .megabytes = limits.megabytes,
                   .cancelled = limits.cancellation == nullptr ? nullptr : Access::flag(*limits.cancellation)});
    // A small question ends before the budget is first looked at.
    if (limits.cancellation != nullptr) budget.poll();
    auto findings = std::make_shared<Findings>();
    if (budget.attempt(limits.steps == 0 ? UINT64_MAX : limits.steps, [&] { work(*findings, budget); }))
      return findings;
    return unknown(fmt::format("the limit of {} was reached", counted(limits.steps, "step")));
  } catch (const InputError& fault) {
    cairn::Diagnostic diagnostic = fault.diagnostic();
    if (diagnostic.file.empty()) diagnostic.file = input;
    return error(diagnostic);
  } catch (const GiveUp& reason) {
    return unknown(reason.what());
  } catch (const std::bad_alloc&) {
    return unknown("the machine's memory is used up");
  } catch (const std::exception& fault) {
    return unknown(fmt::format("internal error: {}", fault.what()));
  }
}

}  // namespace

void Findings::add(const cairn::Diagnostic& diagnostic, Severity severity) {
  diagnostics.push_back({severity == Severity::error, diagnostic.id, diagnostic.message, diagnostic.file,
                         diagnostic.line, diagnostic.column});
}

void Findings::keep_evidence(boolean::Solution& solution) {
  solver::Answer& answer = solution.answer;
  const auto has_proof = [](const solver::Frame& frame) { return frame.proof.has_value(); };
  proof_checked =
      answer.proof || (!answer.frames.empty() && std::ranges::all_of(answer.frames, has_proof)) ||
      (solution.verdict && !solution.verdict->model && solution.verdict->basis == boolean::Verdict::Basis::proofs);
  if (answer.witness && answer.witness->has_whole_heap()) heap = std::move(answer.witness->heap);
}

Answer refusal(std::string message) { return Access::answer(misuse(std::move(message))); }

Answer answer_within(const Limits& limits, const std::string& input, absl::FunctionRef<void(Findings&, Budget&)> work,
                     const std::function<void(Findings&)>& finish) {
  const std::shared_ptr<Findings> findings = find_within(limits, input, work);
  if (finish) finish(*findings);
  return Access::answer(findings);
}

}  // namespace detail

const char* version() noexcept { return CAIRN_VERSION; }

Cancellation::Cancellation() : flag_(std::make_shared<detail::Flag>()) {}

void Cancellation::cancel() const noexcept { flag_->raised = true; }

Answer::Answer(std::shared_ptr<const detail::Findings> findings) : findings_(std::move(findings)) {}

Verdict Answer::verdict() const noexcept { return findings_->verdict; }

const std::string& Answer::reason() const noexcept { return findings_->reason; }

const std::string& Answer::heap() const {
  if (findings_->heap)
    std::call_once(findings_->heap_written, [&] { findings_->heap_text = write_json_heap(*findings_->heap); });
  return findings_->heap_text;
}

const std::string& Answer::unfolding() const noexcept { return findings_->unfolding; }

bool Answer::proof_checked() const noexcept { return findings_->proof_checked; }

const std::string& Answer::missing() const noexcept { return findings_->missing; }

const std::string* Answer::frame(size_t index) const noexcept {
  return index < findings_->frames.size() ? &findings_->frames[index] : nullptr;
}

const std::string& Answer::replies() const noexcept { return findings_->replies; }

const Diagnostic* Answer::diagnostic(size_t index) const noexcept {
  return index < findings_->diagnostics.size() ? &findings_->diagnostics[index] : nullptr;
}

}  // namespace cairn::api
