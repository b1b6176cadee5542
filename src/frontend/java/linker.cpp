#include <algorithm>
#include <filesystem>

#include "frontend/java/linker.hpp"
#include "frontend/java/runtime.hpp"
#include "support/diagnostic.hpp"

namespace cairn::frontend {

using program::Op;
using program::Operand;

namespace {

program::Record::Field field_for(std::string name, uint32_t offset, std::string_view descriptor) {
  const std::string kinds = kinds_in(descriptor);
  return {std::move(name), offset, kFieldBytes, kinds == "L", integer_type(kinds[0])};
}

}  // namespace

std::string dotted(std::string name) {
  std::ranges::replace(name, '/', '.');
  return name;
}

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

bool Linker::overrides_to_string() const {
  return std::ranges::any_of(types.classes(), [&](const auto& entry) {
    const std::vector<ClassFile::Member>& own = entry.second.methods;
    budget.tick(1 + own.size() / 8);
    // Object's toString calls hashCode.
    return find_member(own, {.name = "toString", .descriptor = "()Ljava/lang/String;"}) != nullptr ||
           find_member(own, {.name = "hashCode", .descriptor = "()I"}) != nullptr;
  });
}

bool Linker::needs_initialising(const std::string& type) const {
  const std::vector<const ClassFile*> line = types.lineage(type);
  const auto is_default = [](const ClassFile::Member& method) { return !method.is_static && !method.code.empty(); };
  return std::ranges::any_of(types.supertypes(type), [&](const ClassFile* file) {
    // An interface is initialised with a class only if it has default methods.
    if (std::ranges::count(line, file) == 0 && std::ranges::none_of(file->methods, is_default)) return false;
    // For `assert`, javac writes an initialiser of 17 bytes that only asks whether assertions are on.
    const ClassFile::Member* initialiser = find_member(file->methods, {.name = "<clinit>", .descriptor = "()V"});
    const bool asserts = find_member(file->fields, {.name = "$assertionsDisabled", .descriptor = "Z"}) != nullptr;
    return initialiser != nullptr && file->name != initialised_ && !(asserts && initialiser->code.size() == 17);
  });
}

uint32_t Linker::function(Hierarchy::Body body) {
  if (body.method == nullptr || body.method->code.empty()) return kNone;
  const auto [entry, added] = numbers_.try_emplace(body.method, count(writers_));
  if (added) add_function([this, body] { return lower_method(*this, *body.owner, *body.method); });
  return entry->second;
}

uint32_t Linker::add_function(std::function<program::Function()> write) {
  writers_.push_back(std::move(write));
  return count(writers_) - 1;
}

uint32_t Linker::library_global(const std::string& name, uint32_t fields) {
  const auto [entry, added] = library_globals_.try_emplace(name, count(program.globals));
  if (added) program.globals.push_back({.name = name, .size = fields * kFieldBytes, .constant = true, .library = true});
  return entry->second;
}

uint32_t Linker::global(const ClassFile::Constant& field) {
  for (const ClassFile* file : types.lineage(field.owner)) {
    const ClassFile::Member* member = find_member(file->fields, field);
    if (member == nullptr) continue;
    const auto [entry, added] = numbers_.try_emplace(member, count(program.globals));
    if (!added) return entry->second;
    const ClassFile::Constant& value = file->constants.at(member->constant);
    program.records.push_back({"", kFieldBytes, false, {field_for("", 0, field.descriptor)}});
    program.globals.push_back({.name = member->name,
                               .size = kFieldBytes,
                               .external = member->constant != 0 && value.kind != ClassFile::Constant::Kind::integer,
                               .record = count(program.records) - 1});
    if (value.number != 0) program.globals.back().content = {{0, 64, Operand::integer(value.number)}};
    return entry->second;
  }
  return kNone;
}

uint32_t Linker::record(const std::string& type) {
  if (const auto known = records_.find(type); known != records_.end()) return known->second;
  const std::vector<const ClassFile*> line = types.lineage(type);
  const std::string& root = line.empty() ? type : line.back()->parent;
  const BoxClass* box = box_class(type);
  if (root != kJavaObject && root != kJavaRecord && box == nullptr) return kNone;
  program::Record result{dotted(type)};
  if (box != nullptr) result.fields.push_back(field_for("value", 0, {&box->kind, 1}));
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

void Linker::link(const ClassFile& home, const ClassFile::Member& entry) {
  program.garbage_collected = true;
  for (const auto& [name, owner] : types.classes()) record(name);
  program::Writer out("<start>");
  if (needs_initialising(home.name)) {
    initialised_ = home.name;
    const uint32_t initialiser =
        needs_initialising(home.name)
            ? kNone
            : function(types.declared({.owner = home.name, .name = "<clinit>", .descriptor = "()V"}));
    if (initialiser == kNone) out.emit(Op::unsupported).text = "the initialiser of a superclass or an interface";
    if (initialiser != kNone) out.emit(Op::call, {{Operand::Kind::function, initialiser}});
  }
  program.entry = function({&home, &entry});
  if (program.entry == kNone) throw InputError(kUsageError, "the method '" + entry.name + "' has no code");
  std::vector<Operand> operands{{Operand::Kind::function, program.entry}};
  const std::string kinds = (entry.is_static ? "" : "L") + kinds_in(entry.descriptor);
  for (size_t i = 0; i + 1 < kinds.size(); ++i) {
    if (entry.is_static && entry.name == "main" && entry.descriptor == "([Ljava/lang/String;)V") {
      operands.push_back(Runtime(*this, out).arguments());
    } else if (const program::IntegerType type = integer_type(kinds[i]); type.bits < 64) {
      operands.push_back(out.input(32, type.lowest(), type.highest(), "argument"));
    } else {
      operands.push_back(out.compute(Op::opaque, {}, 64));
    }
  }
  out.emit(Op::call, operands);
  out.emit(Op::exit);

  while (program.functions.size() < writers_.size()) {
    const auto write = std::move(writers_[program.functions.size()]);  // It may add to the list.
    program.functions.push_back(write());
  }
  program.start = count(program.functions);
  program.functions.push_back(std::move(out.function));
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
  Linker survey(classes, sources, {}, budget);
  survey.link(home, entry);
  if (!survey.found.is_inspected) return std::move(survey.program);
  Linker linker(classes, sources, survey.found, budget);
  linker.link(home, entry);
  return std::move(linker.program);
}

}  // namespace cairn::frontend
