#include "frontend/build/linking.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>
#include <set>

#include "frontend/build/paths.hpp"
#include "support/text.hpp"

namespace cairn::frontend {

namespace {

using Numbers = std::vector<size_t>;

bool has_name(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

/// The compilations, with an index of the names that each defines.
class Objects {
 public:
  explicit Objects(const std::vector<Compilation>& compilations) : compilations_(compilations) {
    for (size_t number = 0; number < compilations.size(); ++number) {
      targets_.push_back(target_of(compilations[number]));
      if (!is_compiled(number)) continue;
      for (const auto* names : {&symbols(number).strong, &symbols(number).weak}) {
        for (const std::string& name : *names) definers_[name].push_back(number);
      }
    }
  }

  size_t size() const { return compilations_.size(); }
  const Compilation& operator[](size_t number) const { return compilations_[number]; }
  bool is_compiled(size_t number) const { return compilations_[number].object != nullptr; }
  const Symbols& symbols(size_t number) const { return compilations_[number].object->symbols; }
  bool share_target(size_t a, size_t b) const { return targets_[a] == targets_[b]; }

  const Numbers& definers(const std::string& name) const {
    const auto found = definers_.find(name);
    return found == definers_.end() ? none_ : found->second;
  }
  bool defines(size_t number, const std::string& name) const { return std::ranges::count(definers(name), number) > 0; }

  /// How much two files look like parts of one program. Greater is more.
  auto closeness(size_t a, size_t b) const {
    const auto depth = [&](const std::filesystem::path Compilation::* path) {
      return common_directory((compilations_[a].*path).parent_path(), (compilations_[b].*path).parent_path())
          .native()
          .size();
    };
    return std::tuple(share_target(a, b), depth(&Compilation::file), depth(&Compilation::output),
                      compilations_[a].flags == compilations_[b].flags);
  }

 private:
  /// Files also share a target if one command compiles and links them.
  static std::string target_of(const Compilation& compilation) {
    if (compilation.output.empty())
      return compilation.directory.string() + join(compilation.command, " ") +
             (compilation.is_added ? compilation.file.string() : "");
    const std::filesystem::path directory = target_directory(compilation.output);
    return directory.empty() ? compilation.output : directory;
  }

  const std::vector<Compilation>& compilations_;
  std::vector<std::string> targets_;
  absl::flat_hash_map<std::string, Numbers> definers_;
  Numbers none_;
};

class ProgramLinker {
 public:
  /// `executable` is null if the link command is not known.
  ProgramLinker(const Objects& objects, size_t entry, const Executable* executable, Budget& budget)
      : objects_(objects), executable_(executable), budget_(budget), program_{entry} {}

  LinkedProgram run(const std::string& entry_name) {
    Draft draft;
    add(draft, program_.entry);
    draft.is_strong[entry_name] = true;  // A static one must not be mistaken for another file's.
    for (size_t number = 0; number < objects_.size(); ++number) {
      if (objects_[number].is_added) add_object(draft, number);
    }
    executable_ != nullptr ? follow_link_command(draft) : gather_from_database(draft);
    complete(std::move(draft));
    return std::move(program_);
  }

 private:
  struct Draft {
    Numbers linked;
    size_t resolved = 0;  ///< So many of them have what they need.
    std::set<size_t> declined;
    absl::flat_hash_map<std::string_view, bool> is_strong;  ///< for each name that is defined
  };

  void follow_link_command(Draft& draft) {
    program_.executable = executable_->path;
    program_.redirection = executable_->redirection;
    for (const size_t number : executable_->objects) add_object(draft, number);
    for (const auto& [number, only_if_needed] : executable_->libraries) {
      if (!objects_.is_compiled(number) || !rank_.try_emplace(number, rank_.size()).second) continue;
      if (!only_if_needed) optional_.push_back(number);
    }
  }

  /// The files of another program's target are no candidates.
  void gather_from_database(Draft& draft) {
    for (const size_t main : objects_.definers("main")) {
      if (objects_[main].file != objects_[program_.entry].file || !objects_.share_target(main, program_.entry))
        rivals_.push_back(main);
    }
    const bool is_executable = objects_.defines(program_.entry, "main");
    for (size_t number = 0; number < objects_.size(); ++number) {
      budget_.tick(rivals_.size());
      if (is_executable && objects_.share_target(number, program_.entry)) {
        add_object(draft, number);
      } else if (objects_.is_compiled(number) && (!is_executable || std::ranges::none_of(rivals_, [&](size_t main) {
                   return objects_.share_target(number, main);
                 }))) {
        rank_.try_emplace(number, rank_.size());
        if (!objects_.defines(number, "main")) optional_.push_back(number);
      }
    }
  }

  void add(Draft& draft, size_t number) const {
    draft.linked.push_back(number);
    for (const std::string& name : objects_.symbols(number).strong) draft.is_strong[name] = true;
    for (const std::string& name : objects_.symbols(number).weak) draft.is_strong.try_emplace(name, false);
  }

  void add_object(Draft& draft, size_t number) {
    if (objects_.is_compiled(number)) {
      if (fits(draft, number)) add(draft, number);
    } else if (objects_[number].language == "C") {
      program_.missing.push_back(number);
    }
  }

  bool fits(const Draft& draft, size_t number) const {
    budget_.tick(draft.linked.size() + objects_.symbols(number).strong.size());
    const auto is_same = [&](size_t linked) {
      return objects_[linked].file == objects_[number].file &&
             objects_.symbols(linked).digest == objects_.symbols(number).digest;
    };
    const auto is_taken = [&](const std::string& name) {
      return draft.is_strong.contains(name) && draft.is_strong.at(name);
    };
    return !draft.declined.contains(number) && std::ranges::none_of(draft.linked, is_same) &&
           std::ranges::none_of(objects_.symbols(number).strong, is_taken);
  }

  /// Whether the file is closer to this `main` than to any other. Every file is compiled for some program.
  bool belongs_to(size_t number, size_t main) const {
    const auto closeness = objects_.closeness(number, main);
    const auto is_further = [&](size_t other) {
      return other == main || objects_.closeness(number, other) < closeness;
    };
    return is_further(program_.entry) && std::ranges::all_of(rivals_, is_further);
  }

  template <class Test>
  static void prefer(Numbers& candidates, const Test& is_preferred) {
    if (candidates.size() < 2) return;
    Numbers preferred;
    std::ranges::copy_if(candidates, std::back_inserter(preferred), is_preferred);
    if (!preferred.empty()) candidates = preferred;
  }

  void narrow(const Draft& draft, Numbers& candidates) const {
    prefer(candidates, [&](size_t number) { return objects_[number].is_chosen; });
    prefer(candidates, [&](size_t number) { return !objects_.defines(number, "main"); });
    // If a file is compiled several times, prefer the compilation that resembles the entry's, or else an earlier
    // choice.
    prefer(candidates, [&](size_t number) {
      return std::ranges::none_of(candidates, [&](size_t other) {
        return objects_[other].file == objects_[number].file &&
               objects_.closeness(other, program_.entry) > objects_.closeness(number, program_.entry);
      });
    });
    const auto is_first_file = [&](size_t number) { return objects_[number].file == objects_[candidates[0]].file; };
    if (std::ranges::all_of(candidates, is_first_file)) {
      prefer(candidates, [&](size_t number) {
        return std::ranges::any_of(draft.linked,
                                   [&](size_t linked) { return objects_[linked].flags == objects_[number].flags; });
      });
    } else {
      prefer(candidates, [&](size_t number) { return belongs_to(number, program_.entry); });
      prefer(candidates, [&](size_t number) {
        return std::ranges::none_of(rivals_, [&](size_t main) { return belongs_to(number, main); });
      });
    }
    std::set<std::string_view> digests;
    std::erase_if(candidates, [&](size_t number) { return !digests.insert(objects_.symbols(number).digest).second; });
  }

  Numbers candidates_for(const Draft& draft, const std::string& name) const {
    Numbers candidates;
    if (draft.is_strong.contains(name)) return candidates;
    for (const size_t number : objects_.definers(name)) {
      if (rank_.contains(number) && fits(draft, number)) candidates.push_back(number);
    }
    if (candidates.size() < 2) return candidates;
    if (executable_ != nullptr)
      return {std::ranges::min(candidates, {}, [&](size_t number) { return rank_.at(number); })};
    narrow(draft, candidates);
    return candidates;
  }

  /// The candidates for the first name that is needed and has some.
  Numbers next_candidates(Draft& draft) const {
    for (; draft.resolved < draft.linked.size(); ++draft.resolved) {
      const Symbols& symbols = objects_.symbols(draft.linked[draft.resolved]);
      for (const auto* names : {&symbols.needed, &symbols.standard}) {
        // Without the link command, the C library may well be what defines a standard name.
        if (names == &symbols.standard && executable_ == nullptr) continue;
        for (const std::string& name : *names) {
          if (Numbers candidates = candidates_for(draft, name); !candidates.empty()) return candidates;
        }
      }
    }
    return {};
  }

  /// Whether the file's constructor matters. For `main` it always does; for another entry only if the names that the
  /// file needs lead to a file that is linked.
  bool feels_constructor(const Draft& draft, size_t number) const {
    if (objects_.defines(program_.entry, "main")) return true;
    std::set<size_t> seen{number};
    for (Numbers waiting{number}; !waiting.empty();) {
      const Symbols& symbols = objects_.symbols(waiting.back());
      waiting.pop_back();
      for (const auto* names : {&symbols.needed, &symbols.standard, &symbols.welcome, &symbols.weak}) {
        for (const std::string& name : *names) {
          budget_.tick();
          if (draft.is_strong.contains(name)) return true;
          std::ranges::copy_if(objects_.definers(name), std::back_inserter(waiting),
                               [&](size_t other) { return seen.insert(other).second; });
        }
      }
    }
    return false;
  }

  /// Whether the file changes the program's behaviour although nothing needs it, as a constructor or an override does.
  bool intervenes(const Draft& draft, size_t number) const {
    const auto is_felt = [&](const std::string& name) {
      budget_.tick();
      return std::ranges::any_of(draft.linked, [&](size_t linked) {
        return has_name(objects_.symbols(linked).standard, name) || has_name(objects_.symbols(linked).welcome, name);
      });
    };
    const auto supplies = [&](const std::string& name) { return !draft.is_strong.contains(name) && is_felt(name); };
    const auto replaces = [&](const std::string& name) { return draft.is_strong.contains(name) || is_felt(name); };
    const Symbols& symbols = objects_.symbols(number);
    return fits(draft, number) &&
           ((symbols.runs_unasked && feels_constructor(draft, number)) ||
            std::ranges::any_of(symbols.strong, replaces) || std::ranges::any_of(symbols.weak, supplies));
  }

  void complete_with(Draft draft, size_t number) {
    add(draft, number);
    complete(std::move(draft));
  }

  void complete(Draft draft) {
    while (!program_.has_too_many_ways) {
      if (const Numbers candidates = next_candidates(draft); !candidates.empty()) {
        if (candidates.size() > 1 && program_.doubtful.empty()) program_.doubtful = candidates;
        for (size_t i = 1; i < candidates.size(); ++i) branch([&] { complete_with(draft, candidates[i]); });
        add(draft, candidates[0]);
        continue;
      }
      const auto optional = std::ranges::find_if(optional_, [&](size_t number) { return intervenes(draft, number); });
      if (optional == optional_.end()) return finish(std::move(draft.linked));
      const auto is_alternative = [&](size_t other) {
        return other != *optional && intervenes(draft, other) &&
               objects_.symbols(other).digest != objects_.symbols(*optional).digest;
      };
      const auto is_rival = [&](size_t other) {
        return is_alternative(other) &&
               std::ranges::any_of(objects_.symbols(other).strong, [&](const std::string& name) {
                 return has_name(objects_.symbols(*optional).strong, name);
               });
      };
      const bool is_own =
          executable_ == nullptr && belongs_to(*optional, program_.entry) && std::ranges::none_of(optional_, is_rival);
      if (!is_own && !objects_[*optional].is_chosen) {
        if (program_.doubtful.empty()) program_.doubtful = {*optional};
        Draft without = draft;
        without.declined.insert(*optional);
        branch([&] { complete(std::move(without)); });
      }
      add(draft, *optional);
    }
  }

  template <class Work>
  void branch(const Work& work) {
    program_.has_too_many_ways = program_.has_too_many_ways || ++branches_ >= kMostWaysToLink;
    work();
  }

  void finish(Numbers linked) {
    std::sort(linked.begin() + 1, linked.end());
    // A file that did not compile may be the intended alternative to a linked file of the same name.
    for (size_t number = 0; number < objects_.size() && executable_ == nullptr; ++number) {
      if (objects_.is_compiled(number) || objects_[number].language != "C") continue;
      if (std::any_of(linked.begin() + 1, linked.end(), [&](size_t other) {
            return objects_[other].file.filename() == objects_[number].file.filename() &&
                   objects_.closeness(number, program_.entry) >= objects_.closeness(other, program_.entry);
          }))
        program_.missing.push_back(number);
    }
    program_.ways.push_back(std::move(linked));
  }

  const Objects& objects_;
  const Executable* executable_;
  Budget& budget_;
  LinkedProgram program_;
  Numbers rivals_;                 ///< the `main`s of the other programs
  std::map<size_t, size_t> rank_;  ///< of each candidate, in the order of search
  Numbers optional_;               ///< the candidates that may be linked although nothing needs them
  size_t branches_ = 0;
};

/// Equal for programs of the same code.
std::string fingerprint_of(const LinkedProgram& program, const Objects& objects) {
  std::string text = program.redirection + (program.missing.empty() ? "" : "?");
  for (const Numbers& way : program.ways) {
    std::set<std::string> parts;
    for (const size_t number : way) parts.insert(objects[number].file.string() + objects.symbols(number).digest);
    text += "\n" + join({parts.begin(), parts.end()}, " ");
  }
  return objects[program.entry].file.string() + text;
}

/// Whether the entry function in this file starts this executable. In a library only `main` does, and only if the
/// executable has none of its own.
bool starts_in(const Executable& executable, size_t number, const std::string& entry, const Objects& objects) {
  if (std::ranges::count(executable.objects, number) > 0) return true;
  const auto has_main = [&](size_t other) { return !objects.is_compiled(other) || objects.defines(other, "main"); };
  if (entry != "main" || std::ranges::any_of(executable.objects, has_main)) return false;
  const auto first = std::ranges::find_if(executable.libraries, [&](const Executable::Member& member) {
    return objects.defines(member.compilation, "main");
  });
  return first != executable.libraries.end() && first->compilation == number;
}

}  // namespace

std::vector<LinkedProgram> link_programs(const std::vector<Compilation>& compilations,
                                         const std::vector<Executable>& executables, const std::string& entry,
                                         Budget& budget) {
  const Objects objects(compilations);
  std::vector<LinkedProgram> programs;
  std::set<std::string> seen;
  const auto link = [&](size_t number, const Executable* executable) {
    LinkedProgram program = ProgramLinker(objects, number, executable, budget).run(entry);
    if (seen.insert(fingerprint_of(program, objects)).second) programs.push_back(std::move(program));
  };
  for (size_t number = 0; number < objects.size(); ++number) {
    if (!objects.is_compiled(number) ||
        !(objects.defines(number, entry) || has_name(objects.symbols(number).local, entry)))
      continue;
    bool is_linked = false;
    for (const Executable& executable : executables) {
      if (!starts_in(executable, number, entry, objects)) continue;
      link(number, &executable);
      is_linked = true;
    }
    if (!is_linked) link(number, nullptr);
  }
  return programs;
}

}  // namespace cairn::frontend
