// The live matcher's atoms about memory that is no struct: what the predicates and the structs of <memory> mean in C.
// Each takes only the bytes that it speaks of, so that two buffers may be parts of one array.
#include <fmt/core.h>

#include <algorithm>

#include "monitor/contracts/live_matcher.hpp"

namespace cairn::monitor {

namespace {

constexpr size_t kBytesPerStep = 64;

/// `bytes` if there is none.
size_t first_zero(uintptr_t address, size_t bytes) {
  return strnlen(reinterpret_cast<const char*>(bytes_at(address)), bytes);
}

}  // namespace

std::optional<Extent> LiveMatcher::reach(Var pointer, size_t offset, Number bytes) {
  const auto refuse = [&](Weight weight, const auto& obstacle) {
    fail(weight, [&] {
      const std::string need = bytes > 1 ? fmt::format("{} bytes", bytes + offset) : "memory";
      return fmt::format("{} needs {} at {}{}", rule_text(), need,
                         Notation(definitions_, *frames_[frame_].rule, true).name(pointer), obstacle());
    });
    return std::nullopt;
  };
  const uintptr_t address = address_in(pointer);
  if (address == 0) return refuse(Weight::null, [] { return ", which is nil"; });
  const Extent extent = memory_.extent_at(address);
  if (extent.is_seen() && extent.bytes >= bytes + offset) return Extent{extent.kind, extent.bytes - offset};
  if (bytes + offset <= 0 && extent.kind == Extent::Kind::unseen) return extent;
  return refuse(extent.kind == Extent::Kind::unseen ? Weight::doubt : Weight::memory, [&] {
    if (extent.is_seen()) return fmt::format(", but {:#x} has only {}", address, extent.bytes);
    if (address == kUninitialisedPointer) return std::string(", which is uninitialised");
    return fmt::format(", which is {:#x}{}", address,
                       extent.kind == Extent::Kind::freed  ? " (freed)"
                       : extent.kind == Extent::Kind::wild ? " (wild)"
                                                           : ", where the monitor cannot see what there is");
  });
}

bool LiveMatcher::claim(Var pointer, size_t offset, size_t bytes, const Extent& extent, Access access) {
  const bool is_own = !access.is_borrowed && !access.is_shared;
  if (extent.kind == Extent::Kind::constant && is_own && bytes > 0) {
    return fail(Weight::memory, [&] {
      return fmt::format("{} needs memory that may be written, but {}, which is constant", rule_text(),
                         value_text(pointer));
    });
  }
  budget_.tick(bytes / kBytesPerStep);
  step_limit_ += 2 * (bytes / kBytesPerStep);
  if (!claims_.take(address_in(pointer) + offset, bytes, access.is_shared)) {
    return fail(Weight::memory, [&] {
      return fmt::format(
          "{} needs separate memory, but {}, which another part of the formula has: there is sharing or a cycle",
          rule_text(), value_text(pointer));
    });
  }
  ++depth_;
  if (is_own && offset == 0 && bytes > 0) possessions_.push_back({address_in(pointer), bytes});
  return true;
}

bool LiveMatcher::match_bytes(const Call& call, const PredicateMeaning& meaning) {
  using Kind = PredicateMeaning::Kind;
  if (meaning.kind == Kind::other_blocks) return ++open_ends_ > 0;
  const Vars& arguments = call.arguments;
  if (!value_of(arguments[0]).is_known && !bindings_.propagate(budget_))
    return fail(Weight::condition, [] { return "no values satisfy the comparisons"; });
  if (!value_of(arguments[0]).is_known)
    return fail(Weight::doubt, [&] { return rule_text() + " needs memory to which no pointer leads"; });
  if (meaning.is_optional && address_in(arguments[0]) == 0) return true;
  const Access access{meaning.is_borrowed || frames_[frame_].is_borrowed, meaning.is_shared};
  switch (meaning.kind) {
    case Kind::string: return match_string(arguments[0], kNone, access);
    case Kind::string_of_size: return match_string(arguments[0], arguments[1], access);
    case Kind::buffer: return match_buffer(arguments[0], 0, arguments[1], access);
    case Kind::terminated_buffer:
      return match_buffer(arguments[0], 0, arguments[1], access) &&
             match_zero(arguments[0], 0, arguments[1], arguments[2]);
    case Kind::bit_buffer: return match_bits(call, access);
    case Kind::callback: return match_callback(arguments[0]);
    default: return match_tail(call, access);
  }
}

bool LiveMatcher::match_string(Var start, Var size, Access access) {
  const bool has_size = size != kNone && value_of(size).is_known;
  const std::optional<Extent> extent = reach(start, 0, has_size ? std::max<Number>(value_of(size).value, 1) : 1);
  if (!extent) return false;
  const uintptr_t address = address_in(start);
  const Number bytes = has_size ? value_of(size).value : first_zero(address, extent->bytes) + 1;
  if (bytes < 1 || bytes > extent->bytes || bytes_at(address)[bytes - 1] != 0) {
    return fail(Weight::memory, [&] {
      return fmt::format("{} needs a string, but {}, and {}", rule_text(), value_text(start),
                         has_size ? fmt::format("its {} bytes do not end in a 0", bytes)
                                  : fmt::format("none of its {} is 0", counted(extent->bytes, "byte")));
    });
  }
  if (size != kNone) bindings_.unify(binding_of(size), bytes);
  return claim(start, 0, static_cast<size_t>(bytes), *extent, access);
}

bool LiveMatcher::match_buffer(Var start, size_t offset, Var size, Access access) {
  const Binding wanted = value_of(size);
  const std::optional<Extent> extent = reach(start, offset, wanted.is_known ? std::max<Number>(wanted.value, 0) : 0);
  if (!extent) return false;
  if (wanted.is_known)
    return claim(start, offset, static_cast<size_t>(std::max<Number>(wanted.value, 0)), *extent, access);
  if (!extent->is_seen()) return reach(start, offset, 1).has_value();
  return bindings_.impose({{{binding_of(size), 1}}, -Number{extent->bytes}, Relation::at_most}) &&
         claim(start, offset, std::min<size_t>(extent->bytes, 1), *extent, access);
}

bool LiveMatcher::match_bits(const Call& call, Access access) {
  const Binding bits = value_of(call.arguments[1]);
  const Binding word = value_of(call.arguments[2]);
  if (!bits.is_known || !word.is_known || word.value < 1)
    return fail(Weight::doubt, [&] { return rule_text() + " does not say how many bits its buffer has"; });
  const Number bytes = (std::max<Number>(bits.value, 0) + 8 * word.value - 1) / (8 * word.value) * word.value;
  const std::optional<Extent> extent = reach(call.arguments[0], 0, bytes);
  return extent && claim(call.arguments[0], 0, static_cast<size_t>(bytes), *extent, access);
}

bool LiveMatcher::match_zero(Var start, size_t offset, Var size, Var place) {
  const std::optional<Extent> extent = reach(start, offset, 1);
  if (!extent) return false;
  const uintptr_t address = address_in(start) + offset;
  if (!value_of(place).is_known) bindings_.unify(binding_of(place), first_zero(address, extent->bytes));
  const Number index = value_of(place).value;
  const bool holds = index >= 0 && index < extent->bytes && bytes_at(address)[index] == 0 &&
                     bindings_.impose({{{binding_of(size), -1}}, index + 1, Relation::at_most});
  return holds || fail(Weight::memory, [&] {
           return fmt::format("{} needs a 0 at the offset {} of the buffer at {:#x}, and there is none", rule_text(),
                              index, address);
         });
}

bool LiveMatcher::match_tail(const Call& call, Access access) {
  const Vars& arguments = call.arguments;
  std::optional<size_t> offset;
  for (const PointsTo& cell : frames_[frame_].rule->cells) {
    if (cell.source != arguments[0] || vocabulary_[cell.record].kind != RecordMeaning::Kind::cell) continue;
    if (const Placement* placement = placement_for(cell.record, cell.source)) offset = placement->size;
  }
  for (const uint32_t number : {value_of(arguments[0]).target, memory_.type_at(address_in(arguments[0]))}) {
    if (offset || number == kNone) continue;
    const Type& type = memory_.catalogue().types()[number];
    offset = type.has_flexible_end ? type.end_offset : type.size;
  }
  if (!offset) {
    return reach(arguments[0], 0, 1) && fail(Weight::doubt, [&] {
             return value_text(arguments[0]) + ", and it is not known which struct is there";
           });
  }
  if (!bindings_.impose({{{binding_of(arguments[1]), -1}}, 0, Relation::at_most}))
    return fail(Weight::condition,
                [&] { return fmt::format("{} needs a size, but {}", rule_text(), value_text(arguments[1])); });
  return match_buffer(arguments[0], *offset, arguments[1], access) &&
         (arguments.size() == 2 || match_zero(arguments[0], *offset, arguments[1], arguments[2]));
}

bool LiveMatcher::match_callback(Var function) {
  const uintptr_t address = address_in(function);
  if (address != 0 && memory_.is_code(address)) return true;
  const bool is_unseen = address != 0 && memory_.extent_at(address).kind == Extent::Kind::unseen;
  return fail(is_unseen ? Weight::doubt : Weight::memory, [&] {
    return fmt::format("{} needs a function, but {}{}", rule_text(), value_text(function),
                       is_unseen ? ", where the monitor cannot see what there is" : "");
  });
}

bool LiveMatcher::match_block(const PointsTo& cell, const Vars& examined) {
  enum Field : uint32_t { size, zero_at, elements };
  const auto is_examined = [&](Field field) { return std::ranges::count(examined, field) > 0; };
  if (is_examined(size) && !value_of(cell.values[size]).is_known) {
    const std::optional<Extent> extent = reach(cell.source, 0, 1);
    if (!extent) return false;
    bindings_.unify(binding_of(cell.values[size]), extent->bytes);
  }
  if (!match_buffer(cell.source, 0, cell.values[size], {frames_[frame_].is_borrowed})) return false;
  if (is_examined(zero_at) && !match_zero(cell.source, 0, cell.values[size], cell.values[zero_at])) return false;
  const Binding start = value_of(cell.source);
  return bindings_.unify(binding_of(cell.values[elements]), start.value, start.target) ||
         fail(Weight::memory, [&] { return rule_text() + " needs the elements of a block to lie at its start"; });
}

/// An element is a part of its array, which has claimed it. The declared type of the pointer tells its layout.
bool LiveMatcher::match_element(const PointsTo& cell, const Vars& examined) {
  const Record& record = definitions_.records[cell.record];
  const uint32_t target = value_of(cell.source).target;
  const uint32_t rest = count(record.fields) - 1;
  static const Type kPointer{.size = sizeof(void*), .fields = {{"value", Slot::Kind::pointer, kNone, 0, 64}}};
  const Type& type = target == kNone ? kPointer : memory_.catalogue().types()[target];
  const auto is_pointer = [](const Slot& slot) { return slot.sort() == Sort::pointer; };
  const bool is_clear = rest == 1 && std::ranges::count_if(type.fields, is_pointer) == 1;
  if (!reach(cell.source, 0, type.size)) return false;
  const uintptr_t address = address_in(cell.source);
  for (const uint32_t place : examined) {
    if (place == rest) continue;
    const auto field = std::ranges::find_if(type.fields, [&](const Slot& slot) {
      const std::string& name = record.fields[place].name;
      return is_pointer(slot) &&
             (is_clear || (rest > 1 && (name == spelled(slot.name) || name == spelled(slot.name) + "_")));
    });
    if (field == type.fields.end()) {
      return fail(Weight::doubt, [&] {
        return fmt::format("{} does not say which member of the elements at {:#x} it means", rule_text(), address);
      });
    }
    if (!match_field(cell, cell.values[place], *field, address)) return false;
  }
  ++depth_;
  return bindings_.unify(binding_of(cell.values[rest]), address + type.size, target) ||
         fail(Weight::memory, [&] { return rule_text() + " needs elements that do not follow each other"; });
}

}  // namespace cairn::monitor
