#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "cli/commands.hpp"
#include "cli/logic/smtlib_dialogue.hpp"
#include "cli/logic/subject.hpp"
#include "cli/session/terminal.hpp"
#include "proof/certificate.hpp"
#include "report/logic/evidence.hpp"
#include "report/logic/proof_view.hpp"
#include "support/system/writing.hpp"

namespace cairn::cli {

namespace {

struct SolveOptions : CommonOptions, SubjectOptions {
  std::string proof;
};

/// What standard input has to offer now, which over a pipe may be a single command. Empty at its end.
std::string read_available() {
  std::array<char, 1U << 16U> buffer{};
  const ssize_t got = read(STDIN_FILENO, buffer.data(), buffer.size());
  if (got < 0) throw InputError(kIoError, "cannot read standard input");
  return {buffer.data(), static_cast<size_t>(got)};
}

class Solving {
 public:
  Solving(Results& results, const SolveOptions& options) : results_(results), options_(options) {}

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
  report::Report describe(const Definitions& all, const Query& asked, const boolean::Solution& solution,
                          Budget& budget) {
    const solver::Answer& answer = solution.answer;
    if (solution.verdict) {
      // `certify` treats a script's formula with Boolean structure as an entailment, and expects a proof of each.
      if (asked.as_refutation || asked.kind == Query::Kind::entailment) keep_proof(solution.verdict->certificate);
      if (!solution.verdict->model && solution.verdict->certificate.empty())
        lack_of_proof_ = "; " + report::basis_text(solution.verdict->basis);
      return report::of_verdict(asked, answer, *solution.verdict, results_.style());
    }
    const Definitions& definitions = solution.slice ? solution.slice->definitions : all;
    const Query& query = solution.slice ? solution.slice->query : asked;
    if (query.kind == Query::Kind::entailment)
      keep_proof(answer.proof && !options_.proof.empty() ? write_proof(definitions, *answer.proof) : "");
    report::Report report = report::of_answer(definitions, query, answer, results_.style());
    if (results_.style().html) report.page += report::proofs_view(definitions, query, answer, budget);
    return report;
  }

  void keep_proof(const std::string& text) {
    certificate_ += text;
    ++entailments_;
    proofs_ += text.empty() ? 0 : 1;
  }

  void write_certificate() {
    entailments_ += unanswered_;
    if (entailments_ > 0 && proofs_ == entailments_) {
      write_file(options_.proof, certificate_);
      return;
    }
    const std::string reason = entailments_ == 0
                                   ? "the file has no entailment"
                                   : fmt::format("no proof was found for {} of {}{}", entailments_ - proofs_,
                                                 counted(entailments_, "entailment"), lack_of_proof_);
    print_warning(fmt::format("{} was not written: {}", options_.proof, reason));
  }

  SmtlibDialogue::Listener listener() {
    return {std::bind_front(&Solving::describe, this), [this] { ++unanswered_; }, !options_.proof.empty()};
  }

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
    SmtlibDialogue dialogue(results_, listener(), true);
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
      SmtlibDialogue(results_, listener(), false).run_file(source);
      return;
    }
    DefinitionFile file(source, reading_);
    Document& document = file.document();
    if (!asks_file || document.queries.empty())
      document.queries = {subject_query(file, options_, results_.input(), reading_)};
    for (const Query& query : document.queries) {
      document.require_defined(query.left);
      document.require_defined(query.right);
    }
    warn_of_undefined(document, results_);
    for (size_t i = 0; i < document.queries.size(); ++i) {
      const Query& query = document.queries[i];
      report::Report report = results_.ask([&](Budget& budget) {
        return describe(document.definitions, query,
                        boolean::solve(document.definitions, query, !options_.proof.empty(), budget), budget);
      });
      if (report.status == report::Status::unknown && query.kind == Query::Kind::entailment) ++unanswered_;
      report.label = query.name.empty() && document.queries.size() > 1 ? fmt::format("query {}", i + 1) : query.name;
      results_.add(std::move(report));
    }
  }

  Results& results_;
  const SolveOptions& options_;
  Budget reading_{options_.limits};
  std::string certificate_;
  size_t entailments_ = 0;
  size_t proofs_ = 0;
  size_t unanswered_ = 0;  ///< further entailments
  std::string lack_of_proof_;
};

}  // namespace

Command solve_command(Declarations& declare) {
  auto& options = declare.options<SolveOptions>();
  declare.inputs("FILE", "SMT-LIB scripts, files with queries, or definitions; - is standard input");
  declare_subject(declare, options);
  declare.dot();
  declare.file_written("--proof", options.proof, Content::certificate,
                       "Write a certificate of the valid entailments into this file");
  declare.html();
  declare.after_parsing([&] {
    if (!options.proof.empty() && options.inputs.size() > 1) throw UsageError{"--proof takes one FILE at a time"};
  });
  return [&] { return run_inputs(options, [&](Results& results) { Solving(results, options).run(); }); };
}

}  // namespace cairn::cli
