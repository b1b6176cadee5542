// Runs the built `cairn`, or another program, in a temporary directory.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/system/process.hpp"

namespace cairn::harness {

using Arguments = std::vector<std::string>;

struct Outcome {
  int status = 0;  ///< 128 and more for a signal
  std::string out;
  std::string err;
  double seconds = 0;

  /// The value at a JSON pointer in a line of `out`: a string's content, other values as JSON, or "(missing)".
  std::string json(const std::string& pointer, size_t line = 0) const;
  /// The member `verdict` of each line of `out`, with spaces between.
  std::string verdicts() const;
};

/// A directory that lives as long as this object. Programs run inside it, so files go by their plain names.
class Sandbox {
 public:
  void write(const std::string& name, std::string_view text) const;
  std::string read(const std::string& name) const;
  bool has(const std::string& name) const;
  std::string path(const std::string& name) const { return directory_.path() + "/" + name; }

  Outcome cairn(Arguments arguments, std::string_view input = "") const;
  /// The first argument is a program on the PATH.
  Outcome run(const Arguments& command, std::string_view input = "") const;

 private:
  TemporaryDirectory directory_;
};

/// A `cairn` whose standard input stays open, so that each reply is seen before the next request is sent.
class Conversation {
 public:
  explicit Conversation(Arguments arguments);
  Conversation(const Conversation&) = delete;
  ~Conversation();

  void send(std::string_view text) const;
  /// The next line of standard output, without its end. Throws if none comes.
  std::string receive() const;
  std::string receive(size_t bytes) const;
  /// Closes standard input and returns the exit status.
  int finish();

 private:
  int process_ = 0;
  int requests_ = -1;
  int replies_ = -1;
};

std::string program_path();
/// The absolute path of a file of the repository.
std::string source_path(const std::string& relative);

}  // namespace cairn::harness
