#include "report/sarif/baseline_file.hpp"

#include <istream>
#include <nlohmann/json.hpp>

#include "support/json_stream.hpp"

namespace cairn::report {

namespace {

using nlohmann::json;

json parsed_log(const Source& source, Budget& budget) {
  // Paths take nearly all of a log's size.
  const auto is_needed = [](int /*depth*/, json::parse_event_t event, const json& value) {
    return event != json::parse_event_t::key || value != "codeFlows";
  };
  try {
    JsonStream text(source, 0, budget);
    std::istream stream(&text);
    return json::parse(stream, is_needed);
  } catch (const json::parse_error& error) {
    source.fail(source.text().substr(std::min(std::max<size_t>(error.byte, 1) - 1, source.text().size()), 0),
                kSyntaxError, "this is not JSON; a baseline is a file that --sarif has written");
  }
}

const json& list_at(const json& object, const char* key) {
  static const json kNothing = json::array();
  return object.contains(key) && object.at(key).is_array() ? object.at(key) : kNothing;
}

void add_fingerprints(const json& run, const Source& source, std::set<std::string>& known) {
  for (const json& result : list_at(run, "results")) {
    // Tools that compare logs list a result that is gone in this way.
    if (result.value("baselineState", "") == "absent") continue;
    if (!result.contains("partialFingerprints") || !result.at("partialFingerprints").contains(kFingerprintKey))
      throw InputError(kTypeError, "a result has no fingerprint of Cairn's; write the baseline anew with --sarif",
                       source.name());
    known.insert(result.at("partialFingerprints").at(kFingerprintKey).get<std::string>());
  }
  for (const json& invocation : list_at(run, "invocations")) {
    for (const json& notification : list_at(invocation, "toolExecutionNotifications")) {
      if (notification.contains("properties") && notification.at("properties").contains(kFingerprintKey))
        known.insert(notification.at("properties").at(kFingerprintKey).get<std::string>());
    }
  }
}

}  // namespace

std::set<std::string> read_baseline(const Source& source, Budget& budget) {
  std::set<std::string> known;
  bool has_own_run = false;
  try {
    const json log = parsed_log(source, budget);
    for (const json& run : list_at(log, "runs")) {
      if (run.at("tool").at("driver").at("name") != "Cairn") continue;
      has_own_run = true;
      add_fingerprints(run, source, known);
    }
  } catch (const json::exception& error) {
    const std::string message = error.what();
    throw InputError(kTypeError, "this is no SARIF log:" + message.substr(message.find(']') + 1), source.name());
  }
  if (!has_own_run)
    throw InputError(kTypeError, "this has no run of Cairn's; a baseline is a file that --sarif has written",
                     source.name());
  return known;
}

}  // namespace cairn::report
