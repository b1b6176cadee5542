#include "contracts/proving/production.hpp"

#include "analysis/state/fields.hpp"

namespace cairn::contracts {

namespace {

using Role = Field::Role;

class Producer {
 public:
  Producer(const Contract& contract, Heaps& heaps, State& state, Choices& choices, std::vector<Value>& values)
      : variables_(contract.variables),
        heaps_(heaps),
        state_(state),
        choices_(choices),
        values_(values),
        unfolder_(heaps, state, choices) {}

  std::vector<Value> run(const Case& wanted) {
    std::vector<uint32_t> variants;
    variants.reserve(wanted.claims.size());
    for (const Claim& claim : wanted.claims) variants.push_back(place(claim));
    for (const auto& [variable, term] : wanted.equal) values_[variable] = pointer(term);
    for (const Constraint& constraint : wanted.arithmetic)
      unfolder_.assume(number(constraint.term), constraint.relation);
    for (size_t i = 0; i < variants.size(); ++i) {
      const Claim& claim = wanted.claims[i];
      if (claim.kind == Claim::Kind::memory) continue;
      if (values_[claim.at].is_pointer()) build(claim, variants[i]);
      if (values_[claim.at] == Value::of(0) && claim.length && heaps_.shapes[claim.shape].is_recursive())
        unfolder_.assume(number(*claim.length), Relation::equal);
    }
    std::vector<Value> apart;
    for (const auto& [variable, term] : wanted.distinct) unfolder_.set_apart(value_of(variable), pointer(term), apart);
    return apart;
  }

 private:
  /// Gives the claim an address, and tells its variant if the address depends on that.
  uint32_t place(const Claim& claim) {
    if (claim.kind == Claim::Kind::memory) return kNone;
    Value& at = values_[claim.at];
    if (claim.kind == Claim::Kind::payload && claim.payload.role == Role::callback) {
      at = unfolder_.callback(claim.payload, claim.is_optional);
      return kNone;
    }
    if (claim.is_optional && choices_.either()) {
      at = Value::of(0);
      return kNone;
    }
    if (!at.is_pointer()) at = Value::pointer(state_.add({}));
    if (claim.member != 0 && !values_[claim.member].is_pointer()) {
      const bool may_be_first = claim.member_field == kNone && !heaps_.shapes[claim.shape].is_ring;
      values_[claim.member] = may_be_first && choices_.either() ? at : Value::pointer(state_.add({}));
    }
    if (claim.shape == kNone || heaps_.shapes[claim.shape].variants[0].entry == 0) return kNone;
    const size_t variant = choices_.choose(heaps_.shapes[claim.shape].variants.size());
    at.term = {heaps_.shapes[claim.shape].variants[variant].entry};
    return variant;
  }

  const Value& value_of(Var variable) {
    if (values_[variable].is_undefined()) values_[variable] = any_value(variables_[variable], heaps_, state_);
    return values_[variable];
  }

  Value pointer(const LinearTerm& term) {
    if (term.is_constant()) return Value::of(0);
    Value value = value_of(term.monomials[0].variable);
    value.term.constant += term.constant;
    return value;
  }

  Linear number(const LinearTerm& term) {
    Linear sum = term.constant;
    for (const auto& [variable, coefficient] : term.monomials)
      sum = sum + unfolder_.number(value_of(variable), variables_[variable].type) * coefficient;
    return sum;
  }

  Value stored(const LinearTerm& term, const Field& field) {
    if (!field.is_integer()) return pointer(term);
    if (term.is_variable()) {
      const program::IntegerType own = variables_[term.monomials[0].variable].type;
      if (own.bits == field.type.bits && own.is_unsigned == field.type.is_unsigned)
        return value_of(term.monomials[0].variable);
    }
    const Value bits = state_.integer(analysis::Range::all(8 * field.size));
    unfolder_.assume(unfolder_.number(bits, field.type) - number(term), Relation::equal);
    return bits;
  }

  void build(const Claim& claim, uint32_t variant) {
    const uint32_t object = values_[claim.at].id;
    const Object old = state_.objects[object];
    if (claim.kind == Claim::Kind::payload) {
      unfolder_.block(object, claim.payload, false, [&](const LinearTerm& term) { return number(term); });
      state_.objects[object].read_only = claim.is_constant;
      return;
    }
    const Shape& shape = heaps_.shapes[claim.shape];
    // Cells that the module never allocates belong to its callers, who may hold other pointers to them.
    const bool is_borrowed = shape.is_ring && !shape.is_allocated;
    Unfolder::Given given{.variant = variant,
                          .member = claim.member != 0 ? values_[claim.member].id : kNone,
                          .member_field = claim.member_field};
    given.values.resize(variant == kNone ? shape.fields().size() : 0);
    for (size_t i = 0; i < given.values.size(); ++i) {
      if (claim.value(i)) given.values[i] = stored(*claim.value(i), shape.fields()[i]);
    }
    if (claim.kind == Claim::Kind::cell) {
      Object cell{.mark = is_borrowed ? kBorrowed : uint8_t{0},
                  .extent = {shape.variants[0].size},
                  .record = shape.variants[0].record};
      for (size_t i = 0; i < given.values.size(); ++i) {
        if (!given.values[i].is_undefined())
          cell.fields.push_back({shape.fields()[i].offset, shape.fields()[i].size, given.values[i]});
      }
      state_.objects[object] = std::move(cell);
    } else if (claim.kind == Claim::Kind::structure && shape.is_recursive()) {
      const Linear length = unfolder_.structure(object, claim.shape, is_borrowed,
                                                shape.back != kNone ? given.values[shape.back] : Value(), given.member);
      if (claim.length) unfolder_.assume(length - number(*claim.length), Relation::equal);
      if (old.storage == Storage::global && state_.objects[object].form == Form::part) unfolder_.expose(object);
    } else {
      if (claim.length) given.tail = number(*claim.length);
      unfolder_.node(object, claim.shape, is_borrowed, std::move(given));
    }
    if (old.storage != Storage::global) return;
    state_.objects[object].storage = old.storage;
    state_.objects[object].site = old.site;
    state_.objects[object].record = old.record;
  }

  const std::vector<Variable>& variables_;
  Heaps& heaps_;
  State& state_;
  Choices& choices_;
  std::vector<Value>& values_;
  Unfolder unfolder_;
};

}  // namespace

Value any_value(const Variable& variable, const Heaps& heaps, State& state) {
  return state.integer(
      analysis::Range::all(variable.is_pointer ? heaps.subject.program.pointer_bits : variable.type.bits));
}

std::vector<Value> produce(const Contract& contract, const Case& wanted, Heaps& heaps, State& state, Choices& choices,
                           std::vector<Value>& values) {
  return Producer(contract, heaps, state, choices, values).run(wanted);
}

}  // namespace cairn::contracts
