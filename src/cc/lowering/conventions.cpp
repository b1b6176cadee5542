#include "cc/lowering/conventions.hpp"

#include "cc/lowering/calls.hpp"
#include "program/arithmetic.hpp"

namespace cairn::cc {

using program::Op;
using program::Operand;

namespace {

bool is_error_function(llvm::StringRef name) {
  return llvm::is_contained(
      {"reach_error", "__VERIFIER_error", "___sl_error", "__assert_fail", "__assert", "__assert_func"}, name);
}

bool counts_as_error(llvm::StringRef name, const program::Semantics& semantics) {
  return semantics.error_function.empty() ? is_error_function(name) : name == semantics.error_function;
}

bool is_assumption(llvm::StringRef name) { return name == "__VERIFIER_assume" || name == "__CPROVER_assume"; }
bool is_input(llvm::StringRef name) { return name.starts_with("__VERIFIER_nondet_"); }

}  // namespace

bool is_debugging_aid(const llvm::Function& function) {
  const llvm::StringRef name = function.getName();
  return function.isDeclaration() && !is_error_function(name) &&
         (name == "__VERIFIER_plot" || name.starts_with("___sl_"));
}

bool has_no_effect(const llvm::CallBase& call) {
  return callee_of(call) != nullptr && is_debugging_aid(*callee_of(call));
}

bool is_output_by_convention(const llvm::CallBase& call, const program::Semantics& semantics) {
  const auto is_number = [](const llvm::Use& argument) {
    return argument->getType()->isIntegerTy() || argument->getType()->isFloatingPointTy();
  };
  const std::string name = callee_of(call)->getName().lower();
  const bool may_end_run =
      std::ranges::any_of(std::array{"__verifier", "assum", "assert", "abort", "exit", "error", "fail", "check"},
                          [&](const char* word) { return name.find(word) != std::string::npos; });
  return semantics.rules == program::Rules::sv_comp && call.getType()->isVoidTy() && !call.doesNotReturn() &&
         !call.arg_empty() && llvm::all_of(call.args(), is_number) && !may_end_run;
}

bool is_conventional(const llvm::Function& function, const program::Semantics& semantics) {
  const llvm::StringRef name = function.getName();
  if (semantics.checks_errors && counts_as_error(name, semantics)) return true;
  return function.isDeclaration() &&
         (is_error_function(name) || is_assumption(name) || is_input(name) || is_debugging_aid(function));
}

bool lower_convention(Builder& out, const llvm::CallBase& call) {
  const llvm::Function& callee = *callee_of(call);
  const llvm::StringRef name = callee.getName();
  if (!is_conventional(callee, out.semantics())) return false;
  if (is_error_function(name) || counts_as_error(name, out.semantics())) {
    out.emit(counts_as_error(name, out.semantics()) ? Op::error : Op::exit).text = name.str();
  } else if (is_assumption(name)) {
    if (call.arg_empty()) throw Unsupported{"a call of '" + name.str() + "' with too few arguments"};
    out.when(out.compute(Op::equal, {out.operand(*call.getArgOperand(0)), Operand::integer(0)}, out.word()),
             [&] { out.emit(Op::cut); });
  } else if (is_input(name) && !call.getType()->isVoidTy()) {
    std::vector<Operand> values;
    for (const Part& part : out.parts_of(call.getType()))
      values.push_back(out.input(part.bits, program::lowest(part.bits), program::highest(part.bits), name.str()));
    out.define(call, values);
    return true;
  } else if (is_input(name)) {
    throw Unsupported{"a call of '" + name.str() + "' that gives no value"};
  }
  if (!call.use_empty()) out.produce(call, Op::opaque, {}, out.bits_of(call));
  return true;
}

}  // namespace cairn::cc
