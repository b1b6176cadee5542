// Z3's C interface, loaded when it is first needed.
#pragma once

#include <z3.h>

namespace cairn::smt {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define CAIRN_Z3_FUNCTIONS(X)                                                                                          \
  X(mk_config)                                                                                                         \
  X(del_config)                                                                                                        \
  X(mk_context)                                                                                                        \
  X(del_context)                                                                                                       \
  X(set_error_handler)                                                                                                 \
  X(get_error_code)                                                                                                    \
  X(mk_int_sort) X(mk_int_symbol) X(mk_string_symbol) X(mk_const) X(mk_int64) X(mk_add) X(mk_mul) X(mk_eq) X(mk_le)    \
      X(mk_not) X(mk_and) X(mk_or) X(to_app) X(mk_forall_const) X(mk_simple_solver) X(mk_tactic) X(tactic_inc_ref)     \
          X(tactic_dec_ref) X(mk_solver_from_tactic) X(solver_inc_ref) X(solver_dec_ref) X(solver_push) X(solver_pop)  \
              X(solver_assert) X(solver_check) X(solver_get_model) X(solver_set_params) X(mk_params) X(params_inc_ref) \
                  X(params_dec_ref) X(params_set_uint) X(model_inc_ref) X(model_dec_ref) X(model_eval)                 \
  X(ast_to_string) X(ast_vector_dec_ref) X(ast_vector_get) X(ast_vector_inc_ref) X(ast_vector_size) X(get_app_arg) \
  X(interrupt) X(get_ast_kind) X(get_decl_name) X(get_error_msg) X(get_numeral_string) X(get_sort) X(inc_ref) X(mk_app) \
  X(mk_bool_sort) X(mk_div) X(mk_false) X(mk_func_decl) X(mk_implies) X(mk_int2real) X(mk_ite) X(mk_lt) X(mk_mod) \
  X(mk_numeral) X(mk_pattern) X(mk_quantifier_const) X(mk_real) X(mk_real_sort) X(mk_true) X(mk_uninterpreted_sort) \
  X(params_set_bool) X(params_set_double) X(parse_smtlib2_string) X(set_param_value) X(solver_check_assumptions) \
  X(solver_get_reason_unknown) X(solver_get_unsat_core) X(substitute) X(update_param_value) \
                      X(get_numeral_int64) X(solver_get_statistics) X(stats_inc_ref) X(stats_dec_ref) X(stats_size) X(stats_get_key) X(stats_get_uint_value)

struct Z3Api {
#define CAIRN_Z3_MEMBER(name) decltype(&Z3_##name) name;
  CAIRN_Z3_FUNCTIONS(CAIRN_Z3_MEMBER)
#undef CAIRN_Z3_MEMBER
};
// NOLINTEND(bugprone-macro-parentheses)

/// Gives up (GiveUp) if the library is not installed.
const Z3Api& z3();

}  // namespace cairn::smt
