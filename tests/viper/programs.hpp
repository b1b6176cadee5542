// Verifies Viper text in this process. A line that must fail ends in `// fails: ID`.
#pragma once

#include <string>
#include <vector>

#include "viper/verifier.hpp"

namespace cairn::viper {

/// Each is `LINE: ID`, with ` (limit)` after it if the prover ran out of steps, or `MEMBER: unknown`.
using Findings = std::vector<std::string>;

Findings findings_of(const Result& result);
Findings findings(const std::string& text, const Settings& settings = {}, const std::string& name = "test.vpr");
Findings marked_findings(const std::string& text);
/// Expects exactly the errors that the text marks.
void expect_as_marked(const std::string& text, const Settings& settings = {});

}  // namespace cairn::viper
