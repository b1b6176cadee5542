#include "infer/places/structure_names.hpp"

#include <algorithm>
#include <cctype>

#include "logic/names.hpp"
#include "logic/notation.hpp"
#include "support/identifiers.hpp"

namespace cairn::infer {

namespace {

/// The start of the name of a function that has just these letters, or nothing.
std::string prefix_with(const std::string& letters, const Corpus& corpus) {
  for (const Group& group : corpus.groups) {
    for (size_t end = 0; (end = group.place.find('_', end + 1)) != std::string::npos;) {
      if (!letters.empty() && letters_of(group.place.substr(0, end)) == letters) return group.place.substr(0, end);
    }
  }
  return "";
}

std::string without_decoration(std::string name) {
  if (name.ends_with("_t") || name.ends_with("_s")) name.resize(name.size() - 2);
  return name.substr(std::min(name.find_first_not_of('_'), name.size()));
}

/// What the functions call a structure of such cells, or nothing.
std::string name_of_many(const std::string& type, const Corpus& corpus) {
  const std::string letters = letters_of(without_decoration(type));
  for (const std::string_view suffix : kWordsForCell) {
    if (letters.ends_with(suffix)) return prefix_with(letters.substr(0, letters.size() - suffix.size()), corpus);
  }
  return "";
}

std::string name_of_one(const std::string& type, const Corpus& corpus) {
  if (type.ends_with("_ptr")) {
    const std::string target = type.substr(0, type.size() - 4);
    const std::string many = name_of_many(target, corpus);
    return (many.empty() ? without_decoration(target) : many) + "_at";
  }
  std::string plain = without_decoration(type);
  // As `slist_iterator` of `SListIterator`.
  for (size_t end = plain.size(); end > 0; --end) {
    if (end < plain.size() && std::isupper(static_cast<unsigned char>(plain[end])) == 0) continue;
    const std::string prefix = prefix_with(letters_of(plain.substr(0, end)), corpus);
    if (!prefix.empty()) return end == plain.size() ? prefix : prefix + "_" + letters_of(plain.substr(end));
  }
  return plain;
}

}  // namespace

void name_structures(const Corpus& corpus, const Divisions& divisions,
                     const std::map<RecordId, PredicateId>& principals, const std::vector<PredicateId>& predicates,
                     Definitions& definitions) {
  std::vector<std::string> taken = reserved_words();
  for (const Group& group : corpus.groups) taken.push_back(group.place);
  NamePool pool(taken);
  std::map<PredicateId, std::string> names;
  for (const auto& [record, id] : principals) {
    const std::string& type = corpus.records[record].name;
    if (divisions.is_recursive[record] == 0 && !type.empty()) names[id] = pool.take(name_of_one(type, corpus));
  }
  const auto name = [&](PredicateId id) {
    if (names.contains(id)) return;
    std::string wish = definitions.predicates[id].name;
    while (std::isdigit(static_cast<unsigned char>(wish.back())) != 0) wish.pop_back();
    for (const Record& record : corpus.records) {
      if (!record.is_tuple() && wish == record.name + "_part") wish = name_of_one(record.name, corpus) + "_part";
      const std::string many = name_of_many(record.name, corpus);
      if (many.empty() || (wish != record.name + "_list" && wish != record.name + "_tree")) continue;
      wish = std::ranges::count(names | std::views::values, many) == 0 ? many : many + "_nodes";
    }
    names[id] = pool.take(wish);
  };
  for (const auto& [record, id] : principals) name(id);
  std::ranges::for_each(predicates, name);
  for (Predicate& predicate : definitions.predicates) predicate.name.clear();
  for (const auto& [id, given] : names) definitions.predicates[id].name = given;
}

}  // namespace cairn::infer
