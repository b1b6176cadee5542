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

}  // namespace cairn::smt
