// Each proof is checked against true entailments, so that changes of a good one get far, and against false ones that
// differ little from them, none of which it may prove.
#include "certify/certify.hpp"
#include "formats/definition_file.hpp"
#include "proof/certificate.hpp"
#include "targets.hpp"

namespace cairn::fuzz {

namespace {

// The true entailments are those of tests/certify/stored, whose proofs are the seeds.
constexpr const char* kProblem = R"(
struct node { node *next; };
struct twin { twin *next, *prev; };
pred seg(node *x, node *y) = x == y || exists n: x != y * x |-> node{n} * seg(n, y);
pred len(node *x, node *y, int n) = x == y && n == 0 || exists u: x |-> node{u} * len(u, y, n - 1) && n > 0;
pred dseg(twin *first, twin *last, twin *before, twin *after) =
     first == after * last == before
  || exists n: first != after * last != before * first |-> twin{n, before} * dseg(n, last, first, after);

prove "true": seg(x, y) * seg(y, z) * seg(z, nil) |- seg(x, z) * seg(z, nil);
prove "true": len(x, y, 50) |- exists u: len(x, u, 20) * len(u, y, 30);
prove "true": exists n: x |-> node{n} * seg(n, x) |- exists last: seg(x, last) * last |-> node{x};
prove "false": seg(x, y) * seg(y, z) * seg(z, w) |- seg(x, z) * seg(z, w);
prove "false": len(x, y, 50) |- exists u: len(x, u, 20) * len(u, y, 31);
prove "false": exists n: x |-> node{n} * seg(n, x) |- exists last: seg(x, last) * last |-> node{last};
)";

}  // namespace

Outcome certificates(std::string_view input) {
  static DefinitionFile file(Source("problem.sl", kProblem));
  const Document& problem = file.document();
  bool proves = false;
  const Outcome outcome = judge([&](Budget& budget) {
    const Source source("input", std::string(input));
    try {
      const proof::Proof proof = proof::CertificateReader(source).next(problem.definitions, budget);
      for (const Query& query : problem.queries) {
        if (certify::find_flaw(problem.definitions, query.left, query.right, proof, budget)) continue;
        require(query.name == "true", "the checker accepts a proof of a false entailment");
        proves = true;
      }
    } catch (const proof::ForeignProof&) {
      proves = false;
    }
  });
  return outcome == Outcome::accepted && !proves ? Outcome::refused : outcome;
}

}  // namespace cairn::fuzz
