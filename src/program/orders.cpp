#include "program/orders.hpp"

#include <algorithm>
#include <bitset>
#include <map>

#include "program/effects.hpp"
#include "program/threads.hpp"
#include "program/writer.hpp"

namespace cairn::program {

namespace {

/// Four calls that all conflict have so many orders.
constexpr size_t kMostOrders = 24;
constexpr size_t kMostPieces = 256;

/// For each piece, all those that come before it.
using Precedence = std::vector<std::bitset<kMostPieces>>;

struct Stretch {
  uint32_t first;
  uint32_t end;
};

/// Code that is entered at its first instruction, and left at its end.
struct Piece {
  Stretch code;
  std::map<int64_t, uint32_t> operands;          ///< for each expression that it lies in, which operand
  std::vector<std::pair<Effect, bool>> effects;  ///< and whether each is that of a call
  std::set<uint32_t> read;
  std::set<uint32_t> written;
  bool passive = true;   ///< It only computes and loads.
  bool between = false;  ///< It lies between two operands of the outermost expression.
};

bool is_bracket(const Instruction& instruction) { return instruction.op == Op::sequence; }

class Expression {
 public:
  Expression(const Program& program, uint32_t function, const Effects& effects, Stretch code)
      : source_(program.functions[function]), function_(function), effects_(effects), code_(code) {
    cut();
    if (movable_ && pieces_.size() <= kMostPieces) {
      orient(precedence());
    } else {
      complete_ = !has_conflicts();
    }
  }

  /// As lists of stretches, without the compiler's own.
  std::vector<std::vector<Stretch>> other_orders() const {
    return {orders_.begin() + (orders_.empty() ? 0 : 1), orders_.end()};
  }
  bool is_complete() const { return complete_; }

 private:
  /// Between which instructions a jump passes.
  std::vector<bool> crossed() {
    std::vector<bool> result(code_.end - code_.first + 1);
    for (uint32_t pc = 0; pc < count(source_.code); ++pc) {
      const bool inside = pc >= code_.first && pc < code_.end;
      if (inside && source_.code[pc].op == Op::ret) movable_ = false;
      for (const uint32_t target : {source_.code[pc].target, source_.code[pc].otherwise}) {
        const bool arrives = target > code_.first && target < code_.end;
        if (target == kNone || (!inside && !arrives)) continue;
        if (inside != arrives) {
          movable_ = false;
          continue;
        }
        for (uint32_t point = std::min(pc, target) + 1; point < std::max(pc + 1, target); ++point)
          result[point - code_.first] = true;
      }
    }
    return result;
  }

  void cut() {
    const std::vector<bool> joined = crossed();
    std::map<int64_t, uint32_t> open;
    uint32_t operands = 0;
    bool is_in_section = false;  // An atomic operation is one piece, and counts as a call.
    for (uint32_t pc = code_.first; pc < code_.end; ++pc) {
      const Instruction& instruction = source_.code[pc];
      if ((!joined[pc - code_.first] || !movable_) && !is_in_section)
        pieces_.push_back({.code = {pc, pc}, .operands = open, .between = open.empty()});
      if (is_bracket(instruction) && instruction.role == Role::next) open[instruction.offset] = operands++;
      if (is_bracket(instruction) && instruction.role == Role::last) open.erase(instruction.offset);
      Piece& piece = pieces_.back();
      piece.code.end = pc + 1;
      const Effect effect = effects_.of(function_, instruction);
      if (!is_in_section && (effect.may_fail || effect.may_end_run || !effect.reads.empty() || !effect.writes.empty()))
        piece.effects.emplace_back(effect, instruction.op == Op::call || instruction.op == Op::thread);
      is_in_section = (is_in_section || is_sync(instruction, Sync::weak) || is_sync(instruction, Sync::begin)) &&
                      !is_sync(instruction, Sync::finish);
      for (const Operand& operand : instruction.operands) {
        if (operand.is_register()) piece.read.insert(operand.index);
      }
      for (uint32_t i = 0; i < instruction.results; ++i) piece.written.insert(instruction.result + i);
      if (instruction.op > Op::load && instruction.op < Op::jump && instruction.op != Op::local &&
          !is_bracket(instruction))
        piece.passive = false;
    }
  }

  static bool are_parallel(const Piece& a, const Piece& b) {
    return std::ranges::any_of(a.operands, [&](const auto& operand) {
      const auto other = b.operands.find(operand.first);
      return other != b.operands.end() && other->second != operand.second;
    });
  }

  /// How many effects of `a` conflict with some of `b`. Without a call, a conflict is undefined and no choice.
  size_t conflicts(const Piece& a, const Piece& b) const {
    if (!are_parallel(a, b)) return 0;
    return std::ranges::count_if(a.effects, [&](const auto& own) {
      return std::ranges::any_of(b.effects, [&](const auto& other) {
        return (own.second || other.second) && effects_.conflict(function_, own.first, other.first);
      });
    });
  }

  bool has_conflicts() const {
    return std::ranges::any_of(pieces_, [&](const Piece& a) {
      return std::ranges::any_of(pieces_, [&](const Piece& b) { return conflicts(a, b) > 0; });
    });
  }

  static bool must_precede(const Piece& early, const Piece& late) {
    const auto meet = [](const std::set<uint32_t>& a, const std::set<uint32_t>& b) {
      return std::ranges::any_of(a, [&](uint32_t reg) { return b.contains(reg); });
    };
    if (meet(early.written, late.read) || meet(early.written, late.written) || meet(early.read, late.written))
      return true;
    if (are_parallel(early, late) || (early.between && !late.between)) return false;
    const auto is_idle = [](const Piece& piece) { return piece.passive && piece.effects.empty(); };
    return !(early.passive && late.passive) && !is_idle(early) && !is_idle(late);
  }

  static void add_edge(Precedence& before, size_t early, size_t late) {
    auto gained = before[early];
    gained.set(early);
    for (size_t piece = 0; piece < before.size(); ++piece) {
      if (piece == late || before[piece][late]) before[piece] |= gained;
    }
  }

  Precedence precedence() {
    Precedence before(pieces_.size());
    for (size_t late = 0; late < pieces_.size(); ++late) {
      for (size_t early = 0; early < late; ++early) {
        const Piece& a = pieces_[early];
        const Piece& b = pieces_[late];
        if (must_precede(a, b)) (before[late] |= before[early]).set(early);
        const size_t own = conflicts(a, b);
        if (own > 0) conflicting_.emplace_back(early, late);
        // Nothing is ever placed within a piece.
        if (own > 1 || conflicts(b, a) > 1) complete_ = false;
      }
    }
    return before;
  }

  void orient(const Precedence& before) {
    if (orders_.size() == kMostOrders) {
      complete_ = false;
      return;
    }
    for (const auto& [early, late] : conflicting_) {
      if (before[late][early] || before[early][late]) continue;
      for (const bool swapped : {false, true}) {
        Precedence more = before;
        add_edge(more, swapped ? late : early, swapped ? early : late);
        orient(more);
      }
      return;
    }
    std::vector<Stretch>& order = orders_.emplace_back();
    for (std::bitset<kMostPieces> done; order.size() < pieces_.size();) {
      size_t next = 0;
      while (done[next] || (before[next] & ~done).any()) ++next;
      done.set(next);
      order.push_back(pieces_[next].code);
    }
  }

  const Function& source_;
  uint32_t function_;
  const Effects& effects_;
  Stretch code_;
  std::vector<Piece> pieces_;
  std::vector<std::pair<size_t, size_t>> conflicting_;
  std::vector<std::vector<Stretch>> orders_;
  bool movable_ = true;
  bool complete_ = true;
};

class Speller {
 public:
  Speller(Program& program, uint32_t function, const Effects& effects)
      : program_(program), number_(function), function_(program.functions[function]), effects_(effects) {}

  void run() {
    std::map<int64_t, Stretch> expressions = pending();
    while (!expressions.empty()) {
      const Stretch code = next_of(expressions);
      const Expression expression(program_, number_, effects_, code);
      const std::vector<std::vector<Stretch>> orders = expression.other_orders();
      const bool matters = !orders.empty() || !expression.is_complete();
      for (const auto& [name, inner] : expressions) {
        if (inner.first >= code.first && inner.end <= code.end) settle(name, inner, matters);
      }
      if (matters) add_copies(code, orders, expression.is_complete());
      expressions = pending();
    }
    std::vector<bool> unused;
    unused.reserve(function_.code.size());
    for (const Instruction& instruction : function_.code)
      unused.push_back(is_bracket(instruction) && instruction.role == Role::none);
    remove_instructions(function_, unused);
  }

 private:
  std::map<int64_t, Stretch> pending() const {
    std::map<int64_t, Stretch> expressions;
    for (uint32_t pc = 0; pc < count(function_.code); ++pc) {
      const Instruction& instruction = function_.code[pc];
      if (is_bracket(instruction) && instruction.offset != 0)
        expressions.try_emplace(instruction.offset, Stretch{pc, pc}).first->second.end = pc + 1;
    }
    return expressions;
  }

  /// Whether the inner expression lies on one side of a condition within the outer one.
  bool is_conditional(Stretch inner, Stretch outer) const {
    for (uint32_t pc = outer.first; pc < inner.first; ++pc) {
      for (const uint32_t target : {function_.code[pc].target, function_.code[pc].otherwise}) {
        if (target != kNone && target > inner.first) return true;
      }
    }
    return false;
  }

  /// An outermost expression, unless one of its conditional parts has to come first.
  Stretch next_of(const std::map<int64_t, Stretch>& expressions) const {
    std::vector<Stretch> sorted;
    sorted.reserve(expressions.size());
    for (const auto& [name, code] : expressions) sorted.push_back(code);
    std::ranges::sort(sorted, {}, &Stretch::first);
    Stretch chosen = sorted[0];
    for (const Stretch code : sorted) {
      if (code.first > chosen.first && code.end <= chosen.end && is_conditional(code, chosen)) chosen = code;
    }
    return chosen;
  }

  /// Gives the brackets the roles that runs read, or none if they are to go. An operand that never returns has no end.
  void settle(int64_t name, Stretch code, bool kept) {
    const bool closed = function_.code[code.end - 1].role == Role::last;
    for (uint32_t pc = code.first; pc < code.end; ++pc) {
      Instruction& bracket = function_.code[pc];
      if (!is_bracket(bracket) || bracket.offset != name) continue;
      bracket.offset = 0;
      if (pc == code.first) bracket.role = Role::first;
      if (pc + 1 == code.end && closed) bracket.role = Role::closed;
      if (!kept || bracket.role == Role::last) bracket.role = Role::none;
    }
  }

  void add_copies(Stretch own, const std::vector<std::vector<Stretch>>& orders, bool complete) {
    Writer out;
    out.function = function_;
    out.function.code.resize(own.first);
    out.position = function_.code[own.first].position;
    if (!complete) out.emit(Op::sequence).role = Role::incomplete;
    const Operand chosen = out.input(8, 0, count(orders), "order of evaluation", Choice::order);
    std::vector<uint32_t> exits;
    for (uint32_t number = 0; number < count(orders); ++number) {
      out.when(out.compute(Op::equal, {chosen, Operand::integer(number + 1)}, 8), [&] {
        for (const Stretch piece : orders[number]) copy(piece, out);
        exits.push_back(out.next_pc());
        out.emit(Op::jump);
      });
    }
    const uint32_t shift = out.next_pc() - own.first;
    const auto relocate = [&](Instruction& instruction) {
      for (uint32_t* target : {&instruction.target, &instruction.otherwise}) {
        if (*target != kNone && *target > own.first) *target += shift;
      }
    };
    std::for_each_n(out.function.code.begin(), own.first, relocate);
    for (uint32_t pc = own.first; pc < count(function_.code); ++pc)
      relocate(out.function.code.emplace_back(function_.code[pc]));
    for (const uint32_t exit : exits) out.function.code[exit].target = own.end + shift;
    function_ = std::move(out.function);
  }

  void copy(Stretch piece, Writer& out) const {
    const uint32_t shift = out.next_pc() - piece.first;
    for (uint32_t pc = piece.first; pc < piece.end; ++pc) {
      Instruction& instruction = out.function.code.emplace_back(function_.code[pc]);
      if (is_bracket(instruction) && instruction.role != Role::incomplete) instruction.role = Role::none;
      for (uint32_t* target : {&instruction.target, &instruction.otherwise}) {
        if (*target != kNone) *target += shift;
      }
    }
  }

  const Program& program_;
  uint32_t number_;
  Function& function_;
  const Effects& effects_;
};

}  // namespace

void spell_out_orders(Program& program) {
  std::optional<Effects> effects;
  for (uint32_t function = 0; function < count(program.functions); ++function) {
    if (std::ranges::none_of(program.functions[function].code, is_bracket)) continue;
    if (!effects) effects.emplace(program);
    Speller(program, function, *effects).run();
  }
}

}  // namespace cairn::program
