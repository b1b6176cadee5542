#include "smt/bit_vectors.hpp"

#include <algorithm>
#include <bit>
#include <string_view>

#include "smt/watchdog.hpp"
#include "smt/z3_api.hpp"

namespace cairn::smt {

namespace {

constexpr size_t kStackForBits = size_t{64} << 20U;
/// In the budget's steps: what any question costs, and what each of Z3's steps does.
constexpr uint64_t kStepsPerBitQuestion = 20000;
constexpr uint64_t kStepsPerZ3Step = 4;
/// Z3 does not count the building of its circuits as steps, and each of its steps takes longer in a larger one. A cell
/// is what one bit of a sum or a comparison needs.
constexpr uint64_t kStepsPerCell = 20;
constexpr uint64_t kCellsPerFurtherStep = 128;
constexpr uint64_t kCellsThatHalveTheEffort = 4096;
constexpr uint64_t kLeastEffortPerCell = 4;

uint64_t cells_of(const std::vector<BitTerm>& terms, const BitTerm& term) {
  if (term.op < BitOp::add || term.op > BitOp::at_most_unsigned) return 0;
  if (term.op < BitOp::multiply || term.op > BitOp::remainder_unsigned) return terms[term.a].bits;
  if (term.op != BitOp::multiply) return uint64_t{2} * term.bits * term.bits;
  uint64_t rows = term.bits / 2;
  for (const uint32_t factor : {term.a, term.b}) {
    if (terms[factor].op == BitOp::constant)
      rows = std::min<uint64_t>(rows, std::popcount(static_cast<uint64_t>(terms[factor].number)) - 1U);
  }
  return rows * term.bits;
}

}  // namespace

class BitVectors::Context {
 public:
  struct Answer {
    std::optional<Values> values;
    uint64_t work = 0;
  };

  Context() = default;
  Context(const Context&) = delete;
  ~Context() { api_.del_context(context_); }

  Z3_context context() const { return context_; }

  /// Only the terms that the facts need, and without recursion: a chain may be long. Gives the number of their cells.
  uint64_t translate(const std::vector<BitTerm>& terms, std::span<const uint32_t> facts) {
    std::map<uint32_t, Z3_ast> needed;
    for (std::vector<uint32_t> pending(facts.begin(), facts.end()); !pending.empty();) {
      const uint32_t term = pending.back();
      pending.pop_back();
      if (term != kNone && needed.emplace(term, nullptr).second)
        pending.insert(pending.end(), {terms[term].a, terms[term].b});
    }
    variables_.clear();
    uint64_t cells = 0;
    for (auto& [number, expression] : needed) {
      const BitTerm& term = terms[number];
      cells += cells_of(terms, term);
      expression = term.a == kNone   ? leaf(term)
                   : term.b == kNone ? resized(term, needed[term.a], terms[term.a].bits)
                                     : binary(term.op, needed[term.a], needed[term.b]);
    }
    facts_.clear();
    for (const uint32_t fact : facts) facts_.push_back(api_.mk_eq(context_, needed[fact], constant(1, 1)));
    return cells;
  }

  /// `self` is emptied if the budget runs out.
  static Answer check(std::unique_ptr<Context>& self, unsigned effort, Budget& budget) {
    Context& own = *self;
    return own.watchdog_.watch(budget, self, [&] {
      Answer answer;
      own.watchdog_.unattended([&own, &answer, effort] { answer = own.decide(effort); });
      return answer;
    });
  }

 private:
  Z3_ast constant(int64_t number, unsigned bits) {
    return api_.mk_int64(context_, number, api_.mk_bv_sort(context_, bits));
  }

  Z3_ast leaf(const BitTerm& term) {
    if (term.op == BitOp::constant) return constant(term.number, term.bits);
    return variables_[term.number] =
               api_.mk_const(context_, api_.mk_int_symbol(context_, static_cast<int>(term.number)),
                             api_.mk_bv_sort(context_, term.bits));
  }

  Z3_ast resized(const BitTerm& term, Z3_ast a, unsigned bits) {
    if (term.op == BitOp::extract) return api_.mk_extract(context_, term.number + term.bits - 1, term.number, a);
    return (term.op == BitOp::sign_extend ? api_.mk_sign_ext : api_.mk_zero_ext)(context_, term.bits - bits, a);
  }

  Z3_ast binary(BitOp op, Z3_ast a, Z3_ast b) {
    if (op == BitOp::concatenate) return api_.mk_concat(context_, a, b);
    const std::array makers{api_.mk_bvadd,  api_.mk_bvsub,  api_.mk_bvmul, api_.mk_bvsdiv, api_.mk_bvudiv,
                            api_.mk_bvsrem, api_.mk_bvurem, api_.mk_bvshl, api_.mk_bvashr, api_.mk_bvlshr,
                            api_.mk_bvand,  api_.mk_bvor,   api_.mk_bvxor, api_.mk_eq,     api_.mk_eq,
                            api_.mk_bvslt,  api_.mk_bvsle,  api_.mk_bvult, api_.mk_bvule};
    Z3_ast result = makers.at(static_cast<size_t>(op) - static_cast<size_t>(BitOp::add))(context_, a, b);
    if (op < BitOp::equal) return result;
    const int64_t truth = op == BitOp::unequal ? 0 : 1;
    return api_.mk_ite(context_, result, constant(truth, 1), constant(1 - truth, 1));
  }

  Answer decide(unsigned effort) {
    Z3_solver solver = api_.mk_simple_solver(context_);
    api_.solver_inc_ref(context_, solver);
    set_z3_options(context_, solver, {{"rlimit", effort}, {"relevancy", 0}});
    for (Z3_ast fact : facts_) api_.solver_assert(context_, solver, fact);
    Answer answer;
    if (api_.get_error_code(context_) == Z3_OK && api_.solver_check(context_, solver) == Z3_L_TRUE)
      answer.values = read_values(solver);
    const uint32_t total = work_so_far(solver);
    answer.work = std::min(total - std::exchange(work_, total), effort);
    api_.solver_dec_ref(context_, solver);
    return answer;
  }

  Values read_values(Z3_solver solver) {
    Z3_model model = api_.solver_get_model(context_, solver);
    api_.model_inc_ref(context_, model);
    Values values;
    for (const auto& [name, variable] : variables_) {
      Z3_ast result = nullptr;
      uint64_t value = 0;
      if (api_.model_eval(context_, model, variable, false, &result) &&
          api_.get_ast_kind(context_, result) == Z3_NUMERAL_AST && api_.get_numeral_uint64(context_, result, &value))
        values[name] = value;
    }
    api_.model_dec_ref(context_, model);
    return values;
  }

  uint32_t work_so_far(Z3_solver solver) { return z3_statistic(context_, solver, "rlimit count").value_or(work_); }

  const Z3Api& api_ = z3();
  Z3_context context_ = new_z3_context();
  Watchdog watchdog_{kStackForBits};
  std::map<int64_t, Z3_ast> variables_;
  std::vector<Z3_ast> facts_;
  uint32_t work_ = 0;
};

BitVectors::BitVectors() = default;
BitVectors::~BitVectors() = default;

std::optional<BitVectors::Values> BitVectors::satisfy(const std::vector<BitTerm>& terms,
                                                      std::span<const uint32_t> facts, unsigned effort,
                                                      Budget& budget) {
  budget.tick(kStepsPerBitQuestion);
  if (!context_) context_ = std::make_unique<Context>();
  const uint64_t cells = context_->translate(terms, facts);
  if (cells * kLeastEffortPerCell > effort) return std::nullopt;
  budget.tick(cells * kStepsPerCell);
  effort = effort * kCellsThatHalveTheEffort / (kCellsThatHalveTheEffort + cells);
  Context::Answer answer = Context::check(context_, effort, budget);
  budget.tick((kStepsPerZ3Step + cells / kCellsPerFurtherStep) * answer.work);
  return std::move(answer.values);
}

}  // namespace cairn::smt
