#include "machine/threads/referee_threads.hpp"

#include <algorithm>

#include "machine/threads/handles.hpp"

namespace cairn::machine {

using program::LockMode;
using program::Sync;

void RefereeThreads::switch_to(uint32_t thread) {
  if (depth_ > 0 || members_.at(thread).has_ended) throw Impossible();
  members_[current_].stack = std::exchange(stack_, {});
  stack_ = std::exchange(members_[current_ = thread].stack, {});
  if (stack_.empty()) throw Impossible();
}

std::optional<std::vector<Testimony::Datum>> RefereeThreads::standing_at(uint32_t thread, Sync sync) const {
  const Stack& stack = thread == current_ ? stack_ : members_[thread].stack;
  if (stack.empty() || members_[thread].has_ended) return std::nullopt;
  const program::Instruction& instruction = instruction_at(program_, stack.back().place);
  if (!is_sync(instruction, sync)) return std::nullopt;
  std::vector<Datum> operands;
  operands.reserve(instruction.operands.size());
  for (const program::Operand& operand : instruction.operands)
    operands.push_back(operand.is_register() ? stack.back().registers[operand.index].value_or(Datum())
                                             : constant_(operand));
  return operands;
}

bool RefereeThreads::is_taken(uint32_t thread, const std::vector<Datum>& operands) const {
  const auto mode = static_cast<LockMode>(operands[1].bits);
  return std::ranges::any_of(holds_, [&](const Hold& hold) {
    const bool share = mode == LockMode::shared && hold.mode == LockMode::shared;
    return hold.address.bits == operands[0].bits && !share && !(mode == LockMode::recursive && hold.thread == thread);
  });
}

bool RefereeThreads::is_deadlocked() const {
  for (uint32_t thread = 0; thread < count(members_); ++thread) {
    const auto lock = standing_at(thread, Sync::acquire);
    const auto join = standing_at(thread, Sync::join);
    const auto sleep = standing_at(thread, Sync::sleep);
    const bool waits =
        (lock && is_taken(thread, *lock)) || (join && !members_.at(number_of((*join)[0])).has_ended) ||
        (sleep && members_[thread].condition && static_cast<program::Wake>((*sleep)[0].bits) != program::Wake::in_time);
    if (!waits && !members_[thread].has_ended) return false;
  }
  return true;
}

bool RefereeThreads::is_in_use(const std::function<bool(const Datum&)>& is_it) const {
  for (uint32_t thread = 0; thread < count(members_); ++thread) {
    if (const auto lock = standing_at(thread, Sync::acquire); lock && is_it((*lock)[0])) return true;
    if (const std::optional<Datum>& condition = members_[thread].condition; condition && is_it(*condition)) return true;
  }
  return std::ranges::any_of(holds_, is_it, &Hold::address);
}

bool RefereeThreads::end_locks_in(uint32_t object) {
  const bool is_used = is_in_use([&](const Datum& address) { return address.origin == object; });
  std::erase_if(holds_, [&](const Hold& hold) { return hold.address.origin == object; });
  return is_used;
}

bool RefereeThreads::access(uint32_t object, uint64_t offset, uint64_t length, bool writing) {
  has_written_ = has_written_ || (writing && depth_ > 0);
  if (living_ == 1) return false;
  if (depth_ == 0) members_[current_].touches.insert({object, offset, offset + length, writing});
  return std::ranges::any_of(members_, [&](const Member& other) {
    return &other != &members_[current_] &&
           std::any_of(other.touches.lower_bound({object, 0, 0, false}),
                       other.touches.lower_bound({object, offset + length, 0, false}),
                       [&](const Touch& touch) { return offset < touch.to && (writing || touch.writing); });
  });
}

Testimony::Datum RefereeThreads::handle_of(uint32_t thread) const {
  return constant_({program::Operand::Kind::function, program_.thread_start, (thread + 1) * kDistanceOfHandles});
}

uint32_t RefereeThreads::number_of(const Datum& handle) const {
  uint32_t thread = 0;
  while (thread < members_.size() && handle_of(thread).bits != handle.bits) ++thread;
  return thread;
}

RefereeThreads::Member& RefereeThreads::claim(const Datum& handle) {
  const uint32_t thread = number_of(handle);
  if (thread == members_.size() || std::exchange(members_[thread].is_claimed, true)) throw Misuse();
  return members_[thread];
}

Testimony::Datum RefereeThreads::on_thread(Sync sync, const std::vector<Datum>& operands) {
  if (sync == Sync::reserve) {
    members_.emplace_back();
    return handle_of(count(members_) - 1);
  }
  if (sync == Sync::self) return handle_of(current_);
  if (sync == Sync::join || sync == Sync::detach) {
    Member& other = claim(operands[0]);
    if (sync == Sync::join && &other == &members_[current_]) throw Misuse();
    if (sync == Sync::join && !other.has_ended) throw Impossible();
    return std::exchange(other.result, {});
  }
  Member& own = members_[current_];
  own.touches.clear();
  if (sync == Sync::start) {
    Testimony::Activation first{{program_.thread_start, 0}, {operands[1], operands[2]}};
    first.registers.resize(program_.functions[program_.thread_start].registers.size());
    members_.at(number_of(operands[0])).stack = {first};
    ++living_;
  } else if (living_ > 1) {
    own.has_ended = true;
    own.result = own.is_claimed ? Datum() : operands[0];
    --living_;
  }
  return {};
}

Testimony::Datum RefereeThreads::on_lock(Sync sync, const std::vector<Datum>& operands) {
  const auto is_it = [&](const Datum& address) { return address.bits == operands[0].bits; };
  const auto own =
      std::ranges::find_if(holds_, [&](const Hold& hold) { return hold.thread == current_ && is_it(hold.address); });
  if (sync == Sync::holds) return {own != holds_.end() ? 1 + static_cast<int64_t>(own->mode) : 0};
  if (sync == Sync::retire ? is_in_use(is_it) : sync == Sync::release && own == holds_.end()) throw Misuse();
  if (sync == Sync::release) {
    holds_.erase(own);
    members_[current_].touches.clear();
  }
  if (sync != Sync::acquire && sync != Sync::attempt) return {};
  if (is_taken(current_, operands)) return sync == Sync::attempt ? Datum() : throw Impossible();
  holds_.push_back({current_, operands[0], static_cast<LockMode>(operands[1].bits)});
  return {1};
}

Testimony::Datum RefereeThreads::perform(Sync sync, const std::vector<Datum>& operands,
                                         const std::function<int64_t()>& answer) {
  if (sync < Sync::acquire) return on_thread(sync, operands);
  if (sync < Sync::enlist) return on_lock(sync, operands);
  Member& own = members_[current_];
  if (sync == Sync::enlist) {
    for (const Member& other : members_) {
      if (other.condition && other.condition->bits == operands[0].bits && other.partner != operands[1].bits)
        throw Misuse();
    }
    own.condition = operands[0];
    own.partner = operands[1].bits;
  }
  if (sync == Sync::sleep) {
    if (own.condition && static_cast<program::Wake>(operands[0].bits) == program::Wake::notified) throw Impossible();
    return {std::exchange(own.condition, std::nullopt) ? 0 : 1};
  }
  if (sync == Sync::notify) {
    const auto sleeps = [&](const Member& member) {
      return member.condition && member.condition->bits == operands[0].bits;
    };
    const bool wakes_one = operands[1].bits == 0 && std::ranges::any_of(members_, sleeps);
    for (Member& member : wakes_one ? std::span(&members_.at(answer()), 1) : std::span(members_)) {
      if (wakes_one && !sleeps(member)) throw Impossible();
      if (sleeps(member)) member.condition.reset();
    }
    own.touches.clear();
  }
  if (sync == Sync::begin) ++depth_;
  if (sync == Sync::finish && --depth_ == 0 && std::exchange(has_written_, false)) own.touches.clear();
  return {};
}

std::vector<const RefereeThreads::Stack*> RefereeThreads::stacks() const {
  std::vector<const Stack*> stacks;
  stacks.reserve(members_.size());
  for (const Member& member : members_) stacks.push_back(&member.stack);
  return stacks;
}

std::vector<uint32_t> RefereeThreads::objects_in_results() const {
  std::vector<uint32_t> objects;
  objects.reserve(members_.size());
  for (const Member& member : members_) objects.push_back(member.result.origin);
  return objects;
}

}  // namespace cairn::machine
