#include "contracts/modules/owning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace cairn::contracts {

namespace {

constexpr uint64_t kStepsWithItems = 3'000'000;

bool is_void_pointer(const Library& library, uint32_t type) {
  return library.type(type).kind == Type::Kind::pointer &&
         library.type(library.type(type).target).kind == Type::Kind::nothing;
}

/// Whether the type is that of a pointer to a function with so many `void *`, and no other parameters.
bool takes_items(const Library& library, uint32_t type, size_t number) {
  const auto is_item = [&](const Type::Member& parameter) { return is_void_pointer(library, parameter.type); };
  const Type& function = library.type(library.type(type).target);
  return library.is_callback(type) && function.members.size() == number &&
         std::ranges::all_of(function.members, is_item);
}

bool may_be_destructor(const Library& library, uint32_t type) {
  return takes_items(library, type, 1) &&
         library.type(library.type(library.type(type).target).target).kind == Type::Kind::nothing;
}

void make_destructor(Field& callback, uint32_t destructor) {
  callback.is_optional = false;
  callback.is_destructor = true;
  callback.functions = {destructor};
}

/// If it has the type of one. The twin stands for it, so that it does not pass for a callback that may get anything.
bool make_comparator(const Library& library, Field& callback, uint32_t type) {
  if (callback.provider != Provider::client || !takes_items(library, type, 2)) return false;
  callback.functions = {library.twin_of(callback.functions[0])};
  return callback.is_item = true;
}

bool has_items(const Shape& shape) {
  return shape.name.starts_with(kOwningPrefix) || shape.name.starts_with(kFreeingPrefix);
}

void set_prefix(Shape& shape, std::string_view prefix) {
  const size_t old = has_items(shape) ? kOwningPrefix.size() : 0;
  shape.name.replace(0, old, prefix);
  shape.node_name.replace(0, old, prefix);
}

/// The one field of the struct that passes the test, which also gets its type; or null.
template <class Test>
Field* only_field(const Type& type, Shape& shape, const Test& test) {
  const auto passes = [&](const Field& field) {
    const auto member = std::ranges::find(type.members, field.offset, &Type::Member::offset);
    return member != type.members.end() && test(field, member->type);
  };
  if (shape.variants.size() != 1 || std::ranges::count_if(shape.fields(), passes) != 1) return nullptr;
  return &*std::ranges::find_if(shape.variants[0].fields, passes);
}

/// Gives the prefix to all shapes that own one which has it. Empty if none has.
Shapes spread(Shapes shapes, std::string_view prefix) {
  const auto has_it = [&](const Shape& shape) { return shape.name.starts_with(prefix); };
  const std::function<bool(const Field&)> leads_there = [&](const Field& field) {
    return (field.role == Field::Role::structure && has_it(shapes[field.shape])) ||
           std::ranges::any_of(field.elements, leads_there);
  };
  const auto owns_one = [&](const Variant& variant) { return std::ranges::any_of(variant.fields, leads_there); };
  for (bool changed = true; std::exchange(changed, false);) {
    for (Shape& shape : shapes) {
      if (has_it(shape) || std::ranges::none_of(shape.variants, owns_one)) continue;
      set_prefix(shape, prefix);
      changed = true;
    }
  }
  return std::ranges::any_of(shapes, has_it) ? shapes : Shapes();
}

/// Calls `change` with the claim and the type of each parameter that is a callback. Tells whether it has changed any.
template <class Change>
bool change_callbacks(const Signature& signature, Contract& contract, const Change& change) {
  bool has_changed = false;
  for (Case& one : contract.before) {
    for (Claim& claim : one.claims) {
      if (claim.kind == Claim::Kind::payload && claim.payload.role == Field::Role::callback &&
          claim.at <= signature.parameters.size())
        has_changed = change(claim, signature.parameters[claim.at - 1].type) || has_changed;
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

/// The ways to read the parameters. One that asks less of a callback, or takes less from the caller, comes earlier.
std::vector<Contract> preconditions_with_items(const Library& library, const Signature& signature,
                                               const ItemShapes& items, const Contract& plain) {
  const auto compare = [&](Claim& claim, uint32_t type) { return make_comparator(library, claim.payload, type); };
  const auto destroy = [&](Claim& claim, uint32_t type) {
    if (!may_be_destructor(library, type)) return false;
    make_destructor(claim.payload, items.destructor);
    claim.is_optional = false;
    return true;
  };
  std::vector<Contract> all;
  for (const bool destroys : {false, true}) {
    for (const bool compares : {true, false}) {
      for (const bool passes : {false, true}) {
        Contract contract{plain.function, plain.variables, plain.before};
        if ((!destroys || change_callbacks(signature, contract, destroy)) &&
            (!compares || change_callbacks(signature, contract, compare)) &&
            (!passes || pass_items(library, signature, items.shapes, contract)))
          all.push_back(std::move(contract));
      }
    }
  }
  return all;
}

}  // namespace

Shapes with_items(const Library& library, Shapes shapes) {
  if (std::ranges::any_of(shapes, has_items)) return {};  // The module has such a name itself.
  const auto is_opaque = [&](const Field& field, uint32_t type) {
    return field.role == Field::Role::data && is_void_pointer(library, type);
  };
  for (uint32_t number = 0; number < count(shapes); ++number) {
    Shape& shape = shapes[number];
    Field* field = only_field(library.type(number), shape, is_opaque);
    if (field == nullptr || !shape.is_recursive() || !shape.is_allocated) continue;
    *field = {field->name, field->offset, field->size, true, field->type, Field::Role::buffer};
    field->is_item = true;
    set_prefix(shape, kOwningPrefix);
  }
  shapes = spread(std::move(shapes), kOwningPrefix);
  for (uint32_t number = 0; number < count(shapes); ++number) {
    if (!has_items(shapes[number]) || shapes[number].variants.size() != 1) continue;
    const std::vector<Type::Member>& members = library.type(number).members;
    for (Field& field : shapes[number].variants[0].fields) {
      const auto member = std::ranges::find(members, field.offset, &Type::Member::offset);
      if (field.role == Field::Role::callback && member != members.end()) make_comparator(library, field, member->type);
    }
  }
  return shapes;
}

Shapes with_destructors(const Library& library, Shapes owning, uint32_t destructor) {
  const auto may_free = [&](const Field& field, uint32_t type) {
    return field.role == Field::Role::callback && may_be_destructor(library, type);
  };
  for (uint32_t number = 0; number < count(owning); ++number) {
    Field* field = only_field(library.type(number), owning[number], may_free);
    if (field == nullptr || !has_items(owning[number])) continue;
    make_destructor(*field, destructor);
    set_prefix(owning[number], kFreeingPrefix);
  }
  return spread(std::move(owning), kFreeingPrefix);
}

std::optional<Contract> owning_contract(const Library& library, uint32_t signature, const ItemShapes& items,
                                        const Contract& plain, const analysis::Subject& subject, Budget& budget) {
  const auto is_affected = [&](const Case& one) {
    return std::ranges::any_of(one.claims, [&](const Claim& claim) {
      return claim.kind != Claim::Kind::cell && claim.shape != kNone &&
             items.shapes[claim.shape].name.starts_with(items.prefix);
    });
  };
  if (items.shapes.empty() ||
      (std::ranges::none_of(plain.before, is_affected) && std::ranges::none_of(plain.after, is_affected)))
    return std::nullopt;
  const Signature& own = library.interface.signatures[signature];
  for (const Contract& contract : preconditions_with_items(library, own, items, plain)) {
    for (const bool forgets_stale_links : {false, true}) {
      Proof proof = prove(subject, items.shapes, library.stubs[signature], library.cell_of(own.result), contract,
                          {{.paths = forgets_stale_links ? 24U : 512U, .owning = false}, forgets_stale_links},
                          kStepsWithItems, budget);
      if (subject.tracer)
        subject.tracer(fmt::format("{} with {}shapes: {}", plain.function, items.prefix, proof.problem));
      if (proof.status == Proof::Status::proved && proof.is_tidy) return std::move(proof.contract);
      if (proof.status == Proof::Status::proved) break;
    }
  }
  return std::nullopt;
}

}  // namespace cairn::contracts
