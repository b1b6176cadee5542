// From the bytecodes of one method to a function of the IR.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "frontend/java/opcodes.hpp"
#include "frontend/java/runtime.hpp"

namespace cairn::frontend {

using program::Op;
using program::Operand;
using enum jvm::Opcode;

namespace {

constexpr std::string_view kAssertionError = "java/lang/AssertionError";

/// Whether a parameter is a reference to anything but a string.
bool takes_objects(std::string_view descriptor) {
  ptrdiff_t strings = 0;
  for (size_t at = 0; (at = descriptor.find("Ljava/lang/String;", at)) != std::string_view::npos; ++at) ++strings;
  return std::ranges::count(kinds_in(descriptor), 'L') > strings;
}

/// The bytecodes are translated in the order in which control reaches them, which gives the depth of the stack at each.
class MethodLowering {
 public:
  MethodLowering(Linker& linker, const ClassFile& owner, const ClassFile::Member& method, std::set<uint32_t>& borrowed)
      : linker_(linker),
        owner_(owner),
        method_(method),
        borrowed_(borrowed),
        out_(method.name == "<init>" ? owner.name : method.name) {}

  program::Function run() {
    const std::string kinds = (method_.is_static ? "" : "L") + kinds_in(method_.descriptor);
    for (size_t i = 0; i + 1 < kinds.size(); ++i) out_.add_register(64, kinds[i] == 'L');
    out_.function.parameters = count(out_.function.registers);
    out_.function.position = out_.position = position_at(0);
    guarded([&] {
      if (method_.catches) throw NoModel{"a method that catches exceptions"};
      if (kinds.find_first_of("JDF") != std::string::npos) throw NoModel{"a long or floating-point number"};
      for (uint32_t i = 0; i < out_.function.parameters; ++i) {
        if (linker_.settings.binds_in_steps) out_.emit(Op::observe);
        store_variable(i, Operand::reg(i), kinds[i] == 'L');
        out_.function.registers[i].type = integer_type(kinds[i]);
      }
      jump(0);
    });
    const std::vector<program::Instruction> prologue = std::exchange(out_.function.code, {});
    while (!pending_.empty()) {
      start_ = next_ = pending_.back();
      pending_.pop_back();
      depth_ = depths_.at(start_);
      out_.position = position_at(start_);
      if (depth_ == 0) out_.emit(Op::observe);
      guarded([&] {
        if (lower(byte())) jump(next_);
      });
      pieces_[start_] = std::exchange(out_.function.code, {});
    }
    assemble(prologue);
    return std::move(out_.function);
  }

 private:
  template <class Work>
  void guarded(const Work& work) {
    try {
      work();
    } catch (const NoModel& missing) {
      out_.function.code.clear();
      out_.emit(Op::unsupported).text = missing.construct;
    }
  }

  /// Until now, the target of a jump was a place in the bytecode, and that of a branch a place in its piece.
  void assemble(const std::vector<program::Instruction>& prologue) {
    std::vector<program::Instruction>& code = out_.function.code = prologue;
    std::map<uint32_t, uint32_t> starts;
    for (auto& [start, piece] : pieces_) {
      if (code.back().op == Op::jump && code.back().target == start) code.pop_back();
      const uint32_t base = starts[start] = count(code);
      for (program::Instruction& instruction : piece) {
        if (instruction.op == Op::branch) instruction.target += base, instruction.otherwise += base;
        code.push_back(std::move(instruction));
      }
    }
    for (program::Instruction& instruction : code) {
      if (instruction.op == Op::jump) instruction.target = starts.at(instruction.target);
    }
    program::enter_loops_by_jumps(out_.function);
  }

  program::Position position_at(uint32_t place) {
    const auto after = std::ranges::upper_bound(method_.lines, std::pair(place, UINT32_MAX));
    return {file_, after == method_.lines.begin() ? 0 : std::prev(after)->second, 0};
  }

  uint8_t byte() {
    linker_.budget.tick(4);
    if (next_ >= method_.code.size()) throw NoModel{"code that runs past its end"};
    return method_.code[next_++];
  }
  int32_t signed_bytes(int size) {
    int32_t value = static_cast<int8_t>(byte());  // NOLINT(bugprone-signed-char-misuse): the sign is wanted
    while (--size > 0) value = static_cast<int32_t>(static_cast<uint32_t>(value) << 8U | byte());
    return value;
  }
  const ClassFile::Constant& constant(int size) {
    const uint32_t index = signed_bytes(size) & (size == 1 ? 0xFFU : 0xFFFFU);
    if (index >= owner_.constants.size()) throw NoModel{"a constant that does not exist"};
    return owner_.constants[index];
  }
  const ClassFile::Constant& reference(ClassFile::Constant::Kind kind) {
    const ClassFile::Constant& found = constant(2);
    if (found.kind != kind) throw NoModel{"a constant of the wrong kind"};
    return found;
  }

  Operand stack_at(uint32_t depth) {
    while (stack_.size() <= depth) stack_.push_back(out_.add_register(64));
    return stack_[depth];
  }
  Operand pushed() { return stack_at(depth_++); }
  Operand popped() {
    if (depth_ == 0) throw NoModel{"code that takes from an empty stack"};
    return stack_at(--depth_);
  }
  void push(Operand value) { out_.assign(pushed(), Op::copy, {value}); }

  Operand named(uint32_t slot, const std::string& name) {
    const auto [entry, added] = registers_.try_emplace({slot, name});
    if (added) entry->second = out_.add_register(64, false, name);
    return entry->second;
  }
  /// A slot that several variables share has no name, and each of them has a copy.
  Operand slot_register(uint32_t slot) {
    linker_.budget.tick(method_.variables.size() / 16);
    std::set<std::string_view> names;
    for (const ClassFile::Variable& variable : method_.variables) {
      if (variable.slot == slot) names.insert(variable.name);
    }
    if (slot == 0 && !method_.is_static && names.empty()) names.insert("this");
    return named(slot, std::string(names.size() == 1 && !borrowed_.contains(slot) ? *names.begin() : ""));
  }
  void store_variable(uint32_t slot, Operand value, bool pointer) {
    std::vector<Operand> targets{slot_register(slot)};
    bool is_listed = method_.variables.empty();
    for (const ClassFile::Variable& variable : method_.variables) {
      const bool covers = variable.slot == slot && variable.start <= next_ && next_ <= variable.end;
      is_listed = is_listed || covers;
      if (covers && named(slot, variable.name).index != targets[0].index) targets.push_back(named(slot, variable.name));
    }
    if (!is_listed && linker_.settings.scopes_end) borrowed_.insert(slot);
    for (const Operand& target : targets) {
      if (pointer) out_.function.registers[target.index].pointer = true;
      if (target.index != value.index) out_.assign(target, Op::copy, {value});
    }
  }

  void end_scopes(uint32_t target) {
    const auto covers = [](const ClassFile::Variable& variable, uint32_t place) {
      return variable.start <= place && place < variable.end;
    };
    for (const ClassFile::Variable& variable : method_.variables) {
      const auto goes_on = [&](const ClassFile::Variable& other) {
        return other.slot == variable.slot && other.name == variable.name && covers(other, target);
      };
      if (covers(variable, start_) && !covers(variable, target) && std::ranges::none_of(method_.variables, goes_on))
        out_.assign(named(variable.slot, variable.name), Op::undefine, {});
    }
  }

  void jump(uint32_t target) {
    if (linker_.settings.scopes_end) end_scopes(target);
    const auto [entry, added] = depths_.try_emplace(target, depth_);
    if (entry->second != depth_) throw NoModel{"code whose stack has no fixed depth"};
    if (added) pending_.push_back(target);
    out_.emit(Op::jump).target = target;
  }
  void jump_if(Op op, Operand a, Operand b, uint32_t target) {
    out_.when(out_.compute(op, {a, b}, 64), [&] {
      out_.function.code.back().role = program::Role::condition;
      jump(target);
    });
  }

  void lower_condition(unsigned relation, bool with_zero) {
    Operand b = with_zero ? Operand::integer(0) : popped();
    Operand a = popped();
    if (relation == 3 || relation == 4) std::swap(a, b);
    constexpr std::array kRelations = {Op::equal, Op::unequal, Op::less, Op::at_most, Op::less, Op::at_most};
    jump_if(kRelations[relation], a, b, start_ + signed_bytes(2));
  }

  void lower_switch(bool table) {
    const Operand subject = popped();
    next_ = (next_ + 3) / 4 * 4;
    const uint32_t otherwise = start_ + signed_bytes(4);
    const int64_t first = table ? signed_bytes(4) : 1;
    for (int64_t i = first, last = signed_bytes(4); i <= last; ++i) {
      const Operand value = Operand::integer(table ? i : signed_bytes(4));
      jump_if(Op::equal, subject, value, start_ + signed_bytes(4));
    }
    jump(otherwise);
  }

  bool lower_arithmetic(uint8_t opcode) {
    static const std::map<uint8_t, Op> kOperations = {
        {iadd, Op::add},       {isub, Op::subtract},   {imul, Op::multiply},    {idiv, Op::divide},
        {irem, Op::remainder}, {ishl, Op::shift_left}, {ishr, Op::shift_right}, {iushr, Op::shift_right_unsigned},
        {iand, Op::bit_and},   {ior, Op::bit_or},      {ixor, Op::bit_xor}};
    if (!kOperations.contains(opcode)) return false;
    Operand b = popped();
    const Operand a = popped();
    if (opcode >= ishl && opcode <= iushr) b = out_.compute(Op::bit_and, {b, Operand::integer(31)}, 32);
    if (opcode == idiv || opcode == irem) {
      push(runtime_.divide(kOperations.at(opcode), a, b));
    } else {
      out_.assign(pushed(), kOperations.at(opcode), {a, b}, 32);
    }
    return true;
  }

  void require_initialised(const std::string& type) const {
    if (linker_.needs_initialising(type)) throw NoModel{"the static initialiser of " + type};
  }

  void lower_field(uint8_t opcode) {
    const ClassFile::Constant& field = reference(ClassFile::Constant::Kind::field);
    if (opcode == getstatic && (field.name == "$assertionsDisabled" || field.owner == "java/lang/System")) {
      push(field.owner == "java/lang/System" ? runtime_.stream(field.name) : Operand::integer(0));
      return;
    }
    const bool is_static = opcode <= putstatic;
    if (is_static) require_initialised(field.owner);
    const uint32_t place = is_static ? linker_.global(field) : linker_.field_offset(field);
    if (place == kNone || field.descriptor.find_first_of("JDF") == 0)
      throw NoModel{"the field " + field.owner + "." + field.name};
    const bool stores = opcode == putstatic || opcode == putfield;
    const Operand value = stores ? popped() : Operand();
    const Operand base = is_static ? Operand{Operand::Kind::global, place} : popped();
    (stores ? out_.emit(Op::store, {base, value}, 64) : out_.assign(pushed(), Op::load, {base}, 64)).offset =
        is_static ? 0 : place;
  }

  /// A call on null is a fault even if the method has no model.
  bool lower_call(uint8_t opcode) {
    const ClassFile::Constant& method = reference(ClassFile::Constant::Kind::method);
    if (opcode == invokeinterface) next_ += 2;
    const std::string kinds = (opcode == invokestatic ? "" : "L") + kinds_in(method.descriptor);
    std::vector<Operand> arguments(kinds.size() - 1);
    for (size_t i = arguments.size(); i-- > 0;) arguments[i] = popped();
    const uint32_t start = out_.next_pc();
    try {
      if (kinds.find_first_of("JDF") != std::string::npos) throw NoModel{"a long or floating-point number"};
      const Operand result = call(opcode, method, arguments);
      if (kinds.back() != 'V') push(result);
      return true;
    } catch (const NoModel& missing) {
      out_.function.code.resize(start);
      if (opcode == invokevirtual || opcode == invokeinterface) runtime_.require_non_null(arguments[0]);
      out_.emit(Op::unsupported).text = missing.construct;
      return false;
    }
  }

  Operand call(uint8_t opcode, const ClassFile::Constant& method, const std::vector<Operand>& arguments) {
    const bool prints =
        opcode == invokevirtual && method.owner == "java/io/PrintStream" && method.name.starts_with("print") &&
        (method.descriptor.find_first_of("L[") == std::string::npos || method.descriptor == "(Ljava/lang/String;)V");
    if (prints) runtime_.require_non_null(arguments[0]);
    if (prints || ((method.owner == kJavaObject || method.owner == kJavaRecord) && method.name == "<init>")) return {};
    if (method.owner == kJavaString && method.name == "valueOf" && method.descriptor.find('[') == std::string::npos) {
      if (takes_objects(method.descriptor)) require_plain_strings();
      return runtime_.string();
    }
    if (method.owner == "java/lang/Class" && method.name == "desiredAssertionStatus") return Operand::integer(1);
    if (const std::optional<Operand> result = runtime_.call_library(method, arguments)) return *result;
    if (opcode == invokestatic) require_initialised(method.owner);

    const Hierarchy::Body named = linker_.types.declared(method);
    const bool is_virtual = (opcode == invokevirtual || opcode == invokeinterface) &&
                            (named.method == nullptr || named.method->access != Access::own_class);
    // Of the library's classes, only these two have subclasses with a model.
    const bool has_objects = opcode == invokeinterface || linker_.types.classes().contains(method.owner) ||
                             method.owner == kJavaObject || method.owner == "java/lang/Number";
    if (is_virtual && has_objects &&
        (opcode == invokeinterface || named.method == nullptr || named.method->code.empty() ||
         linker_.types.is_overridden(method)))
      return runtime_.call_virtually(method, arguments);
    const uint32_t function = linker_.function(named);
    if (function == kNone)
      throw NoModel{"a call of " + method.owner + "." + method.name + ", which has no body in the program,"};
    if (opcode != invokestatic && method.name != "<init>") out_.compute(Op::load, {arguments[0]}, 64);
    return runtime_.call(function, method, arguments);
  }

  /// The constructor, if the code at `place` completes an AssertionError and throws it.
  const ClassFile::Constant* assertion_failure_at(uint32_t place) const {
    const std::string& code = method_.code;
    const auto at = [&](uint32_t offset) { return static_cast<uint8_t>(code[place + offset]); };
    if (size_t{place} + 3 >= code.size() || at(0) != invokespecial || at(3) != athrow) return nullptr;
    const size_t index = size_t{at(1)} << 8U | at(2);
    const bool fits = index < owner_.constants.size() && owner_.constants[index].owner == kAssertionError;
    return fits ? &owner_.constants[index] : nullptr;
  }

  bool fail_assertion() {
    out_.emit(Op::error).text = "__assert_fail";
    return false;
  }

  /// Nothing is known of a string, but that it can be the message of an assertion without running any code.
  bool push_string() {
    if (assertion_failure_at(next_) != nullptr) return fail_assertion();
    push(runtime_.string());
    return true;
  }

  bool lower_constant(const ClassFile::Constant& value) {
    if (value.kind == ClassFile::Constant::Kind::string) return push_string();
    push(value.kind == ClassFile::Constant::Kind::integer ? Operand::integer(value.number)
                                                          : out_.compute(Op::opaque, {}, 64));
    return true;
  }

  bool lower_concatenation() {
    const ClassFile::Constant& site = reference(ClassFile::Constant::Kind::call_site);
    next_ += 2;
    const std::string kinds = kinds_in(site.descriptor);
    if (site.name != "makeConcatWithConstants" || !site.descriptor.ends_with(")Ljava/lang/String;"))
      throw NoModel{"a lambda, or another call that is linked at run time,"};
    if (kinds.find_first_of("JDF") != std::string::npos) throw NoModel{"a long or floating-point number"};
    if (takes_objects(site.descriptor)) require_plain_strings();
    for (size_t i = 1; i < kinds.size(); ++i) popped();
    return push_string();
  }

  void require_plain_strings() const {
    if (linker_.overrides_to_string()) throw NoModel{"a string that may come from the program's toString"};
  }

  void lower_new() {
    const std::string& type = reference(ClassFile::Constant::Kind::type).owner;
    // Only its constructor can use it, where the run ends.
    if (type == kAssertionError) return push(Operand::integer(0));
    require_initialised(type);
    push(runtime_.new_object(type));
  }

  /// To a byte, a char or a short.
  Operand narrowed(Operand value, char kind) {
    const uint8_t bits = integer_type(kind).bits;
    const Operand low = out_.compute(Op::truncate, {value}, bits);
    if (kind != 'C') return low;
    const Operand wide = out_.add_register(64);
    out_.assign(wide, Op::zero_extend, {low}, bits);
    return wide;
  }

  void lower_new_array(uint8_t opcode) {
    // From the code 4 on.
    constexpr std::string_view kPrimitives = "ZCFDBSIJ";
    std::string type;
    if (opcode == newarray) {
      const size_t code = byte() - size_t{4};
      if (code >= kPrimitives.size()) throw NoModel{"an array of a malformed type"};
      type = {'[', kPrimitives[code]};
    } else {
      type = reference(ClassFile::Constant::Kind::type).owner;
      if (opcode == anewarray) type = type.starts_with('[') ? "[" + type : "[L" + type + ";";
    }
    std::vector<Operand> lengths(opcode == multianewarray ? byte() : 1);
    for (size_t i = lengths.size(); i-- > 0;) lengths[i] = popped();
    push(runtime_.new_array(type, lengths));
  }

  bool lower_array(uint8_t opcode) {
    if (opcode == iaload || (opcode >= aaload && opcode <= saload)) {
      const Operand index = popped();
      push(runtime_.element(popped(), index, opcode == aaload));
    } else if (opcode == iastore || (opcode >= aastore && opcode <= sastore)) {
      const Operand value = opcode >= bastore ? narrowed(popped(), "BCS"[opcode - bastore]) : popped();
      const Operand index = popped();
      runtime_.set_element(popped(), index, value, opcode == aastore);
    } else if (opcode == newarray || opcode == anewarray || opcode == multianewarray) {
      lower_new_array(opcode);
    } else if (opcode == arraylength) {
      push(runtime_.length_of(popped()));
    } else {
      return false;
    }
    return true;
  }

  /// No value on the stack takes two places, since those that would are not supported.
  bool lower_shuffle(uint8_t opcode) {
    // What is left on the stack, where `a` is the top, `b` is below it, and so on.
    struct Shuffle {
      size_t taken;
      std::string_view left;
    };
    static const std::map<uint8_t, Shuffle> kShuffles = {
        {pop, {1, ""}},        {pop2, {2, ""}},     {dup, {1, "aa"}}, {dup_x1, {2, "aba"}},
        {dup_x2, {3, "acba"}}, {dup2, {2, "baba"}}, {swap, {2, "ab"}}};
    const auto shuffle = kShuffles.find(opcode);
    if (shuffle == kShuffles.end()) return false;
    const auto [taken, left] = shuffle->second;
    std::vector<Operand> values(taken);
    for (Operand& value : values) value = left.empty() ? popped() : out_.compute(Op::copy, {popped()}, 64);
    for (const char letter : left) push(values[letter - 'a']);
    return true;
  }

  bool lower_variable(uint8_t opcode) {
    for (const auto& [general, first] :
         {std::pair(iload, iload_0), {aload, aload_0}, {istore, istore_0}, {astore, astore_0}}) {
      if (opcode != general && (opcode < first || opcode > first + 3)) continue;
      const uint32_t slot = opcode == general ? byte() : opcode - first;
      general < istore ? push(slot_register(slot)) : store_variable(slot, popped(), general == astore);
      return true;
    }
    return false;
  }

  /// Tells whether control may go on to the next bytecode.
  bool lower(uint8_t opcode) {
    if (opcode == nop || lower_variable(opcode) || lower_arithmetic(opcode) || lower_array(opcode) ||
        lower_shuffle(opcode))
      return true;
    if (opcode <= iconst_5) {
      push(Operand::integer(opcode == aconst_null ? 0 : opcode - iconst_m1 - 1));
    } else if (opcode == bipush || opcode == sipush) {
      push(Operand::integer(signed_bytes(opcode == bipush ? 1 : 2)));
    } else if (opcode == ldc || opcode == ldc_w) {
      return lower_constant(constant(opcode == ldc ? 1 : 2));
    } else if (opcode >= i2b && opcode <= i2s) {
      push(narrowed(popped(), "BCS"[opcode - i2b]));
    } else if (opcode == checkcast) {
      const Operand object = popped();
      runtime_.cast(object, reference(ClassFile::Constant::Kind::type).owner);
      push(object);
    } else if (opcode == instance_of) {
      push(runtime_.is_instance(popped(), reference(ClassFile::Constant::Kind::type).owner));
    } else if (opcode == ineg) {
      const Operand value = popped();
      out_.assign(pushed(), Op::subtract, {Operand::integer(0), value}, 32);
    } else if (opcode == iinc) {
      const uint32_t slot = byte();
      store_variable(slot, out_.compute(Op::add, {slot_register(slot), Operand::integer(signed_bytes(1))}, 32), false);
    } else if ((opcode == if_acmpeq || opcode == if_acmpeq + 1) && linker_.population.is_inspected) {
      const Operand other = popped();
      const Operand same = runtime_.are_same(popped(), other);
      jump_if(opcode == if_acmpeq ? Op::unequal : Op::equal, same, Operand::integer(0), start_ + signed_bytes(2));
    } else if (opcode >= ifeq && opcode < go_to) {
      lower_condition((opcode - ifeq) % 6, opcode < if_icmpeq);
    } else if (opcode == ifnull || opcode == ifnonnull) {
      lower_condition(opcode - ifnull, true);
    } else if (opcode >= getstatic && opcode <= putfield) {
      lower_field(opcode);
    } else if (const ClassFile::Constant* constructor = assertion_failure_at(start_)) {
      if (takes_objects(constructor->descriptor)) require_plain_strings();
      return fail_assertion();
    } else if (opcode >= invokevirtual && opcode <= invokeinterface) {
      return lower_call(opcode);
    } else if (opcode == new_object) {
      lower_new();
    } else if (opcode == invokedynamic) {
      return lower_concatenation();
    } else {
      lower_end(opcode);
      return false;
    }
    return true;
  }

  void lower_end(uint8_t opcode) {
    if (opcode == go_to) {
      jump(start_ + signed_bytes(2));
    } else if (opcode == tableswitch || opcode == lookupswitch) {
      lower_switch(opcode == tableswitch);
    } else if (opcode == ireturn || opcode == areturn) {
      out_.emit(Op::ret, {popped()});
    } else if (opcode == return_void) {
      out_.emit(Op::ret);
    } else {
      throw NoModel{fmt::format("the bytecode {:#04x}", opcode)};
    }
  }

  Linker& linker_;
  const ClassFile& owner_;
  const ClassFile::Member& method_;
  std::set<uint32_t>& borrowed_;  ///< the slots that also hold a variable which the class file does not list
  uint32_t file_ = linker_.file(owner_);
  program::Writer out_;
  Runtime runtime_{linker_, out_};
  std::map<uint32_t, uint32_t> depths_;
  std::vector<uint32_t> pending_;
  std::map<uint32_t, std::vector<program::Instruction>> pieces_;
  std::vector<Operand> stack_;
  std::map<std::pair<uint32_t, std::string>, Operand> registers_;
  uint32_t start_ = 0;
  uint32_t next_ = 0;
  uint32_t depth_ = 0;
};

}  // namespace

program::Function lower_method(Linker& linker, const ClassFile& owner, const ClassFile::Member& method) {
  std::set<uint32_t> borrowed;
  program::Function function = MethodLowering(linker, owner, method, borrowed).run();
  // Which slots need a register apart from their variable's is known only at the end.
  if (!borrowed.empty()) function = MethodLowering(linker, owner, method, borrowed).run();
  return function;
}

}  // namespace cairn::frontend
