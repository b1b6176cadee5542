// Z3's C interface, loaded when it is first needed.
#pragma once

#include <z3.h>

#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>

namespace cairn::smt {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define CAIRN_Z3_FUNCTIONS(X) \
  X(ast_to_string) X(ast_vector_dec_ref) X(ast_vector_get) X(ast_vector_inc_ref) X(ast_vector_size) X(del_config) \
  X(del_context) X(get_app_arg) X(get_ast_kind) X(get_decl_name) X(get_error_code) X(get_error_msg) \
  X(get_numeral_int64) X(get_numeral_string) X(get_sort) X(inc_ref) X(interrupt) X(mk_add) X(mk_and) X(mk_app) \
  X(mk_bool_sort) X(mk_config) X(mk_const) X(mk_context) X(mk_div) X(mk_eq) X(mk_false) X(mk_forall_const) \
  X(mk_func_decl) X(mk_implies) X(mk_int2real) X(mk_int64) X(mk_int_sort) X(mk_int_symbol) X(mk_ite) X(mk_le) X(mk_lt) \
  X(mk_mod) X(mk_mul) X(mk_not) X(mk_numeral) X(mk_or) X(mk_params) X(mk_pattern) X(mk_quantifier_const) X(mk_real) \
  X(mk_real_sort) X(mk_simple_solver) X(mk_solver_from_tactic) X(mk_string_symbol) X(mk_tactic) X(mk_true) \
  X(mk_uninterpreted_sort) X(model_dec_ref) X(model_eval) X(model_inc_ref) X(params_dec_ref) X(params_inc_ref) \
  X(params_set_bool) X(params_set_double) X(params_set_uint) X(parse_smtlib2_string) X(set_error_handler) \
  X(set_param_value) X(solver_assert) X(solver_check) X(solver_check_assumptions) X(solver_dec_ref) \
  X(solver_get_model) X(solver_get_reason_unknown) X(solver_get_statistics) X(solver_get_unsat_core) X(solver_inc_ref) \
  X(solver_pop) X(solver_push) X(solver_set_params) X(stats_dec_ref) X(stats_get_key) X(stats_get_uint_value) \
  X(stats_inc_ref) X(stats_size) X(substitute) X(tactic_and_then) X(tactic_dec_ref) X(tactic_inc_ref) X(to_app) X(update_param_value)
#define CAIRN_Z3_BIT_VECTOR_FUNCTIONS(X) \
  X(get_numeral_uint64) X(mk_bv_sort) X(mk_bvadd) X(mk_bvand) X(mk_bvashr) X(mk_bvlshr) X(mk_bvmul) X(mk_bvor) \
  X(mk_bvsdiv) X(mk_bvshl) X(mk_bvsle) X(mk_bvslt) X(mk_bvsrem) X(mk_bvsub) X(mk_bvudiv) X(mk_bvule) X(mk_bvult) \
  X(mk_bvurem) X(mk_bvxor) X(mk_concat) X(mk_extract) X(mk_sign_ext) X(mk_zero_ext)

struct Z3Api {
#define CAIRN_Z3_MEMBER(name) decltype(&Z3_##name) name;
  CAIRN_Z3_FUNCTIONS(CAIRN_Z3_MEMBER)
  CAIRN_Z3_BIT_VECTOR_FUNCTIONS(CAIRN_Z3_MEMBER)
#undef CAIRN_Z3_MEMBER
};
// NOLINTEND(bugprone-macro-parentheses)

/// Gives up (GiveUp) if the library is not installed.
const Z3Api& z3();

/// Its errors set a code, and call no handler.
Z3_context new_z3_context();
/// The solver also leaves Ctrl-C to Cairn.
void set_z3_options(Z3_context context, Z3_solver solver,
                    std::initializer_list<std::pair<const char*, unsigned>> options);
/// Nothing if the solver has not counted that so far.
std::optional<unsigned> z3_statistic(Z3_context context, Z3_solver solver, std::string_view key);

}  // namespace cairn::smt
