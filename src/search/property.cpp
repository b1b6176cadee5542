#include "search/property.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <optional>

#include "support/text.hpp"

namespace cairn::search {

namespace {

constexpr std::array<std::string_view, 7> kPropertyNames = {"memsafety",   "memcleanup",  "unreach-call", "termination",
                                                            "initialised", "no-overflow", "no-data-race"};
constexpr std::array<std::string_view, 12> kViolationNames = {
    "",           "valid-deref",      "valid-free",   "valid-memtrack",
    "valid-call", "valid-memcleanup", "unreach-call", "termination",
    "valid-init", "no-overflow",      "no-data-race", "ltl"};

/// What follows `start` and comes before `end`; nothing if the text does not begin and end so.
std::optional<std::string_view> between(std::string_view text, std::string_view start, std::string_view end) {
  if (text.size() < start.size() + end.size() || !text.starts_with(start) || !text.ends_with(end)) return std::nullopt;
  return text.substr(start.size(), text.size() - start.size() - end.size());
}

}  // namespace

Specification read_property_file(const Source& source) {
  const std::map<std::string_view, Property> formulas = {
      {"Gvalid-free", Property::memsafety},     {"Gvalid-deref", Property::memsafety},
      {"Gvalid-memtrack", Property::memsafety}, {"Gvalid-memcleanup", Property::memcleanup},
      {"G!overflow", Property::no_overflow},    {"Fend", Property::termination},
      {"G!data-race", Property::no_data_race}};
  std::optional<Specification> result;
  std::map<std::string_view, Property> seen;
  for (std::string_view rest = source.text(); !rest.empty();) {
    const std::string_view line = take_line(rest);
    std::string tight(line);
    std::erase_if(tight, [](char c) { return c == ' ' || c == '\t'; });
    if (tight.empty()) continue;
    const size_t comma = std::min(tight.find(','), tight.size());
    const auto entry = between(std::string_view(tight).substr(0, comma), "CHECK(init(", "())");
    const auto formula = between(std::string_view(tight).substr(comma), ",LTL(", "))");
    if (!entry || entry->empty() || !formula)
      source.fail(line, kSyntaxError, "expected a line such as CHECK( init(main()), LTL(G valid-free) )");
    const std::string_view called = between(*formula, "G!call(", "())").value_or("");
    const auto known = formulas.find(*formula);
    if (known == formulas.end() && called.empty())
      source.fail(line, kUsageError, "this property is not one that Cairn checks");
    const Property property = called.empty() ? known->second : Property::unreach_call;
    if (result && (result->property != property || result->entry != *entry || result->error_function != called))
      source.fail(line, kUsageError, "this line asks another question than the first; put it in a file of its own");
    result = {property, std::string(*entry), std::string(called)};
    if (called.empty()) seen.insert(*known);
  }
  if (!result) throw InputError(kSyntaxError, "the file states no property", source.name());
  if (result->property == Property::memsafety && seen.size() < 3)
    throw InputError(kUsageError, "valid-free, valid-deref and valid-memtrack are checked together; state all three",
                     source.name());
  return *result;
}

Specification read_specification(const std::string& name_or_file, Budget& budget) {
  const auto* named = std::ranges::find(kPropertyNames, name_or_file);
  if (named != kPropertyNames.end()) return {static_cast<Property>(named - kPropertyNames.begin())};
  std::error_code absent;
  if (!std::filesystem::path(name_or_file).has_extension() && !std::filesystem::exists(name_or_file, absent)) {
    const std::string hint = suggestion(name_or_file, {kPropertyNames.begin(), kPropertyNames.end()});
    throw InputError(kUsageError, "there is no property '" + name_or_file + "'" +
                                      (hint.empty() ? "; use memsafety, memcleanup, unreach-call, termination, "
                                                      "initialised, no-overflow, no-data-race or a .prp file"
                                                    : hint));
  }
  return read_property_file(Source::read(name_or_file, budget));
}

program::Semantics semantics_for(const Specification& specification, program::Rules rules) {
  return {.rules = rules,
          .allocation_may_fail = rules == program::Rules::c,
          .checks_overflow = specification.property == Property::no_overflow,
          .checks_initialisation = specification.property == Property::initialised,
          .checks_errors = specification.property == Property::unreach_call,
          .error_function = specification.error_function};
}

std::string_view name_of(Violation violation) { return kViolationNames[static_cast<size_t>(violation)]; }

std::string_view name_of(Property property) { return kPropertyNames[static_cast<size_t>(property)]; }

}  // namespace cairn::search
