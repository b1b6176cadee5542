#include "smt/z3_api.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "support/budget.hpp"

namespace cairn::smt {

namespace {

void* required(void* found) {
  if (found == nullptr) throw GiveUp(fmt::format("this question needs Z3, which could not be loaded: {}", dlerror()));
  return found;
}

Z3Api load() {
  void* library = required(dlopen(CAIRN_Z3_LIBRARY, RTLD_LAZY | RTLD_LOCAL));
  Z3Api api{};
#define CAIRN_Z3_LOAD(name) api.name = reinterpret_cast<decltype(api.name)>(required(dlsym(library, "Z3_" #name)));
  CAIRN_Z3_FUNCTIONS(CAIRN_Z3_LOAD)
  CAIRN_Z3_BIT_VECTOR_FUNCTIONS(CAIRN_Z3_LOAD)
#undef CAIRN_Z3_LOAD
  return api;
}

}  // namespace

const Z3Api& z3() {
  static const Z3Api api = load();
  return api;
}

Z3_context new_z3_context() {
  const Z3Api& api = z3();
  Z3_config config = api.mk_config();
  Z3_context context = api.mk_context(config);
  api.del_config(config);
  api.set_error_handler(context, nullptr);
  return context;
}

void set_z3_options(Z3_context context, Z3_solver solver,
                    std::initializer_list<std::pair<const char*, unsigned>> options) {
  const Z3Api& api = z3();
  Z3_params parameters = api.mk_params(context);
  api.params_inc_ref(context, parameters);
  for (const auto& [name, value] : options)
    api.params_set_uint(context, parameters, api.mk_string_symbol(context, name), value);
  api.params_set_bool(context, parameters, api.mk_string_symbol(context, "ctrl_c"), false);
  api.solver_set_params(context, solver, parameters);
  api.params_dec_ref(context, parameters);
}

std::optional<unsigned> z3_statistic(Z3_context context, Z3_solver solver, std::string_view key) {
  const Z3Api& api = z3();
  Z3_stats statistics = api.solver_get_statistics(context, solver);
  api.stats_inc_ref(context, statistics);
  std::optional<unsigned> value;
  for (unsigned i = 0; i < api.stats_size(context, statistics); ++i) {
    if (api.stats_get_key(context, statistics, i) == key) value = api.stats_get_uint_value(context, statistics, i);
  }
  api.stats_dec_ref(context, statistics);
  return value;
}

}  // namespace cairn::smt
