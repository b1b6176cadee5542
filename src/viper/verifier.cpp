#include "viper/verifier.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <mutex>
#include <tuple>
#include <utility>

#include "viper/check/checker.hpp"
#include "viper/check/consistency.hpp"
#include "viper/check/wand_shapes.hpp"
#include "viper/members/definitions.hpp"
#include "viper/members/executor.hpp"
#include "viper/memory.hpp"
#include "viper/syntax/loader.hpp"
#include "viper/threads.hpp"

namespace cairn::viper {

namespace {

bool has_verdict(const Member& member) {
  return member.sort != Member::Sort::field && member.sort < Member::Sort::domain_function;
}

/// No name has a dot, so the `.*` of a regular expression can mean `*`.
bool is_named_by(std::string_view name, std::string pattern) {
  for (size_t at = pattern.find(".*"); at != std::string::npos; at = pattern.find(".*", at)) pattern.erase(at, 1);
  return fnmatch(pattern.c_str(), std::string(name).c_str(), 0) == 0;
}

/// A misspelt name would leave nothing to fail, and look like a proof.
std::vector<Diagnostic> check_selection(const Program& program, const Settings& settings, const std::string& file) {
  std::vector<Diagnostic> errors;
  if (settings.included.empty()) return errors;
  std::vector<std::string> names;
  for (const Member& member : program.members) {
    if (has_verdict(member)) names.emplace_back(member.name);
  }
  for (const std::string& pattern : settings.included) {
    if (std::ranges::any_of(names, [&](const std::string& name) { return is_named_by(name, pattern); })) continue;
    errors.push_back({.id = std::string(kUsageError),
                      .message = fmt::format("there is no method, function or predicate '{}' to select{}", pattern,
                                             suggestion(pattern, names)),
                      .file = file});
  }
  return errors;
}

/// Functions and predicates go first, callees before callers. Then methods are independent.
class Schedule {
 public:
  Schedule(const Program& program, const Dependencies& dependencies, const Settings& settings, const Sequel& sequel)
      : program_(program),
        settings_(settings),
        sequel_(sequel),
        theory_(program, dependencies, settings),
        results_(program.members.size()),
        recalled_(program.members.size()),
        needed_(program.members.size(), true) {}

  void run(Budget& budget, Result& result) {
    if (sequel_.memory != nullptr) recall(budget);
    Provers prover(theory_.terms);
    for (const auto& group : theory_.dependencies.groups()) {
      if (!needed_[group[0]->number]) continue;
      define(group, prover, budget);
      for (const Member* member : group) finish(*member);
    }
    std::vector<const Member*> methods;
    for (const Member& member : program_.members) {
      if (member.sort == Member::Sort::method && is_checked(member)) methods.push_back(&member);
    }
    // Each thread has a fixed part of the methods, so that answers do not depend on timing.
    const auto threads = static_cast<unsigned>(std::min<size_t>(settings_.threads, methods.size()));
    const auto verify_part = [&](size_t first, Theory& theory, Provers& own, Budget& limits) {
      for (size_t i = first; i < methods.size(); i += threads) {
        attempt(*methods[i], theory, own, limits,
                [&](Reasoner& reasoner) { Executor(reasoner, *methods[i]).verify(); });
        finish(*methods[i]);
      }
    };
    std::atomic<uint64_t> questions = 0;
    if (threads == 1) verify_part(0, theory_, prover, budget);
    run_on_large_stacks(threads > 1 ? threads : 0, [&](unsigned index) {
      Theory theory = theory_;
      Budget limits = budget;
      Provers own(theory.terms);
      verify_part(index, theory, own, limits);
      questions += own.questions_to_z3();
    });
    result.questions = questions + prover.questions_to_z3();
    for (const Member& member : program_.members) {
      if (!has_verdict(member) || !is_selected(member)) continue;
      result.members.push_back(recalled_[member.number].value_or(std::move(results_[member.number])));
    }
  }

 private:
  bool is_selected(const Member& member) const {
    const auto fits = [&](const std::string& pattern) { return is_named_by(member.name, pattern); };
    return (settings_.included.empty() || std::ranges::any_of(settings_.included, fits)) &&
           std::ranges::none_of(settings_.excluded, fits);
  }

  /// A function or predicate that had a fault is checked again where it is needed, since its axioms depend on that.
  bool is_checked(const Member& member) const {
    if (!recalled_[member.number]) return is_selected(member);
    return member.sort != Member::Sort::method && !sequel_.memory->is_trusted(member);
  }

  void recall(Budget& budget) {
    prints_.emplace(program_, theory_.dependencies, budget);
    sequel_.memory->begin_run(program_);
    std::vector<const Member*> changed;
    for (const Member& member : program_.members) {
      if (!has_verdict(member) || !is_selected(member)) continue;
      const std::optional<MemberResult>& known = recalled_[member.number] =
          sequel_.memory->recall(member, prints_->of(member));
      if (!known) changed.push_back(&member);
      if (known && sequel_.observer) sequel_.observer(*known);
    }
    needed_ = prints_->needed_by(changed);
  }

  void finish(const Member& member) {
    if (recalled_[member.number] || !is_selected(member)) return;
    MemberResult& result = results_[member.number];
    result.name = member.name;
    result.place = member.place.diagnose("", "");
    const std::lock_guard lock(mutex_);
    if (sequel_.memory != nullptr && result.unknown.empty() && !cut_short_) {
      const bool trusted = result.failures.empty() && !theory_.checked_whole.contains(&member);
      sequel_.memory->keep(member, prints_->of(member), result, trusted);
    }
    if (sequel_.observer) sequel_.observer(result);
  }

  /// Tells whether the work ended without a failure.
  bool attempt(const Member& member, Theory& theory, Provers& prover, Budget& budget,
               const std::function<void(Reasoner&)>& work) {
    MemberResult& result = results_[member.number];
    Reasoner reasoner(theory, &prover, budget);
    try {
      budget.poll();
      work(reasoner);
    } catch (const EnoughErrors&) {  // NOLINT(bugprone-empty-catch): the failures are in the reasoner.
    } catch (const GiveUp& reason) {
      if (result.unknown.empty()) result.unknown = reason.what();
      if (dynamic_cast<const BudgetExhausted*>(&reason) != nullptr) cut_short_ = true;
    }
    for (Failure& failure : reasoner.failures) {
      const auto same = [&](const Failure& other) {
        const auto key = [](const Diagnostic& one) { return std::tie(one.file, one.line, one.column, one.message); };
        return key(other.diagnostic) == key(failure.diagnostic);
      };
      if (std::ranges::none_of(result.failures, same)) result.failures.push_back(std::move(failure));
    }
    return reasoner.failures.empty() && result.unknown.empty();
  }

  void define(std::vector<const Member*> group, Provers& prover, Budget& budget) {
    const auto is_predicate = [](const Member* member) { return member->sort == Member::Sort::predicate; };
    // A step is tried for every fraction of the member's amounts first, and then for the whole of them.
    const auto step = [&](const Member* member, void (Definition::*action)()) {
      const auto passes = [&](bool unbounded) {
        return attempt(*member, theory_, prover, budget, [&](Reasoner& reasoner) {
          (Definition(reasoner, *member, is_checked(*member), unbounded).*action)();
        });
      };
      std::vector<Failure>& failures = results_[member->number].failures;
      const size_t earlier = failures.size();
      if (passes(true)) return true;
      if (!is_predicate(member) && !settings_.respect_function_amounts) return false;
      theory_.checked_whole.insert(member);
      failures.resize(earlier);
      return passes(false);
    };
    std::vector<const Member*> predicates;
    std::ranges::copy_if(group, std::back_inserter(predicates), is_predicate);
    std::erase_if(group, is_predicate);
    for (const Member* predicate : predicates) step(predicate, &Definition::add_contract_axioms);
    for (size_t next = 0; next < group.size();) {
      // Functions that call each other need each other's postconditions.
      std::vector<const Member*> cycle;
      const Member& first = *group[next];
      do {
        if (step(group[next], &Definition::add_contract_axioms)) cycle.push_back(group[next]);
      } while (++next < group.size() && theory_.dependencies.recursive_together(first, *group[next]));
      for (const Member* function : cycle) step(function, &Definition::add_function_body);
      for (const Member* function : cycle) {
        const bool measured = std::ranges::count(function->measures, "", &Node::name) > 0;
        if (measured && is_checked(*function)) step(function, &Definition::check_termination);
      }
      for (const Member* function : cycle) {
        if (theory_.dependencies.called_by_axioms(*function)) step(function, &Definition::license_for_axioms);
      }
    }
    for (const Member* predicate : predicates) {
      if (is_checked(*predicate)) step(predicate, &Definition::check_predicate);
    }
    // Each of them has taken the bodies of the others on trust.
    if (std::ranges::any_of(predicates, [&](const Member* one) { return theory_.checked_whole.contains(one); }))
      theory_.checked_whole.insert(predicates.begin(), predicates.end());
    doubt_early_trust();
  }

  /// After a group: what needs whole amounts may have passed that need on to any other member of its sort there.
  void doubt_early_trust() {
    for (const auto& [function, trusted] : std::exchange(theory_.trusted_early, {})) {
      const auto concerns = [&, &used = *trusted](const Member* whole) {
        return whole->sort == used.sort && theory_.dependencies.in_one_group(*whole, used);
      };
      std::string& unknown = results_[function->number].unknown;
      if (unknown.empty() && std::ranges::any_of(theory_.checked_whole, concerns)) {
        unknown = fmt::format("a use of '{}' in a cycle of definitions that need whole amounts is not supported",
                              trusted->name);
      }
    }
  }

  const Program& program_;
  const Settings& settings_;
  const Sequel& sequel_;
  Theory theory_;
  std::optional<Fingerprints> prints_;
  // By member
  std::vector<MemberResult> results_;
  std::vector<std::optional<MemberResult>> recalled_;
  std::vector<bool> needed_;             ///< If not, no member that has changed rests on it.
  std::mutex mutex_;                     ///< guards the sequel
  std::atomic<bool> cut_short_ = false;  ///< A function may lack axioms that another run would give it.
};

void drop_measures(Program& program) {
  for (Member& member : program.members) {
    member.measures.clear();
    if (member.body == nullptr) continue;
    walk(*member.body, [](const Node& node) {
      if (node.kind == Kind::loop) node[2].children.clear();
      return node.kind >= Kind::block;
    });
  }
}

Result verify_here(Source source, const Settings& settings, Budget& budget, const Sequel& sequel) {
  Result result;
  Program program;
  const std::string file = source.name();
  try {
    result.input_errors = load(program, std::move(source), budget);
    if (result.input_errors.empty()) result.input_errors = Checker(program, budget).run();
  } catch (const InputError& error) {
    result.input_errors = {error.diagnostic()};
  }
  if (result.input_errors.empty()) {
    add_wand_shapes(program);
    const Dependencies dependencies(program);
    result.input_errors = check_consistency(program, dependencies);
    if (result.input_errors.empty()) result.input_errors = check_selection(program, settings, file);
    if (settings.skip_termination) drop_measures(program);
    if (result.input_errors.empty() && !settings.parse_only)
      Schedule(program, dependencies, settings, sequel).run(budget, result);
  }
  std::ranges::sort(result.input_errors, {},
                    [](const Diagnostic& one) { return std::tie(one.file, one.line, one.column, one.message); });
  return result;
}

}  // namespace

Result verify(Source source, const Settings& settings, Budget& budget, const Sequel& sequel) {
  Result result;
  run_on_large_stacks(1,
                      [&](unsigned /*index*/) { result = verify_here(std::move(source), settings, budget, sequel); });
  return result;
}

}  // namespace cairn::viper
