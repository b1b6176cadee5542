#include "contracts/proving/description.hpp"

#include "analysis/state/reach.hpp"
#include "contracts/proving/gathering.hpp"

namespace cairn::contracts {

using Role = Field::Role;

namespace {

constexpr size_t kMostCases = 400;
constexpr size_t kMostExplicitCells = 12;
/// Larger numbers are mostly the limits of types.
constexpr program::Wide kLargestConstantShown = 1 << 24;

void append(std::vector<int64_t>& key, const std::optional<LinearTerm>& term) {
  key.insert(key.end(), {term ? std::ssize(term->monomials) : -1, term ? term->constant : 0});
  for (const Monomial& monomial : term ? term->monomials : LinearTerm().monomials)
    key.insert(key.end(), {monomial.variable, monomial.coefficient});
}

std::vector<int64_t> key_of(const Case& spatial) {
  std::vector<int64_t> key{spatial.situation};
  for (const Claim& claim : spatial.claims) {
    key.insert(key.end(),
               {static_cast<int64_t>(claim.kind), claim.at, claim.shape, claim.member, claim.member_field,
                static_cast<int64_t>(claim.payload.role), claim.is_constant ? 1 : 0, claim.payload.is_item ? 1 : 0,
                std::ssize(claim.values), std::ssize(claim.payload.elements)});
    for (const std::optional<LinearTerm>& value : claim.values) append(key, value);
    append(key, claim.length);
    append(key, claim.payload.bytes);
  }
  for (const auto& [variable, term] : spatial.equal) {
    key.push_back(-1 - int64_t{variable});
    append(key, term);
  }
  return key;
}

}  // namespace

class StateDescriber {
 public:
  StateDescriber(Describer& describer, State& state, std::vector<Value> values, const Case& before)
      : describer_(describer),
        contract_(describer.contract_),
        heaps_(describer.heaps_),
        state_(state),
        values_(std::move(values)),
        before_(before),
        is_taken_(state.objects.size()) {}

  Describer::Draft run() {
    std::vector<Entry> entries;
    for (const Claim& claim : before_.claims) {
      if (claim.kind != Claim::Kind::payload || claim.payload.role != Role::callback)
        entries.push_back({claim.at, claim.shape, &claim});
      if (claim.member != 0)
        entries.push_back({claim.member, claim.member_field == kNone
                                             ? claim.shape
                                             : heaps_.shapes[claim.shape].fields()[claim.member_field].shape});
      check_frame(claim);
    }
    add_found_parameters(entries);
    draft_.spatial.equal = before_.equal;
    draft_.spatial.situation = before_.situation;
    note_emptiness();
    for (Var variable = 1; variable < count(values_); ++variable) {
      const Variable& own = contract_.variables[variable];
      if (own.kind == Variable::Kind::local || values_[variable].is_undefined()) continue;
      if (own.is_integer()) name(variable, number_of(state_, values_[variable], own.type));
      if (own.kind != Variable::Kind::result) continue;
      if (values_[variable].is_pointer() && state_.objects[values_[variable].id].form == Form::freed)
        throw GiveUp("it may return a dangling pointer");
      const std::optional<LinearTerm> same = own.is_integer() && number_of(state_, values_[variable], own.type)
                                                 ? std::nullopt
                                                 : known(values_[variable], own.is_pointer, own.type, variable);
      if (same && own.is_pointer) draft_.spatial.equal.emplace_back(variable, *same);
      if (same && !own.is_pointer)
        draft_.spatial.arithmetic.push_back(Constraint::equal(LinearTerm::of(variable), *same));
      if (!same && own.is_pointer) entries.insert(entries.begin(), {variable, describer_.result_shape_});
    }
    // What others lead to comes later, and then turns out to be a member of theirs.
    std::vector<ptrdiff_t> sizes(values_.size());
    for (const Entry& entry : entries) {
      Gatherer gatherer(heaps_, state_, true);
      if (entry.shape != kNone && whole(entry, gatherer))
        sizes[entry.at] = 2 * std::ranges::count(gatherer.taken(), true) + (entry.old != nullptr ? 1 : 0);
    }
    std::ranges::stable_sort(entries, std::greater(), [&](const Entry& entry) { return sizes[entry.at]; });
    std::ranges::stable_partition(
        entries, [&](const Entry& entry) { return sizes[entry.at] > 0 && !heaps_.shapes[entry.shape].is_recursive(); });
    for (const Entry& entry : entries) describe(entry);
    for (size_t next = 0; next < pending_.size(); ++next) describe(Entry(pending_[next]));
    describe_rest();
    std::ranges::stable_sort(draft_.spatial.claims, {}, &Claim::at);
    std::ranges::stable_sort(draft_.spatial.equal, {}, [](const auto& pair) { return pair.first; });
    return std::move(draft_);
  }

 private:
  struct Entry {
    Var at;
    uint32_t shape = kNone;
    const Claim* old = nullptr;
  };

  /// One function stands for all callbacks of a type, so it tells where a value is from only if there is one such
  /// place.
  bool may_be_another_callback(const Value& value) const {
    const auto may_hold_it = [&](const Field& field) { return std::ranges::count(field.functions, value.id) > 0; };
    const auto has_field = [&](const Shape& shape) {
      return std::ranges::any_of(shape.variants,
                                 [&](const Variant& one) { return std::ranges::any_of(one.fields, may_hold_it); });
    };
    const auto is_source = [&](const Claim& claim) {
      return claim.kind == Claim::Kind::payload
                 ? may_hold_it(claim.payload)
                 : claim.kind != Claim::Kind::cell && std::ranges::any_of(heaps_.shapes, has_field);
    };
    return value.kind == Value::Kind::fixed && std::ranges::count_if(before_.claims, is_source) > 1;
  }

  bool is_same(const Value& a, const Value& b) const {
    return !a.is_undefined() && !a.is_owned() && a.kind == b.kind && a.id == b.id && !may_be_another_callback(a) &&
           state_.numbers.is_zero(state_.numbers.linear(a.term) - state_.numbers.linear(b.term));
  }

  Value field_of(uint32_t object, const Field& field) const {
    return content_of(state_, state_.objects[object], field.offset, field.size);
  }

  /// A parameter of which the precondition says nothing may have turned out to be one of its cells.
  void add_found_parameters(std::vector<Entry>& entries) const {
    for (Var at = 1; at < count(values_) && contract_.variables[at].kind == Variable::Kind::parameter; ++at) {
      if (!contract_.variables[at].is_pointer || !values_[at].is_pointer() ||
          std::ranges::count(entries, at, &Entry::at) > 0 ||
          std::ranges::count(before_.equal, at, &std::pair<Var, LinearTerm>::first) > 0)
        continue;
      const std::optional<Span> span = heaps_.span_at(state_, values_[at].id);
      entries.push_back({at, span ? span->shape : heaps_.shape_of(state_.objects[values_[at].id])});
    }
  }

  /// Where the precondition names each cell of a spine, the postcondition names the new ones too.
  bool is_named_cell(const Entry& entry) const {
    return before_.situation != kNone && heaps_.shapes[entry.shape].is_recursive() && values_[entry.at].is_pointer() &&
           state_.objects[values_[entry.at].id].form == Form::cell;
  }

  void check_frame(const Claim& claim) const {
    if (claim.is_output || (claim.kind != Claim::Kind::cell && claim.kind != Claim::Kind::node) ||
        !values_[claim.at].is_pointer())
      return;
    const uint32_t object = values_[claim.at].id;
    const std::vector<Field>& fields = heaps_.shapes[claim.shape].fields();
    for (size_t i = 0; i < fields.size(); ++i) {
      const bool is_left_out = fields[i].role == Role::link ||
                               (claim.kind == Claim::Kind::cell && fields[i].is_payload() && fields[i].is_pointer);
      const std::optional<LinearTerm>& old = claim.value(i);
      if (!is_left_out || (old && old->is_constant())) continue;
      if (state_.objects[object].form != Form::cell || !old ||
          !is_same(field_of(object, fields[i]), values_[old->monomials[0].variable]))
        throw FootprintTooSmall();
    }
  }

  /// If a function answers yes or no, a null that it has found in a cell is likely the reason.
  void note_emptiness() {
    const auto result = std::ranges::find(contract_.variables, Variable::Kind::result, &Variable::kind);
    if (result == contract_.variables.end() || !result->is_integer() || before_.situation != kNone ||
        before_.claims.size() != 1 || before_.claims[0].kind != Claim::Kind::cell)
      return;
    for (const std::optional<LinearTerm>& value : before_.claims[0].values) {
      const Var ghost = value && value->is_variable() ? value->monomials[0].variable : 0;
      if (ghost != 0 && contract_.variables[ghost].is_pointer && is_nil(state_, values_[ghost]))
        return static_cast<void>(draft_.spatial.equal.emplace_back(ghost, LinearTerm()));
    }
  }

  void name(Var variable, const std::optional<Linear>& number) {
    const bool fits = number && state_.numbers.holds(INT64_MAX - *number);
    draft_.integers.push_back(variable);
    draft_.terms.push_back(fits ? state_.numbers.term(*number) : state_.numbers.fresh(analysis::Range::all(64)));
  }

  Var local(Var owner, const std::string& what, bool is_pointer) {
    const std::string stem =
        contract_.variables[owner].kind == Variable::Kind::result ? what : contract_.variables[owner].name + "_" + what;
    const auto [place, added] = describer_.locals_.try_emplace({owner, what}, count(contract_.variables));
    if (added) contract_.variables.push_back({"new_" + stem, Variable::Kind::local, is_pointer, {}});
    const Var variable = place->second;
    values_.resize(std::max<size_t>(values_.size(), variable + 1));
    return variable;
  }

  LinearTerm integer(Var owner, const std::string& what, const std::optional<Linear>& number) {
    const Var variable = local(owner, what, false);
    name(variable, number);
    return LinearTerm::of(variable);
  }

  /// A variable, or nil, that has this value.
  std::optional<LinearTerm> known(const Value& value, bool is_pointer, program::IntegerType type,
                                  Var other_than = 0) const {
    if (is_pointer && is_nil(state_, value)) return LinearTerm();
    for (const bool is_exact : {true, false}) {
      for (Var variable = 1; variable < count(values_); ++variable) {
        const Variable& own = contract_.variables[variable];
        const Value& held = values_[variable];
        if (variable == other_than || own.is_pointer != is_pointer ||
            (!is_pointer && (own.type.bits != type.bits || own.type.is_unsigned != type.is_unsigned ||
                             own.type.is_other != type.is_other)))
          continue;
        if (is_exact && is_same(held, value) && !value.is_number()) return LinearTerm::of(variable);
        if (!is_exact && held.points_to_start() && value.is_pointer() && held.id == value.id &&
            value.term.is_constant() && is_cell_claim(variable))
          return LinearTerm::of(variable).add(LinearTerm::number(value.number()));
      }
    }
    return std::nullopt;
  }

  bool is_cell_claim(Var variable) const {
    return std::ranges::any_of(
        before_.claims, [&](const Claim& claim) { return claim.at == variable && claim.kind == Claim::Kind::cell; });
  }

  std::optional<LinearTerm> pointer_field(Var owner, const Field& field, const Value& value, uint32_t own_shape) {
    if (const std::optional<LinearTerm> term = known(value, true, {})) return term;
    if (!value.is_pointer() || !value.term.is_constant() || state_.objects[value.id].form == Form::freed ||
        pending_.size() >= kMostExplicitCells)
      return std::nullopt;
    const Var variable = local(owner, field.name, true);
    values_[variable] = value;
    pending_.push_back({variable, field.role == Role::structure ? field.shape
                                  : field.role == Role::link || field.role == Role::back
                                      ? own_shape
                                      : heaps_.shape_of(state_.objects[value.id])});
    return LinearTerm::of(variable);
  }

  /// The entry as a whole structure or, where that is what was asked for, as a node.
  std::optional<Claim> whole(const Entry& entry, Gatherer& gatherer,
                             std::optional<Gatherer::Spine>* found = nullptr) const {
    const Value& at = values_[entry.at];
    const Shape& shape = heaps_.shapes[entry.shape];
    if (!at.is_pointer() || shape.variants.empty() || shape.is_cursor || is_named_cell(entry) ||
        (entry.old != nullptr && entry.old->kind == Claim::Kind::cell &&
         (!entry.old->is_output || before_.situation != kNone)))
      return std::nullopt;
    const auto is_open = [&](uint32_t link) {
      return shape.fields()[link].repeats == 1 && !field_of(at.id, shape.fields()[link]).is_pointer();
    };
    const bool is_node = shape.is_recursive() && state_.objects[at.id].form == Form::cell &&
                         std::ranges::all_of(shape.links, is_open) && !shape.is_ring &&
                         (entry.old == nullptr ? contract_.variables[entry.at].kind == Variable::Kind::result
                                               : entry.old->kind != Claim::Kind::structure);
    if (!shape.is_recursive() || is_node) {
      if (!gatherer.node(at, entry.shape, false)) return std::nullopt;
      return Claim{is_node ? Claim::Kind::node : Claim::Kind::structure, entry.at, false, entry.shape};
    }
    const std::optional<Gatherer::Spine> spine = gatherer.spine(at, entry.shape, false);
    if (found != nullptr) *found = spine;
    return spine ? std::optional(Claim{Claim::Kind::structure, entry.at, false, entry.shape}) : std::nullopt;
  }

  bool accept(const Gatherer& gatherer) {
    for (size_t object = 0; object < is_taken_.size(); ++object) {
      if (is_taken_[object] && gatherer.taken()[object]) return false;
    }
    for (size_t object = 0; object < is_taken_.size(); ++object)
      is_taken_[object] = is_taken_[object] || gatherer.taken()[object];
    return true;
  }

  bool describe_whole(const Entry& entry) {
    Gatherer gatherer(heaps_, state_, true);
    std::optional<Gatherer::Spine> spine;
    std::optional<Claim> claim = whole(entry, gatherer, &spine);
    if (!claim || !accept(gatherer)) return false;
    const Shape& shape = heaps_.shapes[entry.shape];
    const uint32_t object = values_[entry.at].id;
    for (size_t i = 0; !spine && state_.objects[object].form == Form::cell && values_[entry.at].number() == 0 &&
                       i < shape.fields().size();
         ++i) {
      const Field& field = shape.fields()[i];
      if (field.is_measure)
        claim->set(i, integer(entry.at, field.name, number_of(state_, field_of(object, field), field.type)));
      const std::optional<LinearTerm> end = field.role == Role::link || field.role == Role::back
                                                ? known(field_of(object, field), true, {})
                                                : std::nullopt;
      if (end) claim->set(i, *end);
    }
    if (const auto back = spine && shape.back != kNone && !shape.is_ring ? known(spine->back, true, {}) : std::nullopt;
        back && !spine->wraps)
      claim->set(shape.back, *back);
    if (spine && entry.old != nullptr && entry.old->length) claim->length = integer(entry.at, "length", spine->length);
    for (const Gatherer::Visit& visit : gatherer.visits()) {
      if (claim->kind == Claim::Kind::node || !shape.is_recursive() || visit.field == kNone)
        homes_.try_emplace(visit.object, draft_.spatial.claims.size(), visit.field);
    }
    draft_.spatial.claims.push_back(std::move(*claim));
    return true;
  }

  void describe_cell(const Entry& entry) {
    const uint32_t object = values_[entry.at].id;
    const Shape& shape = heaps_.shapes[entry.shape];
    Claim claim{Claim::Kind::cell, entry.at, false, entry.shape};
    is_taken_[object] = true;
    for (size_t i = 0; i < shape.fields().size(); ++i) {
      const Field& field = shape.fields()[i];
      const Value value = field_of(object, field);
      const std::optional<LinearTerm> old =
          entry.old != nullptr && entry.old->kind == Claim::Kind::cell ? entry.old->value(i) : std::nullopt;
      std::optional<LinearTerm> term;
      if (old && old->is_variable() && is_same(value, values_[old->monomials[0].variable])) {
        term = old;
      } else if (field.is_pointer) {
        has_rest_ = has_rest_ || (value.is_owned() && !is_nil(state_, value));
        term = pointer_field(entry.at, field, value, entry.shape);
      } else {
        term = known(value, false, field.type);
        if (!term && field.is_integer()) term = integer(entry.at, field.name, number_of(state_, value, field.type));
      }
      if (term) claim.set(i, *term);
    }
    has_rest_ = has_rest_ || owns_blocks(state_, state_.objects[object], heaps_);
    draft_.spatial.claims.push_back(std::move(claim));
  }

  void describe_block(const Entry& entry) {
    const Value at = values_[entry.at];
    const Object& block = state_.objects[at.id];
    const auto evaluate = [&](const LinearTerm& term) -> std::optional<Linear> {
      Linear sum = term.constant;
      for (const auto& [variable, coefficient] : term.monomials) {
        const std::optional<Linear> number = number_of(state_, values_[variable], contract_.variables[variable].type);
        if (!number) return std::nullopt;
        sum = sum + *number * coefficient;
      }
      return sum;
    };
    Claim claim{.kind = Claim::Kind::payload,
                .at = entry.at,
                .payload = entry.old != nullptr ? entry.old->payload : Field{.role = Role::text}};
    if (block.mark == kItem) claim.payload = {.role = Role::buffer, .is_item = true};
    Field loose = claim.payload;
    loose.is_borrowed = true;
    Gatherer gatherer(heaps_, state_, true);
    const bool is_text =
        block.form == Form::part ? heaps_.sort_of(block.part).kind == Heaps::Sort::Kind::text : gatherer.is_text(block);
    claim.is_constant = block.read_only;
    if (block.mark == kItem || (block.read_only && entry.old != nullptr)) {
      gatherer.take(at.id);
    } else if (claim.payload.role == Role::text && is_text) {
      claim.payload.bytes = {};
      gatherer.take(at.id);
    } else if (claim.payload.role == Role::text || !gatherer.buffer(loose, at, false, evaluate)) {
      if (block.form != Form::cell || owns_blocks(state_, block, heaps_)) return;
      claim.payload = {.role = Role::buffer, .bytes = integer(entry.at, "size", state_.numbers.linear(block.extent))};
      is_taken_[at.id] = true;
      return draft_.spatial.claims.push_back(std::move(claim));
    }
    if (accept(gatherer)) draft_.spatial.claims.push_back(std::move(claim));
  }

  void describe(const Entry& entry) {
    const Value at = values_[entry.at];
    if (is_nil(state_, at) && contract_.variables[entry.at].kind != Variable::Kind::local)
      draft_.spatial.equal.emplace_back(entry.at, LinearTerm());
    if (!at.is_pointer() || state_.objects[at.id].form == Form::freed) return;
    if (is_taken_[at.id]) {
      const auto home = homes_.find(at.id);
      const std::optional<LinearTerm> same = known(at, true, {}, entry.at);
      const auto is_there = [&](const Claim& claim) { return same && LinearTerm::of(claim.at) == *same; };
      if (std::ranges::any_of(draft_.spatial.claims, is_there))
        return static_cast<void>(draft_.spatial.equal.emplace_back(entry.at, *same));
      if (home == homes_.end() || !at.points_to_start() || contract_.variables[entry.at].kind == Variable::Kind::local)
        return;
      Claim& container = draft_.spatial.claims[home->second.first];
      if (container.member != 0 && contract_.variables[entry.at].kind != Variable::Kind::result) return;
      container.member = entry.at;
      container.member_field = home->second.second;
      return;
    }
    if (entry.shape == kNone)
      return at.points_to_start() && state_.objects[at.id].storage >= Storage::heap ? describe_block(entry) : void();
    if (describe_whole(entry) || heaps_.shapes[entry.shape].variants.empty()) return;
    const Shape& shape = heaps_.shapes[entry.shape];
    const bool was_whole = (entry.old == nullptr || entry.old->kind != Claim::Kind::cell) && !is_named_cell(entry);
    describer_.is_tidy_ = describer_.is_tidy_ && !(was_whole && shape.is_allocated && !shape.is_cursor);
    if (at.points_to_start() && state_.objects[at.id].form == Form::cell && shape.variants[0].entry == 0 &&
        state_.objects[at.id].size() >= shape.variants[0].size)
      describe_cell(entry);
  }

  /// What no variable leads to is a ring of the caller's, or has no description.
  void describe_rest() {
    for (uint32_t object = 0; object < count(is_taken_); ++object) {
      const Object& own = state_.objects[object];
      if (is_taken_[object] || own.form > Form::part || own.storage != Storage::heap) continue;
      const std::optional<Span> span = heaps_.span_at(state_, object);
      const uint32_t shape = span ? span->shape : heaps_.shape_of(own);
      if (shape != kNone && heaps_.shapes[shape].is_ring) {
        const Var variable = local(1, "rest" + std::string(rings_++, '_'), true);
        values_[variable] = Value::pointer(object);
        if (describe_whole({variable, shape})) continue;
      }
      has_rest_ = true;
    }
    if (has_rest_) draft_.spatial.claims.push_back({Claim::Kind::memory});
  }

  Describer& describer_;
  Contract& contract_;
  Heaps& heaps_;
  State& state_;
  std::vector<Value> values_;
  const Case& before_;
  Describer::Draft draft_;
  std::vector<bool> is_taken_;
  std::vector<Entry> pending_;
  std::map<uint32_t, std::pair<size_t, uint32_t>> homes_;  ///< the claim and the field whose spine has the object
  size_t rings_ = 0;
  bool has_rest_ = false;
};

void Describer::add(State state, std::vector<Value> values, const Case& before) {
  Draft draft = StateDescriber(*this, state, std::move(values), before).run();
  std::vector<Term*> terms;
  terms.reserve(draft.terms.size());
  for (Term& term : draft.terms) terms.push_back(&term);
  draft.numbers = std::move(state.numbers);
  draft.numbers.keep(terms);
  std::vector<int64_t> key = key_of(draft.spatial);
  for (const Constraint& constraint : draft.spatial.arithmetic) append(key, constraint.term);
  key.insert(key.end(), draft.integers.begin(), draft.integers.end());
  const auto [known, added] = places_.try_emplace(std::move(key), drafts_.size());
  if (added) {
    if (drafts_.size() == kMostCases) throw GiveUp("it can return in more ways than a contract should list");
    return drafts_.push_back(std::move(draft));
  }
  Draft& own = drafts_[known->second];
  std::vector<analysis::Pairing> pairings;
  pairings.reserve(terms.size());
  for (size_t i = 0; i < terms.size(); ++i)
    pairings.push_back({&own.terms[i], draft.terms[i], analysis::Range::all(64)});
  if (!own.numbers.absorb(draft.numbers, pairings, {0, 1})) return;
  for (size_t i = 0; i < terms.size(); ++i) terms[i] = &own.terms[i];
  own.numbers.keep(terms);
}

Case Describer::finished(Draft draft) const {
  Case result = std::move(draft.spatial);
  std::map<analysis::SymbolId, LinearTerm> images;
  std::map<Var, std::optional<LinearTerm>> locals;
  std::map<Var, int64_t> least;
  const auto translated = [&](const Linear& expression) -> std::optional<LinearTerm> {
    if (analysis::magnitude(expression.constant) > kLargestConstantShown) return std::nullopt;
    LinearTerm term = LinearTerm::number(static_cast<int64_t>(expression.constant));
    for (const auto& [symbol, coefficient] : expression.monomials) {
      if (!images.contains(symbol)) return std::nullopt;
      term.add(images.at(symbol), coefficient);
    }
    return term;
  };
  for (size_t i = 0; i < draft.integers.size(); ++i) {
    const Var variable = draft.integers[i];
    const Variable& own = contract_.variables[variable];
    const Linear value = draft.numbers.linear(draft.terms[i]);
    const std::optional<LinearTerm> known = translated(value);
    const analysis::Range range = draft.numbers.range(draft.terms[i]);
    if (own.kind == Variable::Kind::local) {
      locals[variable] = known;
      least[variable] = std::clamp<int64_t>(range.low, 0, kLargestConstantShown);
    } else if (known) {
      result.arithmetic.push_back(Constraint::equal(LinearTerm::of(variable), *known));
    } else if (own.kind == Variable::Kind::result && analysis::magnitude(range.low) < INT8_MAX &&
               analysis::magnitude(range.high) < INT8_MAX) {
      result.arithmetic.push_back(Constraint::at_most(LinearTerm::number(range.low), LinearTerm::of(variable)));
      result.arithmetic.push_back(Constraint::at_most(LinearTerm::of(variable), LinearTerm::number(range.high)));
    }
    const auto* added = std::ranges::find_if(value.monomials,
                                             [&](const Linear::Monomial& one) { return !images.contains(one.symbol); });
    if (own.kind == Variable::Kind::local || added == value.monomials.end() || std::abs(added->coefficient) != 1)
      continue;
    if (const std::optional<LinearTerm> rest = translated(value - Linear::of(added->symbol, added->coefficient)))
      images[added->symbol] = LinearTerm::of(variable).add(*rest, -1).scaled(added->coefficient);
  }
  const auto is_local = [&](const std::optional<LinearTerm>& term) {
    return term && term->is_variable() && locals.contains(term->monomials[0].variable);
  };
  for (Claim& claim : result.claims) {
    for (std::optional<LinearTerm>& value : claim.values)
      value = is_local(value) ? locals.at(value->monomials[0].variable) : value;
    if (is_local(claim.length)) claim.length = locals.at(claim.length->monomials[0].variable);
    if (const Var size = is_local(claim.payload.bytes) ? claim.payload.bytes.monomials[0].variable : 0; size != 0)
      claim.payload.bytes = locals.at(size).value_or(LinearTerm::number(least.at(size)));
  }
  return result;
}

void Describer::finish() {
  for (Draft& draft : drafts_) {
    std::vector<Claim>& claims = contract_.after.emplace_back(finished(std::move(draft))).claims;
    if (heaps_.leaves_more && std::ranges::count(claims, Claim::Kind::memory, &Claim::kind) == 0)
      claims.push_back({Claim::Kind::memory});
  }
}

}  // namespace cairn::contracts
