// The outcome of `verify`.
#pragma once

#include "report/report.hpp"
#include "viper/verifier.hpp"

namespace cairn::report {

/// `false` needs an obligation that the prover gave up of its own accord. Limits and unsupported features alone give
/// `unknown`.
Report of_verification(const Source& source, const viper::Result& result, const Style& style);

}  // namespace cairn::report
