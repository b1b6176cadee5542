#include "analysis/execute/alarm.hpp"

#include "program/text.hpp"

namespace cairn::analysis {

Alarm alarm_at(const program::Program& program, const State& state, Alarm::Kind kind, std::string what) {
  Alarm alarm{kind, std::move(what), {}, state.trace};
  for (auto frame = state.frames.rbegin(); frame != state.frames.rend(); ++frame) {
    alarm.place = frame->place;
    if (!program.functions[frame->place.function].is_library()) break;
    alarm.callee = frame->place.function;
  }
  return alarm;
}

std::string to_text(const program::Program& program, const Alarm& alarm) {
  if (alarm.place.function == kNone) return alarm.what;
  return describe_problem(program, alarm.place, alarm.callee, alarm.what);
}

}  // namespace cairn::analysis
