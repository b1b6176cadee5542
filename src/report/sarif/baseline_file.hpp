// Reads what an earlier run has found from its SARIF log.
#pragma once

#include <set>

#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn::report {

/// The key of a fingerprint in a result's `partialFingerprints`, and in the `properties` of a notification. Its version
/// has to change with the way in which fingerprints are made.
inline constexpr const char* kFingerprintKey = "cairnFinding/v1";

/// The fingerprints of Cairn's runs in the log. Throws InputError.
std::set<std::string> read_baseline(const Source& source, Budget& budget);

}  // namespace cairn::report
