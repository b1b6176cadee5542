#include "viper/syntax/loader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "viper/syntax/library.hpp"
#include "viper/syntax/macros.hpp"
#include "viper/syntax/parser.hpp"

namespace cairn::viper {

namespace {

namespace fs = std::filesystem;

class Loader {
 public:
  Loader(Program& program, Budget& budget) : program_(program), budget_(budget) {}

  std::vector<Diagnostic> read_all(Source source) {
    seen_.insert(identity(source.name()));
    const Source& main = parse(std::move(source), false);
    // A file that a front end or a full disk has left empty must not look like a proof.
    if (errors_.empty() && program_.members.empty() && program_.domains.empty() && program_.macros.empty() &&
        requests_.empty())
      report({&main, main.text().substr(0, 0)}, "the file declares nothing, so there is nothing to verify");
    follow_imports();
    errors_.resize(std::min(errors_.size(), kMostInputErrors));
    return std::move(errors_);
  }

  void complete() {
    expand_macros(program_, budget_);
    import_orders();
    follow_imports();
  }

 private:
  struct Request {
    Place place;
    std::string path;
    bool standard;
  };

  void report(const Place& place, std::string message) {
    errors_.push_back(place.diagnose(kSyntaxError, std::move(message)));
  }

  static std::string identity(const std::string& path) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(path, error);
    return error ? path : resolved.string();
  }

  const Source& parse(Source source, bool standard) {
    const Source& kept = program_.keep(std::move(source), standard);
    Parser parser(program_, kept, standard, budget_);
    for (const Import& import : parser.file()) {
      const fs::path base = import.standard ? fs::path() : fs::path(kept.name()).parent_path();
      requests_.push_back({import.place, (base / import.path).lexically_normal(), standard || import.standard});
    }
    errors_.insert(errors_.end(), parser.errors().begin(), parser.errors().end());
    return kept;
  }

  void follow_imports() {
    for (; !requests_.empty(); requests_.pop_front()) {
      const Request request = requests_.front();
      if (!seen_.insert(request.standard ? "<" + request.path : identity(request.path)).second) continue;
      if (!request.standard) {
        if (std::optional<Source> source = read(request)) parse(std::move(*source), false);
        continue;
      }
      const auto library = standard_library();
      const auto file = std::ranges::find(library, request.path, &LibraryFile::path);
      if (file == library.end()) {
        report(request.place, fmt::format("the standard library has no '{}'", request.path));
        continue;
      }
      // A program may bring its own version of an order.
      if (!implicit_ ||
          (program_.find_domain(file->domain) == nullptr && program_.find_domain(file->synonym) == nullptr)) {
        parse({request.path, std::string(file->text)}, true);
      }
    }
  }

  std::optional<Source> read(const Request& request) {
    try {
      return Source::read(request.path == "-" ? "./-" : request.path, budget_);
    } catch (const InputError& error) {
      report(request.place, fmt::format("cannot import '{}': {}", request.path, error.what()));
      return {};
    }
  }

  /// Termination measures need no import.
  void import_orders() {
    if (!program_.may_have(Kind::decreases)) return;
    bool measured = false;
    for (const Member& member : program_.members) {
      for (const Node* part : member.parts()) {
        measured = measured || find_node(*part, [](const Node& node) {
                                 return node.kind == Kind::decreases && !node[0].children.empty();
                               }) != nullptr;
      }
    }
    implicit_ = true;
    if (measured) requests_.push_back({{}, "decreases/all.vpr", true});
  }

  Program& program_;
  Budget& budget_;
  std::set<std::string> seen_;
  std::deque<Request> requests_;
  std::vector<Diagnostic> errors_;
  bool implicit_ = false;
};

}  // namespace

std::vector<Diagnostic> load_as_written(Program& program, Source source, Budget& budget) {
  return Loader(program, budget).read_all(std::move(source));
}

std::vector<Diagnostic> load(Program& program, Source source, Budget& budget) {
  Loader loader(program, budget);
  std::vector<Diagnostic> errors = loader.read_all(std::move(source));
  if (errors.empty()) loader.complete();
  return errors;
}

void load_built_in(Program& program, std::string name, std::string text, Budget& budget) {
  Parser parser(program, program.keep({std::move(name), std::move(text)}, true), true, budget);
  parser.file();
  if (!parser.errors().empty()) throw InputError(parser.errors().front());
}

}  // namespace cairn::viper
