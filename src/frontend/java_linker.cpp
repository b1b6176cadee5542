#include <algorithm>
#include <filesystem>

#include "frontend/bytecode.hpp"
#include "program/writer.hpp"
#include "support/diagnostic.hpp"

namespace cairn::frontend {

using program::Op;
using program::Operand;

namespace {

constexpr uint32_t kFieldBytes = 8;

const ClassFile::Member* find_member(const std::vector<ClassFile::Member>& members, const ClassFile::Constant& wanted) {
  const auto found = std::ranges::find_if(members, [&](const auto& member) {
    return member.name == wanted.name && member.descriptor == wanted.descriptor;
  });
  return found != members.end() ? &*found : nullptr;
}

program::Record::Field field_for(std::string name, uint32_t offset, std::string_view descriptor) {
  const std::string kinds = kinds_in(descriptor);
  return {std::move(name), offset, kFieldBytes, kinds == "L", integer_type(kinds[0])};
}

std::string dotted(std::string name) {
  std::ranges::replace(name, '/', '.');
  return name;
}

}  // namespace

program::IntegerType integer_type(char kind) {
  switch (kind) {
    case 'Z': return {1, true};
    case 'B': return {8};
    case 'C': return {16, true};
    case 'S': return {16};
    case 'I': return {32};
    default: return {};
  }
}

std::vector<const ClassFile*> Linker::lineage(const std::string& type) const {
  std::vector<const ClassFile*> line;
  for (auto next = classes_.find(type); next != classes_.end() && line.size() < classes_.size();
       next = classes_.find(next->second.parent))
    line.push_back(&next->second);
  for (const ClassFile* file : line) budget.tick(1 + (file->fields.size() + file->methods.size()) / 8);
  return line;
}

std::set<const ClassFile*> Linker::initialised_with(const std::string& type) const {
  std::vector<const ClassFile*> pending = lineage(type);
  std::set<const ClassFile*> seen(pending.begin(), pending.end());
  std::set<const ClassFile*> initialised_too = seen;
  const auto is_default = [](const ClassFile::Member& method) { return !method.is_static && !method.code.empty(); };
  for (size_t next = 0; next < pending.size(); ++next) {
    for (const std::string& name : pending[next]->interfaces) {
      budget.tick();
      const auto found = classes_.find(name);
      if (found == classes_.end() || !seen.insert(&found->second).second) continue;
      pending.push_back(&found->second);
      if (std::ranges::any_of(found->second.methods, is_default)) initialised_too.insert(&found->second);
    }
  }
  return initialised_too;
}

bool Linker::overrides_to_string() const {
  return std::ranges::any_of(classes_, [&](const auto& entry) {
    const std::vector<ClassFile::Member>& own = entry.second.methods;
    budget.tick(1 + own.size() / 8);
    // Object's toString calls hashCode.
    return find_member(own, {.name = "toString", .descriptor = "()Ljava/lang/String;"}) != nullptr ||
           find_member(own, {.name = "hashCode", .descriptor = "()I"}) != nullptr;
  });
}

bool Linker::needs_initialising(const std::string& type) const {
  return std::ranges::any_of(initialised_with(type), [&](const ClassFile* file) {
    // For `assert`, javac writes an initialiser of 17 bytes that only asks whether assertions are on.
    const ClassFile::Member* initialiser = find_member(file->methods, {.name = "<clinit>", .descriptor = "()V"});
    const bool asserts = find_member(file->fields, {.name = "$assertionsDisabled", .descriptor = "Z"}) != nullptr;
    return initialiser != nullptr && file->name != initialised && !(asserts && initialiser->code.size() == 17);
  });
}

uint32_t Linker::function(const ClassFile::Constant& method, bool virtual_call) {
  const std::vector<const ClassFile*> line = lineage(method.owner);
  for (const auto& [name, other] : classes_) {
    const bool below =
        virtual_call && !line.empty() && &other != line[0] && std::ranges::count(lineage(name), line[0]) > 0;
    if (below && find_member(other.methods, method) != nullptr) return kNone;
  }
  for (const ClassFile* file : line) {
    const ClassFile::Member* found = find_member(file->methods, method);
    if (found == nullptr) continue;
    if (found->code.empty()) return kNone;
    const auto [entry, added] = numbers_.try_emplace(found, count(methods));
    if (added) methods.emplace_back(file, found);
    return entry->second;
  }
  return kNone;
}

uint32_t Linker::global(const ClassFile::Constant& field) {
  for (const ClassFile* file : lineage(field.owner)) {
    const ClassFile::Member* found = find_member(file->fields, field);
    if (found == nullptr) continue;
    const auto [entry, added] = numbers_.try_emplace(found, count(program.globals));
    if (!added) return entry->second;
    const ClassFile::Constant& value = file->constants.at(found->constant);
    program.records.push_back({"", kFieldBytes, false, {field_for("", 0, field.descriptor)}});
    program.globals.push_back({.name = found->name,
                               .size = kFieldBytes,
                               .external = found->constant != 0 && value.kind != ClassFile::Constant::Kind::integer,
                               .record = count(program.records) - 1});
    if (value.number != 0) program.globals.back().content = {{0, 64, Operand::integer(value.number)}};
    return entry->second;
  }
  return kNone;
}

uint32_t Linker::record(const std::string& type) {
  if (const auto known = records_.find(type); known != records_.end()) return known->second;
  const std::vector<const ClassFile*> line = lineage(type);
  if ((line.empty() ? type : line.back()->parent) != "java/lang/Object") return kNone;
  program::Record result{dotted(type)};
  for (auto file = line.rbegin(); file != line.rend(); ++file) {
    for (const ClassFile::Member& field : (*file)->fields) {
      if (!field.is_static)
        result.fields.push_back(field_for(field.name, count(result.fields) * kFieldBytes, field.descriptor));
    }
  }
  result.size = std::max(count(result.fields), 1U) * kFieldBytes;
  program.records.push_back(std::move(result));
  return records_[type] = count(program.records) - 1;
}

uint32_t Linker::field_offset(const ClassFile::Constant& field) {
  const uint32_t number = record(field.owner);
  uint32_t offset = kNone;
  for (size_t i = 0; number != kNone && i < program.records[number].fields.size(); ++i) {
    if (program.records[number].fields[i].name == field.name) offset = i * kFieldBytes;
  }
  return offset;
}

uint32_t Linker::file(const ClassFile& owner) {
  namespace fs = std::filesystem;
  const std::string path =
      (fs::path(settings.directory) / fs::path(owner.name).parent_path() / owner.source).lexically_normal();
  const auto number = static_cast<uint32_t>(std::ranges::find(program.files, path) - program.files.begin());
  if (number == program.files.size()) program.files.push_back(path);
  return number;
}

program::Program lower_classes(const Classes& classes, const std::string& first, const JavaSources& sources,
                               Budget& budget) {
  const ClassFile& home = classes.at(first);
  std::vector<std::string> names;
  names.reserve(home.methods.size());
  for (const ClassFile::Member& method : home.methods) names.push_back(method.name);
  if (std::ranges::count(names, sources.method) != 1) {
    const bool several = std::ranges::count(names, sources.method) > 1;
    throw InputError(kUsageError, "the class " + sources.type +
                                      (several ? " has several methods '" : " has no method '") + sources.method + "'" +
                                      (several ? "" : suggestion(sources.method, names)));
  }
  const ClassFile::Member& entry = *std::ranges::find(home.methods, sources.method, &ClassFile::Member::name);
  Linker linker(classes, sources, budget);
  linker.program.garbage_collected = true;
  for (const auto& [name, file] : classes) linker.record(name);

  program::Writer out("<start>");
  if (linker.needs_initialising(first)) {
    linker.initialised = first;
    const uint32_t initialiser =
        linker.needs_initialising(first)
            ? kNone
            : linker.function({.owner = first, .name = "<clinit>", .descriptor = "()V"}, false);
    if (initialiser == kNone) out.emit(Op::unsupported).text = "the initialiser of a superclass or an interface";
    if (initialiser != kNone) out.emit(Op::call, {{Operand::Kind::function, initialiser}});
  }
  linker.program.entry = linker.function({.owner = first, .name = entry.name, .descriptor = entry.descriptor}, false);
  if (linker.program.entry == kNone) throw InputError(kUsageError, "the method '" + entry.name + "' has no code");
  std::vector<Operand> operands{{Operand::Kind::function, linker.program.entry}};
  const std::string kinds = (entry.is_static ? "" : "L") + kinds_in(entry.descriptor);
  for (size_t i = 0; i + 1 < kinds.size(); ++i) {
    if (entry.is_static && entry.name == "main" && entry.descriptor == "([Ljava/lang/String;)V") {
      // An array is its length; its elements are not modelled.
      operands.push_back(out.compute(Op::local, {Operand::integer(kFieldBytes)}, 64));
      if (!sources.changing_lengths)
        out.emit(Op::store, {operands.back(), out.input(32, 0, INT32_MAX, "args.length")}, 64);
    } else if (const program::IntegerType type = integer_type(kinds[i]); type.bits < 64) {
      operands.push_back(out.input(32, type.lowest(), type.highest(), "argument"));
    } else {
      operands.push_back(out.compute(Op::opaque, {}, 64));
    }
  }
  out.emit(Op::call, operands);
  out.emit(Op::exit);

  std::vector<program::Function>& functions = linker.program.functions;
  while (functions.size() < linker.methods.size()) {
    const auto [owner, method] = linker.methods[functions.size()];
    functions.push_back(lower_method(linker, *owner, *method));
  }
  linker.program.start = count(functions);
  functions.push_back(std::move(out.function));
  return std::move(linker.program);
}

}  // namespace cairn::frontend
