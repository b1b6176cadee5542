#include "viper/memory.hpp"

#include <absl/hash/hash.h>

#include <algorithm>

#include "support/ids.hpp"

namespace cairn::viper {

namespace {

uint64_t hash_of(std::string_view text) { return std::hash<std::string_view>()(text); }

/// Hashes declarations, and notes the members that they name.
class Digest {
 public:
  Digest(const Program& program, const Dependencies& dependencies, Budget& budget)
      : program_(program), dependencies_(dependencies), budget_(budget) {}

  Fingerprints::Print member(const Member& member, bool with_body, std::vector<uint32_t>& uses) {
    uses_ = &uses;
    owner_ = &member;
    hash_ = absl::HashOf(member.sort, hash_of(member.name), hash_of(member.interpretation), member.unique,
                         member.opaque, member.domain != nullptr ? hash_of(member.domain->name) : 0);
    for (const Nodes* part :
         {&member.parameters, &member.results, &member.preconditions, &member.postconditions, &member.measures})
      add(*part);
    if (with_body && member.body != nullptr) add(*member.body);
    if (const Member* resource = program_.havocked_by(member)) uses.push_back(resource->number);
    const char* end = std::to_address(member.place.text.end());
    for (const Node* part : member.parts()) {
      if (with_body || part != member.body) end = std::max(end, std::to_address(part->place.text.end()));
    }
    return {hash_, hash_of({std::to_address(member.place.text.begin()), end})};
  }

  uint64_t domains(std::vector<uint32_t>& uses) {
    uses_ = &uses;
    hash_ = 0;
    for (const Domain& domain : program_.domains) {
      mix(hash_of(domain.name), domain.parameters.size());
      for (const std::string_view parameter : domain.parameters) mix(hash_of(parameter));
      for (const auto& [back_end, text] : domain.interpretations) mix(hash_of(back_end), hash_of(text));
      add(domain.axioms);
    }
    for (const Member& member : program_.members) {
      if (member.sort == Member::Sort::domain_function) uses.push_back(member.number);
    }
    return hash_;
  }

 private:
  template <class... Values>
  void mix(const Values&... values) {
    hash_ = absl::HashOf(hash_, values...);
  }

  void add(const Type* type) {
    if (type == nullptr) return mix(0);
    mix(type->kind, hash_of(type->name), type->arguments.size());
    for (const Type* argument : type->arguments) add(argument);
  }

  void add(const Nodes& nodes) {
    mix(nodes.size());
    for (const Node* node : nodes) add(*node);
  }

  /// No variable hides another, so names say which is meant.
  void add(const Node& node) {
    budget_.tick();
    mix(node.kind, hash_of(node.name), node.revealed, node.kind == Kind::forall ? node.number : 0);
    add(node.type);
    for (const Type* argument : node.type_arguments) add(argument);
    if (node.member != nullptr && node.kind != Kind::wand) {
      const bool is_call_of_method = node.kind == Kind::invoke;
      mix(hash_of(node.member->name), is_call_of_method && dependencies_.recursive_together(*owner_, *node.member));
      uses_->push_back(node.member->number + (is_call_of_method ? count(program_.members) : 0));
    }
    add(node.children);
  }

  const Program& program_;
  const Dependencies& dependencies_;
  Budget& budget_;
  const Member* owner_ = nullptr;
  std::vector<uint32_t>* uses_ = nullptr;
  uint64_t hash_ = 0;
};

}  // namespace

Fingerprints::Fingerprints(const Program& program, const Dependencies& dependencies, Budget& budget)
    : uses_(2 * program.members.size() + 1), prints_(uses_.size()) {
  Digest digest(program, dependencies, budget);
  for (const Member& member : program.members) {
    if (member.sort == Member::Sort::wand) continue;
    prints_[member.number] = digest.member(member, true, uses_[member.number]);
    const size_t contract = program.members.size() + member.number;
    if (member.sort == Member::Sort::method) prints_[contract] = digest.member(member, false, uses_[contract]);
  }
  prints_.back().meaning = digest.domains(uses_.back());

  // A component comes after those that it uses, and all its vertices get one print.
  const Components components = strongly_connected_components(uses_);
  std::vector<std::vector<uint32_t>> vertices(uses_.size());
  for (uint32_t vertex = 0; vertex < uses_.size(); ++vertex) vertices[components.number[vertex]].push_back(vertex);
  for (const std::vector<uint32_t>& component : vertices) {
    Print sum;
    for (const uint32_t vertex : component) {
      Print own = prints_[vertex];
      for (const uint32_t used : uses_[vertex])
        own = {absl::HashOf(own.meaning, prints_[used].meaning), absl::HashOf(own.layout, prints_[used].layout)};
      sum = {sum.meaning + own.meaning, sum.layout + own.layout};
    }
    for (const uint32_t vertex : component) prints_[vertex] = sum;
  }
}

Fingerprints::Print Fingerprints::of(const Member& member) const {
  return {absl::HashOf(prints_[member.number].meaning, prints_.back().meaning), prints_[member.number].layout};
}

std::vector<bool> Fingerprints::needed_by(const std::vector<const Member*>& members) const {
  std::vector<uint32_t> starts;
  starts.reserve(members.size() + 1);
  for (const Member* member : members) starts.push_back(member->number);
  if (!members.empty()) starts.push_back(count(uses_) - 1);
  return reachable(uses_, starts);
}

void Memory::begin_run(const Program& program) {
  Starts starts;
  places_.clear();
  for (const Member& member : program.members) {
    if (member.sort == Member::Sort::field || member.sort >= Member::Sort::domain_function) continue;
    const Diagnostic& place = places_[std::string(member.name)] = member.place.diagnose("", "");
    starts.emplace_back(std::tie(place.file, place.line, place.column), member.name);
  }
  std::ranges::sort(starts);
  starts_ = std::make_shared<const Starts>(std::move(starts));
  absl::erase_if(entries_, [&](const auto& entry) { return !places_.contains(entry.first); });
}

void Memory::move(Diagnostic& place, const Starts& earlier) const {
  const auto& [start, name] = *std::prev(std::ranges::upper_bound(
      earlier, std::tuple(place.file, place.line, place.column), {}, &Starts::value_type::first));
  const Diagnostic& now = places_.at(name);
  place.file = now.file;
  for (const auto& [line, column] :
       {std::pair(&place.line, &place.column), std::pair(&place.end_line, &place.end_column)}) {
    if (*line == std::get<1>(start)) *column += now.column - std::get<2>(start);
    *line += now.line - std::get<1>(start);
  }
}

std::optional<MemberResult> Memory::recall(const Member& member, Fingerprints::Print print) const {
  const auto found = entries_.find(std::string(member.name));
  if (found == entries_.end() || found->second.print.meaning != print.meaning) return {};
  const Entry& entry = found->second;
  if (!entry.result.failures.empty() && entry.print.layout != print.layout) return {};
  MemberResult result = entry.result;
  result.place = places_.at(result.name);
  result.remembered = true;
  for (Failure& failure : result.failures) {
    move(failure.diagnostic, *entry.starts);
    move(failure.cause, *entry.starts);
    for (Branch& branch : failure.branches) move(branch.place, *entry.starts);
  }
  return result;
}

void Memory::keep(const Member& member, Fingerprints::Print print, const MemberResult& result, bool trusted) {
  entries_[std::string(member.name)] = {print, result, trusted, result.failures.empty() ? nullptr : starts_};
}

}  // namespace cairn::viper
