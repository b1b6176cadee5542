#include "contracts/reading/layouts.hpp"

#include "contracts/language/predicates.hpp"

namespace cairn::contracts {

namespace {

using program::Type;

Field field_for(const program::Interface& interface, const Type::Member& member) {
  const Type& type = interface.types[member.type];
  return {.name = member.name,
          .offset = member.offset,
          .size = type.size,
          .is_pointer = type.kind == Type::Kind::pointer,
          .type = type.kind == Type::Kind::integer ? type.integer : program::IntegerType{.is_other = true}};
}

/// Contracts call a variable that is no struct `NAME_variable`, with the one field `value`.
std::optional<Type> type_named(const std::string& name, const program::Module& module) {
  const std::vector<Type>& types = module.interface.types;
  for (const auto member : {&Type::name, &Type::alias}) {
    const auto found = std::ranges::find_if(types, [&](const Type& type) {
      return type.kind == Type::Kind::record && type.size > 0 && !(type.*member).empty() &&
             identifier(type.*member) == name;
    });
    if (found != types.end()) return *found;
  }
  for (size_t global = 0; global < module.interface.globals.size(); ++global) {
    const program::Global& own = module.program.globals[global];
    if (identifier(own.name + "_variable") == name && module.interface.globals[global] != 0)
      return Type{.size = own.size, .members = {{"value", 0, module.interface.globals[global]}}};
  }
  return std::nullopt;
}

void copy_layout(const Record& record, const Type& type, const program::Interface& interface, StructLayout& layout) {
  layout.form.size = type.size;
  layout.form.record = type.record;
  for (const cairn::Variable& wanted : record.fields) {
    const auto member = std::ranges::find_if(
        type.members, [&](const Type::Member& one) { return identifier(one.name) == identifier(wanted.name); });
    if (member == type.members.end() ||
        field_for(interface, *member).is_pointer != (wanted.sort == cairn::Sort::pointer)) {
      layout.obstacle = "the program's struct '" + record.name + "' has no such field as its '" + wanted.name + "'";
      return;
    }
    layout.form.fields.push_back(field_for(interface, *member));
    layout.form.fields.back().name = wanted.name;
  }
}

void make_up_layout(const Record& record, uint32_t word, StructLayout& layout) {
  for (const cairn::Variable& field : record.fields) {
    const bool is_pointer = field.sort == cairn::Sort::pointer;
    layout.form.fields.push_back({field.name, layout.form.size, is_pointer ? word : 8, is_pointer, {}});
    layout.form.size += layout.form.fields.back().size;
  }
  // This is how contracts call any variable or field that holds a pointer to a struct.
  layout.is_opaque = !record.name.ends_with("_ptr") || record.fields.size() != 1 || record.fields[0].name != "target";
}

}  // namespace

std::vector<Record> structs_of(const program::Interface& interface) {
  std::vector<Record> structs;
  for (const Type& type : interface.types) {
    if (type.kind != Type::Kind::record || type.name.empty() || type.members.empty() ||
        std::ranges::count(structs, identifier(type.name), &Record::name) > 0)
      continue;
    Record& record = structs.emplace_back(Record{identifier(type.name)});
    for (const Type::Member& member : type.members)
      record.fields.push_back({identifier(member.name),
                               field_for(interface, member).is_pointer ? cairn::Sort::pointer : cairn::Sort::integer});
  }
  return structs;
}

std::vector<StructLayout> lay_out(const Definitions& definitions, program::Module& module) {
  std::vector<StructLayout> layouts;
  for (const RecordId number : definitions.records.ids()) {
    const Record& record = definitions.records[number];
    StructLayout& layout = layouts.emplace_back(StructLayout{{record.name}});
    if (record.is_tuple()) {
      layout.obstacle = "it has a cell that names no struct";
    } else if (const std::optional<Type> type = type_named(record.name, module)) {
      copy_layout(record, *type, module.interface, layout);
    } else {
      make_up_layout(record, module.program.pointer_bits / 8, layout);
    }
    if (layout.form.record != kNone || !layout.obstacle.empty()) continue;
    layout.form.record = count(module.program.records);
    module.program.records.push_back({record.name, layout.form.size});
  }
  return layouts;
}

void guess_shapes(const program::Module& module, Shapes& shapes) {
  const std::vector<Type>& types = module.interface.types;
  for (uint32_t number = 0; number < count(types); ++number) {
    const Type& type = types[number];
    const auto is_its = [&](const Shape& shape) { return shape.variants[0].record == type.record; };
    if (type.record == kNone || type.is_flexible || std::ranges::any_of(shapes, is_its)) continue;
    Shape shape{.name = type.name, .variants = {{type.name, type.record, type.size}}};
    for (const Type::Member& member : type.members) {
      Field field = field_for(module.interface, member);
      if (field.is_pointer && types[member.type].target == number) {
        // A wrong guess costs a proof at most.
        const bool is_back = shape.back == kNone && (member.name.starts_with("prev") || member.name == "parent");
        field.role = is_back ? Field::Role::back : Field::Role::link;
        (is_back ? shape.back : shape.links.emplace_back()) = count(shape.fields());
      }
      shape.variants[0].fields.push_back(std::move(field));
    }
    if (shape.is_recursive()) shapes.push_back(std::move(shape));
  }
}

}  // namespace cairn::contracts
