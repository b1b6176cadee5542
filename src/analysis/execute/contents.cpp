#include "analysis/execute/contents.hpp"

#include "analysis/state/fields.hpp"
#include "analysis/state/reach.hpp"

namespace cairn::analysis {

namespace {

/// An access that may hit more integers than this merges them first.
constexpr size_t kMostIntegersHit = 4;

uint32_t size_of(const Segment& single) { return static_cast<uint32_t>(single.to.constant - single.from.constant); }

Term moved(Term term, int64_t distance) {
  term.constant += distance;
  return term;
}

}  // namespace

Contents::Contents(Cases& cases, const Object& cell)
    : cases_(cases),
      numbers_(cases.state.numbers),
      elements_(cases.setting.shapes.elements),
      precision_(cases.setting.precision),
      tracks_initialisation_(cases.setting.subject.program.semantics.checks_initialisation),
      word_(cases.setting.subject.program.pointer_bits / 8),
      pieces_(pieces_of(cell)) {
  cases.prepare();
  cases.setting.budget.tick(8 + pieces_.size());
  // The two ends of a value always share their symbol.
  for (Segment& piece : pieces_) {
    if (piece.is_single())
      piece.to = moved(piece.from, static_cast<int64_t>((cases.linear(piece.to) - cases.linear(piece.from)).constant));
  }
}

void Contents::save(uint32_t object) {
  if (changed_) set_pieces(cases_.state.objects[object], pieces_);
}

Segment Contents::any_bytes(const Term& from, const Term& to) const {
  return {from, to, {}, tracks_initialisation_ ? elements_.of_integers(1, Range::all(8)) : ElementId()};
}

bool Contents::is_plain_run(size_t piece) const {
  return pieces_[piece].is_run() && std::ranges::all_of(elements_[pieces_[piece].element].members,
                                                        [](const Member& member) { return member.parts.empty(); });
}

std::optional<uint32_t> Contents::phase_in(size_t piece, const Linear& offset) const {
  const Linear distance = numbers_.linear(numbers_.term(offset)) - start_of(piece);
  const uint32_t stride = stride_of(piece);
  return distance.content() % stride == 0 ? std::optional(residue(distance.constant, stride)) : std::nullopt;
}

size_t Contents::locate(const Linear& offset) {
  size_t piece = 0;
  while (piece + 1 < pieces_.size() && !cases_.decide(end_of(piece) - offset - 1)) ++piece;
  return piece;
}

size_t Contents::cut_after(size_t first, const Linear& offset) {
  size_t piece = first;
  while (piece + 1 < pieces_.size() && !cases_.decide(end_of(piece) - offset)) ++piece;
  return cut(piece, offset);
}

void Contents::blur(size_t piece) {
  if (owns_blocks(cases_.state, pieces_[piece], cases_.setting.shapes) ||
      (pieces_[piece].value.is_pointer() && precision_.plain))
    cases_.raise(Alarm::Kind::doubt, "an access may overlap a pointer in an array");
  pieces_[piece] = has_gaps(pieces_[piece], elements_) ? Segment{pieces_[piece].from, pieces_[piece].to}
                                                       : any_bytes(pieces_[piece].from, pieces_[piece].to);
  changed_ = true;
}

void Contents::split(size_t piece, const Linear& offset) {
  Segment second = pieces_[piece];
  second.from = pieces_[piece].to = numbers_.term(offset);
  pieces_.insert(pieces_.begin() + static_cast<ptrdiff_t>(piece) + 1, second);
}

size_t Contents::cut(size_t piece, const Linear& offset) {
  if (numbers_.is_zero(offset - start_of(piece))) return piece;
  if (numbers_.is_zero(offset - end_of(piece))) return piece + 1;
  if (pieces_[piece].is_single()) {
    if (cases_.decide(start_of(piece) - offset)) return piece;
    if (cases_.decide(offset - end_of(piece))) return piece + 1;
    const Segment whole = pieces_[piece];
    const Linear inside = numbers_.linear(numbers_.term(offset)) - start_of(piece);
    if (whole.value.is_number() && inside.is_constant()) {
      const auto size = static_cast<uint32_t>(inside.constant);
      const Fields bytes{{0, size_of(whole), whole.value}};
      pieces_[piece] = {whole.from, moved(whole.from, size), slice(bytes, 0, size)[0].value};
      pieces_.insert(pieces_.begin() + static_cast<ptrdiff_t>(piece) + 1,
                     {moved(whole.from, size), whole.to, slice(bytes, size, size_of(whole) - size)[0].value});
      return piece + 1;
    }
    blur(piece);
  }
  const std::optional<uint32_t> phase = phase_in(piece, offset);
  if (!phase) {
    blur(piece);
  } else if (*phase != 0) {
    spell_out(piece, offset - *phase);
    while (!numbers_.holds(end_of(piece) - offset)) ++piece;
    return cut(piece, offset);
  }
  split(piece, offset);
  return piece + 1;
}

Value Contents::pick(const Member& member) {
  // Null has a case of its own, as it has in a field.
  const bool has_pointers = !member.addresses.empty() || !member.parts.empty();
  size_t choice = cases_.choose((member.integers ? 1 : 0) + member.addresses.size() + member.parts.size());
  if (member.integers && choice-- == 0) {
    const Value value = cases_.state.integer(*member.integers);
    return has_pointers && cases_.decide_zero(cases_.linear(value)) ? Value::of(0) : value;
  }
  if (choice < member.addresses.size()) return cases_.setting.subject.resolved(member.addresses[choice], cases_.state);
  const OwnedPart& owned = member.parts[choice - member.addresses.size()];
  return Value::pointer(cases_.setting.shapes.take_out(cases_.state, owned.part), owned.offset);
}

void Contents::measure(uint32_t object, const Term& least) {
  if (cases_.state.objects[object].form != Form::part) return;
  std::vector<State> unfolded;
  cases_.setting.shapes.expose(cases_.state, object, unfolded);
  const size_t choice = cases_.choose(unfolded.size());
  cases_.state = std::move(unfolded[choice]);
  cases_.assume(cases_.linear(cases_.state.objects[object].extent) - cases_.linear(least));
}

void Contents::spell_out(size_t piece, const Linear& start) {
  const Segment run = pieces_[piece];
  const Element& element = elements_[run.element];
  const Term first = numbers_.term(start);
  cases_.assume(end_of(piece) - start - element.stride);
  Pieces content;
  if (!numbers_.is_zero(start - start_of(piece)))
    content.push_back({run.from, first, {}, run.element, 0, 0, run.stride, run.least});
  uint32_t done = 0;
  for (const Member& member : element.members) {
    if (done < member.offset) content.push_back({moved(first, done), moved(first, member.offset)});
    done = member.offset + member.size;
    content.push_back(
        {moved(first, member.offset), moved(first, done), pick(member), run.element, 0, member.offset, element.stride});
    if (run.least != Term() && content.back().value.is_pointer() && !member.parts.empty())
      measure(content.back().value.id, run.least);
  }
  if (done < element.stride) content.push_back({moved(first, done), moved(first, element.stride)});
  if (!numbers_.is_zero(end_of(piece) - start - element.stride))
    content.push_back({moved(first, element.stride), run.to, {}, run.element, 0, 0, run.stride, run.least});
  pieces_.erase(pieces_.begin() + static_cast<ptrdiff_t>(piece));
  pieces_.insert(pieces_.begin() + static_cast<ptrdiff_t>(piece), content.begin(), content.end());
  changed_ = true;
}

void Contents::coalesce(const Linear& from, const Linear& to) {
  if (from.is_constant() && to.is_constant()) return;
  const Wide low = numbers_.bounds(from).low;
  const Wide high = numbers_.maximum(to);
  const auto may_be_hit = [&](const Segment& piece) {
    return piece.value.is_integer() && piece.from.is_constant() && piece.to.constant > low &&
           piece.from.constant < high;
  };
  if (static_cast<size_t>(std::ranges::count_if(pieces_, may_be_hit)) <= kMostIntegersHit) return;
  Pieces merged;
  for (Segment piece : pieces_) {
    if (may_be_hit(piece))
      piece = {
          piece.from, piece.to,      {}, elements_.of_integers(size_of(piece), numbers_.range(piece.value.term)), 0,
          0,          size_of(piece)};
    Segment* last = merged.empty() ? nullptr : &merged.back();
    // The zeros in a text end its strings, and those in a table are values like any other.
    const auto is_gap = [&](const Segment& zero, const Segment& other) {
      return zero.element == Elements::kZero && elements_[other.element].stride > 1 && zero.from.is_constant() &&
             zero.to.is_constant() && zero.to.constant <= high && zero.from.constant >= low &&
             size_of(zero) % elements_[other.element].stride == 0;
    };
    const bool are_runs = last != nullptr && last->is_run() && piece.is_run() &&
                          !elements_.can_be_lost(last->element) && !elements_.can_be_lost(piece.element);
    const bool fit = are_runs && (is_gap(*last, piece) || is_gap(piece, *last) ||
                                  (last->element == Elements::kZero) == (piece.element == Elements::kZero));
    if (const std::optional<ElementId> both = fit ? elements_.join(last->element, piece.element) : std::nullopt) {
      *last = {last->from, piece.to, {}, *both, 0, 0, std::max(last->stride, piece.stride)};
    } else {
      merged.push_back(piece);
    }
  }
  pieces_ = std::move(merged);
  changed_ = true;
}

/// Without a cut, if the run holds integers and addresses only.
std::optional<Value> Contents::load_from_run(size_t piece, const Access& access) {
  if (pieces_[piece].is_single() || (pieces_[piece].is_run() && !is_plain_run(piece))) return std::nullopt;
  if (!numbers_.holds(end_of(piece) - access.offset - access.size)) return std::nullopt;
  if (pieces_[piece].element == Elements::kZero) return Value::of(0);
  if (precision_.fine_arrays && !tracks_initialisation_ && access.size == std::max(access.stride, stride_of(piece)))
    return std::nullopt;
  if (pieces_[piece].is_blank()) return Value();
  const Element& element = elements_[pieces_[piece].element];
  const std::optional<uint32_t> phase = phase_in(piece, access.offset);
  for (const Member& member : element.members) {
    if (member.offset == phase && member.size == access.size) return pick(member);
  }
  return has_gaps(pieces_[piece], elements_) ? Value() : cases_.state.integer(Range::all(8 * access.size));
}

Value Contents::composed(size_t first, size_t end, uint32_t size) {
  Fields known;
  bool is_set = true;
  for (size_t piece = first; piece < end; ++piece) {
    const Linear offset = start_of(piece) - start_of(first);
    const Linear length = end_of(piece) - start_of(piece);
    const bool is_zero = pieces_[piece].element == Elements::kZero && pieces_[piece].is_run();
    is_set = is_set && !pieces_[piece].is_blank() && (pieces_[piece].is_single() || stride_of(piece) == 1);
    if (offset.is_constant() && length.is_constant() && (is_zero || pieces_[piece].is_single()))
      known.push_back({static_cast<uint32_t>(offset.constant), static_cast<uint32_t>(length.constant),
                       is_zero ? Value::of(0) : pieces_[piece].value});
  }
  const std::optional<Value> value = value_at(known, 0, size);
  return value ? *value : is_set ? cases_.state.integer(Range::all(8 * size)) : Value();
}

Value Contents::load(const Access& access) {
  coalesce(access.offset, access.offset + access.size);
  size_t piece = locate(access.offset);
  if (const std::optional<Value> value = load_from_run(piece, access)) return *value;
  piece = cut(piece, access.offset);
  if (pieces_[piece].is_run() && pieces_[piece].element != Elements::kZero && stride_of(piece) >= access.size)
    spell_out(piece, access.offset);
  const size_t end = cut_after(piece, access.offset + access.size);
  if (end == piece + 1 && pieces_[piece].is_blank() && !tracks_initialisation_) {
    const Term from = pieces_[piece].from;
    pieces_[piece] = {from,
                      moved(from, access.size),
                      cases_.chosen(Range::all(8 * access.size), program::Choice::garbage),
                      {},
                      0,
                      access.phase,
                      access.stride};
    changed_ = true;
  }
  if (end != piece + 1 || !pieces_[piece].is_single()) return composed(piece, end, access.size);
  Value& held = pieces_[piece].value;
  const Value value = held;
  if (held.is_pointer() && pieces_[piece].stride != 0) changed_ = held.was_read = true;
  return value;
}

/// An integer goes into a stretch of plain data without being known apart from it. Null and the end of a string do not.
bool Contents::store_weakly(const Access& access, const Value& value) {
  if (!value.is_integer() || access.stride == 0 || precision_.fine_arrays || tracks_initialisation_) return false;
  const Range range = numbers_.range(value.term);
  const size_t piece = locate(access.offset);
  if (pieces_[piece].is_single() || (pieces_[piece].is_run() && !is_plain_run(piece)) ||
      !numbers_.holds(end_of(piece) - access.offset - access.size))
    return false;
  Segment& run = pieces_[piece];
  const bool is_data = run.is_blank() || elements_.sort_of(run.element) == ElementSort::data;
  const bool is_unknown = range.contains(0) && !range.single();
  if (run.element == Elements::kZero && range == Range::of(0)) return true;
  const bool may_be_text = access.size == 1 || (access.size == sizeof(char32_t) && (access.stride == access.size));
  if (access.size == word_ ? !is_data || range == Range::of(0)
                           : may_be_text && (range == Range::of(0) || (access.size == 1 && !(is_data && is_unknown))))
    return false;
  if (run.is_blank()) return true;
  const std::optional<uint32_t> phase = phase_in(piece, access.offset);
  if (run.element == Elements::kZero || !phase) return false;
  Element element = elements_[run.element];
  const auto member = std::ranges::find_if(
      element.members, [&](const Member& one) { return one.offset == *phase && one.size == access.size; });
  if (member == element.members.end() || (!is_data && is_unknown)) return false;
  member->integers = member->integers ? hull(*member->integers, range) : range;
  run.element = elements_.add(std::move(element));
  return changed_ = true;
}

void Contents::put(size_t first, size_t end, Pieces content) {
  for (size_t piece = first; piece < end; ++piece) {
    if (owns_blocks(cases_.state, pieces_[piece], cases_.setting.shapes)) cases_.state.may_have_lost = true;
  }
  // Zeros that an array has cut into belong to it.
  const bool is_array = std::ranges::any_of(content, [](const Segment& piece) { return piece.stride != 0; });
  for (const size_t neighbour : {first - 1, end}) {
    if (is_array && neighbour < pieces_.size() && pieces_[neighbour].element == Elements::kZero &&
        pieces_[neighbour].is_run() &&
        (neighbour == end ? pieces_[end - 1].element == Elements::kZero : pieces_[first].element == Elements::kZero))
      pieces_[neighbour].stride = 1;
  }
  pieces_.erase(pieces_.begin() + static_cast<ptrdiff_t>(first), pieces_.begin() + static_cast<ptrdiff_t>(end));
  pieces_.insert(pieces_.begin() + static_cast<ptrdiff_t>(first), content.begin(), content.end());
  changed_ = true;
}

void Contents::store(const Access& access, const Value& value) {
  coalesce(access.offset, access.offset + access.size);
  if (store_weakly(access, value)) return;
  const size_t first = cut_before(access.offset);
  if (pieces_[first].is_run() && stride_of(first) > access.size) spell_out(first, access.offset);
  const size_t end = cut_after(first, access.offset + access.size);
  const Term from = pieces_[first].from;
  Segment single{from, moved(from, access.size), value, {}, 0, access.phase, access.stride};
  // An element keeps its place in the array, by whatever pointer it is written.
  if (end == first + 1 && pieces_[first].is_single() && pieces_[first].stride != 0) {
    single.phase = pieces_[first].phase;
    single.stride = pieces_[first].stride;
  } else if (access.stride == 0 &&
             (!from.is_constant() || (pieces_[first].is_run() && stride_of(first) == access.size &&
                                      pieces_[first].element != Elements::kZero))) {
    single.stride = access.size;
  }
  put(first, end, {single});
}

Pieces Contents::copy(const Linear& from, const Linear& to) {
  coalesce(from, to);
  const size_t first = cut_before(from);
  const size_t end = cut_after(first, to);
  Pieces content;
  for (size_t number = first; number < end; ++number) {
    Segment piece = pieces_[number];
    piece.from = numbers_.term(start_of(number) - from);
    piece.to = numbers_.term(end_of(number) - from);
    if (piece.is_single()) piece.element = {};
    piece.value.was_read = false;
    content.push_back(piece);
    Segment& source = pieces_[number];
    if (source.value.is_pointer() && source.stride != 0) changed_ = source.value.was_read = true;
    if (source.value.is_owned() || (source.is_run() && elements_.can_be_lost(source.element))) {
      source = has_gaps(source, elements_) ? Segment{source.from, source.to} : any_bytes(source.from, source.to);
      changed_ = true;
    }
  }
  return content;
}

void Contents::replace(const Linear& from, const Linear& to, const Pieces& content) {
  coalesce(from, to);
  const size_t first = cut_before(from);
  const size_t end = cut_after(first, to);
  const bool into_array = pieces_[first].stride != 0;
  Pieces placed;
  for (Segment piece : content) {
    const Linear length = cases_.linear(piece.to) - cases_.linear(piece.from);
    piece.from = numbers_.term(from + cases_.linear(piece.from));
    piece.to = piece.is_single() ? moved(piece.from, static_cast<int64_t>(length.constant))
                                 : numbers_.term(from + cases_.linear(piece.to));
    if (piece.stride == 0 && piece.is_single() && (!piece.from.is_constant() || (into_array && content.size() == 1)))
      piece.stride = size_of(piece);
    placed.push_back(piece);
  }
  put(first, end, std::move(placed));
}

Contents::Match Contents::match(size_t piece, const Search& search, const Linear& position) {
  const Segment& own = pieces_[piece];
  if (tracks_initialisation_ && (own.is_blank() || has_gaps(own, elements_)) &&
      cases_.decide(end_of(piece) - position - 1))
    cases_.raise(Alarm::Kind::doubt, "the search in a string may depend on uninitialised memory");
  const bool is_zero = own.is_run() && own.element == Elements::kZero;
  if (is_zero ||
      (own.value.is_integer() && size_of(own) == search.unit && numbers_.is_zero(position - start_of(piece)))) {
    // Part of a wide character is not enough.
    if (is_zero && search.unit > 1 && !cases_.decide(end_of(piece) - position - search.unit)) return Match::maybe;
    const Linear difference = (is_zero ? Linear() : cases_.linear(own.value)) - search.wanted;
    if (search.only_bounds) return numbers_.is_zero(difference) ? Match::always : Match::never;
    return cases_.decide_zero(difference) ? Match::always : Match::never;
  }
  if (!is_plain_run(piece) || stride_of(piece) != search.unit || phase_in(piece, position) != 0U) return Match::maybe;
  const std::vector<Member>& members = elements_[own.element].members;
  if (members.size() != 1 || members[0].size != search.unit || !members[0].integers || !members[0].addresses.empty())
    return Match::maybe;
  const Range wanted = numbers_.range(numbers_.term(search.wanted));
  return !meet(*members[0].integers, wanted)                 ? Match::never
         : wanted.single() && wanted == *members[0].integers ? Match::always
                                                             : Match::maybe;
}

/// Afterwards `piece` is the one that follows the stretch, which lay in one piece.
void Contents::learn_nonzero(size_t& piece, const Linear& from, const Linear& to, uint32_t unit) {
  Range range = Range::all(8 * unit);
  if (pieces_[piece].is_run()) range = elements_[pieces_[piece].element].members[0].integers.value_or(range);
  const auto nonzero = assuming(program::Op::unequal, true, range, Range::of(0));
  if (!numbers_.is_zero(from - start_of(piece))) split(piece++, from);
  if (!numbers_.is_zero(to - end_of(piece))) split(piece, to);
  pieces_[piece] = {pieces_[piece].from,
                    pieces_[piece].to,
                    {},
                    elements_.of_integers(unit, nonzero ? nonzero->first : range),
                    0,
                    0,
                    unit};
  ++piece;
  changed_ = true;
}

std::optional<Linear> Contents::find(const Search& search) {
  const uint32_t unit = search.unit;
  if (!search.start.is_constant()) coalesce(search.start, end_of(pieces_.size() - 1));
  Linear position = search.start;
  for (size_t piece = locate(position); piece < pieces_.size();) {
    cases_.setting.budget.tick(2);
    const bool is_last = search.end && cases_.decide(end_of(piece) - *search.end);
    Linear stop = is_last ? *search.end : end_of(piece);
    const Match found = numbers_.holds(position - stop) ? Match::never : match(piece, search, position);
    if (found == Match::always && cases_.decide(stop - position - 1)) return position;
    const Linear length = numbers_.linear(numbers_.term(stop - position));
    if (length.content() % unit != 0 || length.constant % unit != 0) {
      if (!is_last && piece + 1 < pieces_.size())
        cases_.raise(Alarm::Kind::doubt, "a wide string may lie across other data");
      if (!is_last) return std::nullopt;
    }
    if (found == Match::maybe && !search.only_bounds) {
      const bool learns =
          search.wanted == 0 && (pieces_[piece].is_blank() ||
                                 (is_plain_run(piece) && stride_of(piece) == unit && phase_in(piece, position) == 0U &&
                                  elements_[pieces_[piece].element].members.size() == 1));
      if (cases_.choose(2) == 0) {
        const int64_t most = static_cast<int64_t>(std::max<Wide>(numbers_.maximum(length) / unit - 1, 0));
        Linear there = position + cases_.linear(numbers_.fresh({0, most})) * unit;
        cases_.assume(stop - there - unit);
        if (!learns) return there;
        learn_nonzero(piece, position, there, unit);
        if (!numbers_.is_zero(there + unit - end_of(piece))) split(piece, there + unit);
        pieces_[piece] = {pieces_[piece].from, pieces_[piece].to, {}, Elements::kZero, 0, 0, 1};
        return there;
      }
      if (learns) {
        learn_nonzero(piece, position, stop, unit);
        --piece;
      }
    }
    if (is_last) return stop;
    position = stop;
    ++piece;
  }
  return std::nullopt;
}

}  // namespace cairn::analysis
