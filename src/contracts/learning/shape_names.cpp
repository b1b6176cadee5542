#include "contracts/learning/shape_names.hpp"

#include <cctype>
#include <set>

#include "support/identifiers.hpp"

namespace cairn::contracts {

namespace {

/// As the names of the functions spell it, if some begin with it.
std::string spelling_of(const std::string& name, const Library& library) {
  for (const Signature& signature : library.interface.signatures) {
    const std::string& function = library.function(signature).name;
    for (size_t end = function.find('_', 1); end != std::string::npos; end = function.find('_', end + 1)) {
      if (letters_of(function.substr(0, end)) != letters_of(name)) continue;
      std::string prefix = function.substr(function.find_first_not_of('_'), end - function.find_first_not_of('_'));
      for (char& letter : prefix) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
      return prefix;
    }
  }
  std::string words;
  for (size_t i = 0; i < name.size(); ++i) {
    const auto letter = static_cast<unsigned char>(name[i]);
    const bool begins_word = std::isalnum(letter) == 0 || (i > 0 && std::isupper(letter) != 0 &&
                                                           std::islower(static_cast<unsigned char>(name[i - 1])) != 0);
    if (begins_word && !words.empty() && words.back() != '_') words += '_';
    if (std::isalnum(letter) != 0) words += static_cast<char>(std::tolower(letter));
  }
  return words.empty() ? "unnamed" : words;
}

/// The name without a last word that says that it is one cell of many; or nothing.
std::string without_node(const std::string& name) {
  for (const std::string_view suffix : kWordsForCell) {
    if (name.size() <= suffix.size() || !letters_of(name).ends_with(suffix)) continue;
    const std::string stem = name.substr(0, name.size() - suffix.size());
    return stem.substr(0, stem.find_last_not_of('_') + 1);
  }
  return "";
}

}  // namespace

void name_shapes(Shapes& shapes, const Library& library) {
  std::set<std::string> taken{"string", "buffer", "callback", "tail", "element", "block", "item"};
  const auto claim = [&](std::string name, const std::string& otherwise) {
    if (taken.contains(name)) name = otherwise;
    while (!taken.insert(name).second) name += '_';
    return name;
  };
  for (const unsigned round : {0, 1, 2}) {
    for (uint32_t number = 0; number < count(shapes); ++number) {
      Shape& shape = shapes[number];
      if (shape.variants.empty() || round != (library.is_holder(number) ? 2U : shape.is_recursive() ? 1U : 0U))
        continue;
      std::string name = library.type(number).alias.empty() ? library.type(number).name : library.type(number).alias;
      if (name.ends_with("_t")) name.resize(name.size() - 2);
      const std::string whole = spelling_of(name, library);
      const std::string stem = without_node(name);
      if (round == 2) {
        shape.name = shapes[library.holders.at(number)].name + "_at";
        shape.name = claim(shape.name, shape.name);
      } else if (round == 0) {
        shape.name = claim(whole, whole + "_struct");
      } else if (!stem.empty()) {
        const std::string spelling = spelling_of(stem, library);
        shape.name = claim(spelling, spelling + "_nodes");
        shape.node_name = claim(spelling + "_node", spelling + "_one_node");
      } else {
        shape.name = claim(whole + (shape.is_ring ? "_ring" : shape.is_list() ? "_list" : "_tree"), whole + "_nodes");
        shape.node_name = claim(whole, whole + "_node");
      }
    }
  }
}

}  // namespace cairn::contracts
