// Format 2.0 is a list of waypoints that a run has to pass. A string of JSON is also one of YAML.
#include <fmt/core.h>

#include <random>

#include "formats/json_text.hpp"
#include "report/witness/witness.hpp"

namespace cairn::report {

namespace {

/// Of version 4.
std::string random_uuid() {
  std::random_device random;
  return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:04x}{:08x}", random(), random() & 0xFFFFU, random() & 0xFFFU,
                     0x8000U | (random() & 0x3FFFU), random() & 0xFFFFU, random());
}

std::string segment_at(const ViolationWitness& witness, std::string_view type, const ViolationWitness::Spot& spot) {
  return fmt::format(R"(    - segment:
        - waypoint:
            type: {}
            action: follow
            location:
              file_name: {}
              line: {}
              column: {}
              function: {}
)",
                     type, json_string(witness.file), spot.line, spot.column, json_string(spot.function));
}

}  // namespace

std::optional<std::string> witness_as_yaml(const ViolationWitness& witness) {
  using enum search::Violation;
  const search::Violation violation = witness.violation;
  if ((violation != valid_deref && violation != valid_free && violation != unreach_call && violation != no_overflow) ||
      witness.statement.line == 0 || witness.has_threads)
    return std::nullopt;
  std::string text =
      fmt::format(R"(# {0}
- entry_type: violation_sequence
  metadata:
    format_version: "2.0"
    uuid: "{1}"
    creation_time: "{2}"
    producer:
      name: Cairn
      version: {3}
    task:
      input_files:
        - {4}
      input_file_hashes:
        {4}: "{5}"
      specification: {6}
      data_model: {7}
      language: C
  content:
)",
                  kWitnessMark, random_uuid(), witness.time, json_string(witness.version), json_string(witness.file),
                  witness.sha256, json_string(witness.specification), witness.pointer_bits == 32 ? "ILP32" : "LP64");
  for (const ViolationWitness::Call& call : witness.calls) {
    if (call.end.column == 0) continue;
    text += segment_at(witness, "function_return", call.end);
    text += fmt::format("            constraint:\n              value: {}\n              format: acsl_expression\n",
                        json_string(call.constraint));
  }
  return text + segment_at(witness, "target", witness.statement);
}

}  // namespace cairn::report
