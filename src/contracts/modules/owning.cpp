#include "contracts/modules/owning.hpp"

namespace cairn::contracts {

namespace {

constexpr uint64_t kStepsWithItems = 3'000'000;

bool is_void_pointer(const Library& library, uint32_t type) {
  return library.type(type).kind == Type::Kind::pointer &&
         library.type(library.type(type).target).kind == Type::Kind::nothing;
}

bool has_items(const Shape& shape) { return shape.name.starts_with(kOwningPrefix); }

void add_prefix(Shape& shape) {
  shape.name.insert(0, kOwningPrefix);
  shape.node_name.insert(0, kOwningPrefix);
}

/// Changes the precondition so that the callbacks with two `void *` get only items.
bool compare_items(const Library& library, const Signature& signature, Contract& contract) {
  bool has_changed = false;
  for (Case& one : contract.before) {
    for (Claim& claim : one.claims) {
      if (claim.kind != Claim::Kind::payload || claim.payload.role != Field::Role::callback ||
          claim.at > signature.parameters.size())
        continue;
      const auto& parameters = library.type(library.type(signature.parameters[claim.at - 1].type).target).members;
      const auto is_item = [&](const Type::Member& parameter) { return is_void_pointer(library, parameter.type); };
      claim.payload.is_item = parameters.size() == 2 && std::ranges::all_of(parameters, is_item);
      has_changed = has_changed || claim.payload.is_item;
    }
  }
  return has_changed;
}

/// Changes the precondition so that each `void *` argument is an item, and so that each cell which is passed has one.
bool pass_items(const Library& library, const Signature& signature, const Shapes& shapes, Contract& contract) {
  bool has_changed = false;
  for (Case& one : contract.before) {
    for (Claim& claim : one.claims) {
      if (claim.kind != Claim::Kind::cell || !claim.is_output || !has_items(shapes[claim.shape]) ||
          !shapes[claim.shape].is_recursive())
        continue;
      claim.kind = Claim::Kind::node;
      for (size_t i = 0; i < claim.values.size(); ++i) {
        if (shapes[claim.shape].fields()[i].is_payload()) claim.values[i].reset();
      }
      has_changed = true;
    }
    for (Var at = 1; at <= signature.parameters.size(); ++at) {
      if (!is_void_pointer(library, signature.parameters[at - 1].type) ||
          std::ranges::count(one.claims, at, &Claim::at) > 0)
        continue;
      one.claims.push_back(
          {.kind = Claim::Kind::payload, .at = at, .payload = {.role = Field::Role::buffer, .is_item = true}});
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace

Shapes with_items(const Library& library, Shapes shapes) {
  if (std::ranges::any_of(shapes, has_items)) return {};  // The module has such a name itself.
  for (uint32_t number = 0; number < count(shapes); ++number) {
    Shape& shape = shapes[number];
    if (shape.variants.size() != 1 || !shape.is_recursive() || !shape.is_allocated) continue;
    const auto is_opaque = [&](const Field& field) {
      const auto& members = library.type(number).members;
      const auto member = std::ranges::find(members, field.offset, &Type::Member::offset);
      return field.role == Field::Role::data && member != members.end() && is_void_pointer(library, member->type);
    };
    if (std::ranges::count_if(shape.fields(), is_opaque) != 1) continue;
    Field& field = *std::ranges::find_if(shape.variants[0].fields, is_opaque);
    field = {field.name, field.offset, field.size, true, field.type, Field::Role::buffer};
    field.is_item = true;
    add_prefix(shape);
  }
  const std::function<bool(const Field&)> leads_to_items = [&](const Field& field) {
    return (field.role == Field::Role::structure && has_items(shapes[field.shape])) ||
           std::ranges::any_of(field.elements, leads_to_items);
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (Shape& shape : shapes) {
      const auto owns_some = [&](const Variant& variant) {
        return std::ranges::any_of(variant.fields, leads_to_items);
      };
      if (has_items(shape) || std::ranges::none_of(shape.variants, owns_some)) continue;
      add_prefix(shape);
      changed = true;
    }
  }
  return std::ranges::any_of(shapes, has_items) ? shapes : Shapes();
}

std::optional<Contract> owning_contract(const Library& library, uint32_t signature, const Shapes& shapes,
                                        const Contract& plain, const analysis::Subject& subject, Budget& budget) {
  const auto is_affected = [&](const Case& one) {
    return std::ranges::any_of(one.claims, [&](const Claim& claim) {
      return claim.kind != Claim::Kind::cell && claim.shape != kNone && has_items(shapes[claim.shape]);
    });
  };
  if (std::ranges::none_of(plain.before, is_affected) && std::ranges::none_of(plain.after, is_affected))
    return std::nullopt;
  const Signature& own = library.interface.signatures[signature];
  for (const bool compares : {true, false}) {
    for (const bool passes : {false, true}) {
      Contract contract{plain.function, plain.variables, plain.before};
      if ((compares && !compare_items(library, own, contract)) ||
          (passes && !pass_items(library, own, shapes, contract)))
        continue;
      for (const bool forgets_stale_links : {false, true}) {
        Proof proof = prove(subject, shapes, library.stubs[signature], library.cell_of(own.result), contract,
                            {{.paths = forgets_stale_links ? 24U : 512U, .owning = false}, forgets_stale_links},
                            kStepsWithItems, budget);
        if (subject.tracer) subject.tracer(plain.function + " with items: " + proof.problem);
        if (proof.status == Proof::Status::proved && proof.is_tidy) return std::move(proof.contract);
        if (proof.status == Proof::Status::proved) break;
      }
    }
  }
  return std::nullopt;
}

}  // namespace cairn::contracts
