#include "search/inputs/fuzzer.hpp"

#include <bit>
#include <cctype>

namespace cairn::search {

using program::Choice;

namespace {

constexpr size_t kMostOperands = 256;
constexpr size_t kManyInputs = 256;
constexpr size_t kMostCuesKept = size_t{1} << 22U;
/// What an input costs at least, in steps of the program.
constexpr uint64_t kStepsForInput = 16;
/// The other runs get so many times the steps of those that are made long on purpose.
constexpr uint64_t kShareOfLongRuns = 6;

bool is_text(const Cue& cue) { return cue.choice == Choice::byte || cue.choice == Choice::character; }
bool is_failure(const Cue& cue) { return cue.choice == Choice::allocation || cue.choice == Choice::success; }

}  // namespace

Fuzzer::Fuzzer(Trials& trials) : trials_(trials), random_(trials.executable.program), seen_(trials.executable.size()) {}

Outcome Fuzzer::try_one(uint64_t max_steps, bool failures) {
  const uint64_t start = trials_.budget.steps();
  const bool is_long = runs_ % 16 == 15 && !corpus_.empty() && long_steps_ * kShareOfLongRuns <= other_steps_;
  Outcome outcome = is_long ? try_long_run(max_steps, failures) : try_usual_run(max_steps, failures);
  (is_long ? long_steps_ : other_steps_) += trials_.budget.steps() - start;
  return outcome;
}

// A buffer of PATH_MAX or BUFSIZ bytes overflows only after thousands of like inputs, and no coverage leads there. Such
// a run is not kept, since its variations would be slow.
Outcome Fuzzer::try_long_run(uint64_t max_steps, bool failures) {
  ++runs_;
  const Specimen& specimen = pick();
  Script script = specimen.script;
  std::vector<Cue>& cues = script.cues;
  if (!failures) std::erase_if(cues, is_failure);
  if (cues.empty()) return {};
  const auto first = cues.begin() + static_cast<ptrdiff_t>(random_.below(cues.size()));
  const auto length = static_cast<ptrdiff_t>(random_.one_in(4) ? 1 + random_.below(6) : 1);
  std::vector<Cue> stretch(first, first + std::min(length, cues.end() - first));
  if (is_text(stretch[0]) && stretch[0].value <= ' ' && length == 1) stretch[0].value = 'a';
  std::vector<Cue> copies;
  for (uint64_t times = std::min(random_.capacity() + 2, max_steps / kStepsForInput); times > 0; --times)
    copies.insert(copies.end(), stretch.begin(), stretch.end());
  cues.insert(first, copies.begin(), copies.end());
  trials_.budget.tick(cues.size() / 2);
  return trials_.run(script, std::min(4 * max_steps, 20000 + 4 * specimen.steps + 400 * cues.size()));
}

Outcome Fuzzer::try_usual_run(uint64_t max_steps, bool failures) {
  if (runs_++ == 0) {
    Outcome outcome = try_script({}, max_steps);
    has_choices_ =
        !outcome.inputs.empty() || outcome.depends_on_addresses || outcome.ending == machine::Ending::running;
    return outcome;
  }
  // A program that reads many inputs whatever they are may rely on a 0 among them, which random runs soon give it.
  const auto reads_much = [](const Specimen& specimen) { return specimen.script.cues.size() >= kManyInputs; };
  if (runs_ % 8 == 3 && !corpus_.empty() && reads_much(corpus_[0])) {
    const auto never_zero = [](const Request& request) {
      return request.choice == Choice::value ? std::clamp<int64_t>(1, request.lowest, request.highest)
                                             : request.usual();
    };
    return trials_.run(never_zero, machine::Layout::spaced, max_steps);
  }
  // Each length of run gets about the same time.
  const uint64_t longest = std::max<uint64_t>(max_steps / kStepsForInput, 64);
  const uint64_t inputs = std::min(longest, uint64_t{32} << std::countr_zero(runs_ / 2 + 1));
  if (corpus_.empty() || runs_ % 2 == 0) {
    const bool moves = std::ranges::any_of(corpus_, &Specimen::depends_on_addresses);
    const auto layout = static_cast<machine::Layout>(moves ? random_.below(3) : 0);
    return keep(trials_.run(random_.next(inputs, failures), layout, std::min(max_steps, 20000 + 400 * inputs)));
  }
  const Specimen& specimen = pick();
  Script script = specimen.script;
  if (!failures) std::erase_if(script.cues, is_failure);
  for (uint64_t left = uint64_t{1} << random_.below(3); left > 0; --left) vary(specimen, script, failures);
  trials_.budget.tick(script.cues.size() / 2);
  const uint64_t steps = std::min(max_steps, 20000 + 4 * specimen.steps + 400 * (inputs + script.cues.size()));
  return keep(trials_.run(following(script, random_.one_in(3) ? Chooser() : random_.next(inputs, false)), script.layout,
                          steps));
}

bool Fuzzer::is_news() {
  bool news = false;
  const machine::Coverage& coverage = trials_.coverage();
  for (const uint32_t number : coverage.touched()) {
    const machine::Coverage::Site& site = coverage[number];
    Seen& seen = seen_[number];
    for (size_t outcome = 0; outcome < 2; ++outcome) {
      const uint32_t magnitude = std::bit_floor(site.visits[outcome]);
      if (magnitude != 0 && seen.magnitudes[outcome] == 0) last_discovery_ = trials_.budget.steps();
      news = news || (magnitude & ~seen.magnitudes[outcome]) != 0;
      seen.magnitudes[outcome] |= magnitude;
    }
    // The last few units count one by one, so that a counter can creep up to its limit.
    const auto nearness =
        static_cast<uint8_t>(site.distance < 16 ? 80 - site.distance : std::countl_zero(site.distance));
    news = news || nearness > seen.nearness;
    seen.nearness = std::max(seen.nearness, nearness);
  }
  return news;
}

Outcome Fuzzer::keep(Outcome outcome) {
  if (!is_news() || outcome.violation != Violation::none || cues_kept_ + outcome.inputs.size() > kMostCuesKept)
    return outcome;
  Specimen specimen{script_of(outcome.inputs, outcome.layout), {}, outcome.steps, outcome.depends_on_addresses};
  const machine::Coverage& coverage = trials_.coverage();
  for (auto site = coverage.touched().rbegin();
       site != coverage.touched().rend() && specimen.operands.size() < kMostOperands; ++site) {
    if (coverage[*site].distance == UINT64_MAX) continue;
    specimen.operands.push_back(coverage[*site].nearest);
    if (coverage[*site].last != coverage[*site].nearest) specimen.operands.push_back(coverage[*site].last);
  }
  cues_kept_ += specimen.script.cues.size();
  corpus_.push_back(std::move(specimen));
  return outcome;
}

/// New ones have more to give, and short ones give it sooner.
const Fuzzer::Specimen& Fuzzer::pick() {
  const auto any = [&]() -> const Specimen& {
    const size_t newest = random_.one_in(2) ? std::min<size_t>(corpus_.size(), 16) : corpus_.size();
    return corpus_[corpus_.size() - 1 - random_.below(newest)];
  };
  const Specimen& first = any();
  const Specimen& second = any();
  return second.steps < first.steps / 2 ? second : first;
}

void Fuzzer::vary(const Specimen& specimen, Script& script, bool failures) {
  std::vector<Cue>& cues = script.cues;
  if (specimen.depends_on_addresses && random_.one_in(4))
    script.layout = static_cast<machine::Layout>(random_.below(3));
  if (cues.empty()) return;
  const auto at = static_cast<ptrdiff_t>(random_.below(cues.size()));
  switch (random_.below(15)) {
    case 0:
    case 1:
    case 2: return replace_operand(specimen, cues);
    case 3:
    case 4:
    case 5: return change_value(cues[at], failures);
    case 6:
    case 7: return repeat_stretch(cues);
    case 8: return insert_text(cues);
    case 9:
      cues.erase(
          cues.begin() + at,
          cues.begin() + std::min<ptrdiff_t>(std::ssize(cues), at + 1 + static_cast<ptrdiff_t>(random_.below(8))));
      return;
    case 10: cues.resize(at); return;
    case 11: return flood_channel(cues, at, failures);
    case 12:
    case 13: return is_text(cues[at]) ? replace_token(specimen, cues, at) : change_value(cues[at], failures);
    default: {
      const std::vector<Cue>& other = pick().script.cues;
      cues.resize(at);
      if (!other.empty())
        cues.insert(cues.end(), other.begin() + static_cast<ptrdiff_t>(random_.below(other.size())), other.end());
      if (!failures) std::erase_if(cues, is_failure);
    }
  }
}

void Fuzzer::replace_operand(const Specimen& specimen, std::vector<Cue>& cues) {
  if (specimen.operands.empty()) return;
  const std::array<int64_t, 2>& pair = specimen.operands[random_.below(specimen.operands.size())];
  const uint64_t side = random_.below(2);
  const uint64_t wanted = static_cast<uint64_t>(pair[1 - side]) + (random_.one_in(2) ? 0 : random_.below(3) - 1);
  std::vector<Cue*> equal;
  for (Cue& cue : cues) {
    const bool as_byte = static_cast<uint8_t>(cue.value) == static_cast<uint8_t>(pair[side]) &&
                         pair[side] >= INT8_MIN && pair[side] <= UINT8_MAX;
    if (!is_failure(cue) && (as_byte || cue.value == pair[side] || static_cast<uint32_t>(cue.value) == pair[side]))
      equal.push_back(&cue);
  }
  // If the operand is no input itself, it may differ from one by a constant.
  Cue& cue = equal.empty()       ? cues[random_.below(cues.size())]
             : random_.one_in(3) ? *equal.back()
                                 : *equal[random_.below(equal.size())];
  if (is_failure(cue)) return;
  cue.value = static_cast<int64_t>(equal.empty() ? cue.value + wanted - pair[side] : wanted);
  if (is_text(cue)) cue.value = static_cast<uint8_t>(cue.value);
}

void Fuzzer::change_value(Cue& cue, bool failures) {
  if (is_failure(cue)) {
    cue.value = failures ? 1 - cue.value : 1;
  } else if (is_text(cue)) {
    cue.value = random_.byte();
  } else {
    const auto old = static_cast<uint64_t>(cue.value);
    const std::array<uint64_t, 6> others{old == 0 ? 1U : 0U,
                                         old + 1,
                                         old - 1,
                                         old << (random_.one_in(2) ? 1 : random_.below(32)),
                                         -old,
                                         static_cast<uint64_t>(random_.number())};
    cue.value = static_cast<int64_t>(others[std::min<uint64_t>(random_.below(9), others.size() - 1)]);
  }
}

/// A loop that reads many values may go on only while all of them are of one kind.
void Fuzzer::flood_channel(std::vector<Cue>& cues, ptrdiff_t at, bool failures) {
  if (random_.one_in(2)) change_value(cues[at], failures);
  const Cue model = cues[at];
  for (auto cue = cues.begin() + (random_.one_in(2) ? at : 0); cue != cues.end(); ++cue) {
    if (cue->channel == model.channel && !is_failure(model)) *cue = model;
  }
}

void Fuzzer::repeat_stretch(std::vector<Cue>& cues) {
  const auto first = cues.begin() + static_cast<ptrdiff_t>(random_.below(cues.size()));
  const auto length = static_cast<ptrdiff_t>(1 + random_.below(random_.one_in(4) ? cues.size() : 6));
  const std::vector<Cue> stretch(first, first + std::min(length, cues.end() - first));
  std::vector<Cue> copies;
  for (uint64_t times = stretch.size() > 16 ? 1 : 1 + random_.below(uint64_t{1} << random_.below(9)); times > 0;
       --times)
    copies.insert(copies.end(), stretch.begin(), stretch.end());
  cues.insert(first, copies.begin(), copies.end());
}

/// A whole word or argument becomes one of the program's strings, or the numeral of a number that was compared.
void Fuzzer::replace_token(const Specimen& specimen, std::vector<Cue>& cues, ptrdiff_t at) {
  const Cue model = cues[at];
  const bool only_alphanumeric = random_.one_in(3);
  const auto ends_token = [&](const Cue& cue) {
    return cue.channel != model.channel || cue.value <= ' ' ||
           (only_alphanumeric && std::isalnum(static_cast<uint8_t>(cue.value)) == 0);
  };
  const auto first = std::find_if(std::make_reverse_iterator(cues.begin() + at), cues.rend(), ends_token).base();
  std::string text(random_.word());
  if (random_.one_in(2)) {
    const int64_t number = specimen.operands.empty() || random_.one_in(2)
                               ? random_.number()
                               : specimen.operands[random_.below(specimen.operands.size())][random_.below(2)];
    text = std::to_string(number);
  }
  auto place = cues.erase(first, std::find_if(cues.begin() + at, cues.end(), ends_token));
  for (const char letter : text)
    place = cues.insert(place, {model.channel, static_cast<uint8_t>(letter), model.choice}) + 1;
}

void Fuzzer::insert_text(std::vector<Cue>& cues) {
  const auto at = cues.begin() + static_cast<ptrdiff_t>(random_.below(cues.size()));
  if (is_failure(*at)) return;
  const std::string text =
      random_.one_in(2) ? std::string(random_.word()) : std::string(1, static_cast<char>(random_.byte()));
  std::vector<Cue> inserted;
  for (const char letter : text) inserted.push_back({at->channel, static_cast<uint8_t>(letter), at->choice});
  cues.insert(at, inserted.begin(), inserted.end());
}

}  // namespace cairn::search
