#include "cc/lowering/interface.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <array>

#include "cc/driver/objects.hpp"
#include "cc/lowering/calls.hpp"

namespace cairn::cc {

namespace {

using program::Type;

/// An array of at most so many elements is as many members, like the children of a tree.
constexpr uint64_t kShortArray = 4;

class TypeTable {
 public:
  TypeTable(Symbols& symbols, std::vector<Type>& types) : symbols_(symbols), types_(types) {
    llvm::DebugInfoFinder finder;
    finder.processModule(symbols.module);
    for (const llvm::DIType* type : finder.types()) {
      if (type->getTag() == llvm::dwarf::DW_TAG_structure_type && !type->isForwardDecl())
        definitions_.try_emplace(type->getName().str(), type);
    }
    // A header that lies before the data is only ever named in a cast.
    for (const llvm::DIType* type : finder.types()) {
      if (type->getTag() == llvm::dwarf::DW_TAG_structure_type && !type->getName().empty()) number_of(type);
    }
    // A contract may name a struct that has only a typedef.
    for (const llvm::DIType* type : finder.types()) {
      if (symbols.settings.is_client && type->getTag() == llvm::dwarf::DW_TAG_typedef) number_of(type);
    }
  }

  /// Of a value of one register.
  uint32_t number_of(llvm::Type& type, bool is_unsigned) {
    if (type.isPointerTy()) return pointer_to(0);
    const auto bits = static_cast<uint8_t>(type.getPrimitiveSizeInBits().getKnownMinValue());
    return intern({.kind = type.isIntegerTy() ? Type::Kind::integer : Type::Kind::other,
                   .size = (bits + 7U) / 8,
                   .integer = {bits, is_unsigned, !type.isIntegerTy()}});
  }

  uint32_t number_of(const llvm::DIType* declared) {
    const Bare found = bare(declared);
    if (found.type == nullptr) return 0;
    if (const auto* composite = llvm::dyn_cast<llvm::DICompositeType>(found.type)) {
      if (composite->getTag() == llvm::dwarf::DW_TAG_array_type) return array(*composite);
      if (composite->getTag() != llvm::dwarf::DW_TAG_enumeration_type) return record(*composite, found.alias);
    }
    if (const auto* function = llvm::dyn_cast<llvm::DISubroutineType>(found.type)) return signature(*function);
    Type type{.size = size_in_bytes(found.type)};
    if (const auto* pointer = llvm::dyn_cast<llvm::DIDerivedType>(found.type)) {
      type.kind = Type::Kind::pointer;
      type.alias = found.alias;
      type.target = number_of(pointer->getBaseType());
      type.points_to_constant = bare(pointer->getBaseType()).is_constant;
    } else {
      type.integer = integer_type(found.type);
      type.kind = type.integer.is_other ? Type::Kind::other : Type::Kind::integer;
      type.enumerators = enumerators_of(found.type);
    }
    return intern(std::move(type));
  }

  uint32_t pointer_to(uint32_t target) {
    return intern({.kind = Type::Kind::pointer, .size = symbols_.program.pointer_bits / 8U, .target = target});
  }

 private:
  struct Bare {
    const llvm::DIType* type;
    std::string alias;
    bool is_constant = false;
  };

  static uint32_t size_in_bytes(const llvm::DIType* type) {
    return std::min<uint64_t>(type->getSizeInBits() / 8, INT32_MAX);
  }

  static Bare bare(const llvm::DIType* type) {
    Bare result{type};
    while (const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(result.type)) {
      if (derived->getTag() == llvm::dwarf::DW_TAG_pointer_type) break;
      if (derived->getTag() == llvm::dwarf::DW_TAG_typedef) result.alias = derived->getName().str();
      result.is_constant = result.is_constant || derived->getTag() == llvm::dwarf::DW_TAG_const_type;
      result.type = derived->getBaseType();
    }
    return result;
  }

  /// Without a last one whose name says that it only counts the others.
  static std::vector<int64_t> enumerators_of(const llvm::DIType* type) {
    const auto* enumeration = llvm::dyn_cast<llvm::DICompositeType>(type);
    if (enumeration == nullptr || type->getSizeInBits() > 64) return {};
    std::vector<int64_t> values;
    llvm::StringRef last;
    for (const llvm::DINode* element : enumeration->getElements()) {
      const auto* one = llvm::cast<llvm::DIEnumerator>(element);
      values.push_back(one->getValue().sextOrTrunc(type->getSizeInBits()).getSExtValue());
      last = one->getName();
    }
    const auto names_it = [&](const char* word) { return last.contains_insensitive(word); };
    if (values.size() > 2 && std::ranges::any_of(std::array{"count", "num", "max", "last", "end"}, names_it))
      values.pop_back();
    return values;
  }

  /// Of a type without members.
  uint32_t intern(Type type) {
    const auto [known, added] =
        simple_.try_emplace({type.kind, type.alias, type.size, type.integer.bits, type.integer.is_unsigned, type.target,
                             type.points_to_constant, type.enumerators},
                            count(types_));
    if (added) types_.push_back(std::move(type));
    return known->second;
  }

  uint32_t array(const llvm::DICompositeType& type) {
    return intern({.kind = Type::Kind::array, .size = size_in_bytes(&type), .target = number_of(type.getBaseType())});
  }

  uint32_t signature(const llvm::DISubroutineType& function) {
    const auto [known, added] = functions_.try_emplace(&function, count(types_));
    const uint32_t number = known->second;
    if (!added) return number;
    types_.push_back({Type::Kind::function});
    bool is_result = true;
    for (const llvm::DIType* part : function.getTypeArray()) {
      const uint32_t type = number_of(part);
      if (std::exchange(is_result, false)) {
        types_[number].target = type;
      } else {
        types_[number].members.push_back({.type = type});
      }
    }
    return number;
  }

  uint32_t record(const llvm::DICompositeType& declared, const std::string& alias) {
    const llvm::DIType* type = &declared;
    if (const auto found = definitions_.find(declared.getName().str());
        declared.isForwardDecl() && found != definitions_.end())
      type = found->second;
    const std::string name = type->getName().empty() ? alias : type->getName().str();
    const auto [known, added] =
        records_.try_emplace({name, size_in_bytes(type), name.empty() ? type : nullptr}, count(types_));
    const uint32_t number = known->second;
    if (added) types_.push_back({.kind = Type::Kind::record, .name = name, .size = size_in_bytes(type)});
    if (types_[number].alias.empty()) types_[number].alias = alias;
    if (!added) return number;
    const std::vector<program::Record>& records = symbols_.program.records;
    const auto own = std::ranges::find_if(
        records, [&](const program::Record& one) { return one.name == name && one.size == size_in_bytes(type); });
    if (own != records.end() && !name.empty()) types_[number].record = own - records.begin();
    Type whole;
    spell_out(type, "", 0, whole);
    types_[number].is_flexible = whole.is_flexible;
    types_[number].members = without_overlaps(std::move(whole.members));
    return number;
  }

  void spell_out(const llvm::DIType* declared, const std::string& name, uint64_t offset, Type& whole) {
    const auto* composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(bare(declared).type);
    const auto inner = [&](const std::string& last) { return name + (name.empty() || last.empty() ? "" : "_") + last; };
    if (composite != nullptr && composite->getTag() == llvm::dwarf::DW_TAG_array_type) {
      const llvm::DIType* element = bare(composite->getBaseType()).type;
      const uint64_t step = size_in_bytes(element);
      whole.is_flexible = whole.is_flexible || composite->getSizeInBits() == 0;
      if (composite->getSizeInBits() == 0) return;
      if (step > 1 && size_in_bytes(composite) <= kShortArray * step) {
        for (uint64_t i = 0; i < size_in_bytes(composite) / step; ++i)
          spell_out(element, inner(std::to_string(i)), offset + i * step, whole);
        return;
      }
    } else if (composite != nullptr && composite->getTag() != llvm::dwarf::DW_TAG_enumeration_type) {
      for (const llvm::DINode* element : composite->getElements()) {
        const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(element);
        if (member != nullptr && !member->isBitField())
          spell_out(member->getBaseType(), inner(member->getName().str()), offset + member->getOffsetInBits() / 8,
                    whole);
      }
      return;
    }
    const uint32_t type = number_of(declared);
    whole.members.push_back({name, static_cast<uint32_t>(offset), type});
  }

  /// Of the members of a union, pointers come first. Several in one place become a pointer to anything.
  std::vector<Type::Member> without_overlaps(std::vector<Type::Member> members) {
    const auto is_pointer = [&](const Type::Member& member) { return types_[member.type].kind == Type::Kind::pointer; };
    std::ranges::stable_partition(members, is_pointer);
    std::vector<Type::Member> kept;
    for (const Type::Member& member : members) {
      const auto other = std::ranges::find_if(kept, [&](const Type::Member& one) {
        return one.offset < member.offset + types_[member.type].size &&
               member.offset < one.offset + types_[one.type].size;
      });
      if (other == kept.end()) {
        kept.push_back(member);
      } else if (is_pointer(member) && member.type != other->type) {
        other->type = pointer_to(0);
      }
    }
    std::ranges::stable_sort(kept, {}, &Type::Member::offset);
    return kept;
  }

  Symbols& symbols_;
  std::vector<Type>& types_;
  std::map<std::string, const llvm::DIType*> definitions_;
  std::map<std::tuple<Type::Kind, std::string, uint32_t, uint8_t, bool, uint32_t, bool, std::vector<int64_t>>, uint32_t>
      simple_;
  std::map<std::tuple<std::string, uint32_t, const llvm::DIType*>, uint32_t> records_;
  std::map<const llvm::DIType*, uint32_t> functions_;
};

/// The variables of the parameters, in order.
std::vector<const llvm::DILocalVariable*> declared_parameters(const llvm::Function& function) {
  std::vector<const llvm::DILocalVariable*> variables;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    for (const llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
      const llvm::DILocalVariable* variable = record.getVariable();
      if (variable->getArg() == 0 || variable->getScope() != function.getSubprogram()) continue;
      variables.resize(std::max<size_t>(variables.size(), variable->getArg()));
      variables[variable->getArg() - 1] = variable;
    }
  }
  return variables;
}

program::Signature signature_of(Symbols& symbols, TypeTable& table, const std::vector<Type>& types,
                                const llvm::Function& function) {
  program::Signature signature{symbols.address_of(function).index};
  const llvm::DITypeRefArray declared = function.getSubprogram()->getType()->getTypeArray();
  signature.result = declared.size() > 0 ? table.number_of(declared[0]) : 0;
  if (function.hasStructRetAttr())
    signature.parameters.push_back({"result", 0, table.pointer_to(std::exchange(signature.result, 0))});
  for (const llvm::DILocalVariable* variable : declared_parameters(function)) {
    const size_t place = signature.parameters.size();
    uint32_t type = variable != nullptr ? table.number_of(variable->getType()) : 0;
    if (place < function.arg_size() && function.getArg(place)->hasByValAttr()) type = table.pointer_to(type);
    if (types[type].kind == Type::Kind::record || types[type].kind == Type::Kind::nothing)
      signature.obstacle = "a small struct that is passed by value";
    const std::string name = variable != nullptr ? variable->getName().str() : "";
    signature.parameters.push_back({name.empty() ? "parameter" + std::to_string(place + 1) : name, 0, type});
  }
  if (signature.parameters.size() != symbols.program.functions[signature.function].parameters)
    signature.obstacle = takes_further_arguments(function) ? "a variable number of arguments"
                                                           : "a parameter that takes several registers";
  try {
    for (const Part& part : parts_of(function.getReturnType(), symbols.module.getDataLayout()))
      signature.results.push_back({.bits = part.bits, .pointer = part.pointer});
  } catch (const Unsupported& unsupported) {
    signature.obstacle = unsupported.construct;
  }
  return signature;
}

bool fits_register(const llvm::Type& type) {
  return type.isPointerTy() || type.isFloatTy() || type.isDoubleTy() ||
         (type.isIntegerTy() && type.getIntegerBitWidth() <= 64);
}

program::Signature declared_signature(uint32_t number, TypeTable& table, const llvm::Function& function) {
  const llvm::StringRef signs = function.getFnAttribute(kSigns).getValueAsString();
  const auto is_plain = [](const llvm::Argument& one) { return fits_register(*one.getType()) && !one.hasByValAttr(); };
  llvm::Type& result = *function.getReturnType();
  if (function.isVarArg()) return {.function = number, .obstacle = "a variable number of arguments, or no prototype"};
  if (signs.size() != function.arg_size() + 1 || signs.contains('o') || !llvm::all_of(function.args(), is_plain) ||
      (!result.isVoidTy() && !fits_register(result)))
    return {.function = number, .obstacle = "a struct or a wide number that is passed by value"};
  program::Signature signature{number};
  for (const llvm::Argument& argument : function.args())
    signature.parameters.push_back(
        {.type = table.number_of(*argument.getType(), signs[argument.getArgNo() + 1] == 'u')});
  if (result.isVoidTy()) return signature;
  signature.result = table.number_of(result, signs[0] == 'u');
  const Part part = parts_of(&result, function.getParent()->getDataLayout())[0];
  signature.results = {{.bits = part.bits, .pointer = part.pointer}};
  return signature;
}

}  // namespace

program::Function declared_function(const Symbols& symbols, const llvm::Function& function) {
  program::Function declared{.name = function.getName().str(), .author = program::Author::library};
  for (const llvm::Argument& argument : function.args()) {
    if (!fits_register(*argument.getType())) break;
    const Part part = parts_of(argument.getType(), symbols.module.getDataLayout())[0];
    declared.registers.push_back({.bits = part.bits, .pointer = part.pointer});
  }
  declared.parameters = count(declared.registers);
  declared.code = {{.op = program::Op::unsupported, .text = "a function that the program does not define"}};
  return declared;
}

std::vector<const llvm::Function*> exported_functions(const llvm::Module& module) {
  std::vector<const llvm::Function*> functions;
  for (const llvm::Function& function : module) {
    if (!function.isDeclarationForLinker() && function.getSubprogram() != nullptr) functions.push_back(&function);
  }
  if (!llvm::all_of(functions, [](const llvm::Function* function) { return function->hasLocalLinkage(); }))
    std::erase_if(functions, [](const llvm::Function* function) { return function->hasLocalLinkage(); });
  // The system's headers have static functions too.
  std::erase_if(functions, [](const llvm::Function* function) {
    const llvm::DISubprogram& own = *function->getSubprogram();
    return function->hasLocalLinkage() && own.getFilename().starts_with("/usr/") &&
           own.getFilename() != own.getUnit()->getFilename();
  });
  std::ranges::stable_sort(functions, {}, [](const llvm::Function* function) {
    return std::pair(function->getSubprogram()->getFilename(), function->getSubprogram()->getLine());
  });
  return functions;
}

program::Interface interface_of(Symbols& symbols, const std::vector<const llvm::Function*>& exported) {
  program::Interface interface;
  TypeTable table(symbols, interface.types);
  for (const llvm::Function* function : exported)
    interface.signatures.push_back(signature_of(symbols, table, interface.types, *function));
  for (uint32_t number = 0; number < count(symbols.functions); ++number) {
    if (symbols.is_assumed(*symbols.functions[number]))
      interface.declared.push_back(declared_signature(number, table, *symbols.functions[number]));
  }
  for (const program::Global& global : symbols.program.globals) {
    const llvm::GlobalVariable* own = global.library ? nullptr : symbols.module.getNamedGlobal(global.name);
    const llvm::DIVariable* variable = own != nullptr ? variable_at(*own) : nullptr;
    interface.globals.push_back(variable != nullptr ? table.number_of(variable->getType()) : 0);
  }
  return interface;
}

}  // namespace cairn::cc
