// The open documents, and the thread that checks them. An edit cancels the check of its document, and goes first.
#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <thread>

#include "lsp/language.hpp"
#include "lsp/positions.hpp"

namespace cairn::lsp {

class Workspace {
 public:
  Workspace(Transport& transport, Limits limits);
  Workspace(const Workspace&) = delete;
  ~Workspace();

  void open(const std::string& uri, std::shared_ptr<Language> language, std::string text, Json version);
  /// These pass over a document that is not open.
  void change(const std::string& uri, std::string text, Json version);
  void close(const std::string& uri);
  /// After a file was saved, which another may import.
  void check_others(const std::string& uri);

  /// These give null if there is nothing to show.
  Json hover(const std::string& uri, const Json& position);
  Json definition(const std::string& uri, const Json& position);

 private:
  /// One text of a document.
  struct Version {
    Version(std::string document, std::shared_ptr<Language> its_language, Json its_number, std::string content)
        : uri(std::move(document)),
          language(std::move(its_language)),
          number(std::move(its_number)),
          text(std::move(content)) {}
    Version(const Version&) = delete;

    std::string uri;
    std::shared_ptr<Language> language;
    Json number;
    std::string text;
    Lines lines{text};
    std::string path = path_of_uri(uri);

    Json location_of(const Diagnostic& place) const;
    Json diagnostic_of(const Diagnostic& fault) const;
  };
  struct Document {
    std::shared_ptr<const Version> version;
    Findings findings;  ///< so far, of that version
  };

  std::shared_ptr<const Version> latest(const std::string& uri);
  /// The mutex is held.
  void enqueue(const std::string& uri, bool first);
  void work();
  void check(const Version& version);
  /// Does nothing once the check is cancelled.
  void publish(const Version& version, const Findings& findings, const Json& diagnostics, const Summary* summary);

  Transport& transport_;
  Limits limits_;
  std::mutex mutex_;  ///< guards the rest
  std::condition_variable changed_;
  std::map<std::string, Document> documents_;
  std::deque<std::string> waiting_;
  std::string running_;
  std::atomic<bool> cancelled_ = false;
  bool ending_ = false;
  std::thread worker_;
};

}  // namespace cairn::lsp
