#include "analysis/shapes/arrays.hpp"

#include "analysis/shapes/owners.hpp"
#include "analysis/state/reach.hpp"
#include "analysis/state/skeleton.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {
namespace {

constexpr size_t kMostLoosePointers = 3;
/// What is done, what is not, and the room behind them.
constexpr size_t kUsualPieces = 3;
constexpr size_t kFinePieces = 5;
constexpr size_t kMostSegments = 48;

/// What a merger loses, from nothing to most.
enum Cost : uint8_t { kFree, kDetail, kSort, kWritten, kOwnership, kEnd };

bool is_zero(const Segment& piece) { return piece.is_run() && piece.element == Elements::kZero; }
bool is_field(const Segment& piece) {
  return piece.stride == 0 && !piece.is_blank() && piece.from.is_constant() && piece.to.is_constant();
}
Linear length_of(const State& state, const Segment& piece) {
  return state.numbers.linear(piece.to) - state.numbers.linear(piece.from);
}
/// A bound of the blocks that either owns.
Term least_of(const State& state, const Segment& a, const Segment& b, const Elements& elements) {
  const auto owns = [&](const Segment& piece) {
    return piece.is_run() && elements.sort_of(piece.element) == ElementSort::owner;
  };
  if (!owns(a) || !owns(b)) return owns(a) ? a.least : owns(b) ? b.least : Term();
  const Linear excess = state.numbers.linear(a.least) - state.numbers.linear(b.least);
  return state.numbers.holds(excess) ? b.least : state.numbers.holds(-excess) ? a.least : Term();
}

void blank(Segment& piece) { piece = {piece.from, piece.to}; }

void forget(Segment& single, const Subject& subject, Elements& elements) {
  blank(single);
  if (subject.program.semantics.checks_initialisation)
    single = {single.from, single.to, {}, elements.of_integers(1, Range::all(8)), 0, 0, 1};
}

}  // namespace

bool Arrays::is_measured(const State& state, const Object& cell) {
  const Linear size = state.numbers.linear(cell.extent);
  const auto mentions = [&](const Value& value) {
    return value.is_symbol() &&
           std::ranges::any_of(state.numbers.linear(value.term).monomials, [&](const Linear::Monomial& monomial) {
             return size.coefficient(monomial.symbol) != 0;
           });
  };
  return std::ranges::any_of(state.registers, mentions);
}

void Arrays::forget_stale_pointers(State& state) const {
  const auto has_moved = [&](uint32_t target) {
    const std::vector<bool> below = reached_from(state, {target}, shapes_);
    for (size_t number = 0; number < below.size(); ++number) {
      const Object& other = state.objects[number];
      const auto holds = [&](const Value& value) {
        return value.is_pointer() && value.id == target && !value.was_read;
      };
      if (std::ranges::any_of(other.segments, holds, &Segment::value)) return true;
      if (!below[number] && other.storage == Storage::heap &&
          (std::ranges::any_of(other.fields, holds, &Field::value) || std::ranges::count(other.ports, target) > 0))
        return true;
    }
    return false;
  };
  for (Object& cell : state.objects) {
    if (!std::ranges::any_of(cell.segments, &Value::was_read, &Segment::value)) continue;
    Pieces pieces = pieces_of(cell);
    for (Segment& piece : pieces) {
      if (!piece.value.is_pointer() || !piece.value.was_read) continue;
      const Object& target = state.objects[piece.value.id];
      // A string that cannot change is as good as any other of its array.
      if (target.storage == Storage::environment && (target.read_only || target.form == Form::part) &&
          piece.element.valid() && length_of(state, piece) == shapes_.elements[piece.element].stride) {
        if (target.form == Form::part || !is_measured(state, target)) piece.value = {};
      } else if (target.storage == Storage::heap && !precision_.fine_arrays && has_moved(piece.value.id)) {
        forget(piece, subject_, shapes_.elements);
      }
    }
    set_pieces(cell, pieces);
  }
}

void Arrays::forget_loose_pointers(State& state) const {
  bool forgot = false;
  for (Object& cell : state.objects) {
    if (cell.segments.size() > kMostSegments) throw GiveUp("an array falls into ever more pieces");
    if (static_cast<size_t>(std::ranges::count_if(cell.segments, &Value::is_address, &Segment::value)) <=
        kMostLoosePointers)
      continue;
    Pieces pieces = pieces_of(cell);
    for (Segment& piece : pieces) {
      if (piece.value.is_address() && !is_field(piece)) forget(piece, subject_, shapes_.elements);
    }
    set_pieces(cell, pieces);
    forgot = true;
  }
  if (!forgot) return;
  condense(state);
  state.may_have_lost = may_leak(state, roots_of(state), shapes_);
  drop_garbage(state, shapes_);
}

void Arrays::name_zeroed_arrays(State& state) const {
  constexpr uint32_t kSmallBlock = 128;
  for (Object& cell : state.objects) {
    if (cell.form != Form::cell || cell.storage != Storage::heap || cell.fields.size() != 1 || !cell.segments.empty() ||
        is_typed(cell, subject_.program))
      continue;
    const Field& field = cell.fields[0];
    if (field.size == cell.size() && field.size > std::max(kSmallBlock, 16 * precision_.enumerated) &&
        field.value == Value::of(0))
      set_pieces(cell, {{{}, cell.extent, {}, Elements::kZero, 0, 0, 1}});
  }
}

bool Arrays::condense(State& state) const {
  std::vector<uint32_t> referrers;
  bool took = false;
  for (size_t number = 0; number < state.objects.size(); ++number) {
    if (state.objects[number].segments.empty()) continue;
    if (referrers.empty()) referrers = count_referrers(state);
    Pieces pieces = pieces_of(state.objects[number]);
    took = gather(state, number, pieces, referrers) || took;
    merge(state, number, pieces);
    set_pieces(state.objects[number], pieces);
  }
  return took;
}

void Arrays::flatten(State& state) const {
  for (Object& cell : state.objects) {
    if (precision_.fine_arrays || subject_.program.semantics.checks_initialisation || cell.segments.empty() ||
        (cell.stride <= 1 && !std::ranges::any_of(cell.fields, &Value::is_address, &Field::value)) ||
        (cell.stride == sizeof(char32_t) && subject_.has_wide_text()))
      continue;
    const auto holds_pointers = [&](const Segment& piece) {
      return piece.is_single() ||
             std::ranges::any_of(shapes_.elements[piece.element].members, [](const Member& member) {
               return !member.parts.empty() || !member.addresses.empty();
             });
    };
    const auto is_letters = [&](const Segment& piece) {
      return !is_zero(piece) && shapes_.elements[piece.element].stride == 1;
    };
    if (std::ranges::any_of(cell.segments, holds_pointers) || std::ranges::any_of(cell.segments, is_letters)) continue;
    Pieces flat;
    for (const Segment& piece : pieces_of(cell)) {
      const bool are_runs = !flat.empty() && !is_field(flat.back()) && !is_field(piece);
      if (const std::optional<Merger> merger = are_runs ? merger_of(state, flat.back(), piece) : std::nullopt) {
        flat.back() = {flat.back().from,
                       piece.to,
                       {},
                       merger->element,
                       0,
                       0,
                       merger->element.valid() ? std::max(piece.stride, 1U) : 0};
      } else {
        flat.push_back(piece);
      }
    }
    set_pieces(cell, flat);
  }
}

std::optional<Member> Arrays::member_for(const State& state, const Segment& single,
                                         const std::vector<uint32_t>& referrers) const {
  if (single.is_run()) return Member{.integers = Range::of(0)};
  const Value value = subject_.frozen(single.value, state);
  if (value.is_owned()) return shapes_.elements[{value.id}].members[0];
  if (value.is_integer()) return Member{.integers = state.range_of(value)};
  if (!value.is_pointer())
    return value.term.is_constant() ? std::optional(Member{.addresses = {Value::fixed(value.id, value.number())}})
                                    : std::nullopt;
  if (state.objects[value.id].form != Form::freed) return as_owner(state, value, referrers, shapes_);
  Range dangling = Range::all(subject_.program.pointer_bits);
  if (value.term == Term()) dangling.hole = 0;
  return Member{.integers = dangling};
}

std::pair<size_t, size_t> Arrays::element_around(State& state, Pieces& pieces, size_t& piece) const {
  Numbers& numbers = state.numbers;
  const Linear start = numbers.linear(pieces[piece].from) - pieces[piece].phase;
  const Linear end = start + pieces[piece].stride;
  const auto is_filler = [&](size_t number) { return pieces[number].is_blank() || is_zero(pieces[number]); };
  const auto is_within = [&](size_t number) {
    const Linear from = numbers.linear(pieces[number].from) - start;
    const Linear to = end - numbers.linear(pieces[number].to);
    return from.is_constant() && to.is_constant() && from.constant >= 0 && to.constant >= 0 &&
           (pieces[number].is_single() || is_filler(number));
  };
  const std::pair<size_t, size_t> alone{piece, piece + 1};
  auto [first, last] = alone;
  if (!is_within(piece)) return alone;
  while (first > 0 && is_within(first - 1)) --first;
  while (last < pieces.size() && is_within(last)) ++last;
  const bool cuts_left = numbers.linear(pieces[first].from) != start;
  const bool cuts_right = numbers.linear(pieces[last - 1].to) != end;
  if (cuts_left &&
      (first == 0 || !is_filler(first - 1) || !numbers.holds(start - numbers.linear(pieces[first - 1].from))))
    return alone;
  if (cuts_right &&
      (last == pieces.size() || !is_filler(last) || !numbers.holds(numbers.linear(pieces[last].to) - end)))
    return alone;
  const auto split = [&](size_t number, const Linear& offset) {
    pieces.insert(pieces.begin() + static_cast<ptrdiff_t>(number), Segment(pieces[number]));
    pieces[number].to = pieces[number + 1].from = numbers.term(offset);
  };
  if (cuts_right) split(last++, end);
  if (cuts_left) {
    split(first - 1, start);
    ++last;
    ++piece;
  }
  return {first, last};
}

bool Arrays::gather(State& state, uint32_t cell, Pieces& pieces, const std::vector<uint32_t>& referrers) const {
  bool took = false;
  for (Segment& piece : pieces) {
    const Object* target = piece.value.is_pointer() ? &state.objects[piece.value.id] : nullptr;
    if (target != nullptr && target->form == Form::cell && target->storage == Storage::heap &&
        !target->extent.is_constant())
      piece.least = target->extent;
  }
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    if (!pieces[piece].is_single() || is_field(pieces[piece])) continue;
    // A link that a variable points to is about to be read again or changed, as in `at = &table[i]`.
    const auto is_cursor = [&](const Value& value) {
      return value.is_pointer() && value.id == cell &&
             state.numbers.linear(value.term) == state.numbers.linear(pieces[piece].from);
    };
    if (pieces[piece].value.is_pointer() && pieces[piece].value.was_read && pieces[piece].from != Term() &&
        std::ranges::any_of(state.registers, is_cursor))
      continue;
    const auto [first, end] = element_around(state, pieces, piece);
    const Linear start = state.numbers.linear(pieces[first].from);
    const auto offset_of = [&](const Term& term) {
      return static_cast<uint32_t>((state.numbers.linear(term) - start).constant);
    };
    Element element{offset_of(pieces[end - 1].to)};
    bool is_whole = true;
    for (size_t number = first; number < end && is_whole; ++number) {
      const Segment& own = pieces[number];
      if (own.is_blank()) continue;
      std::optional<Member> member = member_for(state, own, referrers);
      is_whole = member.has_value();
      // Zeros are cut into the members that a struct is likely to have.
      for (uint32_t offset = offset_of(own.from); member && offset < offset_of(own.to); offset += member->size) {
        member->offset = offset;
        member->size = offset_of(own.to) - offset;
        if (own.is_run())
          member->size = std::min(std::bit_floor(std::min(member->size, 8U)), 1U << std::countr_zero(offset | 8U));
        element.members.push_back(*member);
      }
    }
    if (is_whole) {
      const std::span own(pieces.begin() + static_cast<ptrdiff_t>(first), end - first);
      const auto is_owner = [](const Segment& one) { return one.value.is_pointer() || one.value.is_owned(); };
      const Term least =
          std::ranges::count_if(own, is_owner) == 1 ? std::ranges::find_if(own, is_owner)->least : Term();
      for (size_t number = first; number < end; ++number) {
        const Value& value = pieces[number].value;
        if (!value.is_pointer() || state.objects[value.id].form != Form::part) continue;
        state.objects[value.id] = {Form::gone};
        took = true;
      }
      const uint32_t stride = element.stride;
      pieces[first] = {
          pieces[first].from, pieces[end - 1].to, {}, shapes_.elements.add(std::move(element)), 0, 0, stride, least};
      pieces.erase(pieces.begin() + static_cast<ptrdiff_t>(first) + 1, pieces.begin() + static_cast<ptrdiff_t>(end));
    }
    piece = is_whole ? first : end - 1;
  }
  return took;
}

bool Arrays::says_nothing(ElementId element) const {
  const auto is_any = [](const Member& member) {
    return member.parts.empty() && member.integers == Range::all(8 * member.size);
  };
  const std::vector<Member>& members = shapes_.elements[element].members;
  return members.empty() || (!subject_.program.semantics.checks_initialisation && std::ranges::all_of(members, is_any));
}

std::optional<Arrays::Merger> Arrays::merger_of(const State& state, const Segment& a, const Segment& b) const {
  Elements& elements = shapes_.elements;
  const bool counts_writes = subject_.program.semantics.checks_initialisation;
  const auto owns = [&](const Segment& piece) {
    return piece.is_run() && elements.sort_of(piece.element) == ElementSort::owner;
  };
  if (a.is_blank() && b.is_blank()) return Merger();
  if (a.is_blank() || b.is_blank()) {
    if (owns(a) || owns(b)) return std::nullopt;
    return Merger{counts_writes ? kOwnership : kWritten};
  }
  const uint32_t stride = std::max(elements[a.element].stride, elements[b.element].stride);
  const auto fits = [&](const Segment& piece) {
    const Linear length = length_of(state, piece);
    return !is_zero(piece) || (length.content() % stride == 0 && length.constant % stride == 0);
  };
  const std::optional<ElementId> both = fits(a) && fits(b) ? elements.join(a.element, b.element) : std::nullopt;
  const ElementSort first = elements.sort_of(a.element);
  const ElementSort second = elements.sort_of(b.element);
  if (owns(a) || owns(b)) {
    if (!both || (first != second && !is_zero(a) && !is_zero(b) && (a.element == both) == (b.element == both)))
      return std::nullopt;
    return Merger{first == second ? kFree : kOwnership, *both};
  }
  if (!both) {
    const auto is_full = [&](const Segment& piece) {
      return elements[piece.element].members[0].size == elements[piece.element].stride;
    };
    return Merger{kWritten,
                  counts_writes && is_full(a) && is_full(b) ? elements.of_integers(1, Range::all(8)) : ElementId()};
  }
  const bool loses_detail =
      a.element != b.element &&
      (precision_.fine_arrays || elements[a.element].members.size() != elements[b.element].members.size());
  return Merger{first != second ? kSort : loses_detail ? kDetail : kFree, says_nothing(*both) ? ElementId() : *both};
}

bool Arrays::is_text(const Pieces& stretch) const {
  const auto is_letter = [&](const Segment& piece) {
    const uint32_t unit = piece.is_blank() ? 1 : is_zero(piece) ? piece.stride : shapes_.elements[piece.element].stride;
    if (piece.is_run() && shapes_.elements.sort_of(piece.element) == ElementSort::owner) return false;
    return unit <= 1 || (unit == sizeof(char32_t) && subject_.has_wide_text());
  };
  return std::ranges::all_of(stretch, is_letter);
}

bool Arrays::is_entered_after(const State& state, uint32_t cell, const Term& offset) {
  bool is_entered = false;
  State::for_values(state, [&](const Value& value) {
    is_entered =
        is_entered || (value.is_pointer() && value.id == cell &&
                       !state.numbers.holds(state.numbers.linear(offset) - state.numbers.linear(value.term) - 2));
  });
  return is_entered;
}

void Arrays::merge_stretch(const State& state, uint32_t cell, Pieces& stretch) const {
  const bool text = is_text(stretch);
  if (text && !precision_.fine_arrays && !subject_.program.semantics.checks_initialisation) {
    const auto zero = std::ranges::find_if(stretch, is_zero);
    const auto is_sentinel = [&](const Segment& piece) {
      return is_zero(piece) && piece.to == state.objects[cell].extent;
    };
    // What an earlier text has left behind the end of this one would only tell states apart.
    if (std::count_if(zero, stretch.end(), is_zero) > 1) {
      const bool keeps_last = is_sentinel(stretch.back()) || is_entered_after(state, cell, zero->to);
      const auto end = keeps_last ? std::find_if(stretch.rbegin(), stretch.rend(), is_zero).base() - 1 : stretch.end();
      if (zero + 1 != end) {
        zero[1] = {zero->to, end[-1].to};
        stretch.erase(zero + 2, end);
      }
    }
  }
  const auto apply = [&](size_t left, const Merger& merger) {
    const uint32_t stride = merger.element.valid() ? std::max({stretch[left].stride, stretch[left + 1].stride, 1U}) : 0;
    stretch[left] = {stretch[left].from,
                     stretch[left + 1].to,
                     {},
                     merger.element,
                     0,
                     0,
                     stride,
                     least_of(state, stretch[left], stretch[left + 1], shapes_.elements)};
    stretch.erase(stretch.begin() + static_cast<ptrdiff_t>(left) + 1);
  };
  const auto is_alike = [&](const Segment& a, const Segment& b) {
    return a.is_blank() || b.is_blank()
               ? a.is_blank() && b.is_blank() && !subject_.program.semantics.checks_initialisation
               : shapes_.elements.sort_of(a.element) == shapes_.elements.sort_of(b.element);
  };
  while (stretch.size() > 1) {
    const size_t first_zero = std::ranges::find_if(stretch, is_zero) - stretch.begin();
    const size_t last_zero = stretch.rend() - std::find_if(stretch.rbegin(), stretch.rend(), is_zero) - 1;
    const auto is_end = [&](size_t piece) { return text && (piece == first_zero || piece == last_zero); };
    const size_t ends = !text || first_zero == stretch.size() ? 0 : first_zero == last_zero ? 1 : 2;
    const size_t room = precision_.fine_arrays ? kFinePieces + ends : ends == 2 ? kFinePieces : kUsualPieces;
    std::optional<Merger> best;
    size_t place = 0;
    for (size_t left = 0; left + 1 < stretch.size(); ++left) {
      std::optional<Merger> merger = merger_of(state, stretch[left], stretch[left + 1]);
      if (!merger) continue;
      const bool cuts_end = is_end(left) || is_end(left + 1);
      // One element amid others of a sort is the trace of an access at any index, and no border.
      const bool is_island = left + 2 < stretch.size() && is_alike(stretch[left], stretch[left + 2]) &&
                             length_of(state, stretch[left + 1]).is_constant();
      // What lies behind the end of a string is rarely read again.
      const bool is_left_over = ends > 0 && left > first_zero && !subject_.program.semantics.checks_initialisation;
      if (merger->cost != kFree && cuts_end) merger->cost = kEnd;
      if (!cuts_end && !precision_.fine_arrays && (is_left_over || (is_island && !text))) merger->cost = kFree;
      if (best && best->cost <= merger->cost) continue;
      best = merger;
      place = left;
    }
    if (!best || (best->cost != kFree && stretch.size() <= room) || best->cost == kEnd) break;
    apply(place, *best);
  }
  // An empty text gets the form of the others.
  if (text && stretch.size() > 1 && is_zero(stretch[0]) && stretch[0].stride == 1 && !precision_.fine_arrays)
    stretch.insert(stretch.begin(),
                   {stretch[0].from, stretch[0].from, {}, shapes_.elements.of_integers(1, Range::of(1)), 0, 0, 1});
}

void Arrays::merge(const State& state, uint32_t cell, Pieces& pieces) const {
  Pieces result;
  Pieces stretch;
  const auto flush = [&] {
    merge_stretch(state, cell, stretch);
    result.insert(result.end(), stretch.begin(), stretch.end());
    stretch.clear();
  };
  std::optional<Term> start;  // of the empty pieces that were left out
  const auto is_letters = [&](const Segment& piece) {
    return piece.is_run() && !is_field(piece) && shapes_.elements[piece.element].stride == 1;
  };
  for (size_t number = 0; number < pieces.size(); ++number) {
    // A zero that was written at a fixed place of a text belongs to it.
    const bool touches_text = (number > 0 && is_letters(pieces[number - 1])) ||
                              (number + 1 < pieces.size() && is_letters(pieces[number + 1]));
    if (touches_text && is_zero(pieces[number]) && length_of(state, pieces[number]) == 1) pieces[number].stride = 1;
    Segment piece = pieces[number];
    if (piece.is_single() || is_field(piece)) {
      flush();
      result.push_back(piece);
      start.reset();
      continue;
    }
    if (state.numbers.holds(-length_of(state, piece))) {
      if (!stretch.empty()) stretch.back().to = piece.to;
      if (stretch.empty() && !start) start = piece.from;
      continue;
    }
    if (start) piece.from = *std::exchange(start, std::nullopt);
    if (piece.is_run() && says_nothing(piece.element)) blank(piece);
    if (piece.is_run()) piece.stride = std::max(piece.stride, 1U);
    stretch.push_back(piece);
  }
  flush();
  pieces = std::move(result);
}

}  // namespace cairn::analysis
