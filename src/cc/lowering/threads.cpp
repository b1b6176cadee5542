#include "cc/lowering/threads.hpp"

#include <llvm/IR/Instructions.h>

#include "cc/lowering/atomics.hpp"
#include "cc/lowering/calls.hpp"
#include "cc/source/shared_accesses.hpp"
#include "program/threads.hpp"

namespace cairn::cc {

using program::Op;
using program::Operand;
using program::Sync;

namespace {

Operand thread_slot(Builder& out, int64_t number) {
  const Operand address = out.add_register(out.word(), true);
  out.assign(address, Op::thread, {Operand::integer(number)}).offset = static_cast<int64_t>(Sync::slot);
  return address;
}

bool is_sequentially_consistent(const llvm::Instruction& instruction) {
  constexpr llvm::AtomicOrdering kStrongest = llvm::AtomicOrdering::SequentiallyConsistent;
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) return load->getOrdering() == kStrongest;
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) return store->getOrdering() == kStrongest;
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
    return update->getOrdering() == kStrongest;
  const auto& exchange = llvm::cast<llvm::AtomicCmpXchgInst>(instruction);
  return exchange.getSuccessOrdering() == kStrongest && exchange.getFailureOrdering() == kStrongest;
}

void claim_bit_fields(Builder& out, const llvm::Instruction& access) {
  const std::optional<Location> location = location_around(access);
  if (!location) return;
  const Operand start = out.add_register(out.word(), true);
  out.assign(start, Op::index,
             {out.operand(*llvm::getLoadStorePointerOperand(&access)), Operand::integer(location->from)})
      .offset = 1;
  out.emit(Op::probe, {start, Operand::integer(location->size)}).role =
      llvm::isa<llvm::StoreInst>(access) ? program::Role::as_written : program::Role::as_read;
}

/// The last thread ends the program.
void end_thread(Builder& out, Operand result) {
  const auto uses = [&](const char* name) { return out.symbols.module.getFunction(name) != nullptr; };
  if (uses("pthread_key_create") || uses("tss_create")) out.call_model("__cairn_run_key_destructors", {});
  emit_sync(out, Sync::end, {result});
  finish_program(out);
  out.emit(Op::exit, {result});
}

/// Whether only the ends of scopes lie between here and the return.
bool is_leaving(const program::Function& function, uint32_t pc) {
  for (size_t steps = 0; steps < function.code.size(); ++steps) {
    const program::Instruction& instruction = function.code[pc];
    if (acts(instruction.op) && instruction.op != Op::copy && instruction.op != Op::require)
      return instruction.op == Op::ret;
    pc = instruction.op == Op::jump ? instruction.target : pc + 1;
  }
  return false;
}

/// Such as handlers of `atexit`, which run beside the other threads.
bool has_code_after_entry(const program::Program& program) {
  const auto is_call = [](const program::Instruction& instruction) { return instruction.op == Op::call; };
  const std::vector<program::Instruction>& code = program.functions[program.start].code;
  const auto entry = std::ranges::find_if(code, [&](const program::Instruction& instruction) {
    return is_call(instruction) && instruction.operands[0].index == program.entry;
  });
  return std::count_if(entry, std::ranges::find(entry, code.end(), Op::exit, &program::Instruction::op), is_call) > 1;
}

bool calls_entry_again(const program::Program& program) {
  const auto is_entry = [&](const Operand& operand) {
    return operand.kind == Operand::Kind::function && operand.index == program.entry;
  };
  ptrdiff_t mentions = 0;
  for (const program::Function& function : program.functions) {
    for (const program::Instruction& instruction : function.code)
      mentions += std::ranges::count_if(instruction.operands, is_entry);
  }
  for (const program::Global& global : program.globals)
    mentions += std::ranges::count_if(global.content, is_entry, &program::Initializer::value);
  return mentions > 1;
}

void insert_syncs(program::Function& function, Sync sync, const std::function<bool(uint32_t pc)>& belongs_before) {
  insert_instructions(function, [&](uint32_t pc) {
    return belongs_before(pc) ? std::optional(sync_instruction(sync, function.code[pc].position)) : std::nullopt;
  });
}

}  // namespace

program::Instruction& emit_sync(Builder& out, Sync sync, std::vector<Operand> operands) {
  program::Instruction& instruction = out.emit(Op::thread, std::move(operands));
  instruction.offset = static_cast<int64_t>(sync);
  return instruction;
}

bool lower_thread_operation(Builder& out, const llvm::CallBase& call, llvm::StringRef name) {
  std::vector<Operand> operands;
  for (const llvm::Use& argument : call.args()) operands.push_back(out.operand(*argument));
  if (!out.symbols.library.owns(*call.getFunction())) return false;
  if (name == "leave") {
    out.emit(Op::unwind, {thread_slot(out, 0), Operand::integer(program::kThreadLanding), operands.at(0)});
    return true;
  }
  const auto* found = std::ranges::find(program::kSyncNames, std::string_view(name));
  if (found == program::kSyncNames.end()) return false;
  const auto sync = static_cast<Sync>(found - program::kSyncNames.begin());
  if (sync >= Sync::begin && !out.symbols.with_threads) return true;
  if (call.getType()->isVoidTy()) {
    emit_sync(out, sync, std::move(operands));
  } else {
    out.produce(call, Op::thread, std::move(operands)).offset = static_cast<int64_t>(sync);
  }
  return true;
}

void lower_indivisibly(Builder& out, const llvm::Instruction& instruction, const std::function<void()>& lower) {
  if (out.symbols.with_threads && starts_threads(out.symbols.module)) {
    claim_bit_fields(out, instruction);
    if (lower_locking(out, instruction)) return;
  }
  // Between sequentially consistent operations, a fence orders nothing more.
  if (!out.symbols.with_threads || !instruction.isAtomic() || llvm::isa<llvm::FenceInst>(instruction)) return lower();
  if (!is_sequentially_consistent(instruction)) emit_sync(out, Sync::weak);
  emit_sync(out, Sync::begin);
  lower();
  emit_sync(out, Sync::finish);
}

void lower_thread_local(Builder& out, const llvm::CallBase& call) {
  const Operand variable = out.operand(*call.getArgOperand(0));
  if (!out.symbols.with_threads) return out.define(call, {variable});
  if (variable.kind != Operand::Kind::global || out.symbols.program.globals[variable.index].external)
    throw Unsupported{"a thread-local variable that the program does not define"};
  std::vector<uint32_t>& known = out.symbols.thread_locals;
  const auto number = std::ranges::find(known, variable.index) - known.begin();
  if (number == std::ssize(known)) known.push_back(variable.index);
  out.define(call, {thread_slot(out, number + 1)});
}

void begin_thread(Builder& out) {
  if (!out.symbols.with_threads) return;
  out.add_local(Operand::integer(0), 1);
  for (const uint32_t number : out.symbols.thread_locals) {
    // The global itself is only what each thread's variable starts as.
    program::Global& model = out.symbols.program.globals[number];
    model.constant = true;
    const Operand variable = out.add_local(Operand::integer(model.size), model.alignment);
    out.function.code.back().text = model.name;
    out.function.code.back().record = model.record;
    out.emit(Op::move, {variable, {Operand::Kind::global, number}, Operand::integer(model.size)});
  }
}

void end_first_thread(Builder& out) {
  if (!out.symbols.with_threads) return;
  const Operand result = out.add_register(out.word(), true);
  out.assign(result, Op::landing, {}).offset = program::kThreadLanding;
  end_thread(out, result);
}

program::Function thread_start_function(Symbols& symbols) {
  Builder out(symbols, symbols.module.getDataLayout());
  out.function.name = "<thread>";
  out.function.parameters = 2;
  const Operand function = out.add_register(out.word(), true);
  const Operand argument = out.add_register(out.word(), true);
  const Operand result = out.add_register(out.word(), true);
  try {
    begin_thread(out);
    out.assign(result, Op::call, {function, argument});
    out.emit(Op::jump);
    out.function.code.back().target = out.next_pc() + 1;
    out.assign(result, Op::landing, {}).offset = program::kThreadLanding;
    end_thread(out, result);
  } catch (const Unsupported& unsupported) {
    out.emit(Op::unsupported).text = unsupported.construct;
  }
  return std::move(out.function);
}

void add_conventional_sections(program::Program& program) {
  for (program::Function& function : program.functions) {
    if (function.is_library() || !function.name.starts_with("__VERIFIER_atomic_")) continue;
    if (function.name != "__VERIFIER_atomic_begin")
      insert_syncs(function, Sync::finish, [&](uint32_t pc) { return function.code[pc].op == Op::ret; });
    if (function.name != "__VERIFIER_atomic_end")
      insert_syncs(function, Sync::begin, [](uint32_t pc) { return pc == 0; });
  }
  if (program.semantics.rules != program::Rules::sv_comp || program.entry == kNone || calls_entry_again(program) ||
      has_code_after_entry(program))
    return;
  // There, the other threads end as soon as `main` returns, and so never see that its locals have.
  program::Function& entry = program.functions[program.entry];
  insert_syncs(entry, Sync::begin, [&](uint32_t pc) {
    return (entry.code[pc].op == Op::release || entry.code[pc].op == Op::ret) && is_leaving(entry, pc);
  });
}

void refuse_thread_operations(program::Program& program) {
  for (program::Function& function : program.functions) {
    for (program::Instruction& instruction : function.code) {
      if (instruction.op == Op::thread)
        instruction = {
            .op = Op::unsupported, .text = "a lock or a thread in a module", .position = instruction.position};
    }
  }
}

bool needs_scheduler(const program::Program& program) {
  return std::ranges::any_of(program.functions, [](const program::Function& function) {
    return std::ranges::count(function.code, Op::thread, &program::Instruction::op) > 0;
  });
}

}  // namespace cairn::cc
