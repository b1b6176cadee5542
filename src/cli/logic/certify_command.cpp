#include <fmt/core.h>

#include "certify/cases.hpp"
#include "cli/commands.hpp"
#include "cli/session/session.hpp"
#include "formats/definition_file.hpp"
#include "logic/slice.hpp"
#include "proof/certificate.hpp"
#include "report/logic/proof_view.hpp"

namespace cairn::cli {

namespace {

struct CertifyOptions : CommonOptions {
  std::string proof;
};

auto check_next_proof(proof::CertificateReader& reader, const Definitions& definitions, const Query& query,
                      report::Style style, Budget& budget) {
  const auto check = [&](const Definitions& known, const Query& claim) {
    return report::check_proof(known, claim.left, claim.right, reader.next(known, budget), style, budget);
  };
  if (query.problem) {
    decltype(check(definitions, query)) all;
    tree::Problem problem = *query.problem;
    all.flaw = certify::find_flaw_in_cases(problem, reader.next_cases(budget), budget,
                                           [&](const Definitions& known, const Formula& left, const Formula& right) {
                                             if (reader.at_end()) return std::optional<std::string>("it has no proof");
                                             const auto [flaw, tree] = check(known, {.left = left, .right = right});
                                             all.tree += tree;
                                             return flaw;
                                           });
    return all;
  }
  const std::optional<Slice> slice = slice_for(definitions, query);
  if (!slice) return check(definitions, query);
  try {
    return check(slice->definitions, slice->query);
  } catch (const proof::ForeignProof&) {
    return check(definitions, query);  // A proof may use a predicate that its query does not reach.
  }
}

std::optional<std::string> find_flaw(const Document& document, const Source& certificate, report::Style style,
                                     report::Html& trees, Budget& budget) {
  proof::CertificateReader reader(certificate);
  if (reader.at_end()) certificate.fail(certificate.text(), kSyntaxError, "the certificate is empty");
  size_t checked = 0;
  for (const Query& query : document.queries) {
    if (!query.unsupported.empty() && !query.problem)
      return "the problem has a query that certificates cannot speak of: " + query.unsupported;
    if (query.kind != Query::Kind::entailment && !(query.problem && query.as_refutation)) continue;
    document.require_defined(query.left);
    document.require_defined(query.right);
    if (reader.at_end()) return "the problem has more entailments than the certificate has proofs";
    ++checked;
    try {
      const auto [flaw, tree] = check_next_proof(reader, document.definitions, query, style, budget);
      trees += tree;
      if (flaw) return document.queries.size() == 1 ? *flaw : fmt::format("proof {}, {}", checked, *flaw);
    } catch (const proof::ForeignProof& mismatch) {
      return mismatch.what();
    }
  }
  if (!reader.at_end())
    return checked == 0 ? "the problem has no entailment"
                        : "the certificate has more proofs than the problem has entailments";
  return std::nullopt;
}

void check_certificate(Results& results, const CertifyOptions& options) {
  results.add(results.ask([&](Budget& budget) {
    DefinitionFile file(Source::read(results.input(), budget), budget);
    report::Html trees;
    const std::optional<std::string> flaw =
        find_flaw(file.document(), Source::read(options.proof, budget), results.style(), trees, budget);
    report::Report report = report::verdict(!flaw);
    report.question = "the certificate " + options.proof;
    if (!flaw) {
      report.page = std::move(trees);
    } else {
      report.details = *flaw + "\n";
      report.fields.string("flaw", *flaw);
    }
    return report;
  }));
}

}  // namespace

Command certify_command(Declarations& declare) {
  auto& options = declare.options<CertifyOptions>();
  declare.single_input("FILE", "The problem, as it was given to solve");
  declare.file_operand("PROOF", options.proof, "The certificate that solve wrote");
  declare.html();
  return [&] { return run_inputs(options, [&](Results& results) { check_certificate(results, options); }); };
}

}  // namespace cairn::cli
