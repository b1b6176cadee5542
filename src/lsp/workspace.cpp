#include "lsp/workspace.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cairn::lsp {

namespace {

/// Each message repeats all diagnostics, so past this many they are sent in ever larger batches.
constexpr size_t kMostPublishedSingly = 20;

/// A code block in which the user's text stays text.
std::string fenced(const std::string& text) {
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}text\n{1}{0}", fence, text);
}

}  // namespace

Json Workspace::Version::location_of(const Diagnostic& place) const {
  if (place.file == path) return {{"uri", uri}, {"range", lines.range_of(place)}};
  try {
    return {{"uri", uri_of_path(place.file)}, {"range", Lines(Source::read(place.file).text()).range_of(place)}};
  } catch (const InputError&) {
    return nullptr;
  }
}

/// A fault in an imported file is shown at the document's start.
Json Workspace::Version::diagnostic_of(const Diagnostic& fault) const {
  const bool is_elsewhere = !fault.file.empty() && fault.file != path;
  Json related = Json::array();
  const auto relate = [&](const Diagnostic& place) {
    if (Json location = location_of(place); !location.is_null())
      related.push_back({{"location", std::move(location)}, {"message", place.message}});
  };
  if (is_elsewhere) relate(fault);
  std::ranges::for_each(fault.notes, relate);
  return {{"range", lines.range_of(is_elsewhere ? Diagnostic() : fault)},
          {"severity", fault.severity == Severity::error ? 1 : 2},
          {"source", "cairn"},
          {"code", fault.id},
          {"message", is_elsewhere ? fmt::format("{}:{}: {}", fault.file, fault.line, fault.message) : fault.message},
          {"relatedInformation", std::move(related)}};
}

Workspace::Workspace(Transport& transport, Limits limits) : transport_(transport), limits_(limits) {
  limits_.cancelled = &cancelled_;
  worker_ = std::thread([this] { work(); });
}

Workspace::~Workspace() {
  {
    const std::lock_guard lock(mutex_);
    ending_ = cancelled_ = true;
  }
  changed_.notify_one();
  worker_.join();
}

void Workspace::open(const std::string& uri, std::shared_ptr<Language> language, std::string text, Json version) {
  // Positions do not count a byte order mark.
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  const std::lock_guard lock(mutex_);
  documents_[uri] = {std::make_shared<const Version>(uri, std::move(language), std::move(version), std::move(text))};
  enqueue(uri, true);
}

void Workspace::change(const std::string& uri, std::string text, Json version) {
  if (const std::shared_ptr<const Version> earlier = latest(uri))
    open(uri, earlier->language, std::move(text), std::move(version));
}

std::shared_ptr<const Workspace::Version> Workspace::latest(const std::string& uri) {
  const std::lock_guard lock(mutex_);
  const auto found = documents_.find(uri);
  return found == documents_.end() ? nullptr : found->second.version;
}

void Workspace::close(const std::string& uri) {
  const std::lock_guard lock(mutex_);
  if (documents_.erase(uri) == 0) return;
  std::erase(waiting_, uri);
  if (running_ == uri) cancelled_ = true;
  transport_.send(
      {{"method", "textDocument/publishDiagnostics"}, {"params", {{"uri", uri}, {"diagnostics", Json::array()}}}});
}

void Workspace::check_others(const std::string& uri) {
  const std::lock_guard lock(mutex_);
  for (const auto& [other, document] : documents_) {
    if (other != uri && std::ranges::count(waiting_, other) == 0) enqueue(other, false);
  }
}

/// The check of another document is put off too, and goes on from the members that it has finished.
void Workspace::enqueue(const std::string& uri, bool first) {
  if (first && !running_.empty() && !cancelled_.exchange(true) && std::ranges::count(waiting_, running_) == 0)
    waiting_.push_back(running_);
  std::erase(waiting_, uri);
  waiting_.insert(first ? waiting_.begin() : waiting_.end(), uri);
  changed_.notify_one();
}

void Workspace::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    running_.clear();
    changed_.wait(lock, [&] { return ending_ || !waiting_.empty(); });
    if (ending_) return;
    running_ = std::move(waiting_.front());
    waiting_.pop_front();
    cancelled_ = false;
    const std::shared_ptr<const Version> version = documents_.at(running_).version;
    lock.unlock();
    check(*version);
    lock.lock();
  }
}

void Workspace::check(const Version& version) {
  Findings findings;
  Json diagnostics = Json::array();
  size_t published = 0;
  const auto add = [&](Findings more) {
    if (cancelled_) return;
    for (Finding& finding : more) {
      if (finding.is_fault) diagnostics.push_back(version.diagnostic_of(finding.diagnostic));
      findings.push_back(std::move(finding));
    }
    if (diagnostics.size() <= (published < kMostPublishedSingly ? published : 2 * published)) return;
    published = diagnostics.size();
    publish(version, findings, diagnostics, nullptr);
  };
  Summary summary{"unknown"};
  try {
    summary = version.language->check(Source(version.path, version.text), limits_, add);
  } catch (const InputError& error) {
    summary.verdict = "error";
    add({{error.diagnostic()}});
  } catch (const std::exception& failure) {
    add({{{Severity::warning, "unknown", fmt::format("the file is not checked: {}", failure.what())}}});
  }
  publish(version, findings, diagnostics, &summary);
}

void Workspace::publish(const Version& version, const Findings& findings, const Json& diagnostics,
                        const Summary* summary) {
  const std::lock_guard lock(mutex_);
  if (cancelled_) return;
  documents_.at(version.uri).findings = findings;
  Json about{{"uri", version.uri}, {"version", version.number}};
  Json params = about;
  params["diagnostics"] = diagnostics;
  transport_.send({{"method", "textDocument/publishDiagnostics"}, {"params", std::move(params)}});
  if (summary == nullptr) return;
  about.update({{"verdict", summary->verdict}, {"checked", summary->checked}});
  transport_.send({{"method", "$/cairn/checked"}, {"params", std::move(about)}});
}

Json Workspace::hover(const std::string& uri, const Json& position) {
  const std::lock_guard lock(mutex_);
  const auto found = documents_.find(uri);
  if (found == documents_.end()) return nullptr;
  const auto line = position.at("line").get<uint32_t>() + 1;
  std::string text;
  for (const auto& [place, evidence, is_fault] : found->second.findings) {
    if (place.file == found->second.version->path && place.line <= line && line <= place.end_line && !evidence.empty())
      text += (text.empty() ? "" : "\n") + evidence;
  }
  if (text.empty()) return nullptr;
  return {{"contents", {{"kind", "markdown"}, {"value", fenced(text)}}}};
}

Json Workspace::definition(const std::string& uri, const Json& position) {
  const std::shared_ptr<const Version> version = latest(uri);
  if (!version) return nullptr;
  const size_t offset = version->lines.offset_of(position);
  Budget budget({.seconds = limits_.seconds, .megabytes = limits_.megabytes});
  try {
    const std::optional<Diagnostic> place =
        version->language->declaration_at(Source(version->path, version->text), offset, budget);
    return place ? version->location_of(*place) : Json();
  } catch (const InputError&) {
    return nullptr;
  }
}

}  // namespace cairn::lsp
