#include "instrument/module_hooks.hpp"

namespace cairn::instrument {

ModuleHooks::ModuleHooks(llvm::Module& owner) : module(owner), description(owner) {
  llvm::PointerType* pointer = llvm::PointerType::getUnqual(module.getContext());
  for (llvm::GlobalVariable& global : module.globals()) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression*> infos;
    global.getDebugInfo(infos);
    if (!infos.empty() && !infos[0]->getVariable()->getName().empty())
      globals.push_back({infos[0]->getVariable(), &global});
    record_calls |= global.getName().ends_with("cairn_record_calls");
    record_steps |= global.getName().ends_with("cairn_record_steps");
    check_contracts |= global.getName().ends_with("cairn_check_contracts");
  }
  handle = llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal("cairn.module", pointer));
  handle->setLinkage(llvm::GlobalValue::PrivateLinkage);
  handle->setInitializer(llvm::ConstantPointerNull::get(pointer));
}

llvm::Value* ModuleHooks::call(llvm::IRBuilder<>& builder, const char* name, llvm::Type* result,
                               const std::vector<llvm::Value*>& arguments) {
  std::vector<llvm::Type*> types;
  types.reserve(arguments.size());
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  return builder.CreateCall(module.getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)), arguments);
}

void ModuleHooks::add_cells(llvm::IRBuilder<>& builder, int type, llvm::Value* address, llvm::Value* size) {
  call(builder, "cairn_add_cells", builder.getVoidTy(), {load_handle(builder), builder.getInt32(type), address, size});
}

const llvm::DIType* result_type(const llvm::Function& function) {
  const llvm::DISubprogram* info = function.getSubprogram();
  return info == nullptr || info->getType()->getTypeArray().size() == 0 ? nullptr : info->getType()->getTypeArray()[0];
}

}  // namespace cairn::instrument
