#include "contracts/learning/assessment.hpp"

#include "contracts/learning/branches.hpp"

namespace cairn::contracts {

namespace {

using Trials = std::vector<const Trial*>;

constexpr size_t kMostStructs = 4;
constexpr size_t kMostSketches = 24;
constexpr size_t kMostOptionalPatterns = 3;
/// Stands for the function's entry among the outcomes.
constexpr uint32_t kEntry = kNone;

bool is_separate(Placement placement) { return placement >= Placement::fresh && placement <= Placement::inner; }

/// A pattern with its trials.
struct Selection {
  Pattern pattern;
  bool has_inner_only = false;
  Trials trials;

  bool reaches(uint32_t outcome) const {
    return outcome == kEntry || std::ranges::any_of(trials, [&](const Trial* trial) {
             return std::ranges::binary_search(trial->outcomes, outcome);
           });
  }
  size_t count_of(Blame blame) const { return std::ranges::count(trials, blame, &Trial::blame); }
  bool is_clean(bool is_strict) const {
    return !has_inner_only && std::ranges::all_of(trials, [&](const Trial* trial) {
      return trial->blame == Blame::none && (is_strict ? trial->conforms : !trial->dangles);
    });
  }
};

class Assessor {
 public:
  Assessor(const std::vector<Trial>& trials, const Signature& signature, const Library& library, const Shapes& shapes,
           const machine::Executable& executable)
      : signature_(signature), library_(library), shapes_(shapes), executable_(executable) {
    result_.demands.resize(signature.parameters.size());
    for (uint32_t i = 0; i < count(signature.parameters); ++i) {
      if (shape_of(i) != kNone) structs_.push_back(i);
    }
    for (const Trial& trial : trials) all_.push_back(&trial);
  }

  Assessment run() {
    const auto lacks_shape = [&](uint32_t parameter) { return shapes_[shape_of(parameter)].variants.empty(); };
    if (structs_.size() > kMostStructs) return {.obstacle = "it takes more structs than Cairn relates"};
    if (std::ranges::any_of(structs_, lacks_shape))
      return {.obstacle = "no function of the module was seen to make its argument"};
    settle_nulls();
    std::erase_if(all_, [](const Trial* trial) { return trial->blame == Blame::excluded; });
    std::vector<Demand> natural = result_.demands;
    restrict(natural, Oddity::negative, 0);
    result_.fault = find_fault(select(natural));
    if (result_.fault != nullptr) return std::move(result_);
    std::vector<Demand> positive = natural;
    restrict(positive, Oddity::zero, 1);
    std::vector<std::vector<Demand>> options{result_.demands, natural, positive};
    add_index_demands(natural, options);
    for (const bool is_strict : {true, false}) {
      for (const std::vector<Demand>& demands : options) {
        if (is_admissible(demands) && choose_patterns(demands, is_strict)) return std::move(result_);
      }
    }
    result_.obstacle = explain(select(natural));
    return std::move(result_);
  }

 private:
  uint32_t shape_of(uint32_t parameter) const { return library_.cell_of(signature_.parameters[parameter].type); }

  /// A parameter may be null if the function tests for that, or if null is an empty structure with which it gets along.
  void settle_nulls() {
    for (uint32_t i = 0; i < count(result_.demands); ++i) {
      Trials nulls = all_;
      std::erase_if(nulls, [&](const Trial* trial) { return trial->arguments[i].placement != Placement::null; });
      const auto is_tested = [&](const Trial* trial) {
        return i < 64 && (trial->tested_nulls >> i & 1U) != 0 && trial->blame != Blame::excluded;
      };
      const auto is_followed = [&](const Trial* trial) { return trial->null_parameter == i; };
      const auto is_stored = [&](const Trial* trial) {
        return trial->blame == Blame::none && !trial->conforms && !is_tested(trial);
      };
      const bool is_empty = shape_of(i) != kNone && shapes_[shape_of(i)].is_recursive() &&
                            library_.cell_of(signature_.result) == shape_of(i) && !nulls.empty() &&
                            std::ranges::none_of(nulls, is_stored);
      result_.demands[i].may_be_null =
          (std::ranges::any_of(nulls, is_tested) || is_empty) && std::ranges::none_of(nulls, is_followed);
      if (!result_.demands[i].may_be_null)
        std::erase_if(all_, [&](const Trial* trial) {
          return trial->arguments[i].placement == Placement::null &&
                 !(is_tested(trial) && trial->blame == Blame::function && !trial->is_loss);
        });
    }
  }

  static bool allows(const std::vector<Demand>& demands, const Trial& trial) {
    for (size_t i = 0; i < demands.size(); ++i) {
      const Demand& demand = demands[i];
      const int64_t number = trial.arguments[i].number;
      if (demand.least && number < *demand.least) return false;
      if (demand.indexed == kNone || trial.arguments[demand.indexed].members.empty()) continue;
      if (number >= trial.arguments[demand.indexed].members[demand.field].number) return false;
    }
    return true;
  }

  /// Whether the trials that it allows take all branches. One that a single trial has taken may be chance.
  bool is_admissible(const std::vector<Demand>& demands) const {
    std::map<uint32_t, int> missing;
    for (const Trial* trial : all_) {
      const bool is_allowed = allows(demands, *trial);
      for (const uint32_t outcome : trial->outcomes)
        missing[outcome] = is_allowed || missing[outcome] < 0 ? -1 : missing[outcome] + 1;
    }
    return std::ranges::none_of(missing, [](const auto& entry) { return entry.second > 1; });
  }

  void restrict(std::vector<Demand>& demands, Oddity oddity, int64_t least) const {
    for (size_t i = 0; i < demands.size(); ++i) {
      const auto fails = [&](const Trial* trial) {
        return trial->arguments[i].oddity == oddity && allows(demands, *trial) &&
               (trial->blame != Blame::none || !trial->conforms);
      };
      if (std::ranges::none_of(all_, fails)) continue;
      const std::optional<int64_t> before = std::exchange(demands[i].least, least);
      if (!is_admissible(demands)) demands[i].least = before;
    }
  }

  void add_index_demands(const std::vector<Demand>& base, std::vector<std::vector<Demand>>& options) const {
    std::vector<uint32_t> numbers;
    for (uint32_t i = 0; i < count(base); ++i) {
      const Type& type = library_.type(signature_.parameters[i].type);
      if (type.kind == Type::Kind::integer && type.size > 1) numbers.push_back(i);
    }
    for (const uint32_t indexed : structs_) {
      for (const Field& buffer : shapes_[shape_of(indexed)].fields()) {
        if (buffer.role != Field::Role::buffer && buffer.role != Field::Role::array) continue;
        const std::vector<Field>& fields = shapes_[shape_of(indexed)].fields();
        std::vector<uint32_t> limits;
        for (uint32_t field = 0; field < count(fields); ++field) {
          if (fields[field].is_measure) limits.push_back(field);
        }
        // Where there is a length, an index that only stays below the capacity would hide a wrong check against it.
        const auto is_capacity = [&](uint32_t field) { return buffer.bytes.coefficient(field) != 0; };
        if (!std::ranges::all_of(limits, is_capacity)) std::erase_if(limits, is_capacity);
        for (const uint32_t field : limits) {
          for (uint32_t chosen = 1; chosen < 1U << std::min<size_t>(numbers.size(), 3); ++chosen) {
            std::vector<Demand>& demands = options.emplace_back(base);
            for (size_t i = 0; i < numbers.size(); ++i) {
              if ((chosen >> i & 1U) != 0) demands[numbers[i]] = {.least = 0, .indexed = indexed, .field = field};
            }
          }
        }
      }
    }
  }

  static bool matches(const Argument& wanted, bool inner_only, const Trial& trial, const Argument& given) {
    if (given.placement == Placement::null ||
        (wanted.other != kNone && trial.arguments[wanted.other].placement == Placement::null))
      return given.placement != Placement::fresh;
    if (!is_separate(wanted.placement))
      return given.placement == wanted.placement && given.other == wanted.other && given.field == wanted.field;
    if (inner_only || wanted.placement == Placement::fresh) return given.placement == wanted.placement;
    return given.placement >= Placement::lone && given.placement <= wanted.placement;
  }

  /// A precondition may ask for a lone cell, or for bare memory, only if the function cannot tell the difference.
  bool is_admissible(const Pattern& pattern, const Trials& related) const {
    for (const uint32_t i : structs_) {
      const Argument& argument = pattern.arguments[i];
      const Shape& shape = shapes_[shape_of(i)];
      const auto reads_links = [&](const Trial* trial) { return trial->arguments[i].footprint.reads_links; };
      if (argument.placement == Placement::lone && std::ranges::any_of(related, reads_links)) return false;
      const auto initialises = [&](const Trial* trial) { return !trial->arguments[i].footprint.keeps_a_field; };
      const auto reads = [&](const Trial* trial) {
        return trial->arguments[i].footprint.reads || trial->arguments[i].footprint.frees;
      };
      if (argument.placement == Placement::fresh &&
          (std::ranges::any_of(related, reads) ||
           !(shape.is_ring || shape.is_cursor || std::ranges::any_of(related, initialises))))
        return false;
    }
    return true;
  }

  /// Adds the selections that relate the structs as `pattern` does, from the one that allows most.
  void refine(Selection selection, size_t next, const Trials& related, std::vector<Selection>& selections) const {
    if (next == structs_.size()) {
      const auto is_whole = [&](const Trial* trial) {
        return std::ranges::none_of(structs_,
                                    [&](uint32_t i) { return trial->arguments[i].placement == Placement::null; });
      };
      for (const Trial* trial : selection.trials) {
        for (const uint32_t i : structs_) {
          if (trial->arguments[i].placement != Placement::null)
            selection.pattern.arguments[i].footprint.add(trial->arguments[i].footprint);
        }
      }
      if (std::ranges::any_of(selection.trials, is_whole) && is_admissible(selection.pattern, related))
        selections.push_back(std::move(selection));
      return;
    }
    const uint32_t i = structs_[next];
    const Shape& shape = shapes_[shape_of(i)];
    std::vector<std::pair<Placement, bool>> levels{{selection.pattern.arguments[i].placement, false}};
    if (is_separate(levels[0].first)) levels = {{Placement::root, false}, {Placement::fresh, false}};
    if (levels.size() > 1 && has_loose_pointers(shape)) levels.insert(levels.begin(), {Placement::inner, false});
    if (levels.size() > 1 && shape.is_recursive() && !shape.is_ring)
      levels = {{Placement::inner, false},
                {Placement::root, false},
                {Placement::lone, false},
                {Placement::fresh, false},
                {Placement::inner, true}};
    for (const auto& [placement, inner_only] : levels) {
      Selection narrower = selection;
      narrower.pattern.arguments[i].placement = placement;
      narrower.has_inner_only = narrower.has_inner_only || inner_only;
      std::erase_if(narrower.trials, [&, only = inner_only](const Trial* trial) {
        return !matches(narrower.pattern.arguments[i], only, *trial, trial->arguments[i]);
      });
      const auto is_inner = [&](const Trial* trial) { return trial->arguments[i].placement == Placement::inner; };
      // Lone cells say nothing of longer structures whose links the function would overwrite.
      const auto is_longer = [&](const Trial* trial) {
        return trial->arguments[i].placement == Placement::root || trial->arguments[i].footprint.reads_links;
      };
      const auto overwrites = [&](const Trial* trial) { return trial->arguments[i].footprint.writes_links; };
      const bool is_unfounded = placement == Placement::root && shape.is_recursive() && !shape.is_ring &&
                                std::ranges::none_of(related, is_longer) && std::ranges::any_of(related, overwrites);
      if (!narrower.trials.empty() && !is_unfounded &&
          (placement != Placement::inner || std::ranges::any_of(narrower.trials, is_inner)))
        refine(std::move(narrower), next + 1, related, selections);
    }
  }

  /// For each way to relate the structs, its selections. The first has them all separate.
  std::vector<std::vector<Selection>> select(const std::vector<Demand>& demands) const {
    using Key = std::vector<std::tuple<Placement, uint32_t, uint32_t>>;
    std::map<Key, Trials> keys;
    Trials allowed;
    for (const Trial* trial : all_) {
      if (trial->has(Oddity::huge) || !allows(demands, *trial)) continue;
      allowed.push_back(trial);
      Key key;
      for (const uint32_t i : structs_) {
        const Argument& argument = trial->arguments[i];
        key.emplace_back(argument.placement > Placement::inner ? argument.placement : Placement::root, argument.other,
                         argument.field);
      }
      keys[key].push_back(trial);
    }
    std::vector<std::vector<Selection>> groups;
    for (const auto& [key, related] : keys) {
      Selection selection{.pattern = {std::vector<Argument>(demands.size())}, .trials = allowed};
      for (size_t i = 0; i < key.size(); ++i) {
        const auto& [placement, other, field] = key[i];
        selection.pattern.arguments[structs_[i]] = {placement, other, field};
      }
      refine(std::move(selection), 0, related, groups.emplace_back());
    }
    return groups;
  }

  std::vector<uint32_t> working_outcomes(const std::vector<std::vector<Selection>>& groups) const {
    std::set<uint32_t> outcomes;
    for (const std::vector<Selection>& group : groups) {
      for (const Selection& selection : group) {
        for (const Trial* trial : selection.trials) outcomes.insert(trial->outcomes.begin(), trial->outcomes.end());
      }
    }
    std::erase_if(outcomes, [&](uint32_t outcome) {
      const bool expects_twins =
          branch_of(executable_, outcome).function == signature_.function && compares_parameters(executable_, outcome);
      return !(expects_twins ? may_lead_to_fault(executable_, outcome) : does_work(executable_, outcome));
    });
    std::vector<uint32_t> all{kEntry};
    all.insert(all.end(), outcomes.begin(), outcomes.end());
    return all;
  }

  const Trial* find_fault(const std::vector<std::vector<Selection>>& groups) const {
    if (std::ranges::count(all_, Blame::function, &Trial::blame) == 0) return nullptr;
    // A function that gets along with a null in some calls may allow it only together with certain other arguments.
    uint64_t tolerated = 0;
    for (const Trial* trial : all_) tolerated |= trial->blame == Blame::none ? trial->tested_nulls : 0;
    for (const uint32_t outcome : working_outcomes(groups)) {
      const auto passes = [&](const Trial* trial) {
        return outcome == kEntry || std::ranges::binary_search(trial->outcomes, outcome);
      };
      // Only a function that compares two arguments expects them to be the same.
      const auto is_faulty = [&](const Trial* trial) {
        return trial->blame == Blame::function && passes(trial) &&
               (trial->is_loss || (trial->tested_nulls & tolerated) == 0) &&
               (trial->compares_arguments ||
                std::ranges::count(trial->arguments, Placement::same, &Argument::placement) == 0);
      };
      const Selection* best = nullptr;
      bool is_excused = false;
      // The pattern with the fewest failures is most likely the one that is meant.
      const auto share = [](const Selection& one) {
        const auto is_good = [](const Trial* trial) { return trial->blame == Blame::none && trial->conforms; };
        const bool has_member = std::ranges::count(one.pattern.arguments, Placement::member, &Argument::placement) > 0;
        const bool has_twins = std::ranges::count(one.pattern.arguments, Placement::same, &Argument::placement) > 0;
        return std::tuple(!has_twins, !one.has_inner_only,
                          4 * std::ranges::count_if(one.trials, is_good) / std::ssize(one.trials), has_member);
      };
      for (const std::vector<Selection>& group : groups) {
        for (const Selection& selection : group) {
          if (!selection.reaches(outcome)) continue;
          // With three structs, the function may need a relation that is no pattern, such as two neighbours.
          const auto is_good = [&](const Trial* trial) {
            return structs_.size() > 2 && trial->blame == Blame::none && trial->conforms && passes(trial);
          };
          is_excused =
              is_excused || selection.count_of(Blame::function) == 0 || std::ranges::any_of(selection.trials, is_good);
          if (std::ranges::any_of(selection.trials, is_faulty) && (best == nullptr || share(selection) > share(*best)))
            best = &selection;
        }
      }
      if (is_excused || best == nullptr) continue;
      Trials faulty = best->trials;
      std::erase_if(faulty, std::not_fn(is_faulty));
      return std::ranges::min(faulty, {},
                              [](const Trial* trial) { return std::pair(trial->lacks_memory, trial->script.size()); });
    }
    return nullptr;
  }

  /// A function that overwrites what a struct owns is either an initialiser or loses it. For a struct that the module
  /// allocates itself, only its name or its use by another function tells which.
  bool may_initialise(const Shape& shape) const {
    const auto calls_it = [&](const program::Instruction& instruction) {
      return instruction.op == program::Op::call && instruction.operands[0].kind == program::Operand::Kind::function &&
             instruction.operands[0].index == signature_.function;
    };
    const auto is_maker = [&](const Signature& other) {
      return library_.cell_of(other.result) != kNone && std::ranges::any_of(library_.function(other).code, calls_it);
    };
    const std::string& name = library_.function(signature_).name;
    return !shape.is_allocated || shape.is_cursor || shape.is_ring || mentions(name, {"init"}) ||
           std::ranges::any_of(library_.interface.signatures, is_maker);
  }

  /// A contract can name one member of a structure.
  bool can_be_said(const Pattern& pattern) const {
    return std::ranges::all_of(structs_, [&](uint32_t i) {
      if (pattern.arguments[i].placement == Placement::fresh && !may_initialise(shapes_[shape_of(i)])) return false;
      return std::ranges::count_if(pattern.arguments, [&](const Argument& one) {
               return one.placement == Placement::member && one.other == i;
             }) <= 1;
    });
  }

  /// Even if no branch needs it, callers expect to move a cell within one ring, or to pass a cell of their list.
  bool is_expected(const Pattern& pattern) const {
    return std::ranges::all_of(structs_, [&](uint32_t i) {
      const Argument& argument = pattern.arguments[i];
      if (argument.placement != Placement::member) return argument.placement != Placement::same;
      const Footprint& container = pattern.arguments[argument.other].footprint;
      return argument.footprint.reads && container.reads &&
             (shapes_[shape_of(i)].is_ring ? container.writes || container.goes_down : argument.field != kNone);
    });
  }

  bool choose_patterns(const std::vector<Demand>& demands, bool is_strict) {
    const std::vector<std::vector<Selection>> groups = select(demands);
    std::vector<uint32_t> open = working_outcomes(groups);
    std::vector<const Selection*> chosen;
    result_.patterns.clear();
    size_t optional = 0;
    std::vector<const Selection*> candidates;
    for (const std::vector<Selection>& group : groups) {
      const auto clean = std::ranges::find_if(group, [&](const Selection& one) { return one.is_clean(is_strict); });
      if (clean != group.end() && can_be_said(clean->pattern)) candidates.push_back(&*clean);
    }
    // A function that works on a cell of the structure that it is given is made for that.
    std::ranges::stable_partition(candidates, [&](const Selection* one) {
      const auto is_owned = [](const Argument& argument) {
        return argument.placement == Placement::member && argument.field != kNone;
      };
      return is_strict && is_expected(one->pattern) && std::ranges::any_of(one->pattern.arguments, is_owned);
    });
    for (const Selection* clean : candidates) {
      const bool is_needed = std::erase_if(open, [&](uint32_t outcome) { return clean->reaches(outcome); }) > 0;
      if (!is_needed && (!is_strict || !is_expected(clean->pattern) || ++optional > kMostOptionalPatterns)) continue;
      chosen.push_back(clean);
      result_.patterns.push_back({clean->pattern.arguments, is_needed});
    }
    if (!open.empty()) return false;
    result_.demands = demands;
    for (const Selection* selection : chosen) collect(*selection);
    result_.sketches = with_common_buffers(result_.sketches, shapes_);
    for (const Trial* trial : all_) {
      if (trial->has(Oddity::huge) && structs_.size() <= 1 && allows(demands, *trial))
        result_.outcomes.insert(trial->outcomes.begin(), trial->outcomes.end());
    }
    return true;
  }

  void collect(const Selection& selection) {
    std::set<Sketch> sketches;
    bool is_bounded = true;
    for (const Trial* trial : selection.trials) {
      const auto is_null = [&](uint32_t i) { return trial->arguments[i].placement == Placement::null; };
      if (selection.pattern.is_needed && structs_.size() <= 1)
        result_.outcomes.insert(trial->outcomes.begin(), trial->outcomes.end());
      is_bounded = is_bounded && !trial->walks;
      result_.has_loose_pointers = result_.has_loose_pointers || trial->has_loose_pointers;
      if (!trial->sketch || std::ranges::any_of(structs_, is_null)) continue;
      sketches.insert(*trial->sketch);
      if (!trial->variations) continue;
      sketches.insert(trial->variations->sketches.begin(), trial->variations->sketches.end());
      // Sketches without that one would dodge the fault.
      is_bounded = is_bounded && trial->variations->problem.empty();
    }
    if (is_bounded && sketches.size() <= kMostSketches) result_.sketches.merge(sketches);
  }

  std::string explain(const std::vector<std::vector<Selection>>& groups) const {
    const Trial* worst = nullptr;
    size_t fewest = SIZE_MAX;
    for (const std::vector<Selection>& group : groups) {
      for (const Selection& selection : group) {
        const auto is_bad = [](const Trial* trial) { return trial->blame != Blame::none || trial->dangles; };
        const size_t share = 100 * std::ranges::count_if(selection.trials, is_bad) / selection.trials.size();
        if (const auto bad = std::ranges::find_if(selection.trials, is_bad);
            bad != selection.trials.end() && share < fewest) {
          worst = *bad;
          fewest = share;
        }
      }
    }
    if (worst == nullptr)
      return all_.empty() ? "no call of it was seen to return"
                          : "no precondition was found that reaches all its branches";
    if (worst->blame == Blame::none) return "it may leave a dangling pointer in a structure";
    return (worst->problem.empty() ? "a block may be lost" : worst->problem) +
           "; that may be the caller's fault, but no precondition was found that prevents it";
  }

  const Signature& signature_;
  const Library& library_;
  const Shapes& shapes_;
  const machine::Executable& executable_;
  std::vector<uint32_t> structs_;
  Trials all_;
  Assessment result_;
};

}  // namespace

Assessment assess(const std::vector<Trial>& trials, const Signature& signature, const Library& library,
                  const Shapes& shapes, const machine::Executable& executable) {
  return Assessor(trials, signature, library, shapes, executable).run();
}

}  // namespace cairn::contracts
