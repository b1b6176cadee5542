#include "cli/viper/silicon_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "support/diagnostic.hpp"

namespace cairn::cli {

namespace {

constexpr auto kTuningFlags = std::to_array<std::string_view>({"--alternativeFunctionVerificationOrder",
                                                               "--conditionalizePermissions",
                                                               "--disableAdtPlugin",
                                                               "--disableCaches",
                                                               "--disableCaching",
                                                               "--disableCatchingExceptions",
                                                               "--disableChunkOrderHeuristics",
                                                               "--disableDefaultPlugins",
                                                               "--disableFunctionUnfoldTrigger",
                                                               "--disableISCTriggers",
                                                               "--disableNL",
                                                               "--disableSubsumption",
                                                               "--disableValueMapCaching",
                                                               "--enableBranchconditionReporting",
                                                               "--enableMoreCompleteExhale",
                                                               "--enablePredicateTriggersOnInhale",
                                                               "--enableSimplifiedUnfolds",
                                                               "--enableTempDirectory",
                                                               "--ideModeAdvanced",
                                                               "--no-timing",
                                                               "--parallelizeBranches",
                                                               "--proverEnableTimeBounds",
                                                               "--proverRandomizeSeeds",
                                                               "--reportPartialResults",
                                                               "--reportReasonUnknown",
                                                               "--unsafeWildcardOptimization",
                                                               "--useOldAxiomatization"});
constexpr auto kTuningOptions = std::to_array<std::string_view>({"--assertionMode",
                                                                 "--checkTimeout",
                                                                 "--cvc5Exe",
                                                                 "--cvc5ResourcesPerMillisecond",
                                                                 "--exhaleMode",
                                                                 "--exhaleModeQP",
                                                                 "--logConfig",
                                                                 "--logLevel",
                                                                 "--moreJoins",
                                                                 "--prover",
                                                                 "--proverArgs",
                                                                 "--proverConfigArgs",
                                                                 "--proverLogFile",
                                                                 "--proverSaturationTimeout",
                                                                 "--proverSaturationTimeoutWeights",
                                                                 "--pushTimeout",
                                                                 "--qpSplitTimeout",
                                                                 "--recursivePredicateUnfoldings",
                                                                 "--stateConsolidationMode",
                                                                 "--tempDirectory",
                                                                 "--z3Args",
                                                                 "--z3ConfigArgs",
                                                                 "--z3Exe",
                                                                 "--z3LogFile",
                                                                 "--z3ResourcesPerMillisecond"});
constexpr auto kOtherMeanings = std::to_array<std::string_view>(
    {"--disableShortCircuitingEvaluations", "--enableSmokeDetection", "--mapAxiomatizationFile",
     "--multisetAxiomatizationFile", "--sequenceAxiomatizationFile", "--setAxiomatizationFile"});
constexpr auto kKindsOfCounterexample =
    std::to_array<std::string_view>({"native", "variables", "mapped", "raw", "resolved"});
/// What these add to the language is always there.
constexpr auto kBuiltInPlugins = std::to_array<std::string_view>(
    {"viper.silver.plugin.standard.adt.AdtPlugin",
     "viper.silver.plugin.standard.predicateinstance.PredicateInstancePlugin",
     "viper.silver.plugin.standard.refute.RefutePlugin", "viper.silver.plugin.standard.termination.TerminationPlugin"});

bool is_among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::count(names, name) > 0;
}

void require_built_in(std::string_view plugins) {
  while (!plugins.empty()) {
    const std::string_view plugin = plugins.substr(0, plugins.find(':'));
    if (!is_among(kBuiltInPlugins, plugin))
      throw InputError(
          kUsageError,
          fmt::format("the plugin '{}' may change what a program means, and Cairn does not have it", plugin));
    plugins.remove_prefix(std::min(plugin.size() + 1, plugins.size()));
  }
}

}  // namespace

std::vector<const char*> without_silicon_tuning(std::span<const char* const> arguments) {
  std::vector<const char*> kept;
  for (auto next = arguments.begin(); next != arguments.end(); ++next) {
    const std::string_view word = *next;
    if (word == "--") {
      kept.insert(kept.end(), next, arguments.end());
      break;
    }
    const std::string_view name = word.substr(0, word.find('='));
    const bool has_value = name.size() < word.size();
    const bool is_last = next + 1 == arguments.end();
    const std::string_view value = has_value ? word.substr(name.size() + 1) : is_last ? "" : next[1];
    if (is_among(kOtherMeanings, name))
      throw InputError(kUsageError, fmt::format("{} changes what a program means, and Cairn cannot follow that", name));
    const bool names_counterexample = name == "--counterexample" && is_among(kKindsOfCounterexample, value);
    if (names_counterexample || name == "--plugin" || is_among(kTuningOptions, name)) {
      if (!has_value && is_last) throw InputError(kUsageError, fmt::format("{} needs a value", name));
      if (name == "--plugin") require_built_in(value);
      if (names_counterexample) kept.push_back("--counterexample");
      if (!has_value) ++next;
    } else if (!is_among(kTuningFlags, word)) {
      kept.push_back(*next);
    }
  }
  return kept;
}

}  // namespace cairn::cli
