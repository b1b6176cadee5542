#include "monitor/contracts/contract_checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace cairn::monitor {

namespace {

using tally::Outcome;
using tally::Side;

// A test that builds a long list cell by cell would take quadratic time. So each function may spend so many steps, and
// earns so many more with each call. While it is in debt, its calls are skipped.
constexpr int64_t kFirstCredit = 10'000'000;
constexpr int64_t kCreditPerCall = 500;
/// Of one function, the findings at so many places are told apart.
constexpr size_t kMostRowsOfFunction = 40;

/// Among structs of the same name, a contract means that of its function.
std::vector<std::string> type_names_for(const Catalogue& catalogue, std::string_view text) {
  for (const Module& module : catalogue.modules()) {
    for (const Function& function : module.functions) {
      const Site& site = module.sites[function.site];
      if (text.find(" " + site.place + "_requires") != std::string_view::npos) return catalogue.names_at(site);
    }
  }
  std::vector<std::string> names;
  for (const Type& type : catalogue.types()) names.push_back(type.name);
  return names;
}

}  // namespace

ContractChecker::ContractChecker(Settings settings, LiveMemory& memory)
    : settings_(std::move(settings)),
      memory_(memory),
      source_(Source::read(settings_.contracts)),
      tally_(settings_.tally) {}

void ContractChecker::read() {
  std::vector<std::string> type_names = type_names_for(memory_.catalogue(), source_.text());
  ProgramDefinitions definitions = read_sl_for_program({source_}, {memory_.catalogue().records(type_names)});
  reading_ = std::make_shared<Reading>(memory_, std::move(type_names), std::move(definitions));
  const std::vector<std::string> names = contracted_functions(reading_->vocabulary.definitions());
  try {
    if (names.empty())
      throw InputError(kUsageError, "there is no contract: no predicate's name ends in _requires or _ensures");
    tie_to_functions(names);
  } catch (const InputError& error) {
    if (!error.diagnostic().file.empty()) throw;
    throw InputError(error.diagnostic().id, error.what(), source_.name());
  }
}

void ContractChecker::tie_to_functions(const std::vector<std::string>& names) {
  std::multimap<std::string, std::pair<const Site*, const Function*>> functions;
  std::vector<const Module*> owners{nullptr};
  for (const Module& module : memory_.catalogue().modules()) {
    for (const Function& function : module.functions)
      functions.emplace(spelled(module.sites[function.site].place), std::pair(&module.sites[function.site], &function));
  }
  // A contract is about the function that is exported, if there is one.
  std::vector<std::pair<const Site*, const Function*>> chosen;
  for (const std::string& name : names) {
    const auto [first, last] = functions.equal_range(name);
    const bool is_exported =
        std::any_of(first, last, [](const auto& entry) { return !entry.second.second->is_static; });
    for (auto entry = first; entry != last; ++entry) {
      if (is_exported && entry->second.second->is_static) continue;
      chosen.push_back(entry->second);
      owners.push_back(entry->second.first->module);
      reading_->files_of_module.insert(entry->second.first->file);
    }
  }
  if (const auto start = functions.find("main"); start != functions.end())
    reading_->files_of_module.erase(start->second.first->file);
  for (const auto& [site, function] : chosen) {
    Checked& checked = reading_->functions[site];
    checked.credit = kFirstCredit;
    if (!function->is_plain) {
      checked.contract.function = spelled(site->place);
      checked.obstacle = "the function takes a small struct by value, or a number of more than 64 bits";
      continue;
    }
    owners[0] = site->module;
    checked.contract = contract_of(
        *site, *function, [&](const std::string& name) { return find_global(name, owners); }, reading_->vocabulary);
  }
  for (const std::string& name : names)
    tally_.add({name, Side::entry, functions.contains(name) ? Outcome::held : Outcome::absent});
}

std::optional<Binding> ContractChecker::find_global(const std::string& name,
                                                    const std::vector<const Module*>& modules) const {
  for (const Module* module : modules) {
    for (const Slot& global : module->globals) {
      if (spelled(global.name) == name && addresses_.contains(&global))
        return Binding{addresses_.at(&global), global.kind == Slot::Kind::array ? global.target : kNone, true};
    }
  }
  return std::nullopt;
}

uint64_t ContractChecker::enter(const Site& function, const uint64_t* arguments, Caller caller) {
  if (!reading_) read();
  const auto found = reading_->functions.find(&function);
  if (found == reading_->functions.end()) return 0;
  // Code without the hooks, such as `qsort`, has made the call if the last that is known went elsewhere.
  const bool is_known = caller.call != nullptr && (caller.call->place.empty() || caller.call->place == function.place);
  std::vector<Activation>& activations = activations_[std::this_thread::get_id()];
  const bool is_inside = !activations.empty() || (is_known && reading_->files_of_module.contains(caller.call->file));
  if (!is_known) caller.call = &function;
  check_entry(found->second, arguments, is_inside, activations.emplace_back(Activation{++tickets_, caller, reading_}));
  return tickets_;
}

// The module's own calls may come halfway through an update, and its proofs do not rely on the contracts of its
// callees. So such a call need not meet the precondition. If it does, the postcondition is still due.
void ContractChecker::check_entry(Checked& checked, const uint64_t* arguments, bool is_inside, Activation& activation) {
  const Site* call = activation.caller.call;
  if (!checked.obstacle.empty())
    return count_call(checked, {Side::entry, Outcome::undecided, call}, [&] { return checked.obstacle; });
  checked.credit += kCreditPerCall;
  if (checked.credit < 0 && !settings_.checks_all_calls)
    return count_call(checked, {Side::entry, Outcome::skipped, nullptr});
  const Contract& contract = checked.contract;
  LiveQuestion question{contract.before ? &*contract.before : nullptr, contract.arguments};
  for (size_t i = 0; i < contract.parameters.size(); ++i)
    question.arguments[i] = {contract.parameters[i].number_in(arguments[i]), contract.parameters[i].target, true};
  LiveMatcher& matcher = reading_->matcher;
  activation.entry =
      contract.before ? matcher.match(question) : LiveAnswer{LiveAnswer::Verdict::holds, 0, question.arguments};
  checked.credit -= static_cast<int64_t>(activation.entry.steps);
  if (activation.entry.verdict == LiveAnswer::Verdict::holds) {
    activation.checked = &checked;
    return count_call(checked, {Side::entry, Outcome::held, nullptr});
  }
  const bool fails = activation.entry.verdict == LiveAnswer::Verdict::fails;
  if (fails && is_inside) return count_call(checked, {Side::entry, Outcome::inside, nullptr});
  count_call(checked, {Side::entry, fails ? Outcome::failed : Outcome::undecided, call},
             [&] { return matcher.reason(question); });
}

void ContractChecker::leave(uint64_t ticket, uint64_t result) {
  std::vector<Activation>& activations = activations_[std::this_thread::get_id()];
  const auto own = std::find_if(activations.rbegin(), activations.rend(),
                                [&](const Activation& one) { return one.ticket == ticket; });
  if (own == activations.rend()) return;
  Activation activation = std::move(*own);
  activations.erase(std::prev(own.base()));
  if (activation.checked == nullptr || !activation.checked->contract.after) return;
  Checked& checked = *activation.checked;
  const Contract& contract = checked.contract;
  LiveQuestion question{&*contract.after, std::move(activation.entry.arguments), activation.entry.possessions};
  if (contract.result != nullptr)
    question.arguments.push_back({contract.result->number_in(result), contract.result->target, true});
  LiveMatcher& matcher = activation.reading->matcher;
  const LiveAnswer answer = matcher.match(question);
  checked.credit -= static_cast<int64_t>(answer.steps);
  const Site* call = activation.caller.call;
  if (answer.verdict != LiveAnswer::Verdict::holds) {
    const Outcome outcome = answer.verdict == LiveAnswer::Verdict::fails ? Outcome::failed : Outcome::undecided;
    return count_call(checked, {Side::exit, outcome, call}, [&] { return matcher.reason(question); });
  }
  count_call(checked, {Side::exit, Outcome::held, nullptr});
  if (answer.left_out == 0) return;
  count_call(checked, {Side::exit, Outcome::incomplete, call}, [&] {
    return fmt::format("the block at {:#x} belonged to the precondition, and is neither freed nor described",
                       answer.left_out);
  });
}

void ContractChecker::abandon_calls(uintptr_t stack_pointer) {
  const auto own = activations_.find(std::this_thread::get_id());
  if (own == activations_.end()) return;
  std::erase_if(own->second, [&](const Activation& one) { return one.caller.stack_pointer < stack_pointer; });
  if (own->second.empty()) activations_.erase(own);
}

void ContractChecker::count_call(Checked& checked, Key key, const std::function<std::string()>& reason) {
  auto& [side, outcome, call] = key;
  if (checked.counters.size() >= kMostRowsOfFunction && !checked.counters.contains(key)) call = nullptr;
  auto found = checked.counters.find(key);
  if (found == checked.counters.end()) {
    tally::Row row{
        .function = checked.contract.function, .side = side, .outcome = outcome, .reason = reason ? reason() : ""};
    if (call != nullptr) std::tie(row.file, row.line, row.column) = std::tie(call->file, call->line, call->column);
    found = checked.counters.emplace(key, tally_.add(row)).first;
    if (row.is_finding() && settings_.tally.empty()) std::fputs(tally::finding_text(row).c_str(), stderr);
  }
  found->second.raise();
  if (outcome == Outcome::failed && settings_.aborts) std::abort();
}

}  // namespace cairn::monitor
