// A client of `cairn lsp`.
#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "harness/program.hpp"

namespace cairn::harness {

class Editor {
 public:
  using Json = nlohmann::json;
  /// What the server has said of one version of a document.
  struct Check {
    std::vector<Json> publications;  ///< each a list of diagnostics
    std::string verdict;
    int checked = 0;

    /// `LINE: CODE` for each diagnostic of the last publication, with lines from 1 and spaces between.
    std::string faults() const;
  };

  /// Starts the server, and initialises it.
  explicit Editor(Arguments options = {});

  void send(const std::string& body) const;
  Json receive() const;
  void notify(const std::string& method, const Json& params) const;
  /// Returns the whole response, and passes over notifications.
  Json request(const std::string& method, const Json& params);
  /// A request about a position, which counts from 0. Returns the result.
  Json ask(const std::string& method, const std::string& uri, int line, int character);

  /// Opens the document, or replaces its text.
  void type(const std::string& uri, const std::string& text);
  /// Waits until the latest version is checked.
  Check wait(const std::string& uri) const;
  Check check(const std::string& uri, const std::string& text) {
    type(uri, text);
    return wait(uri);
  }
  int finish() { return server_.finish(); }

 private:
  Conversation server_;
  std::map<std::string, int> versions_;
  int requests_ = 0;
};

}  // namespace cairn::harness
