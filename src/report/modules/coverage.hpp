// What the results for a module's functions say of each line of its source, for the top of its page.
#pragma once

#include "contracts/language/contract_text.hpp"
#include "contracts/modules/module_analysis.hpp"
#include "report/report.hpp"

namespace cairn::report {

class ModuleCoverage {
 public:
  /// The module has to outlive this object.
  explicit ModuleCoverage(const contracts::ModuleAnalysis& module);

  /// `report` is that of the result, or of the limit that has come first. `predicates` are those that the contracts so
  /// far use.
  FunctionDigest digest(uint32_t signature, const contracts::FunctionResult& result,
                        const contracts::ContractText& contract, std::string predicates, const Report& report) const;

 private:
  /// For each instruction, whether the proof of the function has carried it out.
  std::vector<bool> reached_by_proof(uint32_t function, const std::vector<bool>& visited) const;
  /// Marks the function and all that it may call. `reached` is empty if there is no proof.
  std::vector<LineMark> marks_on_code(uint32_t function, const std::vector<bool>& reached) const;
  void mark_fault(program::Place place, std::string message, std::vector<LineMark>& marks) const;

  const contracts::Library& library_;
  const program::Program& program_;
  const program::Flow flow_{program_};
  const machine::Executable executable_{program_, flow_};
  std::vector<bool> has_own_result_;  ///< for each function
};

}  // namespace cairn::report
