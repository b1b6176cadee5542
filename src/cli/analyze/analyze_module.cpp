// `analyze` on a module: each exported function gets a result of its own.
#include <fmt/format.h>

#include <atomic>
#include <future>
#include <thread>

#include "cli/analyze/analyze.hpp"
#include "cli/analyze/program_task.hpp"
#include "frontend/c_program.hpp"
#include "report/modules/calls.hpp"
#include "report/modules/coverage.hpp"
#include "report/modules/function_verdict.hpp"
#include "support/system/writing.hpp"
#include "support/text.hpp"

namespace cairn::cli {

namespace {

/// What the analysis of one function has given. The report has the statistics, and a verdict only for a limit or an
/// error.
struct FunctionOutcome {
  contracts::FunctionResult result;
  report::Report effort;
};

class ModuleRun {
 public:
  ModuleRun(Results& results, const AnalyzeOptions& options, const contracts::ModuleAnalysis& module)
      : results_(results),
        options_(options),
        module_(module),
        library_(module.library()),
        predicates_(module.shapes()),
        outcomes_(module.wanted().size()) {
    if (results.style().html) coverage_.emplace(module);
  }

  void run() {
    std::vector<std::jthread> workers;
    while (workers.size() < std::min<size_t>(std::max(options_.jobs, 1U), outcomes_.size()))
      workers.emplace_back([this] { work(); });
    try {
      for (size_t number = 0; number < outcomes_.size(); ++number)
        add(module_.wanted()[number], outcomes_[number].get_future().get());
    } catch (...) {
      next_ = outcomes_.size();
      throw;
    }
    if (!options_.contracts.empty()) results_.prepare([&](Budget& /*budget*/) { write_contracts(); });
    results_.say(summary());
  }

 private:
  void write_contracts() const {
    const bool may_fail = library_.program.semantics.allocation_may_fail;
    write_file(options_.contracts, (may_fail ? "" : fmt::format("{}\n", contracts::kNoFailedAllocation)) +
                                       file_of_contracts(predicates_, contracts_));
  }

  void work() {
    analysis::Subject subject(library_.program);
    if (options_.trace > 0) subject.tracer = print_trace;
    subject.traces_states = options_.trace > 1;
    for (size_t number = 0; (number = next_++) < outcomes_.size();) {
      try {
        FunctionOutcome outcome;
        outcome.effort = results_.ask([&](Budget& budget) {
          outcome.result = module_.analyze(module_.wanted()[number], subject, budget);
          return report::Report();
        });
        outcomes_[number].set_value(std::move(outcome));
      } catch (...) {
        outcomes_[number].set_exception(std::current_exception());
      }
    }
  }

  report::Report verdict_on(uint32_t signature, const contracts::FunctionResult& result, contracts::ContractText& text,
                            Budget& budget) {
    if (result.given) text = *result.given;
    if (result.holds == true && !result.given) {
      text = text_of(result.contract, module_.shapes(), predicates_);
      contracts_[contracts::Supplement::none].push_back(text.predicates);
    }
    for (const auto& [supplement, contract] : result.supplements)
      contracts_[supplement].push_back(
          text_of(contract, module_.shapes_for(supplement), predicates_, supplement).predicates);
    if (result.failure && !options_.harness.empty() && counts_[1] == 0)
      write_file(options_.harness, report::module_harness(library_, result.calls, *result.failure));
    return report::function_verdict(library_, signature, result, text, results_.style(), budget);
  }

  void add(uint32_t signature, FunctionOutcome outcome) {
    const contracts::FunctionResult& result = outcome.result;
    contracts::ContractText text;
    report::Report report = outcome.effort;
    if (report.verdict.empty()) {
      report::Report failure = results_.ask([&](Budget& budget) {
        report = verdict_on(signature, result, text, budget);
        report.fields.merge(outcome.effort.fields);
        report.stats = outcome.effort.stats;
        return report::Report();
      });
      if (!failure.verdict.empty()) report = std::move(failure);
    }
    report.label = library_.function(library_.interface.signatures[signature]).name;
    report.fields.string("function", report.label);
    if (report.status == report::Status::unknown)
      report.open_questions = {report::open_function(library_, signature, result, report.reason)};
    if (coverage_) {
      const std::string used = join(contracts_[contracts::Supplement::none], "\n");
      report.function = coverage_->digest(signature, result, text, predicates_.definitions_for(used), report);
    }
    ++counts_[report.status == report::Status::holds ? 0 : report.status == report::Status::refuted ? 1 : 2];
    results_.add(std::move(report));
  }

  std::string summary() const {
    const program::Semantics& semantics = library_.program.semantics;
    return fmt::format("{} proved, {} faulty, {} open, under {} rules{}.{}\n", counts_[0], counts_[1], counts_[2],
                       semantics.rules == program::Rules::c ? "C's" : "SV-COMP's",
                       semantics.allocation_may_fail ? "" : ", if no allocation fails",
                       options_.contracts.empty() && options_.assumed.empty() && counts_[0] > 0
                           ? " --contracts FILE.sl writes the contracts with their predicates."
                           : "");
  }

  Results& results_;
  const AnalyzeOptions& options_;
  const contracts::ModuleAnalysis& module_;
  const contracts::Library& library_;
  contracts::Predicates predicates_;
  std::optional<report::ModuleCoverage> coverage_;
  std::map<contracts::Supplement, std::vector<std::string>> contracts_;
  std::vector<std::promise<FunctionOutcome>> outcomes_;
  std::atomic<size_t> next_ = 0;
  std::array<size_t, 3> counts_{};
};

/// A trace is of the work, so that has to be done.
std::filesystem::path cache_of(const AnalyzeOptions& options) {
  if (options.no_cache || options.trace > 0) return {};
  if (!options.cache.empty()) return options.cache;
  const char* caches = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (caches != nullptr && *caches == '/') return std::filesystem::path(caches) / "cairn";
  return home != nullptr ? std::filesystem::path(home) / ".cache/cairn" : "";
}

void require_function(const program::Module& module, const std::string& wanted) {
  std::vector<std::string> names;
  names.reserve(module.interface.signatures.size());
  for (const program::Signature& signature : module.interface.signatures)
    names.push_back(module.program.functions[signature.function].name);
  if (names.empty()) throw InputError(kUsageError, "the program defines no function");
  if (!wanted.empty() && std::ranges::count(names, wanted) == 0)
    throw InputError(kUsageError, "the module exports no function '" + wanted + "'" + suggestion(wanted, names));
}

}  // namespace

void analyze_module(Results& results, const AnalyzeOptions& options, std::optional<program::Module> compiled) {
  std::optional<contracts::ModuleAnalysis> module;
  results.prepare([&](Budget& budget) {
    const frontend::CSources sources{options.sources, options.compiler_flags, "",
                                     semantics_of(options, specification_of(options, budget))};
    contracts::ModuleQuestion question{.functions = options.exports,
                                       .given = options.assumed,
                                       .cache = cache_of(options),
                                       .wants_supplements = !options.contracts.empty()};
    if (!options.entry.empty()) question.functions = {options.entry};
    if (!compiled)
      compiled = frontend::compile_module(frontend::default_compiler(), sources, !options.assumed.empty(), budget);
    if (!options.exports) require_function(*compiled, options.entry);
    module.emplace(std::move(*compiled), question, budget);
  });
  if (module && !module->wanted().empty()) ModuleRun(results, options, *module).run();
}

}  // namespace cairn::cli
