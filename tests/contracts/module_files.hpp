// The C files in modules/.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace cairn::harness {

/// Without their extension.
std::vector<std::string> module_names();
std::string module_path(const std::string& name);

/// By function: a verdict, or "not" and a verdict.
std::map<std::string, std::string> expected_verdicts(const std::string& path);

}  // namespace cairn::harness
