#include "contracts/assuming/matching.hpp"

#include "analysis/state/arrays/pieces.hpp"
#include "analysis/state/fields.hpp"
#include "contracts/proving/gathering.hpp"

namespace cairn::contracts {

namespace {

class ClauseMatcher {
 public:
  ClauseMatcher(const Clause& clause, Valuation& valuation)
      : clause_(clause), left_(clause), values_(valuation), state_(valuation.state), heaps_(valuation.heaps) {}

  /// Pure atoms come first, since they tell most clauses from each other, and spines last, since nothing may be
  /// unfolded once it has been gathered.
  bool run() {
    Formula& rest = left_.formula;
    while (holds_ && (take(rest.equal) || take(rest.addresses) || take(rest.arithmetic) || take_distinct() ||
                      take(rest.cells) || take(left_.blocks) || take(left_.spines))) {
    }
    return holds_ && rest.equal.empty() && rest.addresses.empty() && rest.arithmetic.empty() && rest.distinct.empty() &&
           rest.cells.empty() && left_.blocks.empty() && left_.spines.empty();
  }

 private:
  /// Nothing for an atom whose turn has not come.
  using Outcome = std::optional<bool>;

  template <class Atom, class Test>
  bool take(std::vector<Atom>& atoms, const Test& test) {
    for (auto atom = atoms.begin(); atom != atoms.end(); ++atom) {
      const Outcome outcome = test(*atom);
      if (!outcome) continue;
      holds_ = *outcome;
      atoms.erase(atom);
      return true;
    }
    return false;
  }

  template <class Atom>
  bool take(std::vector<Atom>& atoms) {
    return take(atoms, [this](const Atom& atom) { return test(atom); });
  }

  bool take_distinct() {
    return take(left_.formula.distinct, [this](const VarPair& pair) -> Outcome {
      if (!is_bound(pair.left) || !is_bound(pair.right)) return std::nullopt;
      return are_equal(values_[pair.left].value, values_[pair.right].value) == false;
    });
  }

  bool is_bound(Var variable) { return values_[variable].is_bound(); }

  /// Whether the expression is at most 0. If that is open, there is a case for either.
  bool is_at_most_zero(const Linear& expression) {
    if (state_.numbers.holds(-expression)) return true;
    const bool holds = !state_.numbers.holds(expression - 1) && values_.choices.either();
    values_.unfolder.assume(holds ? expression : 1 - expression, Relation::at_most);
    return holds;
  }

  bool is_zero(const Linear& expression) {
    if (state_.numbers.is_zero(expression)) return true;
    const bool holds = state_.numbers.may_be_zero(expression) && values_.choices.either();
    values_.unfolder.assume(expression, holds ? Relation::equal : Relation::distinct);
    return holds;
  }

  bool is_within_block(const Value& address) const {
    if (!address.is_pointer()) return address.kind == Value::Kind::fixed && address.term == Term();
    const Object& object = state_.objects[address.id];
    const Linear offset = state_.numbers.linear(address.term);
    if (object.form != Form::cell) return object.form <= Form::inner && offset == 0;
    return state_.numbers.holds(offset) && state_.numbers.holds(state_.numbers.linear(object.extent) - offset - 1);
  }

  /// Nothing if that depends on where blocks lie.
  std::optional<bool> are_equal(const Value& a, const Value& b) {
    if (a == b && values_.meaning.is_stand_in(a)) return std::nullopt;
    if (a.kind == b.kind && a.id == b.id) return is_zero(state_.numbers.linear(a.term) - state_.numbers.linear(b.term));
    if (a.is_integer() || b.is_integer()) {
      const Value& address = a.is_integer() ? b : a;
      const bool is_not_null = address.term == Term() || is_within_block(address);
      return is_not_null && is_nil(state_, a.is_integer() ? a : b) ? std::optional(false) : std::nullopt;
    }
    // Equal literals may share their bytes.
    const bool are_apart = is_within_block(a) && is_within_block(b) && (a.is_pointer() || b.is_pointer());
    return are_apart ? std::optional(false) : std::nullopt;
  }

  bool unify(Var variable, const Binding& found) {
    Binding& own = values_[variable];
    if (!own.is_bound()) return own = found, true;
    if (clause_.formula.is_pointer(variable)) return are_equal(own.value, found.value) == true;
    if (own.value == found.value && !own.value.is_undefined() && own.type.bits == found.type.bits &&
        own.type.is_unsigned == found.type.is_unsigned)
      return true;
    const std::optional<Linear> a = values_.number(own);
    const std::optional<Linear> b = values_.number(found);
    return a && b && is_zero(*a - *b);
  }

  /// What is not known equals nothing for certain.
  bool unify_pointer(Var variable, const Value& value) {
    return variable == kNone || unify(variable, {value.is_undefined() ? values_.any_pointer() : value});
  }

  bool unify_number(Var variable, const Linear& number) {
    return variable == kNone || unify(variable, {.number = number});
  }

  Outcome test(const VarPair& pair) {
    if (!is_bound(pair.left) && !is_bound(pair.right)) return std::nullopt;
    return is_bound(pair.left) ? unify(pair.right, values_[pair.left]) : unify(pair.left, values_[pair.right]);
  }

  Outcome test(const FieldAddress& address) {
    const bool has_base = is_bound(address.base);
    if (!has_base && !is_bound(address.address)) return std::nullopt;
    Value value = values_[has_base ? address.base : address.address].value;
    const int64_t offset = values_.given.layouts[address.record.index].form.fields[address.field].offset;
    if (!value.is_pointer()) return false;
    value.term.constant += has_base ? offset : -offset;
    return unify(has_base ? address.address : address.base, {value});
  }

  Outcome test(const Constraint& constraint) {
    if (values_.solve(constraint)) return true;
    if (!std::ranges::all_of(constraint.term.monomials, [&](const Monomial& one) { return is_bound(one.variable); }))
      return std::nullopt;
    const std::optional<Linear> sum = values_.sum(constraint.term);
    if (!sum) return false;
    return constraint.relation == Relation::at_most ? is_at_most_zero(*sum)
                                                    : is_zero(*sum) == (constraint.relation == Relation::equal);
  }

  bool add(const Parcel& parcel) {
    const bool is_shared = parcel.kind == Parcel::Kind::constant;
    for (const Parcel& other : values_.parcels) {
      if (parcel.overlaps(other) && !(is_shared && other.kind == Parcel::Kind::constant)) return false;
    }
    values_.parcels.push_back(parcel);
    return true;
  }

  /// Whether the address leads into a living cell, which is then explicit.
  bool expose(const Value& address) {
    const auto is_taken = [&](const Parcel& parcel) {
      return parcel.object == address.id && parcel.kind == Parcel::Kind::spine;
    };
    if (!address.is_pointer() || std::ranges::any_of(values_.parcels, is_taken)) return false;
    while (state_.objects[address.id].form == Form::part || state_.objects[address.id].form == Form::inner)
      values_.unfolder.expose(address.id);
    const Object& cell = state_.objects[address.id];
    return cell.form == Form::cell && (cell.record == kNone || cell.record != heaps_.subject.program.stream_record);
  }

  Value content(uint32_t object, uint32_t offset, uint32_t size) {
    Value value = content_of(state_, state_.objects[object], offset, size);
    if (value.is_undefined()) return values_.any_bits(8 * std::min(size, 8U));
    if (!value.is_owned()) return heaps_.subject.resolved(value, state_);
    const analysis::Member member = heaps_.elements[{value.id}].members[0];
    const Linear length = state_.numbers.linear(value.term);
    const size_t choice = values_.choices.choose(member.parts.size() + (member.integers ? 1 : 0));
    value = choice == member.parts.size()
                ? Value::of(0)
                : Value::pointer(heaps_.take_out(state_, member.parts[choice].part), member.parts[choice].offset);
    const Linear own = value.is_pointer() ? state_.numbers.linear(state_.objects[value.id].extent) : Linear();
    values_.unfolder.assume(own - length, Relation::equal);
    analysis::overwrite(state_.objects[object].fields, offset, size, {{0, size, value}});
    return value;
  }

  Outcome test(const PointsTo& atom) {
    if (!is_bound(atom.source)) return std::nullopt;
    const Value at = values_[atom.source].value;
    const StructLayout& layout = values_.given.layouts[atom.record.index];
    if (!at.term.is_constant() || at.number() < 0 || at.number() > INT32_MAX || !expose(at)) return false;
    const Object& cell = state_.objects[at.id];
    // In an opaque struct, a contract may have given out the address of a link.
    const bool is_its = layout.is_opaque ? cell.record == layout.form.record && at.number() == 0
                                         : !is_opaque(cell) || layout.form.fields.size() == 1;
    return is_its && !cell.read_only && cell.segments.empty() &&
           state_.numbers.holds(state_.numbers.linear(cell.extent) - at.number() - layout.form.size) &&
           add({Parcel::Kind::cell, at.id, at.number(), layout.form.size}) && read_fields(atom, at, layout);
  }

  bool is_opaque(const Object& cell) const {
    return std::ranges::any_of(values_.given.layouts, [&](const StructLayout& layout) {
      return layout.is_opaque && layout.form.record == cell.record;
    });
  }

  bool read_fields(const PointsTo& atom, const Value& at, const StructLayout& layout) {
    for (size_t i = 0; i < atom.values.size(); ++i) {
      const Var variable = atom.values[i];
      const Field& field = layout.form.fields[i];
      if (!values_.is_named(variable)) continue;
      if (!unify(variable, {content(at.id, at.number() + field.offset, field.size), Valuation::type_of(field)}))
        return false;
    }
    return true;
  }

  /// A constant global, such as a literal, as a cell.
  std::optional<Object> constant_at(const Value& address) const {
    const program::Program& program = heaps_.subject.program;
    const uint32_t global = address.id - count(program.functions);
    if (address.kind != Value::Kind::fixed || global >= program.globals.size() || !program.globals[global].constant ||
        program.globals[global].external)
      return std::nullopt;
    Object cell{
        .read_only = true, .extent = {program.globals[global].size}, .fields = heaps_.subject.content_of(global)};
    // The bytes for which it has no content are 0.
    if (cell.size() > 0 && analysis::is_blank(cell.fields, cell.size() - 1, 1))
      cell.fields.push_back({cell.size() - 1, 1, Value::of(0)});
    return cell;
  }

  /// The place of a byte that is 0, from this offset on.
  std::optional<Linear> zero_after(const Object& cell, const Linear& offset) const {
    for (const Segment& piece : analysis::pieces_of(cell)) {
      Linear last = state_.numbers.linear(piece.to) - 1;
      if (state_.numbers.holds(last - offset) && Gatherer(heaps_, state_).has_zero_at(cell, last)) return last;
    }
    return std::nullopt;
  }

  bool is_item(const Value& at) {
    if (!at.points_to_start() || !expose(at)) return false;
    const Field& item = values_.meaning.item;
    const Object& block = state_.objects[at.id];
    const auto bytes = static_cast<int64_t>(state_.numbers.range(block.extent).low);
    if (item.role == Field::Role::buffer && block.storage == Storage::heap && bytes >= 0 && bytes < item.bytes.constant)
      throw SmallerItem{bytes};
    Gatherer gatherer(heaps_, state_);
    const auto constant = [](const LinearTerm& term) { return Linear(term.constant); };
    return !is_opaque(block) &&
           (item.role == Field::Role::text ? gatherer.payload(item, at, false, kNone).has_value()
                                           : gatherer.buffer(item, at, false, constant)) &&
           add({Parcel::Kind::item, at.id});
  }

  Outcome test(const BlockAtom& atom) {
    const bool is_buffer = atom.role == Field::Role::buffer;
    if (is_buffer && atom.is_item) return is_bound(atom.at) ? Outcome(is_item(values_[atom.at].value)) : std::nullopt;
    if (!is_bound(atom.at) || (is_buffer && !is_bound(atom.bytes)) ||
        (atom.zero_at != kNone && !is_bound(atom.zero_at)))
      return std::nullopt;
    const Value at = values_[atom.at].value;
    if (at.is_integer()) return atom.is_optional && is_zero(state_.numbers.linear(at.term));
    if (atom.role == Field::Role::callback)
      return at.kind == Value::Kind::fixed && at.term == values_.meaning.address_of(at.id, atom, clause_).term &&
             std::ranges::count(values_.meaning.functions_for(atom), values_.meaning.original_of(at.id)) > 0;
    const std::optional<Object> cell = expose(at) ? state_.objects[at.id] : constant_at(at);
    if (!cell || (cell->read_only && !atom.is_constant) || is_opaque(*cell) || cell->mark == kItem) return false;
    const Linear offset = state_.numbers.linear(at.term);
    // A pointer to a member array leads to no more than that.
    const Linear room =
        state_.numbers.linear(at.member != 0 ? state_.member_ends[at.member - 1] : cell->extent) - offset;
    std::optional<Linear> bytes = is_buffer ? values_.number(values_[atom.bytes]) : zero_after(*cell, offset);
    if (bytes && !is_buffer) bytes = *bytes + 1 - offset;
    if (!bytes || !state_.numbers.holds(offset) || !state_.numbers.holds(room) ||
        !state_.numbers.holds(room - *bytes) || (!is_buffer && !unify_number(atom.bytes, *bytes)))
      return false;
    if (atom.zero_at != kNone) {
      const std::optional<Linear> end = values_.number(values_[atom.zero_at]);
      if (!end || !state_.numbers.holds(*end) || !state_.numbers.holds(*bytes - *end - 1) ||
          !Gatherer(heaps_, state_).has_zero_at(*cell, offset + *end))
        return false;
    }
    if (!at.is_pointer()) return true;
    const bool is_range = offset.is_constant() && bytes->is_constant() && bytes->constant > 0 &&
                          cell->size() != Object::kVariableSize && cell->segments.empty() && is_buffer;
    if (!offset.is_constant() && !atom.is_constant) return false;
    return add({atom.is_constant ? Parcel::Kind::constant : Parcel::Kind::block, at.id, at.number(),
                is_range ? static_cast<uint32_t>(bytes->constant) : 0});
  }

  Outcome test(const SpineAtom& atom) {
    if (!is_bound(atom.root) || (atom.stop != kNone && !is_bound(atom.stop))) return std::nullopt;
    const Value root = values_[atom.root].value;
    const Value stop = values_[atom.stop != kNone ? atom.stop : kNil].value;
    if (are_equal(root, stop) == true) {
      if (atom.stop != kNone && atom.last != kNone) left_.formula.equal.push_back({atom.last, atom.back});
      return atom.member == kNone && unify_number(atom.length, 0) &&
             (atom.stop != kNone || unify_pointer(atom.last, Value::of(0)));
    }
    if (!root.points_to_start() || (!stop.is_pointer() && !is_nil(state_, stop))) return false;
    for (const Value& end : {root, stop}) {
      if (end.is_pointer() && state_.objects[end.id].form == Form::inner && !expose(end)) return false;
    }
    Gatherer gatherer(heaps_, state_);
    const std::optional<Gatherer::Spine> spine = gatherer.segment(root, atom.shape, stop);
    if (!spine) return false;
    const std::vector<bool> taken = gatherer.taken();
    for (uint32_t object = 0; object < count(taken); ++object) {
      if (taken[object] && !add({Parcel::Kind::spine, object})) return false;
    }
    if (atom.member != kNone) {
      if (!is_bound(atom.member)) values_[atom.member] = {root};
      const auto is_it = [&](const Gatherer::Visit& visit) {
        return visit.field == kNone && values_[atom.member].value == Value::pointer(visit.object);
      };
      if (std::ranges::none_of(gatherer.visits(), is_it)) return false;
    }
    return unify_pointer(atom.back, spine->back) && unify_number(atom.length, spine->length) &&
           unify_pointer(atom.last, spine->last != kNone ? Value::pointer(spine->last) : Value());
  }

  const Clause& clause_;
  Clause left_;  ///< the atoms that are still to be matched
  Valuation& values_;
  State& state_;
  Heaps& heaps_;
  bool holds_ = true;
};

}  // namespace

bool match(const Clause& clause, std::vector<Binding> free, Valuation& valuation) {
  valuation.begin(clause, std::move(free));
  valuation.parcels.clear();
  return ClauseMatcher(clause, valuation).run();
}

}  // namespace cairn::contracts
