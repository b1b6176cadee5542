// The verdict on one function of a module: its contract, its fault, or what is open.
#pragma once

#include "contracts/language/contract_text.hpp"
#include "contracts/modules/module_analysis.hpp"
#include "report/report.hpp"

namespace cairn::report {

/// `contract` is that of the result, if it has one.
Report function_verdict(const contracts::Library& library, uint32_t signature, const contracts::FunctionResult& result,
                        const contracts::ContractText& contract, const Style& style, Budget& budget);

/// Names the declared functions whose contracts a proof rests on, if there are any.
void add_assumptions(std::vector<std::string> functions, Report& report);

/// Where the proof stopped, or else where the function begins.
OpenQuestion open_function(const contracts::Library& library, uint32_t signature,
                           const contracts::FunctionResult& result, const std::string& reason);

}  // namespace cairn::report
