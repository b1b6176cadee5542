#include "cc/lowering/built_ins.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/TargetParser/Triple.h>

#include "cc/lowering/calls.hpp"
#include "cc/lowering/threads.hpp"
#include "program/arithmetic.hpp"
#include "program/routines.hpp"

namespace cairn::cc {

using program::Op;
using program::Operand;
using program::Role;

namespace {

constexpr int64_t kPageSize = 4096;

/// One whose arguments are the operands of its instruction.
struct Plain {
  std::string_view name;
  Op op;
  Role role = Role::none;
  uint8_t bits = 0;
  int64_t offset = 0;
};

constexpr std::array kPlain = std::to_array<Plain>({
    {"result_is_used", Op::result_is_used},
    {"any", Op::any, Role::none, 64},
    {"lowest", Op::bound, Role::none, 64, -1},
    {"highest", Op::bound, Role::none, 64, 1},
    {"require", Op::require},
    {"reveal", Op::copy, Role::revealing},
    {"allocate", Op::allocate},
    {"allocate_page", Op::allocate, Role::none, 0, kPageSize},
    {"allocate_stream", Op::allocate},
    {"allocate_environment", Op::allocate},
    {"allocate_mapping", Op::allocate, Role::none, 0, kPageSize},
    {"stream_at", Op::heap_block},
    {"environment_at", Op::heap_block},
    {"free", Op::free},
    {"free_replaced", Op::free, Role::replaced},
    {"close", Op::free, Role::closing},
    {"resize", Op::resize},
    {"protect", Op::protect},
    {"size_of", Op::size},
    {"move_block", Op::move_block},
    {"readable", Op::probe},
    {"writable", Op::probe, Role::writing},
    {"writable_text", Op::probe, Role::text},
    {"printable", Op::probe, Role::output},
    {"known", Op::probe, Role::literal},
    {"as_read", Op::probe, Role::as_read},
    {"as_written", Op::probe, Role::as_written},
    {"fill", Op::fill, Role::none, 8},
    {"fill_wide", Op::fill, Role::none, 32},
    {"scramble", Op::scramble, Role::none, 8},
    {"scramble_wide", Op::scramble, Role::none, 32},
    {"move", Op::move},
    {"copy", Op::move, Role::apart},
    {"scan", Op::scan, Role::none, 8},
    {"scan_text", Op::scan, Role::text, 8},
    {"scan_wide_text", Op::scan, Role::text, 32},
    {"compare", Op::compare},
    {"compare_text", Op::compare, Role::text},
    {"member", Op::confine},
    {"exit", Op::exit},
    {"unwind", Op::unwind},
    {"statement", Op::observe},
});

class BuiltIn {
 public:
  BuiltIn(Builder& out, const llvm::CallBase& call, llvm::StringRef name) : out_(out), call_(call), name_(name) {}

  bool lower() {
    if (const std::optional<bool> answer = out_.symbols.library.answer_to(call_)) {
      out_.define(call_, {Operand::integer(*answer ? 1 : 0)});
    } else if (const auto* plain = std::ranges::find(kPlain, std::string_view(name_), &Plain::name);
               plain != kPlain.end()) {
      lower_plain(*plain);
    } else if (name_.starts_with("text_") || name_.starts_with("file_") || name_.starts_with("note_")) {
      const uint8_t bits = call_.getType()->isVoidTy() ? 32 : out_.bits_of(call_);
      const Operand result = out_.compute(Op::system, arguments(0), bits);
      out_.function.code.back().text = name_.str();
      if (!call_.getType()->isVoidTy()) out_.define(call_, {result});
    } else if (name_.starts_with("thread_")) {
      return lower_thread_operation(out_, call_, name_.split('_').second);
    } else if (name_.starts_with("mathematics")) {
      if (!program::is_mathematical(text(0))) throw Unsupported{"the function '" + text(0) + "' of math.h"};
      program::Instruction& computed = out_.produce(call_, Op::compute, arguments(1), out_.bits_of(call_));
      computed.routine = program::Routine::mathematics;
      computed.text = text(0);
    } else {
      return lower_control() || lower_mark();
    }
    return true;
  }

 private:
  Operand argument(unsigned index) const {
    if (index >= call_.arg_size()) throw Unsupported{"a call of '__cairn_" + name_.str() + "' with too few arguments"};
    return out_.operand(*call_.getArgOperand(index));
  }
  std::vector<Operand> arguments(unsigned first) const {
    std::vector<Operand> operands;
    for (const llvm::Use& use : llvm::drop_begin(call_.args(), first))
      llvm::append_range(operands, out_.operands(*use));
    return operands;
  }
  std::string text(unsigned index) const {
    const auto literal = index < call_.arg_size() ? literal_of(*call_.getArgOperand(index)) : std::nullopt;
    if (!literal) throw Unsupported{"a call of '__cairn_" + name_.str() + "' without a literal"};
    return literal->str();
  }

  void lower_plain(const Plain& plain) {
    if (plain.op == Op::require && !out_.semantics().checks_initialisation) return;
    // A label is the moment of the statement that it stands before.
    if (plain.op == Op::observe && out_.next_pc() > 0 && out_.function.code.back().op == Op::observe &&
        !out_.function.code.back().text.empty())
      return;
    program::Instruction& instruction = call_.getType()->isVoidTy()
                                            ? out_.emit(plain.op, arguments(0), plain.bits)
                                            : out_.produce(call_, plain.op, arguments(0), plain.bits);
    instruction.role = plain.role;
    instruction.offset = plain.offset;
    program::Program& program = out_.symbols.program;
    if (name_.contains("stream")) instruction.record = out_.symbols.library_record(program.stream_record, "FILE");
    if (name_.contains("environment") || name_.contains("mapping"))
      instruction.record = out_.symbols.library_record(program.environment_record, "environment");
  }

  bool lower_control() {
    if (name_ == "proving") {
      if (!llvm::all_of(call_.users(), llvm::IsaPred<llvm::BranchInst>))
        throw Unsupported{"'__cairn_proving' outside a condition"};
    } else if (name_ == "input") {
      const Operand choice = argument(0);
      if (choice.kind != Operand::Kind::integer || choice.number < 0 ||
          choice.number > static_cast<int64_t>(program::Choice::length))
        throw Unsupported{"an input of no known kind"};
      out_.produce(call_, Op::input, arguments(1), 64).choice = static_cast<program::Choice>(choice.number);
    } else if (name_ == "liberty" || name_ == "fleeting_liberty") {
      program::Instruction& liberty = out_.produce(call_, Op::liberty, {});
      liberty.role = name_ == "liberty" ? Role::none : Role::fleeting;
      liberty.text = text(0);
    } else if (name_ == "assume") {
      out_.when(out_.compute(Op::equal, {argument(0), Operand::integer(0)}, 1), [&] { out_.emit(Op::cut); });
    } else if (name_ == "misuse" || name_ == "unsupported") {
      out_.emit(name_ == "misuse" ? Op::misuse : Op::unsupported).text = text(0);
    } else if (name_ == "finish") {
      finish_program(out_);
    } else if (name_ == "arguments" && out_.further_arguments) {
      out_.define(call_, {*out_.further_arguments});
    } else if (name_ == "arguments_of") {
      out_.define(call_,
                  {is_list_passed_by_address() ? out_.call_model("__cairn_spend_arguments", {argument(0)}, out_.word())
                                               : argument(0)});
    } else {
      return false;
    }
    return true;
  }

  bool is_list_passed_by_address() const {
    const llvm::Triple target(out_.symbols.module.getTargetTriple());
    return target.getArch() == llvm::Triple::x86_64 || (target.isAArch64() && !target.isOSDarwin()) || target.isPPC32();
  }

  void expect_access(int64_t number, int64_t rival) {
    Builder::Unsequenced& access = out_.unsequenced[number];
    if (access.rivals.empty()) access.address = out_.add_register(out_.word(), true);
    access.rivals.push_back(rival);
    out_.assign(access.address, Op::copy, {Operand::integer(0)});
  }

  void check_access(Builder::Unsequenced& access, Operand address, Operand size) {
    if (access.rivals.empty()) return;
    for (const int64_t number : access.rivals) {
      if (const Builder::Unsequenced& rival = out_.unsequenced.at(number); rival.size)
        out_.emit(Op::disjoint, {address, rival.address, size, *rival.size});
    }
    out_.assign(access.address, Op::copy, {address});
    access.size = size;
  }

  bool lower_mark() {
    if (name_ == "index" || name_ == "row") {
      const Operand index = argument(0);
      const Operand whole = argument(1);
      const Operand element = argument(2);
      const bool known = !whole.is_register() && !element.is_register() && element.number > 0;
      const Operand count = known ? Operand::integer(whole.number / element.number)
                                  : out_.compute(Op::divide_unsigned, {whole, element}, out_.word());
      const Operand limit = argument(3).number == 0 ? count : out_.compute(Op::add, {count, argument(3)}, out_.word());
      out_.emit(Op::within, {index, limit}).role = name_ == "row" ? Role::row : Role::none;
      out_.define(call_, {index});
    } else if (name_ == "open_index") {
      out_.emit(Op::within, {argument(0), Operand::integer(program::highest(out_.word()))});
      out_.define(call_, {argument(0)});
    } else if (name_ == "value" || name_ == "signed_shift") {
      out_.produce(call_, Op::copy, {argument(0)});
    } else if (name_ == "count") {
      const Operand too_far = Operand::integer(64);
      const Operand count = out_.compute(Op::copy, {argument(0)}, 64);
      out_.when(out_.compute(Op::less_unsigned, {too_far, count}, 64),
                [&] { out_.assign(count, Op::copy, {too_far}); });
      out_.define(call_, {count});
    } else if (name_ == "operand" || name_ == "operand_end") {
      const int64_t expression = argument(0).number;
      program::Instruction& bracket = out_.emit(Op::sequence);
      bracket.role = name_ == "operand" ? Role::next : Role::last;
      bracket.offset = expression;
    } else if (name_ == "unsequenced") {
      throw Unsupported{"an expression that changes a variable, and uses it in no defined order,"};
    } else if (name_ == "rivals") {
      expect_access(argument(0).number, argument(1).number);
      expect_access(argument(1).number, argument(0).number);
    } else if (name_ == "access") {
      check_access(out_.unsequenced[argument(0).number], argument(1), argument(2));
    } else if (name_ == "sign") {
      out_.define(call_, {out_.call_model("__cairn_any_of_sign", arguments(0), 32)});
    } else if (name_ == "literal") {
      out_.define(call_, {out_.call_model("__cairn_place_literal", arguments(0), out_.word())});
    } else if (name_ == "va_arg") {
      out_.define(call_, {out_.call_model("__cairn_next_argument", arguments(0), out_.word())});
    } else {
      return false;
    }
    return true;
  }

  Builder& out_;
  const llvm::CallBase& call_;
  llvm::StringRef name_;
};

}  // namespace

bool lower_built_in(Builder& out, const llvm::CallBase& call) {
  llvm::StringRef name = callee_of(call)->getName();
  if (!callee_of(call)->isDeclaration()) return false;
  if (name == "alloca" && call.arg_size() == 1 && call.getType()->isPointerTy()) {
    program::Instruction& local = out.produce(call, Op::local, {out.operand(*call.getArgOperand(0))});
    local.role = Role::dynamic;
    local.offset = out.word() / 4;
    return true;
  }
  return name.consume_front("__cairn_") && BuiltIn(out, call, name).lower();
}

bool asks_for_proving(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&value);
  return call != nullptr && call->getCalledOperand()->getName() == "__cairn_proving";
}

}  // namespace cairn::cc
