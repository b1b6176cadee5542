#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "cli/commands.hpp"
#include "cli/smtlib_dialogue.hpp"
#include "cli/subject.hpp"
#include "cli/terminal.hpp"
#include "logic/slice.hpp"
#include "proof/certificate.hpp"
#include "report/evidence.hpp"
#include "report/proof_view.hpp"
#include "support/writing.hpp"

namespace cairn::cli {

namespace {

/// What standard input has to offer now, which over a pipe may be a single command. Empty at its end.
std::string read_available() {
  std::array<char, 1U << 16U> buffer{};
  const ssize_t got = read(STDIN_FILENO, buffer.data(), buffer.size());
  if (got < 0) throw InputError(kIoError, "cannot read standard input");
  return {buffer.data(), static_cast<size_t>(got)};
}

class Solving {
 public:
  explicit Solving(Results& results) : results_(results), options_(results.options()) {}

  void run() {
    const bool asks_file = !options_.predicate && !options_.formula;
    if (results_.input() == "-" && asks_file) {
      run_standard_input();
    } else {
      run(Source::read(results_.input(), reading_), asks_file);
    }
    if (!options_.proof.empty()) write_certificate();
  }

 private:
  report::Report decide(const Definitions& definitions, const Query& query, Budget& budget,
                        std::optional<Heap>& model) {
    if (const std::optional<Slice> slice = slice_for(definitions, query))
      return decide(slice->definitions, slice->query, budget, model);
    entailments_ += query.kind == Query::Kind::entailment ? 1 : 0;
    solver::Answer answer = solver::solve(definitions, query, !options_.proof.empty(), budget);
    if (answer.proof && !options_.proof.empty()) {
      certificate_ += write_proof(definitions, *answer.proof);
      ++proofs_;
    }
    report::Report report = report::of_answer(definitions, query, answer, results_.style());
    if (results_.style().html) report.page += report::proofs_view(definitions, query, answer, budget);
    if (answer.witness && answer.witness->has_whole_heap()) model = std::move(answer.witness->heap);
    return report;
  }

  void write_certificate() {
    if (entailments_ > 0 && proofs_ == entailments_) {
      write_file(options_.proof, certificate_);
      return;
    }
    const std::string reason = entailments_ == 0
                                   ? "the file has no entailment"
                                   : fmt::format("no proof was found for {} of {}", entailments_ - proofs_,
                                                 counted(entailments_, "entailment"));
    print_warning(fmt::format("{} was not written: {}", options_.proof, reason));
  }

  Decide decider() { return std::bind_front(&Solving::decide, this); }

  void run_standard_input() {
    std::string text;
    size_t start = std::string::npos;
    for (std::string piece = "?"; start == std::string::npos && !piece.empty();
         start = text.find_first_not_of(" \t\r\n\xEF\xBB\xBF", text.size() - piece.size())) {
      text += piece = read_available();
      require_readable_size("-", text.size(), true);
    }
    if (start == std::string::npos || (text[start] != '(' && text[start] != ';')) {
      run(Source("-", text.append(Source::read("-", reading_).text())), true);
      return;
    }
    SmtlibDialogue dialogue(results_, decider(), true);
    CommandSplitter splitter;
    for (;; text = read_available()) {
      splitter.feed(text);
      while (const std::optional<Source> command = splitter.next("-", text.empty())) {
        if (!dialogue.run(*command)) return;
      }
      if (text.empty()) return;
    }
  }

  void run(const Source& source, bool asks_file) {
    // A script that only defines predicates is a file of definitions like any other.
    const auto has = [&](std::string_view word) { return source.text().find(word) != std::string_view::npos; };
    if (asks_file && format_of(source) == Format::smt2 && (has("check-sat") || !has("define-fun"))) {
      SmtlibDialogue(results_, decider(), false).run_file(source);
      return;
    }
    DefinitionFile file(source, reading_);
    Document& document = file.document();
    if (!asks_file || document.queries.empty())
      document.queries = {{.left = subject_of(file, options_, results_.input()).formula}};
    for (const Query& query : document.queries) {
      document.require_defined(query.left);
      document.require_defined(query.right);
    }
    warn_of_undefined(document, results_);
    for (size_t i = 0; i < document.queries.size(); ++i) {
      const Query& query = document.queries[i];
      std::optional<Heap> model;
      report::Report report =
          results_.ask([&](Budget& budget) { return decide(document.definitions, query, budget, model); });
      report.label = query.name.empty() && document.queries.size() > 1 ? fmt::format("query {}", i + 1) : query.name;
      results_.add(std::move(report));
    }
  }

  Results& results_;
  const Options& options_;
  Budget reading_{options_.limits};
  std::string certificate_;
  size_t entailments_ = 0;
  size_t proofs_ = 0;
};

}  // namespace

void solve(Results& results) { Solving(results).run(); }

}  // namespace cairn::cli
