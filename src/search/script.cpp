#include "search/script.hpp"

#include <absl/container/flat_hash_map.h>

namespace cairn::search {

Script script_of(const std::vector<Input>& inputs, machine::Layout layout) {
  Script script{{}, layout};
  script.cues.reserve(inputs.size());
  for (const auto& [request, value] : inputs) script.cues.push_back({request.channel(), value, request.choice});
  return script;
}

Chooser following(const Script& script, Chooser otherwise) {
  absl::flat_hash_map<uint64_t, std::vector<int64_t>> queues;
  for (auto cue = script.cues.rbegin(); cue != script.cues.rend(); ++cue) queues[cue->channel].push_back(cue->value);
  return [queues = std::move(queues), otherwise = std::move(otherwise)](const Request& request) mutable {
    const auto queue = queues.find(request.channel());
    if (queue == queues.end() || queue->second.empty()) return otherwise ? otherwise(request) : request.usual();
    const int64_t value = queue->second.back();
    queue->second.pop_back();
    return value;
  };
}

Chooser scripted(std::vector<int64_t> values) {
  return [values = std::make_shared<const std::vector<int64_t>>(std::move(values)), next = size_t{0}](
             const Request& request) mutable { return next < values->size() ? (*values)[next++] : request.usual(); };
}

Chooser repeating(std::span<const Input> inputs) {
  std::vector<int64_t> values;
  values.reserve(inputs.size());
  for (const Input& input : inputs) values.push_back(input.value);
  return scripted(std::move(values));
}

Chooser recording(Chooser chooser, std::vector<Input>& inputs) {
  return [chooser = std::move(chooser), &inputs](const Request& request) {
    inputs.push_back({request, std::clamp(chooser(request), request.lowest, request.highest)});
    return inputs.back().value;
  };
}

}  // namespace cairn::search
