#include "cc/compiler.hpp"

#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <filesystem>

#include "cc/driver/command_line.hpp"
#include "cc/driver/file_system.hpp"
#include "cc/driver/objects.hpp"
#include "cc/driver/preprocessing.hpp"
#include "cc/source/annotation.hpp"
#include "cc/source/shared_accesses.hpp"
#include "program/compiler_reply.hpp"
#include "support/source.hpp"
#include "support/system/process.hpp"

namespace cairn::cc {

namespace {

class FirstError : public clang::DiagnosticConsumer {
 public:
  explicit FirstError(const Unit& unit) : unit_(&unit) {}

  // NOLINTNEXTLINE(readability-identifier-naming): Clang's name
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
    if (level < clang::DiagnosticsEngine::Error || error_) return;
    llvm::SmallString<128> message;
    info.FormatDiagnostic(message);
    error_ = Diagnostic{.id = std::string(kUsageError), .message = message.str().str(), .file = unit_->file};
    if (!info.hasSourceManager() || info.getLocation().isInvalid()) return;
    const clang::SourceManager& sources = info.getSourceManager();
    const clang::PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(info.getLocation()), false);
    error_->id = kSyntaxError;
    error_->file = std::filesystem::path(unit_->directory) / place.getFilename();
    error_->line = place.getLine();
    error_->column = place.getColumn();
  }

  void rethrow() const {
    if (error_) throw InputError(*error_);
  }

 private:
  const Unit* unit_;
  std::optional<Diagnostic> error_;
};

bool exports_functions(const llvm::Module& module) {
  return llvm::any_of(
      module, [](const llvm::Function& one) { return !one.isDeclarationForLinker() && !one.hasLocalLinkage(); });
}

/// Clang generates code only for the static functions that are mentioned. This mentions the others, if it turns out
/// that no function is exported.
class StaticFunctions : public clang::ASTConsumer {
 public:
  explicit StaticFunctions(clang::CodeGenerator& generator) : generator_(&generator) {}

  // NOLINTNEXTLINE(readability-identifier-naming): Clang's name
  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (context.getDiagnostics().hasErrorOccurred() || exports_functions(*generator_->GetModule())) return;
    for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
      const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (function != nullptr && function->doesThisDeclarationHaveABody() && !function->isExternallyVisible() &&
          !context.getSourceManager().isInSystemHeader(
              context.getSourceManager().getExpansionLoc(function->getLocation())))
        generator_->GetAddrOfGlobal(clang::GlobalDecl(function), false);
    }
  }

 private:
  clang::CodeGenerator* generator_;
};

/// Whatever is learned from the syntax has to end up in the module, since a build keeps nothing else of a file.
class CodeGeneration : public AnnotatingAction {
 public:
  CodeGeneration(llvm::LLVMContext& context, const program::Semantics& semantics, Statics statics)
      : AnnotatingAction(context, semantics), statics_(statics) {}

 protected:
  // NOLINTNEXTLINE(readability-identifier-naming): Clang's name
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override {
    keep_standard_functions(compiler.getPreprocessor());
    std::unique_ptr<clang::ASTConsumer> generation = AnnotatingAction::CreateASTConsumer(compiler, file);
    if (!generation || statics_ == Statics::used) return generation;
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<StaticFunctions>(*getCodeGenerator()));
    consumers.push_back(std::move(generation));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  // NOLINTNEXTLINE(readability-identifier-naming): Clang's name
  void EndSourceFileAction() override {
    if (getCompilerInstance().hasASTConsumer()) mark_declared_functions(*getCodeGenerator());
    EmitLLVMOnlyAction::EndSourceFileAction();
  }

 private:
  Statics statics_;
};

std::shared_ptr<clang::CompilerInvocation> invocation_of(const Unit& unit, llvm::vfs::FileSystem& files,
                                                         FirstError& errors) {
  const CommandLine command(unit, files);
  if (command.language() != "C")
    throw InputError(kUsageError, "the flags make this " + std::string(command.language()) + ", and not C", unit.file);
  const std::vector<std::string> flags = command.clang_flags();
  const std::string input = unit.text ? "-" : as_operand(command.input());
  std::vector<const char*> arguments{"clang", "-resource-dir", CAIRN_CLANG_RESOURCES, "-fcommon"};
  for (const std::string& flag : flags) arguments.push_back(flag.c_str());
  // Programs from before C99 still compile with GCC, so what Clang treats as an error by default is let through.
  arguments.insert(arguments.end(), {"-O0", "-g", "-Wno-everything", "-w", "-x", "c", input.c_str()});

  clang::CreateInvocationOptions options;
  const auto driver_options = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
  options.Diags = clang::CompilerInstance::createDiagnostics(driver_options.get(), &errors, false);
  options.VFS = &files;
  options.RecoverOnError = true;
  std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(arguments, options);
  errors.rethrow();
  if (!invocation) throw InputError(kUsageError, "the compiler's flags do not describe one compilation", unit.file);
  if (invocation->getLangOpts().CPlusPlus) throw InputError(kUsageError, "this is C++, and not C", unit.file);
  // For `__has_feature`. These two add their checks in a pass, which does not run.
  invocation->getLangOpts().Sanitize.set(clang::SanitizerKind::Address, command.has_sanitizer("address"));
  invocation->getLangOpts().Sanitize.set(clang::SanitizerKind::Thread, command.has_sanitizer("thread"));
  // A precompiled header is of another Clang or not yet built, and CMake names its source too.
  if (clang::PreprocessorOptions& headers = invocation->getPreprocessorOpts(); !headers.Includes.empty())
    headers.ImplicitPCHInclude.clear();
  invocation->getDependencyOutputOpts() = clang::DependencyOutputOptions();
  invocation->getDiagnosticOpts().ShowCarets = false;
  invocation->getCodeGenOpts().DebugPrefixMap.clear();
  if (const auto directory = files.getCurrentWorkingDirectory())
    invocation->getCodeGenOpts().DebugCompilationDir = *directory;
  invocation->getCodeGenOpts().ClearASTBeforeBackend = false;
  invocation->getCodeGenOpts().DisableLLVMPasses = true;
  invocation->getCodeGenOpts().VerifyModule = false;
  invocation->getCodeGenOpts().SanitizeAddressUseAfterScope = true;  // keeps the marks of scopes at -O0
  return invocation;
}

void link(llvm::Module& program, std::unique_ptr<llvm::Module> part) {
  const std::string file = part->getSourceFileName();
  std::string problem;
  program.getContext().setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo* info, void* text) {
        llvm::raw_string_ostream stream(*static_cast<std::string*>(text));
        llvm::DiagnosticPrinterRawOStream printer(stream);
        info->print(printer);
      },
      &problem);
  const bool same_machine = program.getDataLayout() == part->getDataLayout();
  if (!same_machine) problem = "it is compiled for another machine";
  const bool failed = !same_machine || llvm::Linker::linkModules(program, std::move(part));
  program.getContext().setDiagnosticHandlerCallBack(nullptr);
  if (failed) throw InputError(kTypeError, "this file cannot be linked with the others: " + problem, file);
}

/// The linker would drop the static functions that nothing calls.
void keep_static_functions(llvm::Module& part) {
  std::vector<llvm::GlobalValue*> kept;
  for (llvm::Function& function : part) {
    if (function.hasLocalLinkage()) kept.push_back(&function);
  }
  llvm::appendToCompilerUsed(part, kept);
}

}  // namespace

std::unique_ptr<llvm::Module> compile_unit(llvm::LLVMContext& context, Unit unit, const program::Semantics& semantics,
                                           Statics statics, FilesRead& read) {
  const auto files = file_system_of(unit, read);
  const std::string text = unit.text ? *unit.text : std::string(Source::read(unit.file).text());
  // A pipe cannot be read again.
  if (std::error_code ignored; !std::filesystem::is_regular_file(unit.file, ignored)) unit.text = text;
  if (unit.file == "-") unit = {"<stdin>", unit.command, unit.directory, text};

  FirstError errors(unit);
  const std::shared_ptr<clang::CompilerInvocation> invocation = invocation_of(unit, *files, errors);
  accept_gcc_output(text, *invocation);
  if (unit.text)
    invocation->getFrontendOpts().Inputs = {
        {llvm::MemoryBufferRef(text, unit.file), clang::InputKind(clang::Language::C)}};

  clang::CompilerInstance compiler;
  compiler.setInvocation(invocation);
  compiler.createDiagnostics(&errors, false);
  compiler.createFileManager(clang::createVFSFromCompilerInvocation(*invocation, compiler.getDiagnostics(), files));
  CodeGeneration action(context, semantics, statics);
  compiler.ExecuteAction(action);
  errors.rethrow();
  std::unique_ptr<llvm::Module> module = action.takeModule();
  if (!module) throw InputError(kSyntaxError, "the compiler gave no result", unit.file);
  resolve_shared_accesses(*module);
  module->setSourceFileName(unit.file);
  return module;
}

std::unique_ptr<llvm::Module> compile(llvm::LLVMContext& context, const std::vector<std::string>& files,
                                      const std::vector<std::string>& flags, const program::Semantics& semantics,
                                      Statics statics, FilesRead& read) {
  std::vector<std::string> command{"clang"};
  llvm::append_range(command, flags);
  std::unique_ptr<llvm::Module> program;
  for (const std::string& file : files) {
    std::unique_ptr<llvm::Module> part = file.ends_with(program::kObjectExtension)
                                             ? load_object(context, file)
                                             : compile_unit(context, {file, command}, semantics, statics, read);
    if (exports_functions(*part)) statics = Statics::used;
    if (program) {
      if (statics == Statics::all_unless_exports) keep_static_functions(*part);
      link(*program, std::move(part));
    } else {
      program = std::move(part);
    }
  }
  return program;
}

}  // namespace cairn::cc
