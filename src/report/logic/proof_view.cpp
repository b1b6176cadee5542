#include "report/logic/proof_view.hpp"

#include <fmt/core.h>

#include "certify/certify.hpp"
#include "report/logic/goal_text.hpp"
#include "support/text.hpp"

namespace cairn::report {

namespace {

constexpr size_t kMostStepsOfLemma = 200;
constexpr size_t kMostStepsOfProof = 1000;
constexpr size_t kMostOpenLemmas = 4;

class ProofTree {
 public:
  ProofTree(const Definitions& definitions, proof::Statement problem, const proof::Proof& proof)
      : definitions_(definitions), problem_(std::move(problem)), proof_(proof), lemmas_(proof.lemmas.size()) {}

  void note(uint32_t lemma, const certify::Goal& goal, const proof::Step& step) {
    if (lemmas_[lemma].size() == kMostStepsOfLemma || noted_ == kMostStepsOfProof) return;
    ++noted_;
    const bool closes = step.rule == proof::Rule::axiom || step.rule == proof::Rule::contradiction;
    WordedStep words = in_words(definitions_, lemma == 0 ? problem_ : proof_.lemmas[lemma].statement, goal, step);
    const size_t subgoals = closes                                                          ? 0
                            : step.rule == proof::Rule::unfold_left || !words.cases.empty() ? words.cases.size()
                                                                                            : 1;
    lemmas_[lemma].push_back({std::move(words), subgoals});
  }

  Html view() const {
    Html view = markup("<h3>Proof <span class=tag>accepted by the checker</span></h3>");
    if (proof_.fixed_point) view += fixed_point_view(*proof_.fixed_point);
    size_t shown = proof_.fixed_point ? 1 : 0;
    for (; shown < lemmas_.size() && !lemmas_[shown].empty(); ++shown) view += lemma_view(shown);
    if (shown < lemmas_.size()) view += aside("And " + counted(lemmas_.size() - shown, "more lemma") + ".");
    return view;
  }

 private:
  struct Node {
    WordedStep words;
    size_t subgoals = 0;
  };

  static Html sequent(const WordedStep& words) {
    return markup("{} <span class=turnstile>⊢</span> {}", formula_text(words.left), formula_text(words.right));
  }

  /// Takes the steps up to the end of one goal's proof.
  static Html branch_view(std::span<const Node>& rest) {
    Html steps;
    for (bool open = true; open && !rest.empty();) {
      const Node& node = rest.front();
      rest = rest.subspan(1);
      open = node.subgoals == 1;
      Html cases;
      for (size_t i = 0; !open && i < node.subgoals && !rest.empty(); ++i)
        cases += markup("<details open><summary>{}</summary>{}</details>", node.words.cases[i], branch_view(rest));
      steps +=
          markup("<li class=\"{}\"><div class=goal>{}</div><div class=action>{}</div>{}</li>\n",
                 node.subgoals == 0 ? "closed" : "", sequent(node.words), shortened(node.words.action, 300), cases);
    }
    return markup("<ol class=proof>{}</ol>", steps);
  }

  Html lemma_view(size_t number) const {
    std::span<const Node> rest = lemmas_[number];
    const size_t missing = proof_.lemmas[number].steps.size() - rest.size();
    Html tree =
        markup("{}{}", branch_view(rest), missing == 0 ? Html() : aside("And " + counted(missing, "more step") + "."));
    if (number == 0) return tree;
    const bool open = number <= kMostOpenLemmas && !proof_.fixed_point;
    const WordedStep& statement = lemmas_[number][0].words;
    return markup("<details class=lemma {}><summary><b>Lemma {}</b> {} {}</summary>{}</details>", open ? "open" : "",
                  number, sequent(statement),
                  statement.outside.empty() ? "" : "if the heap has no cell at " + statement.outside, tree);
  }

  static Html fixed_point_view(const proof::FixedPoint& point) {
    return markup(
        "<p>The unfoldings of the left side fall into {}, which are closed under the rules by {}. The heaps of each "
        "state read as parts of the right side, by the lemmas below.</p>",
        counted(point.states.size(), "state"), counted(point.transitions.size(), "transition"));
  }

  const Definitions& definitions_;
  const proof::Statement problem_;
  const proof::Proof& proof_;
  std::vector<std::vector<Node>> lemmas_;
  size_t noted_ = 0;
};

}  // namespace

CheckedProof check_proof(const Definitions& definitions, const Formula& left, const Formula& right,
                         const proof::Proof& proof, Style style, Budget& budget) {
  if (!style.html) return {certify::find_flaw(definitions, left, right, proof, budget)};
  ProofTree tree(definitions, {left, right}, proof);
  std::optional<std::string> flaw =
      certify::find_flaw(definitions, left, right, proof, budget, std::bind_front(&ProofTree::note, &tree));
  if (flaw) return {std::move(flaw)};
  return {std::nullopt, tree.view()};
}

Html proofs_view(const Definitions& definitions, const Query& query, const solver::Answer& answer, Budget& budget) {
  Html view;
  const auto add = [&](const Formula& left, const Formula& right, const std::optional<proof::Proof>& proof) {
    if (proof) view += check_proof(definitions, left, right, *proof, {.html = true}, budget).tree;
  };
  try {
    add(query.left, query.right, answer.proof);
    for (const solver::Frame& frame : answer.frames) add(frame.left, frame.right, frame.proof);
  } catch (const GiveUp& reason) {
    view += aside(std::string("The proof is not shown: ") + reason.what());
  }
  return view;
}

}  // namespace cairn::report
