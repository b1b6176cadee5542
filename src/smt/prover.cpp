#include "smt/prover.hpp"

#include <algorithm>
#include <utility>

#include "smt/mirror.hpp"
#include "smt/watchdog.hpp"
#include "smt/z3_translation.hpp"

namespace cairn::smt {

namespace {

/// What a small question costs, in the budget's steps.
constexpr uint64_t kStepsPerGoal = 5000;
/// Z3 instantiates quantifiers when a scope opens, and no other limit applies there.
constexpr unsigned kMostInstances = 100'000;
/// Instances that come from a longer chain of instances than this wait until nothing else is left to try.
constexpr double kEagerDepth = 10;
constexpr double kLazyDepth = 100;
/// Translation and Z3 recurse over terms. Pages are taken as they are touched.
constexpr size_t kStackForProver = size_t{512} << 20U;

}  // namespace

class Prover::Session : public Mirror {
 public:
  explicit Session(const Terms& terms) : Mirror(terms), terms_(terms), z3_(terms, watchdog_), context_(z3_.context()) {}
  ~Session() override { forget(); }

  void forget() {
    if (solver_ != nullptr) api_.solver_dec_ref(context_, solver_);
    solver_ = nullptr;
    forget_scopes();
  }

  Z3_context context() const { return context_; }
  Watchdog& watchdog() { return watchdog_; }

  Answer ask(const Path& path, const Question& question) {
    if (solver_ == nullptr) open();
    follow(path, question.goal);
    push();
    z3_.check_error();
    tell(api_.mk_not(context_, z3_(question.goal)));
    std::vector<Z3_ast> switches;
    for (const Term one : question.switches) switches.push_back(z3_(one));
    api_.update_param_value(context_, "rlimit",
                            std::to_string(question.steps == kNoLimit ? 0 : question.steps).c_str());
    Z3_lbool result = Z3_L_UNDEF;
    watchdog_.unattended(
        [&] { result = api_.solver_check_assumptions(context_, solver_, count(switches), switches.data()); });
    z3_.check_error();
    // Past its limit on instances, Z3 drops new ones without a word.
    const uint64_t before = std::exchange(instances_, count_instances());
    const bool truncated = instances_ >= before + kMostInstances * 9 / 10;
    Answer answer;
    if (result == Z3_L_FALSE) {
      answer = {Outcome::proved, needed(switches)};
    } else if (result == Z3_L_UNDEF &&
               (truncated || !is_incomplete(api_.solver_get_reason_unknown(context_, solver_)))) {
      answer.outcome = Outcome::limit;
    } else if (!question.watched.empty()) {
      answer.values = values(question.watched);
    }
    api_.update_param_value(context_, "rlimit", "0");
    pop(1);
    // Z3 drops the work that was pending when it was stopped, and would miss instances afterwards. Its count of
    // instances is higher than the one that it shows, hence the margin.
    if (answer.outcome == Outcome::limit || instances_ >= before + kMostInstances / 10)
      watchdog_.unattended([&] { forget(); });
    return answer;
  }

 private:
  static bool is_incomplete(std::string_view reason) { return reason.find("incomplete") != std::string_view::npos; }

  // Z3 simplifies a formula when it is told, and draws conclusions when a scope opens.
  void tell(Z3_ast formula) {
    watchdog_.unattended([&] { api_.solver_assert(context_, solver_, formula); });
  }
  void tell(Term formula) override { tell(z3_(formula)); }
  void push() override {
    watchdog_.unattended([&] { api_.solver_push(context_, solver_); });
  }
  void pop(uint32_t scopes) override {
    watchdog_.unattended([&] { api_.solver_pop(context_, solver_, scopes); });
  }

  uint64_t count_instances() {
    Z3_stats statistics = api_.solver_get_statistics(context_, solver_);
    api_.stats_inc_ref(context_, statistics);
    uint64_t instances = 0;
    for (unsigned i = 0; i < api_.stats_size(context_, statistics); ++i) {
      const std::string_view key = api_.stats_get_key(context_, statistics, i);
      if (key == "quant instantiations" || key == "missed quant instantiations") {
        instances += api_.stats_get_uint_value(context_, statistics, i);
      }
    }
    api_.stats_dec_ref(context_, statistics);
    return instances;
  }

  void open() {
    solver_ = api_.mk_simple_solver(context_);
    api_.solver_inc_ref(context_, solver_);
    Z3_params params = api_.mk_params(context_);
    api_.params_inc_ref(context_, params);
    const auto key = [&](const char* name) { return api_.mk_string_symbol(context_, name); };
    api_.params_set_bool(context_, params, key("auto_config"), false);
    api_.params_set_bool(context_, params, key("mbqi"), false);
    api_.params_set_bool(context_, params, key("ctrl_c"), false);
    api_.params_set_bool(context_, params, key("delay_units"), true);
    api_.params_set_uint(context_, params, key("case_split"), 3);
    api_.params_set_uint(context_, params, key("arith.solver"), 2);
    api_.params_set_uint(context_, params, key("qi.max_multi_patterns"), 1000);
    api_.params_set_uint(context_, params, key("qi.max_instances"), kMostInstances);
    api_.params_set_double(context_, params, key("qi.eager_threshold"), kEagerDepth);
    api_.params_set_double(context_, params, key("qi.lazy_threshold"), kLazyDepth);
    api_.solver_set_params(context_, solver_, params);
    api_.params_dec_ref(context_, params);
    push();
    instances_ = 0;
  }

  std::vector<uint32_t> needed(const std::vector<Z3_ast>& switches) {
    std::vector<uint32_t> positions;
    if (switches.empty()) return positions;
    Z3_ast_vector core = api_.solver_get_unsat_core(context_, solver_);
    z3_.check_error();
    api_.ast_vector_inc_ref(context_, core);
    for (unsigned i = 0; i < api_.ast_vector_size(context_, core); ++i) {
      positions.push_back(std::ranges::find(switches, api_.ast_vector_get(context_, core, i)) - switches.begin());
    }
    api_.ast_vector_dec_ref(context_, core);
    std::ranges::sort(positions);
    return positions;
  }

  std::vector<std::string> values(const TermList& watched) {
    std::vector<std::string> texts;
    Z3_model model = nullptr;
    watchdog_.unattended([&] { model = api_.solver_get_model(context_, solver_); });
    if (model == nullptr) return texts;
    api_.model_inc_ref(context_, model);
    for (const Term term : watched) {
      watchdog_.unattended([&, expression = z3_(term), plain = terms_[terms_.sort_of(term)].interpretation.empty()] {
        Z3_ast value = nullptr;
        if (!api_.model_eval(context_, model, expression, true, &value)) {
          texts.emplace_back("?");
        } else if (plain && api_.get_ast_kind(context_, value) == Z3_NUMERAL_AST) {
          texts.emplace_back(api_.get_numeral_string(context_, value));
        } else {
          texts.emplace_back(api_.ast_to_string(context_, value));
        }
      });
    }
    api_.model_dec_ref(context_, model);
    return texts;
  }

  const Z3Api& api_ = z3();
  const Terms& terms_;
  Watchdog watchdog_{kStackForProver};
  Z3Translation z3_;
  Z3_context context_;
  Z3_solver solver_ = nullptr;

  uint64_t instances_ = 0;  ///< that this solver has made
};

Prover::Prover(const Terms& terms) : terms_(terms) {}
Prover::~Prover() = default;

void Prover::forget_path() {
  if (session_) session_->start_over();
}

Prover::Answer Prover::ask(const Path& path, const Question& question, Budget& budget) {
  budget.tick(kStepsPerGoal);
  ++questions_;
  if (!session_) session_ = std::make_unique<Session>(terms_);
  Answer answer;
  try {
    Session& session = *session_;
    answer = session.watchdog().watch(budget, session_, [&] { return session.ask(path, question); });
  } catch (...) {
    // Z3 may still hold the negated goal.
    if (session_) session_->forget();
    budget.poll();
    throw;
  }
  budget.poll();
  return answer;
}

}  // namespace cairn::smt
