#include "cc/compiler.hpp"

#include <clang/Basic/DiagnosticDriver.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/Utils.h>
#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include <filesystem>

#include "cc/string_functions.hpp"
#include "support/process.hpp"
#include "support/source.hpp"

namespace cairn::cc {

namespace {

constexpr const char* kStringFunctionsFile = "<string.h>";

struct Unit {
  std::string file;
  std::string directory;
  std::vector<std::string> arguments;
  std::optional<std::string> text;  ///< in place of what the file holds
  bool foreign_flags = false;       ///< They were meant for another compiler, so unknown ones are passed over.
};

class FirstError : public clang::DiagnosticConsumer {
 public:
  explicit FirstError(const Unit& unit) : unit_(&unit) {}

  // NOLINTNEXTLINE(readability-identifier-naming): Clang's name
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
    const bool unknown_flag = info.getID() == clang::diag::err_drv_unknown_argument ||
                              info.getID() == clang::diag::err_drv_unknown_argument_with_suggestion;
    if (level < clang::DiagnosticsEngine::Error || error_ || (unknown_flag && unit_->foreign_flags)) return;
    llvm::SmallString<128> message;
    info.FormatDiagnostic(message);
    error_ = Diagnostic{.id = std::string(kUsageError), .message = message.str().str(), .file = unit_->file};
    if (!info.hasSourceManager() || info.getLocation().isInvalid()) return;
    const clang::SourceManager& sources = info.getSourceManager();
    const clang::PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(info.getLocation()), false);
    error_->id = kSyntaxError;
    error_->file = place.getFilename();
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

std::unique_ptr<llvm::Module> compile_unit(llvm::LLVMContext& context, const Unit& unit) {
  // Programs from before C99 still compile with GCC, so what Clang treats as an error by default is let through.
  std::vector<const char*> arguments{"clang", "-resource-dir", CAIRN_CLANG_RESOURCES, "-fcommon", "-x", "c"};
  if (!unit.directory.empty()) arguments.insert(arguments.end(), {"-working-directory", unit.directory.c_str()});
  for (const std::string& argument : unit.arguments) arguments.push_back(argument.c_str());
  arguments.insert(arguments.end(), {"-O0", "-g", "-Wno-everything", "-w", "-fno-sanitize=all"});

  FirstError errors(unit);
  clang::CreateInvocationOptions options;
  const auto driver_options = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
  options.Diags = clang::CompilerInstance::createDiagnostics(driver_options.get(), &errors, false);
  options.RecoverOnError = true;
  const std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(arguments, options);
  errors.rethrow();
  if (!invocation) throw InputError(kUsageError, "the compiler's flags do not describe one compilation", unit.file);
  if (invocation->getLangOpts().CPlusPlus) throw InputError(kUsageError, "this is C++, and not C", unit.file);
  invocation->getDependencyOutputOpts() = clang::DependencyOutputOptions();
  invocation->getDiagnosticOpts().ShowCarets = false;
  invocation->getCodeGenOpts().DisableLLVMPasses = true;
  invocation->getCodeGenOpts().VerifyModule = false;
  invocation->getCodeGenOpts().SanitizeAddressUseAfterScope = true;  // keeps the marks of scopes at -O0
  if (unit.text) {
    invocation->getFrontendOpts().Inputs = {
        {llvm::MemoryBufferRef(*unit.text, unit.file), clang::InputKind(clang::Language::C)}};
  }
  if (unit.file == kStringFunctionsFile) invocation->getCodeGenOpts().setDebugInfo(llvm::codegenoptions::NoDebugInfo);

  clang::CompilerInstance compiler;
  compiler.setInvocation(invocation);
  compiler.createDiagnostics(&errors, false);
  clang::EmitLLVMOnlyAction action(&context);
  compiler.ExecuteAction(action);
  errors.rethrow();
  std::unique_ptr<llvm::Module> module = action.takeModule();
  if (!module) throw InputError(kSyntaxError, "the compiler gave no result", unit.file);
  return module;
}

std::vector<Unit> units_of(const std::string& file, const std::vector<std::string>& flags) {
  std::vector<Unit> units;
  Budget kept_by_parent;
  const Source source = Source::read(file, kept_by_parent);
  std::error_code ignored;
  if (llvm::StringRef(file).ends_with_insensitive(".json")) {
    std::string problem;
    const auto database = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
        source.text(), problem, clang::tooling::JSONCommandLineSyntax::Gnu);
    if (!database) throw InputError(kSyntaxError, "this is no compilation database: " + problem, file);
    for (const clang::tooling::CompileCommand& command : database->getAllCompileCommands()) {
      if (command.CommandLine.empty() || !llvm::StringRef(command.Filename).ends_with(".c")) continue;
      units.push_back({command.Filename,
                       command.Directory,
                       {command.CommandLine.begin() + 1, command.CommandLine.end()},
                       std::nullopt,
                       true});
    }
    if (units.empty()) throw InputError(kUsageError, "the compilation database names no C file", file);
  } else if (file == "-" || !std::filesystem::is_regular_file(file, ignored)) {
    units.push_back({file == "-" ? "<stdin>" : file, "", {"-"}, std::string(source.text())});
  } else {
    units.push_back({file, "", {as_operand(file)}});
  }
  for (Unit& unit : units) unit.arguments.insert(unit.arguments.end(), flags.begin(), flags.end());
  return units;
}

void link(llvm::Module& program, std::unique_ptr<llvm::Module> part, const std::string& file, unsigned flags) {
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
  const bool failed = !same_machine || llvm::Linker::linkModules(program, std::move(part), flags);
  program.getContext().setDiagnosticHandlerCallBack(nullptr);
  if (failed) throw InputError(kTypeError, "this file cannot be linked with the others: " + problem, file);
}

}  // namespace

std::unique_ptr<llvm::Module> compile(llvm::LLVMContext& context, const std::vector<std::string>& files,
                                      const std::vector<std::string>& flags) {
  std::unique_ptr<llvm::Module> program;
  for (const std::string& file : files) {
    for (const Unit& unit : units_of(file, flags)) {
      std::unique_ptr<llvm::Module> part = compile_unit(context, unit);
      if (program) {
        link(*program, std::move(part), unit.file, llvm::Linker::None);
      } else {
        program = std::move(part);
      }
    }
  }
  const bool needs_strings = llvm::any_of(*program, [](const llvm::Function& function) {
    return function.isDeclaration() && !function.use_empty() && is_string_function(function.getName());
  });
  if (needs_strings) {
    const Unit unit{kStringFunctionsFile,
                    "",
                    {"-", "-fno-builtin", "--target=" + program->getTargetTriple()},
                    std::string(string_functions())};
    link(*program, compile_unit(context, unit), unit.file, llvm::Linker::LinkOnlyNeeded);
  }
  return program;
}

}  // namespace cairn::cc
