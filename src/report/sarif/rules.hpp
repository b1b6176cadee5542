// What a viewer of SARIF shows about each kind of finding.
#pragma once

#include <string>
#include <string_view>

namespace cairn::report {

/// The `reportingDescriptor`, as JSON, for a violation of `analyze` or for one of Viper's ids, `error:reason`.
std::string sarif_rule(std::string_view id);

}  // namespace cairn::report
