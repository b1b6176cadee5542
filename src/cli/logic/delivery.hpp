// Writes definitions as `--to`, `--segments` and `-o` ask.
#pragma once

#include "cli/options/declarations.hpp"
#include "cli/session/session.hpp"
#include "logic/definitions.hpp"

namespace cairn::cli {

struct DeliveryOptions {
  std::string format;
  std::string output;
  bool segments = false;
};

void declare_delivery(Declarations& declare, DeliveryOptions& options);

/// As `--to` names it.
std::string format_to_deliver(const DeliveryOptions& options);

/// `remarks` go into a .sl file as comments, and to the terminal if the definitions do not.
report::Report deliver(Document document, const DeliveryOptions& options, Results& results, Budget& budget,
                       const std::string& remarks = "");

}  // namespace cairn::cli
