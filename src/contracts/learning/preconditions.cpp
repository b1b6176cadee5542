#include "contracts/learning/preconditions.hpp"

#include "program/arithmetic.hpp"

namespace cairn::contracts {

namespace {

using Role = Field::Role;
using Bounds = Strength::Bounds;

constexpr size_t kMostGhostFields = 24;

class PreconditionWriter {
 public:
  PreconditionWriter(const Subjects& subjects, const Assessment& assessment, const Strength& strength)
      : subjects_(subjects),
        library_(subjects.library),
        shapes_(subjects.shapes),
        assessment_(assessment),
        strength_(strength),
        signature_(library_.interface.signatures[subjects.signature]) {
    contract_.function = library_.function(signature_).name;
    for (const Type::Member& parameter : signature_.parameters)
      contract_.variables.push_back(variable_for(parameter.name, parameter.type, Variable::Kind::parameter));
  }

  Contract write() {
    if (strength_.extent == Strength::Extent::sketches) {
      for (const Sketch& sketch : assessment_.sketches) add_case([&] { add_sketch(sketch); });
    }
    for (const Pattern& pattern : assessment_.patterns) {
      if (strength_.extent != Strength::Extent::sketches && (pattern.is_needed || strength_.has_optional_patterns))
        add_case([&] { add_pattern(pattern); });
    }
    if (signature_.results.size() == 1 && library_.type(signature_.result).kind != Type::Kind::record)
      contract_.variables.push_back(variable_for(unused("result"), signature_.result, Variable::Kind::result));
    return std::move(contract_);
  }

 private:
  Variable variable_for(const std::string& name, uint32_t declared, Variable::Kind kind) const {
    const Type& type = library_.type(declared);
    return {name, kind, type.kind == Type::Kind::pointer,
            type.kind == Type::Kind::integer ? type.integer : program::IntegerType{.is_other = true}};
  }

  std::string unused(std::string name) const {
    while (std::ranges::count(contract_.variables, name, &Variable::name) > 0) name += '_';
    return name;
  }

  /// The same in each case.
  Var ghost(Var owner, const std::string& what, bool is_pointer, program::IntegerType type) {
    const auto [known, added] = ghosts_.try_emplace({owner, what});
    if (!added) return known->second;
    const auto is_struct = [&](const Type::Member& parameter) { return library_.cell_of(parameter.type) != kNone; };
    const bool is_clear = owner <= signature_.parameters.size() &&
                          std::ranges::count_if(signature_.parameters, is_struct) == 1 && unused(what) == what;
    std::string name = is_clear ? what : contract_.variables[owner].name + "_" + what;
    // In a file of contracts, the name of a global stands for that global.
    while (std::ranges::count(library_.program.globals, name = unused(name), &program::Global::name) > 0) name += '_';
    return known->second = contract_.variable({name, Variable::Kind::ghost, is_pointer, type});
  }
  Var ghost(Var owner, const Field& field) { return ghost(owner, field.name, field.is_pointer, field.type); }

  void bound(Var variable, unsigned bits, bool may_be_negative) {
    if (strength_.bounds == Bounds::none) return;
    const int64_t most = bits < 32
                             ? program::highest(bits + (contract_.variables[variable].type.is_unsigned ? 1 : 0)) - 1
                         : bits == 32 ? (strength_.bounds == Bounds::near ? INT32_MAX - 1 : int64_t{1} << 26U)
                                      : int64_t{1} << (strength_.bounds == Bounds::near ? 56U : 26U);
    case_.arithmetic.push_back(Constraint::at_most(LinearTerm::of(variable), LinearTerm::number(most)));
    if (may_be_negative && strength_.bounds == Bounds::far)
      case_.arithmetic.push_back(Constraint::at_most(LinearTerm::number(-most), LinearTerm::of(variable)));
  }

  template <class AddStructs>
  void add_case(const AddStructs& add_structs) {
    case_ = {};
    add_structs();
    for (uint32_t i = 0; i < count(signature_.parameters); ++i) add_parameter(i);
    for (const Library::Global& global : subjects_.globals) {
      const auto [known, added] = ghosts_.try_emplace({0, library_.program.globals[global.number].name});
      if (added)
        known->second = contract_.variable(
            {.name = unused(known->first.second), .kind = Variable::Kind::global, .global = global.number});
      add_structure(known->second, global.type, false);
    }
    contract_.before.push_back(case_);
    add_null_cases();
  }

  void add_parameter(uint32_t parameter) {
    const Var variable = parameter + 1;
    const Need& need = subjects_.needs[parameter];
    const Demand& demand = assessment_.demands[parameter];
    const uint32_t declared = signature_.parameters[parameter].type;
    const Type& type = library_.type(declared);
    if (demand.least && (*demand.least > 0 || !type.integer.is_unsigned))
      case_.arithmetic.push_back(Constraint::at_most(LinearTerm::number(*demand.least), LinearTerm::of(variable)));
    if (demand.indexed != kNone) {
      const Field& limit = shapes_[library_.cell_of(signature_.parameters[demand.indexed].type)].fields()[demand.field];
      case_.arithmetic.push_back(
          Constraint::less(LinearTerm::of(variable), LinearTerm::of(ghost(demand.indexed + 1, limit))));
    } else if (type.kind == Type::Kind::integer && type.size >= 4) {
      bound(variable, 8 * type.size, !type.integer.is_unsigned && !demand.least);
    }
    if (!need.is_memory() && need.kind != Need::Kind::callback) return;
    Claim claim{.kind = Claim::Kind::payload,
                .at = variable,
                .is_optional = demand.may_be_null,
                .is_constant = type.points_to_constant && !need.is_taken};
    Field& payload = claim.payload;
    payload.role = need.kind == Need::Kind::callback ? Role::callback
                   : need.kind == Need::Kind::text   ? Role::text
                                                     : Role::buffer;
    payload.stride = need.stride;
    if (payload.role == Role::callback) payload.functions = {library_.callback_for(declared, "")};
    if (payload.role == Role::text && strength_.bounds == Bounds::far) {
      payload.bytes = LinearTerm::of(ghost(variable, "size", false, {}));
      bound(payload.bytes.monomials[0].variable, 64, false);
    }
    if (payload.role == Role::buffer) {
      const LinearTerm elements =
          need.kind == Need::Kind::fixed ? LinearTerm::number(need.count) : LinearTerm::of(need.count + 1);
      payload.bytes = elements.scaled(need.stride);
      if (need.holds_texts) payload.used = elements;
      if (need.holds_texts)
        payload.elements = {
            {.size = need.stride, .is_pointer = true, .role = Role::text, .is_borrowed = !need.is_taken}};
    }
    // Freeing null is allowed without a test.
    claim.is_optional = claim.is_optional || (need.is_taken && payload.role == Role::buffer &&
                                              payload.bytes == LinearTerm() && strength_.has_optional_patterns);
    case_.claims.push_back(std::move(claim));
  }

  void add_measures(Claim& claim) {
    const Shape& shape = shapes_[claim.shape];
    const auto is_measured = claim.kind == Claim::Kind::node || !shape.is_recursive();
    for (size_t i = 0; is_measured && i < shape.fields().size(); ++i) {
      if (!shape.fields()[i].is_measure) continue;
      claim.set(i, LinearTerm::of(ghost(claim.at, shape.fields()[i])));
      bound(ghost(claim.at, shape.fields()[i]), 8 * shape.fields()[i].size, false);
    }
    const auto is_array = [&](uint32_t link) { return shape.fields()[link].repeats > 1; };
    const bool has_length = is_measured ? shape.variants[0].entry != 0 : std::ranges::none_of(shape.links, is_array);
    if (!has_length || strength_.bounds == Bounds::none) return;
    claim.length = LinearTerm::of(ghost(claim.at, is_measured ? "size" : "length", false, {}));
    bound(claim.length->monomials[0].variable, is_measured ? 64 : 32, false);
  }

  Claim& add_structure(Var at, uint32_t shape, bool is_optional) {
    Claim claim{Claim::Kind::structure, at, is_optional, shape};
    add_measures(claim);
    return case_.claims.emplace_back(std::move(claim));
  }

  Claim& add_cell(Var at, uint32_t shape, bool is_optional, bool is_output) {
    Claim claim{
        .kind = Claim::Kind::cell, .at = at, .is_optional = is_optional, .shape = shape, .is_output = is_output};
    const std::vector<Field>& fields = shapes_[shape].fields();
    for (size_t i = 0; i < fields.size() && fields.size() <= kMostGhostFields; ++i) {
      if (fields[i].size <= 8 && fields[i].role != Role::array && fields[i].repeats == 1)
        claim.set(i, LinearTerm::of(ghost(at, fields[i])));
    }
    return case_.claims.emplace_back(std::move(claim));
  }

  void add_node(Var at, uint32_t shape, const Argument& argument, bool is_optional, bool is_first) {
    const Shape& own = shapes_[shape];
    const bool is_lone = argument.placement == Placement::lone &&
                         (argument.footprint.keeps_a_link || strength_.extent == Strength::Extent::whole);
    Claim claim{.kind = Claim::Kind::node,
                .at = at,
                .is_optional = is_optional,
                .shape = shape,
                .is_output = argument.placement == Placement::lone};
    for (const uint32_t link : own.links)
      claim.set(link, is_lone ? LinearTerm() : LinearTerm::of(ghost(at, own.fields()[link])));
    if (own.back != kNone)
      claim.set(own.back, is_lone || is_first ? LinearTerm() : LinearTerm::of(ghost(at, own.fields()[own.back])));
    add_measures(claim);
    case_.claims.push_back(std::move(claim));
  }

  void add_separate(uint32_t parameter, const Argument& argument, const Argument* member) {
    const Var at = parameter + 1;
    const uint32_t shape = library_.cell_of(signature_.parameters[parameter].type);
    const Shape& own = shapes_[shape];
    const Footprint& use = argument.footprint;
    const bool is_optional = assessment_.demands[parameter].may_be_null && member == nullptr;
    const bool is_whole = strength_.extent == Strength::Extent::whole;
    const auto is_indexed = [&](const Demand& demand) { return demand.indexed == parameter; };
    const bool is_output =
        argument.placement == Placement::fresh ||
        (!use.reads && !use.frees && use.writes && (!use.keeps_a_field || own.is_ring || own.is_cursor));
    if (member == nullptr && is_output && own.variants[0].entry == 0)
      return static_cast<void>(add_cell(at, shape, is_optional, true));
    if (member == nullptr && !use.touches && !is_whole) return;
    const bool has_facts = !own.variants[0].facts.empty() || own.has_payload();
    const bool needs_payload = is_whole || member != nullptr || use.uses_payload || use.frees ||
                               std::ranges::any_of(assessment_.demands, is_indexed) ||
                               (!own.is_recursive() && has_facts && use.writes);
    const auto is_array = [&](uint32_t link) { return own.fields()[link].repeats > 1; };
    const bool needs_spine =
        own.is_recursive() && argument.placement != Placement::lone &&
        (member != nullptr ? member->field == kNone
                           : use.goes_down || use.goes_up || (is_whole && (use.reads_links || own.is_ring)) ||
                                 use.frees || use.writes_links);
    const bool is_first = argument.placement != Placement::inner && use.reads_back && !own.is_ring;
    if (!needs_spine && (own.is_cursor || (!needs_payload && argument.placement != Placement::lone && !is_first)))
      return static_cast<void>(add_cell(at, shape, is_optional, own.is_cursor));
    if (!needs_spine && own.is_recursive() && std::ranges::none_of(own.links, is_array))
      return add_node(at, shape, argument, is_optional, is_first);
    if (member == nullptr && argument.placement == Placement::inner && use.goes_up) {
      Claim& around = add_structure(ghost(at, "first", true, {}), shape, false);
      around.set(own.back, {});
      around.member = at;
      return;
    }
    Claim& claim = add_structure(at, shape, is_optional);
    if (own.back != kNone && !own.is_ring)
      claim.set(own.back, is_first ? LinearTerm() : LinearTerm::of(ghost(at, own.fields()[own.back])));
  }

  void add_pattern(const Pattern& pattern) {
    std::vector<Argument> arguments = pattern.arguments;
    for (const Argument& argument : pattern.arguments) {
      if (argument.placement == Placement::same) arguments[argument.other].footprint.add(argument.footprint);
    }
    for (uint32_t i = 0; i < count(arguments); ++i) {
      const Argument& argument = arguments[i];
      if (argument.placement == Placement::same) case_.equal.emplace_back(i + 1, LinearTerm::of(argument.other + 1));
      if (argument.placement < Placement::fresh || argument.placement > Placement::inner) continue;
      const auto member = std::ranges::find_if(
          arguments, [&](const Argument& one) { return one.placement == Placement::member && one.other == i; });
      add_separate(i, argument, member != arguments.end() ? &*member : nullptr);
      if (member == arguments.end()) continue;
      case_.claims.back().member = 1 + member - arguments.begin();
      case_.claims.back().member_field = member->field;
    }
  }

  /// A member and its structure cannot be optional within one claim, so either being null is a case of its own.
  void add_null_cases() {
    const Case& whole = case_;
    for (size_t number = 0; number < whole.claims.size(); ++number) {
      const Claim& claim = whole.claims[number];
      for (const Var null : {claim.member, claim.at}) {
        if (claim.member == 0 || null > assessment_.demands.size() || !assessment_.demands[null - 1].may_be_null)
          continue;
        Case& other = contract_.before.emplace_back(whole);
        other.equal.emplace_back(null, LinearTerm());
        other.claims[number].member = 0;
        other.claims[number].member_field = kNone;
        other.claims[number].is_optional =
            claim.at <= assessment_.demands.size() && assessment_.demands[claim.at - 1].may_be_null;
        if (null == claim.at) other.claims.erase(other.claims.begin() + static_cast<ptrdiff_t>(number));
      }
    }
  }

  void add_payload(Var at, const Variant& variant, uint32_t field) {
    const auto named = [&](Var number) { return ghost(at, variant.fields[number]); };
    Claim& claim = case_.claims.emplace_back(Claim{.kind = Claim::Kind::payload,
                                                   .at = named(field),
                                                   .is_optional = variant.fields[field].is_optional,
                                                   .payload = variant.fields[field]});
    claim.payload.elements.clear();
    claim.payload.used = {};
    claim.payload.zero_at.reset();
    claim.payload.bytes = claim.payload.bytes.renamed(named);
    for (const Constraint& fact : variant.facts) case_.arithmetic.push_back({fact.term.renamed(named), fact.relation});
    for (const Monomial& size : variant.fields[field].bytes.monomials)
      bound(named(size.variable), 8 * variant.fields[size.variable].size, false);
  }

  /// `names` are those of the sketch's nodes. It names those that this one is the first to lead to.
  void add_sketched(const Sketch::Node& node, Var at, std::vector<Var>& names) {
    const Variant& variant = shapes_[node.shape].variants[0];
    const size_t place = case_.claims.size();
    add_cell(at, node.shape, false, true);
    for (const auto& [field, target, offset, is_payload] : node.pointers) {
      if (is_payload) {
        add_payload(at, variant, field);
        continue;
      }
      if (target != kNone && names[target] == 0)
        names[target] = ghost(at, variant.fields[field].name + (offset != 0 ? "_owner" : ""), true, {});
      case_.claims[place].set(
          field, target == kNone ? LinearTerm() : LinearTerm::of(names[target]).add(LinearTerm::number(offset)));
    }
    for (uint32_t field = 0; node.is_freed && field < count(variant.fields); ++field) {
      if (variant.fields[field].is_item && variant.fields[field].role == Role::buffer) add_payload(at, variant, field);
    }
    // Loose pointers make the sketches a function's first precondition, which may not ask for particular numbers.
    if (assessment_.has_loose_pointers) return;
    for (const auto& [field, value] : node.counters) {
      const Var counter = ghost(at, variant.fields[field]);
      const auto relate = value < Sketch::kMany ? Constraint::equal : Constraint::at_most;
      case_.arithmetic.push_back(relate(LinearTerm::number(value), LinearTerm::of(counter)));
      if (value == Sketch::kMany) bound(counter, 8 * variant.fields[field].size, false);
    }
  }

  void add_test(const Sketch::Test& test, const std::vector<Var>& names) {
    const auto term_of = [&](const Sketch::Operand& operand) -> std::optional<LinearTerm> {
      if (operand.node == kNone) return LinearTerm();
      if (operand.field == kNone) return LinearTerm::of(names[operand.node]);
      return std::ranges::find(case_.claims, names[operand.node], &Claim::at)->value(operand.field);
    };
    const auto is_open = [&](const LinearTerm& term) {
      return term.is_variable() && std::ranges::count(names, term.monomials[0].variable) == 0;
    };
    std::optional<LinearTerm> kept = term_of(test.left);
    std::optional<LinearTerm> open = term_of(test.right);
    if (kept && open && !is_open(*open)) std::swap(kept, open);
    if (!kept || !open || !is_open(*open) || kept == open) return;
    if (test.are_equal) {
      for (Claim& claim : case_.claims) std::ranges::replace(claim.values, open, kept);
    } else if (const std::pair fact(open->monomials[0].variable, *kept);
               kept->constant == 0 && std::ranges::count(case_.distinct, fact) == 0) {
      case_.distinct.push_back(fact);
    }
  }

  void add_sketch(const Sketch& sketch) {
    case_.situation = count(contract_.before);
    std::vector<Var> names(sketch.nodes.size());
    for (uint32_t i = 0; i < count(sketch.arguments); ++i) {
      const uint32_t node = sketch.arguments[i];
      const uint32_t shape = library_.cell_of(signature_.parameters[i].type);
      if (node == kNone && shape != kNone) add_cell(i + 1, shape, false, true);
      if (node != kNone && names[node] != 0) case_.equal.emplace_back(i + 1, LinearTerm::of(names[node]));
      if (node != kNone && names[node] == 0) names[node] = i + 1;
    }
    for (size_t node = 0; node < names.size(); ++node) add_sketched(sketch.nodes[node], names[node], names);
    // Equations come first, since they replace ghosts.
    for (const bool are_equal : {true, false}) {
      for (const Sketch::Test& test : sketch.tests) {
        if (test.are_equal == are_equal) add_test(test, names);
      }
    }
  }

  const Subjects& subjects_;
  const Library& library_;
  const Shapes& shapes_;
  const Assessment& assessment_;
  const Strength& strength_;
  const Signature& signature_;
  Contract contract_;
  Case case_;
  std::map<std::pair<Var, std::string>, Var> ghosts_;
};

}  // namespace

Contract precondition_for(const Subjects& subjects, const Assessment& assessment, const Strength& strength) {
  return PreconditionWriter(subjects, assessment, strength).write();
}

}  // namespace cairn::contracts
