// The operating system of a concrete run: files, arguments and variables of the environment. Nothing here touches a
// real file. What a file holds is chosen byte by byte as it is read, and stays so. Calls take and give integers, and
// pass text through one buffer; src/cc/models/cairn.h describes each.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "program/program.hpp"

namespace cairn::machine {

/// What a run has found in its surroundings.
struct Surroundings {
  std::string standard_input;
  std::map<std::string, std::string> files;  ///< as they were before the run
  std::vector<std::string> arguments;
  std::map<std::string, std::optional<std::string>> variables;
  bool has_no_other_variables = false;
};

class World {
 public:
  /// Gives a value of a kind, between two bounds.
  using Choose = std::function<int64_t(program::Choice, int64_t, int64_t)>;
  using Arguments = std::span<const int64_t>;

  explicit World(program::Rules rules);

  /// Nothing if the call is not known, or asks for more text than is worth following.
  std::optional<int64_t> call(std::string_view name, Arguments arguments, const Choose& choose);

  /// Whether a later call could tell that this one was made. What is printed is never read back.
  static bool has_lasting_effect(std::string_view name, Arguments arguments);

  Surroundings surroundings() const;
  /// The beginning of what was written to standard output.
  const std::string& output() const { return files_[1].bytes; }
  /// Adds numbers that are equal for two moments only if the calls between them, made again, give the same answers.
  void add_fingerprint(std::vector<int64_t>& print) const;

 private:
  struct File {
    std::string name;
    std::string bytes;
    std::string given;      ///< those of the bytes that the environment chose
    bool complete = false;  ///< There are no more than these.
    bool is_new = false;    ///< The run has created it.
    bool was_written = false;
    bool was_examined = false;  ///< by a read or a seek, so that it matters how much has been written
  };
  struct Descriptor {
    uint32_t file = kNone;
    int64_t flags = 0;
    uint64_t position = 0;
    std::string unread;
    bool at_end = false;
    bool has_failed = false;
    bool may_have_failed = false;  ///< in a call whose result has not told
  };

  std::optional<int64_t> text_call(std::string_view name, Arguments arguments, const Choose& choose);
  std::optional<int64_t> file_call(std::string_view name, Arguments arguments, const Choose& choose);
  std::optional<int64_t> render(Arguments arguments, bool real);
  int64_t parse_real(unsigned bits);
  void choose_text(const Choose& choose);
  int64_t look_up(bool present, const Choose& choose);
  int64_t add_variable(const Choose& choose);
  int64_t recall(Arguments arguments);
  /// The file that has this name, or kNone. One of which nothing is known yet is taken to exist.
  uint32_t& named(const std::string& name);
  int64_t remove();
  int64_t rename();
  int64_t open(int64_t flags);
  int64_t read(Descriptor& descriptor, const Choose& choose);
  void examine(File& file);
  bool extend(File& file, const Choose& choose);
  void write(Descriptor& descriptor, const Choose& choose);
  int64_t seek(Descriptor& descriptor, int64_t offset, int64_t whence, const Choose& choose);
  bool is_open_ended(const Descriptor& descriptor) const;
  void transcribe(Descriptor& descriptor, size_t unread);

  program::Rules rules_;
  std::string text_;
  size_t popped_ = 0;
  std::array<int64_t, 3> parsed_{};  ///< the parts of a real, and whether it was out of range
  std::vector<File> files_;
  std::map<std::string, uint32_t> names_;  ///< kNone for a file that was removed
  std::vector<Descriptor> descriptors_;
  std::vector<std::string> arguments_;
  std::map<std::string, std::optional<std::string>> variables_;
  std::map<std::string, std::optional<std::string>> given_variables_;
  bool has_no_other_variables_ = false;
  std::map<std::pair<int64_t, int64_t>, int64_t> notes_;
  uint64_t progress_ = 0;  ///< counts the bytes that are read, and the changes to files and variables
};

}  // namespace cairn::machine
