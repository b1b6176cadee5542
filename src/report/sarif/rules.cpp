#include "report/sarif/rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "formats/json_text.hpp"

namespace cairn::report {

namespace {

struct ProgramRule {
  std::string_view id;
  std::string_view title;
  std::string_view description;
  std::string_view help;
  std::string_view weakness;  ///< its number in the CWE, if it bears on security
  std::string_view severity;  ///< GitHub ranks 7 and more as high, and 4 and more as medium
};

constexpr auto kProgramRules = std::to_array<ProgramRule>({
    {"valid-deref", "Invalid memory access",
     "A run reads or writes through a null, dangling or uninitialised pointer, or outside its block or array.",
     "Check the pointer or the index before the access, or keep the block alive until its last use.", "119", "8.8"},
    {"valid-free", "Invalid free",
     "A run frees a block twice, or frees something that is not the start of an allocated block.",
     "Give each block one owner, which frees it once, through the pointer that the allocation returned.", "763", "8.1"},
    {"valid-memtrack", "Memory leak", "A run loses the last pointer to a block that is still allocated.",
     "Free the block, or store a pointer to it, before the last one is overwritten or goes out of scope. Paths that "
     "handle an error are the usual cause.",
     "401", "5.3"},
    {"valid-memcleanup", "Memory not freed at the end", "A run ends while a block is still allocated.",
     "Free the block on each path to the end of the program.", "401", "3.3"},
    {"valid-call", "Invalid call or cast",
     "A run calls a function of the library with arguments that it forbids or, in Java, makes a cast, an array or a "
     "division that fails.",
     "The message names the requirement. Check it before the operation.", "628", "7.5"},
    {"valid-init", "Use of uninitialised memory", "What a run does or prints depends on memory that was never written.",
     "Initialise the variable or the block on each path that leads to this use.", "908", "7.5"},
    {"no-overflow", "Signed integer overflow", "The result of signed arithmetic does not fit its type in some run.",
     "Check the operands first, or compute in a wider or an unsigned type.", "190", "7.5"},
    {"no-data-race", "Data race",
     "Two threads access the same memory without synchronisation, and at least one of them writes.",
     "Hold one mutex around both accesses, or make the variable atomic.", "362", "7.0"},
    {"unreach-call", "Failed assertion", "A run fails an assertion, or calls the error function.",
     "Mend the code that leads here, or the assertion if it claims too much."},
    {"termination", "Endless loop, recursion or wait", "A run goes on for ever, or its threads deadlock.",
     "Let each turn of the loop, or each call, come nearer to the condition that ends it. Take mutexes in the same "
     "order everywhere."},
    {"ltl", "Temporal formula violated", "A run does not satisfy the temporal formula that was given with --ltl.",
     "Each step of the path lists the atoms that hold there. Mend the code, or the formula if it claims too much."},
});

struct Phrase {
  std::string_view id;
  std::string_view text;
};

/// The others have ids that say enough, such as `fold.failed`.
constexpr auto kViperErrors = std::to_array<Phrase>({
    {"application.precondition", "A function's precondition might not hold"},
    {"call.precondition", "A method's precondition might not hold"},
    {"postcondition.violated", "A postcondition might not hold"},
    {"invariant.not.established", "A loop invariant might not hold on entry"},
    {"invariant.not.preserved", "A loop invariant might not be preserved"},
    {"not.wellformed", "A contract might not be well-formed"},
    {"function.not.wellformed", "A function might not be well-formed"},
    {"predicate.not.wellformed", "A predicate might not be well-formed"},
    {"wand.not.wellformed", "A magic wand might not be well-formed"},
    {"termination.failed", "A loop or a recursion might not end"},
});

constexpr auto kViperRemedies = std::to_array<Phrase>({
    {"assertion.false",
     "The claim does not follow from what is known here. Strengthen the precondition or the loop invariant, or weaken "
     "the claim."},
    {"insufficient.permission",
     "The permission may not be held here. Require it in the contract or the loop invariant, or unfold the predicate "
     "that has it."},
    {"negative.permission", "State that the amount of permission is not negative."},
    {"permission.not.positive", "State that the amount of permission is positive."},
    {"division.by.zero", "State that the divisor is not 0."},
    {"seq.index.negative", "State that the index is not negative."},
    {"seq.index.length", "State that the index is less than the length of the sequence."},
    {"map.key.contains", "State that the map has the key."},
    {"qp.not.injective", "State that different values of the quantified variables give different locations."},
    {"wand.not.found", "Package the wand first, or require it in the contract."},
    {"tuple.false", "Choose a measure in the 'decreases' clause that is bounded and gets smaller."},
});

template <class Row, size_t N>
const Row* row_of(const std::array<Row, N>& table, std::string_view id) {
  const auto* row = std::ranges::find(table, id, &Row::id);
  return row == table.end() ? nullptr : row;
}

std::string in_words(std::string_view id) {
  std::string words(id);
  std::ranges::replace(words, '.', ' ');
  return words;
}

/// `valid-deref` gives `ValidDeref`.
std::string pascal_case(std::string_view id) {
  std::string name;
  bool starts_word = true;
  for (const unsigned char c : id) {
    if (std::isalnum(c) != 0) name += static_cast<char>(starts_word ? std::toupper(c) : c);
    starts_word = std::isalnum(c) == 0;
  }
  return name;
}

std::string descriptor(std::string_view id, std::string_view title, std::string_view description, std::string_view help,
                       const JsonObject& properties) {
  const auto message = [](std::string_view text) { return JsonObject().string("text", text).text(); };
  return JsonObject()
      .string("id", id)
      .string("name", pascal_case(id))
      .raw("shortDescription", message(title))
      .raw("fullDescription", message(description))
      .raw("help", message(help))
      .raw("defaultConfiguration", JsonObject().string("level", "error").text())
      .raw("properties", properties.text())
      .text();
}

std::string program_rule(const ProgramRule& rule) {
  std::vector<std::string> tags{"correctness"};
  JsonObject properties;
  if (!rule.weakness.empty()) {
    tags.insert(tags.end(), {"security", fmt::format("external/cwe/cwe-{}", rule.weakness)});
    properties.string("security-severity", rule.severity);
  }
  properties.raw("tags", json_strings(tags)).string("precision", "very-high");
  return descriptor(rule.id, rule.title, rule.description,
                    fmt::format("Cairn has made this run, and the path shows its steps and its inputs. {}", rule.help),
                    properties);
}

std::string viper_rule(std::string_view id) {
  const size_t colon = std::min(id.find(':'), id.size());
  const std::string_view error = id.substr(0, colon);
  const std::string_view reason = id.substr(std::min(colon + 1, id.size()));
  const Phrase* phrase = row_of(kViperErrors, error);
  const std::string title = phrase != nullptr ? std::string(phrase->text) : "Not verified: " + in_words(error);
  const Phrase* remedy = row_of(kViperRemedies, reason);
  return descriptor(id, title,
                    reason.empty() ? title + "." : fmt::format("{}. The reason: {}.", title, in_words(reason)),
                    remedy != nullptr ? remedy->text : "The related location shows the part that could not be proved.",
                    JsonObject().raw("tags", json_strings({"correctness"})).string("precision", "high"));
}

}  // namespace

std::string sarif_rule(std::string_view id) {
  const ProgramRule* rule = row_of(kProgramRules, id);
  return rule != nullptr ? program_rule(*rule) : viper_rule(id);
}

}  // namespace cairn::report
