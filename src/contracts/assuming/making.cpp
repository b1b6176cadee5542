#include "contracts/assuming/making.hpp"

#include <numeric>

#include "analysis/state/arrays/pieces.hpp"
#include "analysis/state/fields.hpp"
#include "analysis/state/reach.hpp"
#include "contracts/proving/gathering.hpp"

namespace cairn::contracts {

namespace {

using analysis::Impossible;

bool is_heap_block(const Parcel& parcel, const Valuation& values) {
  const auto is_beside = [&](const Parcel& other) { return other.object == parcel.object && &other != &parcel; };
  const Object& object = values.state.objects[parcel.object];
  return parcel.kind == Parcel::Kind::spine ||
         (parcel.offset == 0 && object.storage == Storage::heap && std::ranges::none_of(values.parcels, is_beside));
}

/// What a cell of the program's own has owned in these bytes is lost with them.
void clear(const Parcel& parcel, Valuation& values) {
  Object& cell = values.state.objects[parcel.object];
  if (parcel.kind == Parcel::Kind::spine) return;
  const Object gone =
      parcel.size == 0 ? cell : Object{.fields = analysis::slice(cell.fields, parcel.offset, parcel.size)};
  values.state.may_have_lost = values.state.may_have_lost || owns_blocks(values.state, gone, values.heaps);
  if (parcel.size != 0) return analysis::overwrite(cell.fields, parcel.offset, parcel.size, {});
  cell.fields.clear();
  cell.segments.clear();
}

class ClauseMaker {
 public:
  ClauseMaker(const Clause& clause, Valuation& valuation)
      : clause_(clause),
        formula_(clause.formula),
        values_(valuation),
        state_(valuation.state),
        choices_(valuation.choices),
        same_(formula_.variables.size()),
        is_claimed_(same_.size()) {
    std::iota(same_.begin(), same_.end(), 0);
  }

  /// All choices of which pointers are equal come first, so that each address is known before anything is put there.
  void run() {
    assume_what_is_bound();
    for (const VarPair& pair : formula_.equal) unite(pair.left, pair.right);
    std::erase_if(blocks_, [&](const BlockAtom& atom) { return !choose_presence(atom); });
    std::erase_if(spines_, [&](const SpineAtom& atom) { return !choose_presence(atom); });
    for (const FieldAddress& address : formula_.addresses) find_base(address);
    for (const PointsTo& cell : formula_.cells) claim(cell.source);
    for (const BlockAtom& atom : blocks_) place(atom);
    for (const SpineAtom& atom : spines_) place(atom);
    for (const FieldAddress& address : formula_.addresses) set_address(address);
    for (const VarPair& pair : formula_.distinct) {
      if (!values_.meaning.is_stand_in(pointer(pair.left)))
        values_.unfolder.set_apart(pointer(pair.left), pointer(pair.right), values_.apart);
    }
    for (const PointsTo& cell : formula_.cells) fill(cell);
    for (const SpineAtom& atom : spines_) build(atom);
    assume_arithmetic();
    for (const BlockAtom& atom : blocks_) build(atom);
    for (Var variable = 1; variable <= formula_.free_count; ++variable) values_[variable] = values_[find(variable)];
  }

 private:
  Var find(Var variable) const {
    while (same_[variable] != variable) variable = same_[variable];
    return variable;
  }

  const Value& pointer(Var variable) {
    Value& value = values_[find(variable)].value;
    if (value.is_undefined()) value = values_.any_pointer();
    return value;
  }

  bool is_living(const Value& value) const {
    return value.kind == Value::Kind::fixed || state_.objects[value.id].form <= Form::inner;
  }

  /// Where equality depends on how blocks lie, the fact is dropped.
  void equate(Value& own, const Value& other) {
    if (own.is_undefined() || other.is_undefined()) {
      if (own.is_undefined()) own = other;
    } else if (own.kind == other.kind && own.id == other.id) {
      values_.unfolder.assume(state_.numbers.linear(own.term) - state_.numbers.linear(other.term), Relation::equal);
    } else if (own.is_integer() || other.is_integer()) {
      const Value address = own.is_integer() ? other : own;
      if (address.term == Term() && is_nil(state_, own.is_integer() ? own : other)) throw Impossible();
      own = address;
    } else if (own.points_to_start() && other.points_to_start() && is_living(own) && is_living(other)) {
      throw Impossible();
    }
  }

  void unite(Var a, Var b) {
    const auto [kept, merged] = std::minmax({find(a), find(b)});
    if (kept == merged) return;
    same_[merged] = kept;
    equate(values_[kept].value, values_[merged].value);
  }

  bool choose_presence(const BlockAtom& atom) {
    if (!atom.is_optional || choices_.either()) return true;
    unite(atom.at, kNil);
    return false;
  }

  bool choose_presence(const SpineAtom& atom) {
    if (atom.member == kNone && choices_.either()) {
      unite(atom.root, atom.stop != kNone ? atom.stop : kNil);
      if (atom.last != kNone) unite(atom.last, atom.stop != kNone ? atom.back : kNil);
      if (atom.length != kNone) set_number(atom.length, {.number = Linear()});
      return false;
    }
    const bool is_first = atom.member == kNone || choices_.either();
    if (is_first && atom.member != kNone) unite(atom.member, atom.root);
    const bool is_last = atom.last != kNone && choices_.either();
    if (is_last) unite(atom.last, is_first ? atom.root : atom.member);
    cuts_.push_back({is_first, is_last});
    return true;
  }

  int64_t offset_of(const FieldAddress& address) const {
    return values_.given.layouts[address.record.index].form.fields[address.field].offset;
  }

  void find_base(const FieldAddress& address) {
    Value base = values_[find(address.address)].value;
    base.term.constant -= offset_of(address);
    if (base.is_pointer()) equate(values_[find(address.base)].value, base);
  }

  void set_address(const FieldAddress& address) {
    Value value = pointer(address.base);
    value.term.constant += offset_of(address);
    if (is_claimed_[find(address.address)]) throw GiveUp("it owns memory at the address of a field");
    if (value.is_pointer()) equate(values_[find(address.address)].value, value);
  }

  Parcel* parcel_at(const Value& at) {
    const auto parcel = std::ranges::find_if(values_.parcels, [&](const Parcel& one) {
      return at == Value::pointer(one.object, one.offset) && one.kind != Parcel::Kind::constant;
    });
    return parcel != values_.parcels.end() ? &*parcel : nullptr;
  }

  void claim(Var variable) {
    Value& at = values_[find(variable)].value;
    if (is_claimed_[find(variable)] || is_nil(state_, at)) throw Impossible();
    is_claimed_[find(variable)] = true;
    if (at.is_undefined()) {
      at = Value::pointer(state_.add({}));
    } else if (Parcel* parcel = parcel_at(at)) {
      if (std::exchange(parcel->is_returned, true)) throw Impossible();
    } else if (at.points_to_start() && is_living(at) &&
               std::ranges::count(values_.parcels, at.id, &Parcel::object) == 0) {
      throw Impossible();  // The caller has kept that block.
    } else {
      throw GiveUp("it owns memory at an address where it was given none");
    }
  }

  void place(const BlockAtom& atom) {
    Value& at = values_[find(atom.at)].value;
    if (atom.is_constant && at.is_undefined() &&
        std::ranges::count(values_.parcels, Parcel::Kind::constant, &Parcel::kind) > 0)
      throw GiveUp("it may return a part of the constant memory that it was given");
    if (atom.role != Field::Role::callback && (!atom.is_constant || at.is_undefined())) return claim(atom.at);
    if (is_nil(state_, at)) throw Impossible();
    if (!at.is_undefined()) return;
    const std::vector<uint32_t> functions = values_.meaning.functions_for(atom);
    const uint32_t function = functions[choices_.choose(functions.size())];
    at = values_.meaning.address_of(function + (values_.copies > 0 ? values_.copies-- : 0), atom, clause_);
  }

  void place(const SpineAtom& atom) {
    const auto [is_first, is_last] = cuts_[&atom - spines_.data()];
    claim(atom.root);
    if (!is_first) claim(atom.member);
    if (atom.last != kNone && !is_last) claim(atom.last);
  }

  /// The object at a claimed address, to be replaced as a whole.
  uint32_t whole_object(Var variable) {
    const Value& at = pointer(variable);
    if (const Parcel* parcel = parcel_at(at)) {
      if (!is_heap_block(*parcel, values_)) throw GiveUp("it may take over memory that is no block of the heap");
      clear(*parcel, values_);
      state_.objects[at.id] = {};
    }
    return at.id;
  }

  void set_number(Var variable, const Binding& found) {
    if (!values_[variable].is_bound()) return static_cast<void>(values_[variable] = found);
    const std::optional<Linear> own = values_.number(values_[variable]);
    if (own) values_.unfolder.assume(*own - values_.number(found).value(), Relation::equal);
  }

  Value stored(Var variable, const Field& field) {
    if (field.is_pointer) return pointer(variable);
    const Binding& own = values_[variable];
    const program::IntegerType type = Valuation::type_of(field);
    if (!own.value.is_undefined() && own.type.bits == type.bits && own.type.is_unsigned == type.is_unsigned)
      return own.value;
    const Value bits = values_.any_bits(type.bits);
    set_number(variable, {bits, type});
    return bits;
  }

  void fill(const PointsTo& atom) {
    const Variant& form = values_.given.layouts[atom.record.index].form;
    analysis::Fields fields;
    for (size_t i = 0; i < atom.values.size(); ++i) {
      if (values_.is_named(atom.values[i]) && form.fields[i].size <= 8)
        fields.push_back({form.fields[i].offset, form.fields[i].size, stored(atom.values[i], form.fields[i])});
    }
    std::ranges::sort(fields, {}, &analysis::Field::offset);
    const Value at = pointer(atom.source);
    const Parcel* parcel = parcel_at(at);
    if (parcel != nullptr && parcel->size == form.size) {
      clear(*parcel, values_);
      return analysis::overwrite(state_.objects[at.id].fields, at.number(), form.size, fields);
    }
    state_.objects[whole_object(atom.source)] = {.extent = {form.size}, .record = form.record, .fields = fields};
  }

  Linear add_span(const SpineAtom& atom, uint32_t root, uint32_t last, const Value& back, const Value& after) {
    const bool has_hole = values_.heaps.shapes[atom.shape].is_list() || after != Value::of(0);
    Span span{atom.shape, false, root, last, has_hole, false, back, after};
    values_.heaps.measure(state_, span);
    values_.heaps.put(state_, span);
    return state_.numbers.linear(span.length);
  }

  void build(const SpineAtom& atom) {
    const auto [is_first, is_last] = cuts_[&atom - spines_.data()];
    const auto end = [&](Var variable) { return is_nil(state_, pointer(variable)) ? Value::of(0) : pointer(variable); };
    uint32_t root = whole_object(atom.root);
    Value back = atom.back != kNone ? end(atom.back) : Value();
    Linear length;
    if (!is_first) {
      const uint32_t before = atom.back == kNone ? kNone : choices_.either() ? root : state_.add({});
      const uint32_t member = whole_object(atom.member);
      length = add_span(atom, std::exchange(root, member), before, back, Value::pointer(member));
      if (before != kNone) back = Value::pointer(before);
    }
    const uint32_t last = atom.last == kNone ? kNone : is_last ? root : whole_object(atom.last);
    length = length + add_span(atom, root, last, back, end(atom.stop != kNone ? atom.stop : kNil));
    if (atom.length != kNone) set_number(atom.length, {.number = length});
  }

  Linear number(Var variable) {
    if (!values_[variable].is_bound()) values_[variable] = {values_.any_bits(64)};
    const std::optional<Linear> known = values_.number(values_[variable]);
    return known ? *known : state_.numbers.linear(values_.any_bits(64).term);
  }

  /// A clause that these facts rule out may speak of memory that was not handed over.
  void assume_what_is_bound() {
    for (const Constraint& fact : formula_.arithmetic) {
      if (const std::optional<Linear> sum = values_.sum(fact.term)) values_.unfolder.assume(*sum, fact.relation);
    }
  }

  void assume_arithmetic() {
    const std::vector<Constraint>& facts = formula_.arithmetic;
    for (const Constraint& fact : facts) {
      while (std::ranges::any_of(facts, [&](const Constraint& one) { return values_.solve(one); })) {
      }
      Linear sum = fact.term.constant;
      for (const auto& [variable, coefficient] : fact.term.monomials) sum = sum + number(variable) * coefficient;
      values_.unfolder.assume(sum, fact.relation);
    }
  }

  /// A block that was handed over keeps its size, of which the contract may know only a part.
  bool refill(const BlockAtom& atom, const Parcel& parcel) {
    const Linear end = parcel.size != 0 ? Linear(parcel.offset + parcel.size)
                                        : state_.numbers.linear(state_.objects[parcel.object].extent);
    const bool is_text = atom.role == Field::Role::text;
    if (parcel.kind != Parcel::Kind::block ||
        (atom.bytes != kNone && !state_.numbers.holds(end - parcel.offset - number(atom.bytes))))
      return false;
    if (!is_text && atom.zero_at == kNone) return clear(parcel, values_), true;
    clear({.kind = parcel.kind, .object = parcel.object}, values_);
    const Linear zero = atom.zero_at != kNone ? number(atom.zero_at) + parcel.offset
                        : atom.bytes != kNone ? number(atom.bytes) + (parcel.offset - 1)
                                              : state_.numbers.linear(values_.any_bits(64).term);
    values_.unfolder.assume(parcel.offset - zero, Relation::at_most);
    values_.unfolder.assume(zero + 1 - end, Relation::at_most);
    analysis::set_pieces(
        state_.objects[parcel.object],
        {{state_.numbers.term(zero), state_.numbers.term(zero + 1), {}, analysis::Elements::kZero, 0, 0, 1}});
    return true;
  }

  void build(const BlockAtom& atom) {
    if (!is_claimed_[find(atom.at)] || atom.role == Field::Role::callback) return;
    const Parcel* parcel = parcel_at(pointer(atom.at));
    if (parcel != nullptr &&
        (atom.is_item ? parcel->kind == Parcel::Kind::item : atom.is_constant || refill(atom, *parcel)))
      return;
    Field field = atom.is_item ? values_.meaning.item : Field{.role = atom.role};
    if (atom.bytes != kNone) field.bytes = LinearTerm::of(atom.bytes);
    if (atom.zero_at != kNone) field.zero_at = LinearTerm::of(atom.zero_at);
    const uint32_t object = whole_object(atom.at);
    values_.unfolder.block(object, field, false, [&](const LinearTerm& term) {
      return term.is_constant() ? Linear(term.constant) : number(term.monomials[0].variable);
    });
    state_.objects[object].read_only = atom.is_constant;
    if (atom.is_constant) state_.objects[object].storage = Storage::environment;
  }

  /// Whether a spine's member is its first cell, and whether no cell follows the member, or else the first.
  struct Cut {
    bool is_first;
    bool is_last;
  };

  const Clause& clause_;
  const Formula& formula_;
  Valuation& values_;
  State& state_;
  Choices& choices_;
  std::vector<Var> same_;  ///< leads to the variable that stands for all that are equal
  std::vector<bool> is_claimed_;
  std::vector<BlockAtom> blocks_ = clause_.blocks;  ///< those that are not nil, as are the spines
  std::vector<SpineAtom> spines_ = clause_.spines;
  std::vector<Cut> cuts_;
};

}  // namespace

void make(const Clause& clause, std::vector<Binding> free, Valuation& valuation) {
  valuation.begin(clause, std::move(free));
  ClauseMaker(clause, valuation).run();
}

void free_the_rest(Valuation& valuation) {
  for (const Parcel& parcel : valuation.parcels) {
    if (parcel.is_returned || parcel.kind == Parcel::Kind::constant) continue;
    if (!is_heap_block(parcel, valuation)) throw GiveUp("it may free or keep memory that is no block of the heap");
    clear({.kind = parcel.kind, .object = parcel.object}, valuation);
    valuation.state.objects[parcel.object] = {.form = Form::freed, .reusable = true};
  }
}

}  // namespace cairn::contracts
