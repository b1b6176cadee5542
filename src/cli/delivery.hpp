// Writes definitions as `--to`, `--segments` and `-o` ask.
#pragma once

#include "cli/session.hpp"
#include "logic/definitions.hpp"

namespace cairn::cli {

/// `remarks` go into a .sl file as comments, and to the terminal if the definitions do not.
report::Report deliver(Document document, Results& results, Budget& budget, const std::string& remarks = "");

}  // namespace cairn::cli
