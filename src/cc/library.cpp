#include "cc/library.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>

#include "program/arithmetic.hpp"

namespace cairn::cc {

using program::Op;
using program::Operand;

namespace {

bool among(llvm::StringRef name, std::initializer_list<llvm::StringRef> names) {
  return llvm::is_contained(names, name);
}

bool is_error_call(llvm::StringRef name) {
  return among(name, {"reach_error", "__VERIFIER_error", "__assert_fail", "___sl_error"});
}

class LibraryCall {
 public:
  LibraryCall(Builder& out, const llvm::CallBase& call, const std::function<Operand(const llvm::Value&)>& value_of)
      : out_(out), call_(call), value_of_(value_of), name_(callee_of(call)->getName()) {}

  std::optional<Operand> lower() {
    if (has_no_effect(call_)) return std::nullopt;
    if (callee_of(call_)->isIntrinsic()) return intrinsic();
    if (is_error_call(name_)) return end(Op::error);
    if (among(name_, {"exit", "_exit", "_Exit", "abort"})) return end(Op::exit);
    if (among(name_, {"__VERIFIER_assume", "__CPROVER_assume"})) {
      out_.when(is_zero(argument(0)), [&] { out_.emit(Op::cut); });
      return std::nullopt;
    }
    if (name_.starts_with("__VERIFIER_nondet_") && !call_.getType()->isVoidTy()) {
      if (call_.getType()->isFloatingPointTy()) return std::nullopt;
      return input(program::lowest(result_bits()), program::highest(result_bits()));
    }
    if (among(name_, {"rand", "random"})) return input(0, INT32_MAX);
    if (name_ == "getchar") return input(-1, UINT8_MAX);
    if (among(name_, {"scanf", "__isoc99_scanf", "__isoc23_scanf"})) return scan();
    if (name_ == "__errno_location") return out_.symbols.library_global("errno", sizeof(int32_t), false);
    if (name_ == "malloc") return allocate(size_argument(0), [](Operand) {});
    if (name_ == "calloc") return allocate_zeroed();
    if (name_ == "realloc") return reallocate();
    if (name_ == "free") {
      out_.emit(Op::free, {argument(0)});
      return std::nullopt;
    }
    if (among(name_, {"memset", "memcpy", "memmove"})) return transfer(name_ == "memset" ? Op::fill : Op::move);
    without_result();
    return std::nullopt;
  }

 private:
  Operand argument(unsigned index) const {
    if (index >= call_.arg_size()) throw Unsupported{"a call of '" + name_.str() + "' with too few arguments"};
    return value_of_(*call_.getArgOperand(index));
  }
  Operand size_argument(unsigned index) const {
    const Operand size = argument(index);
    if (out_.symbols.bits_of(call_.getArgOperand(index)->getType()) > out_.word())
      throw Unsupported{"a size that is wider than a pointer"};
    return size;
  }
  uint8_t result_bits() const { return out_.symbols.bits_of(call_.getType()); }
  Operand is_zero(Operand value) { return out_.compute(Op::equal, {value, Operand::integer(0)}, out_.word()); }
  Operand input(int64_t low, int64_t high) { return out_.input(result_bits(), low, high, name_.str()); }

  std::optional<Operand> end(Op op) {
    out_.emit(op).text = name_.str();
    return std::nullopt;
  }

  std::optional<Operand> intrinsic() {
    if (llvm::isa<llvm::MemIntrinsic>(call_)) {
      require_no_own_version(name_.split('.').second.split('.').first);
      return transfer(llvm::isa<llvm::MemSetInst>(call_) ? Op::fill : Op::move);
    }
    switch (call_.getIntrinsicID()) {
      case llvm::Intrinsic::trap: return end(Op::exit);
      case llvm::Intrinsic::threadlocal_address:
      case llvm::Intrinsic::expect: return argument(0);
      case llvm::Intrinsic::prefetch: return std::nullopt;
      case llvm::Intrinsic::abs: {
        const Operand result = out_.compute(Op::copy, {argument(0)}, result_bits());
        out_.when(out_.compute(Op::less, {result, Operand::integer(0)}, result_bits()), [&] {
          out_.assign(result, Op::subtract, {Operand::integer(0), result}, result_bits()).no_overflow = true;
        });
        return result;
      }
      case llvm::Intrinsic::stacksave: throw Unsupported{"an array of variable length"};
      case llvm::Intrinsic::vastart: throw Unsupported{"va_start"};
      default: break;
    }
    const auto is_number = [](const llvm::Use& use) { return !use->getType()->isPointerTy(); };
    if (call_.getType()->isFloatingPointTy() && llvm::all_of(call_.args(), is_number)) return std::nullopt;
    throw Unsupported{"the built-in function '" + name_.str() + "'"};
  }

  /// Clang turns a call of `memcpy` into its built-in version even if the program has its own.
  void require_no_own_version(llvm::StringRef name) const {
    const llvm::Function* own = call_.getModule()->getFunction(name);
    const llvm::Function& caller = *call_.getFunction();
    if (own != nullptr && !own->isDeclarationForLinker() && !own->hasLocalLinkage() &&
        !caller.hasFnAttribute("no-builtins") && !caller.hasFnAttribute("no-builtin-" + name.str()))
      throw Unsupported{"a program's own '" + name.str() + "' without the compiler's flag -fno-builtin"};
  }

  Operand transfer(Op op) {
    out_.emit(op, {argument(0), argument(1), size_argument(2)});
    return argument(0);
  }

  template <class Then>
  Operand allocate(Operand size, const Then& then) {
    const Operand block = out_.add_register(out_.word(), true);
    const auto succeed = [&] {
      const bool known = size.kind == Operand::Kind::integer;
      out_.assign(block, Op::allocate, {size}).record =
          known ? out_.symbols.records.of_allocation(call_, size.number) : out_.symbols.records.of_result(call_);
      then(block);
    };
    if (out_.symbols.settings.semantics.allocation_may_fail) {
      out_.assign(block, Op::copy, {Operand::integer(0)});
      out_.when(out_.input(1, 0, 1, name_.str()), succeed);
    } else {
      succeed();
    }
    return block;
  }

  Operand allocate_zeroed() {
    const program::Instruction product{.op = Op::multiply, .bits = out_.word(), .no_overflow = true};
    const Operand a = size_argument(0);
    const Operand b = size_argument(1);
    const auto known = [](Operand factor) { return factor.kind == Operand::Kind::integer && factor.number >= 0; };
    std::optional<int64_t> constant;
    if (known(a) && known(b)) constant = program::calculate(product, a.number, b.number);
    // The product has a sign, so its overflow does not show if both factors seem negative.
    if (!known(a) && !known(b)) {
      out_.when(
          out_.compute(Op::less, {out_.compute(Op::bit_and, {a, b}, out_.word()), Operand::integer(0)}, out_.word()),
          [&] { out_.emit(Op::unsupported).text = "a call of 'calloc' whose size overflows"; });
    }
    const Operand size = constant ? Operand::integer(*constant) : out_.compute(Op::multiply, {a, b}, out_.word());
    if (!constant) out_.function.code.back().no_overflow = true;
    return allocate(size, [&](Operand block) { out_.emit(Op::fill, {block, Operand::integer(0), size}); });
  }

  /// The block always moves, which shows every stale pointer. A size of 0 frees it, as the GNU library does.
  Operand reallocate() {
    const Operand old = argument(0);
    const Operand size = size_argument(1);
    const Operand result = out_.compute(Op::copy, {Operand::integer(0)}, out_.word());
    const Operand present = is_zero(is_zero(old));
    const Operand shrinks_away = out_.compute(Op::bit_and, {present, is_zero(size)}, 1);
    out_.when(shrinks_away, [&] { out_.emit(Op::free, {old}); });
    out_.when(is_zero(shrinks_away), [&] {
      const Operand moved = allocate(size, [&](Operand block) {
        out_.when(present, [&] {
          out_.emit(Op::move_block, {block, old});
          out_.emit(Op::free, {old});
        });
      });
      out_.assign(result, Op::copy, {moved});
    });
    return result;
  }

  llvm::StringRef format(unsigned index) const {
    const auto* global =
        index < call_.arg_size() ? llvm::dyn_cast<llvm::GlobalVariable>(call_.getArgOperand(index)) : nullptr;
    const llvm::Constant* text =
        global != nullptr && global->isConstant() && global->hasInitializer() ? global->getInitializer() : nullptr;
    if (text != nullptr && text->isNullValue()) return "";
    const auto* bytes = llvm::dyn_cast_or_null<llvm::ConstantDataArray>(text);
    if (bytes == nullptr || !bytes->isCString())
      throw Unsupported{"a format of '" + name_.str() + "' that is no literal"};
    return bytes->getAsCString();
  }

  /// Calls `each(modifiers, letter)` for the conversions of a format.
  template <class Each>
  void for_conversions(llvm::StringRef text, const Each& each) const {
    while (text.contains('%')) {
      text = text.split('%').second;
      const llvm::StringRef modifiers =
          text.take_while([](char c) { return llvm::StringRef("-+ #'0123456789.*hlLqjzt").contains(c); });
      text = text.drop_front(modifiers.size());
      const char letter = text.empty() ? '?' : text.front();
      text = text.substr(1);
      if (letter != '%' && !each(modifiers, letter))
        throw Unsupported{"the conversion %" + modifiers.str() + letter + " of '" + name_.str() + "'"};
    }
  }

  void print(unsigned first) {
    unsigned next = first + 1;
    for_conversions(format(first), [&](llvm::StringRef modifiers, char letter) {
      next += modifiers.count('*');
      if (letter == 's' && modifiers.find_first_of(".l") == llvm::StringRef::npos) {
        out_.emit(Op::read_string, {argument(next++)});
        return true;
      }
      return next++ < call_.arg_size() && llvm::StringRef("diouxXcpfFeEgGaA").contains(letter);
    });
  }

  /// The result says how many of the numbers were read.
  Operand scan() {
    std::vector<uint8_t> widths;
    for_conversions(format(0), [&](llvm::StringRef modifiers, char letter) {
      widths.push_back(letter == 'c' ? 8 : modifiers.empty() ? 32 : out_.word());
      return (letter == 'c' && modifiers.empty()) ||
             (among(modifiers, {"", "l", "z"}) && llvm::StringRef("diux").contains(letter));
    });
    const Operand read = input(-1, count(widths));
    // A character matches anything, so only the end of the input stops there.
    if (format(0).ltrim().starts_with("%c")) out_.when(is_zero(read), [&] { out_.emit(Op::cut); });
    for (uint32_t i = 0; i < count(widths); ++i) {
      out_.when(out_.compute(Op::less, {Operand::integer(i), read}, result_bits()), [&] {
        const Operand number =
            out_.input(widths[i], program::lowest(widths[i]), program::highest(widths[i]), name_.str());
        out_.emit(Op::store, {argument(i + 1), number}, widths[i]);
      });
    }
    return read;
  }

  void use_stream(unsigned index) { out_.compute(Op::load, {argument(index)}, 8); }
  bool is_null(unsigned index) const {
    return argument(index).kind == Operand::Kind::integer && argument(index).number == 0;
  }

  /// Output, and other calls whose result is not modelled. What is not listed here has no model at all.
  void without_result() {
    if (name_ == "printf") {
      print(0);
    } else if (name_ == "fprintf") {
      use_stream(0);
      print(1);
    } else if (name_ == "perror") {
      out_.when(argument(0), [&] { out_.emit(Op::read_string, {argument(0)}); });
    } else if (name_ == "puts") {
      out_.emit(Op::read_string, {argument(0)});
    } else if (name_ == "fputs") {
      out_.emit(Op::read_string, {argument(0)});
      use_stream(1);
    } else if (among(name_, {"fputc", "putc"})) {
      use_stream(1);
    } else if (name_ == "fflush") {
      out_.when(argument(0), [&] { use_stream(0); });
    } else if (!among(name_, {"putchar", "srand", "srandom", "clock", "sleep", "usleep"}) &&
               !(name_ == "time" && is_null(0))) {
      throw Unsupported{"a call of '" + name_.str() + "', which the program does not define,"};
    }
  }

  Builder& out_;
  const llvm::CallBase& call_;
  const std::function<Operand(const llvm::Value&)>& value_of_;
  llvm::StringRef name_;
};

}  // namespace

const llvm::Function* callee_of(const llvm::CallBase& call) {
  return llvm::dyn_cast<llvm::Function>(call.getCalledOperand());
}

bool is_debugging_aid(const llvm::Function& function) {
  const llvm::StringRef name = function.getName();
  return function.isDeclaration() && !is_error_call(name) && (name == "__VERIFIER_plot" || name.starts_with("___sl_"));
}

bool has_no_effect(const llvm::CallBase& call) {
  return callee_of(call) != nullptr && is_debugging_aid(*callee_of(call));
}

bool is_library_function(const llvm::Function& function) {
  return function.isDeclaration() || is_error_call(function.getName());
}

std::optional<Operand> lower_library_call(Builder& out, const llvm::CallBase& call,
                                          const std::function<Operand(const llvm::Value&)>& value_of) {
  return LibraryCall(out, call, value_of).lower();
}

}  // namespace cairn::cc
