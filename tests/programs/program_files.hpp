// The C programs in the folders beside this file. Each says in its first lines how it is analysed, and what comes out:
//
//   // options: --property unreach-call -- -m32   for `cairn analyze`, as a shell reads them
//   // verdict: false(unreach-call)               the truth; `unknown` where C leaves the behaviour undefined
//   // today: unknown                             only if Cairn does not reach that verdict
//   // says: an assertion fails                   a part of the JSON
//   // replay: Assertion                          a part of what the program prints, when built with its harness
//   // large: yes                                 It takes seconds, and is left out under the sanitizers.
#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

namespace cairn::harness {

struct ProgramFile {
  std::string path;
  std::string name;  ///< of its test
  std::map<std::string, std::string> header;

  /// Empty if there is no such line.
  std::string operator[](const std::string& key) const { return header.contains(key) ? header.at(key) : ""; }
  std::string expected() const { return (*this)[header.contains("today") ? "today" : "verdict"]; }
  /// An answer of `unknown` comes only after a long search.
  bool is_large() const { return header.contains("large") || expected() == "unknown"; }

  friend std::ostream& operator<<(std::ostream& out, const ProgramFile& file) { return out << file.path; }
};

std::vector<ProgramFile> program_files(bool large);

}  // namespace cairn::harness
