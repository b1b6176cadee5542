#include "analysis/threads/company.hpp"

#include <algorithm>

namespace cairn::analysis {

namespace {

template <class Type, class Plain>
constexpr bool kIsOf = std::is_same_v<std::remove_const_t<Type>, Plain>;

/// One description for both directions. Numbers go to the notes, and values to the ghosts.
template <class Coder, class Type>
void transfer(Coder& coder, Type& item) {
  const auto each = [&](auto&... members) { (transfer(coder, members), ...); };
  if constexpr (std::is_scalar_v<Type> || kIsOf<Type, Value> || kIsOf<Type, std::map<uint32_t, Value>>) {
    coder.code(item);
  } else if constexpr (kIsOf<Type, HeldLock>) {
    each(item.address, item.mode);
  } else if constexpr (kIsOf<Type, Borrowed>) {
    each(item.cell, item.is_stale);
  } else if constexpr (kIsOf<Type, ThreadState>) {
    each(item.standing, item.number, item.site, item.frames, item.depth, item.has_ended, item.is_claimed,
         item.is_poised, item.has_taken, item.handle, item.result, item.locks, item.borrowed, item.unfound);
  } else if constexpr (kIsOf<Type, Transaction>) {
    each(item.is_committed, item.must_end, item.may_retry, item.unlinks, item.had_shared, item.started, item.pattern);
  } else if constexpr (kIsOf<Type, Company>) {
    each(item.phase, item.transaction, item.has_crowd, item.crowd_has_thinned, item.unjoined, item.anchors,
         item.singles, item.cursor, item.threads);
  } else {
    coder.size(item);
    for (auto& element : item) transfer(coder, element);
  }
}

struct NoteWriter {
  void code(const auto& number) { state.notes.push_back(static_cast<uint32_t>(number)); }
  void code(const Value& value) {
    code(!value.is_undefined());
    if (value.is_undefined()) return;
    state.ghosts.push_back({.kind = value.kind, .id = value.id, .term = value.term});
  }
  void code(const std::map<uint32_t, Value>& values) {
    size(values);
    for (const auto& [key, value] : values) {
      code(key);
      code(value);
    }
  }
  void size(const auto& items) { code(items.size()); }

  State& state;
};

struct NoteReader {
  template <class Number>
  void code(Number& number) {
    number = static_cast<Number>(*note++);
  }
  void code(Value& value) {
    if (*note++ != 0) value = *ghost++;
  }
  void code(std::map<uint32_t, Value>& values) {
    for (uint32_t left = *note++; left > 0; --left) code(values[*note++]);
  }
  void size(auto& items) { items.resize(*note++); }

  const uint32_t* note;
  const Value* ghost;
};

/// Where the frame begins, or would begin.
Frame start_of_frame(const State& state, size_t frame) {
  return frame < state.frames.size() ? state.frames[frame] : Frame{{}, count(state.registers), count(state.locals)};
}

}  // namespace

Company Company::of(const State& state) {
  Company company;
  NoteReader reader{state.notes.data(), state.ghosts.data()};
  transfer(reader, company);
  return company;
}

void Company::store_in(State& state) const {
  state.notes.resize(0);
  state.ghosts.clear();
  NoteWriter writer{state};
  transfer(writer, *this);
}

size_t Company::first_frame_of(size_t thread) const {
  size_t first = 0;
  for (size_t other = 0; other < thread; ++other) first += threads[other].frames;
  return first;
}

CallStack copy_stack(const State& state, const Company& company, size_t thread) {
  const size_t first = company.first_frame_of(thread);
  const size_t end = first + company.threads[thread].frames;
  const Frame from = start_of_frame(state, first);
  const Frame to = start_of_frame(state, end);
  CallStack stack{{state.frames.data() + first, state.frames.data() + end},
                  {state.registers.begin() + from.first_register, state.registers.begin() + to.first_register},
                  {state.locals.begin() + from.first_local, state.locals.begin() + to.first_local}};
  for (Frame& frame : stack.frames) {
    frame.first_register -= from.first_register;
    frame.first_local -= from.first_local;
  }
  return stack;
}

CallStack take_stack(State& state, Company& company, size_t thread) {
  CallStack stack = copy_stack(state, company, thread);
  const size_t first = company.first_frame_of(thread);
  const Frame from = start_of_frame(state, first);
  const auto erase = [](auto& items, size_t start, size_t length) {
    return items.erase(items.begin() + static_cast<ptrdiff_t>(start),
                       items.begin() + static_cast<ptrdiff_t>(start + length));
  };
  erase(state.registers, from.first_register, stack.registers.size());
  erase(state.locals, from.first_local, stack.locals.size());
  for (auto frame = erase(state.frames, first, stack.frames.size()); frame != state.frames.end(); ++frame) {
    frame->first_register -= count(stack.registers);
    frame->first_local -= count(stack.locals);
  }
  company.threads[thread].frames = 0;
  return stack;
}

void add_thread(State& state, Company& company, ThreadState thread, const CallStack& stack) {
  for (const Frame& frame : stack.frames)
    state.frames.push_back(
        {frame.place, frame.first_register + count(state.registers), frame.first_local + count(state.locals)});
  state.registers.insert(state.registers.end(), stack.registers.begin(), stack.registers.end());
  state.locals.insert(state.locals.end(), stack.locals.begin(), stack.locals.end());
  thread.frames = count(stack.frames);
  company.threads.push_back(std::move(thread));
}

void remove_thread(State& state, Company& company, size_t thread) {
  take_stack(state, company, thread);
  company.threads.erase(company.threads.begin() + static_cast<ptrdiff_t>(thread));
}

void bring_to_top(State& state, Company& company, size_t thread) {
  if (thread + 1 == company.threads.size()) return;
  const CallStack stack = take_stack(state, company, thread);
  ThreadState moved = std::move(company.threads[thread]);
  company.threads.erase(company.threads.begin() + static_cast<ptrdiff_t>(thread));
  add_thread(state, company, std::move(moved), stack);
}

Location location_of(const State& state, const Company& company, size_t thread) {
  Location location;
  for (const Frame& frame :
       std::span(state.frames).subspan(company.first_frame_of(thread), company.threads[thread].frames))
    location.push_back(frame.place);
  return location;
}

void sort_threads(State& state, Company& company) {
  const auto precedes = [&](size_t a, size_t b) {
    const auto key = [&](size_t one) { return std::pair(company.threads[one].standing, company.threads[one].number); };
    return key(a) != key(b) ? key(a) < key(b) : location_of(state, company, a) < location_of(state, company, b);
  };
  size_t sorted = 1;
  while (sorted < company.threads.size() && !precedes(sorted, sorted - 1)) ++sorted;
  for (size_t left = sorted < company.threads.size() ? company.threads.size() : 0; left > 0; --left) {
    size_t least = 0;
    for (size_t other = 1; other < left; ++other) least = precedes(other, least) ? other : least;
    bring_to_top(state, company, least);
  }
}

}  // namespace cairn::analysis
