// What `run --contracts` says once the program has ended.
#pragma once

#include "report/report.hpp"
#include "tally/tally.hpp"

namespace cairn::cli {

/// The findings, and then a line for each function that was called.
std::string contracts_text(const std::vector<tally::FunctionTally>& functions);
/// An array with an object for each contract.
std::string contracts_json(const std::vector<tally::FunctionTally>& functions);

}  // namespace cairn::cli
