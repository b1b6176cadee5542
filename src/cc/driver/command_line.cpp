#include "cc/driver/command_line.hpp"

#include <clang/Driver/Options.h>
#include <clang/Driver/ToolChain.h>
#include <clang/Driver/Types.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/TargetParser/Triple.h>

#include <filesystem>

#include "cc/driver/gcc_flags.hpp"
#include "support/diagnostic.hpp"
#include "support/linker_flags.hpp"

namespace cairn::cc {

namespace {

namespace option = clang::driver::options;

template <class... Ids>
bool is_any_of(const llvm::opt::Arg& argument, Ids... ids) {
  return (argument.getOption().matches(ids) || ...);
}

/// It says what to make of the file, or how fast, or what to tell a person about it.
bool is_about_output(const llvm::opt::Arg& argument) {
  using namespace option;
  return is_any_of(argument, OPT_INPUT, OPT__DASH_DASH, OPT_x, OPT_o, OPT_Action_Group, OPT_M_Group, OPT_O_Group,
                   OPT_DebugInfo_Group, OPT_W_Group, OPT_R_Group, OPT_Link_Group, OPT_Wa_COMMA, OPT_Xassembler,
                   OPT_d_Group, OPT_v, OPT_H, OPT__HASH_HASH_HASH) ||
         argument.getOption().hasFlag(LinkerInput);
}

/// Clang accepts these for GCC's sake, and does nothing.
bool is_ignored_by_clang(const llvm::opt::Arg& argument) {
  using namespace option;
  return is_any_of(argument, OPT_clang_ignored_f_Group, OPT_clang_ignored_m_Group,
                   OPT_clang_ignored_gcc_optimization_f_Group);
}

/// Wrappers of the machine's own compiler, whose names look like those of cross compilers.
bool is_native_prefix(llvm::StringRef prefix) {
  return llvm::is_contained({"", "afl", "c89", "c99", "hfuzz", "llvm", "musl"}, prefix);
}

/// It may follow launchers, as in `env X=1 icecc aarch64-linux-gnu-gcc`.
size_t position_of_compiler(const std::vector<std::string>& command) {
  size_t position = 0;
  for (size_t i = 1; i < command.size() && !command[i].starts_with('-'); ++i) {
    const bool is_source = clang::driver::types::lookupTypeForExtension(
                               llvm::sys::path::extension(command[i]).substr(1)) != clang::driver::types::TY_INVALID;
    if (!is_source && command[i].find_first_of("=@") == std::string::npos &&
        !clang::driver::ToolChain::getTargetAndModeFromProgramName(command[i]).ModeSuffix.empty())
      position = i;
  }
  return position;
}

}  // namespace

CommandLine::CommandLine(const Unit& unit, llvm::vfs::FileSystem& files)
    : unit_(&unit), compiler_(llvm::sys::path::filename(unit.command[position_of_compiler(unit.command)])) {
  llvm::SmallVector<const char*> words;
  for (const std::string& word : llvm::drop_begin(unit.command, position_of_compiler(unit.command) + 1))
    words.push_back(word.c_str());
  llvm::cl::ExpansionContext expansion(strings_, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = expansion.setVFS(&files).expandResponseFiles(words)) refuse(toString(std::move(error)));
  unsigned index = 0;
  unsigned missing = 0;
  arguments_ =
      clang::driver::getDriverOptTable().ParseArgs(words, index, missing, llvm::opt::Visibility(option::ClangOption));
  if (missing > 0) refuse(std::string("the flag '") + words[index] + "' lacks its value");
  for (const std::string& input : arguments_.getAllArgValues(option::OPT_INPUT)) {
    if (input.starts_with("@") && input != unit.file)
      throw InputError(kIoError, "there is no response file '" + input.substr(1) + "'", unit.file);
  }
}

void CommandLine::refuse(const std::string& message) const { throw InputError(kUsageError, message, unit_->file); }

std::string_view CommandLine::language() const {
  namespace types = clang::driver::types;
  types::ID type = types::TY_Nothing;
  for (const llvm::opt::Arg* argument : arguments_.filtered(option::OPT_x, option::OPT_INPUT)) {
    if (argument->getOption().matches(option::OPT_x)) {
      type = types::lookupTypeForTypeSpecifier(argument->getValue());
    } else if (is_input(*argument)) {
      break;
    }
  }
  if (type == types::TY_Nothing && unit_->directory.empty()) return "C";
  if (type == types::TY_Nothing) {
    type = types::lookupTypeForExtension(llvm::sys::path::extension(unit_->file).substr(1));
    if (type != types::TY_INVALID && llvm::StringRef(compiler_).contains("++"))
      type = types::lookupCXXTypeForCType(type);
  }
  if (type == types::TY_INVALID) return "other";
  if (type == types::TY_C || type == types::TY_PP_C) return "C";
  if (types::onlyPrecompileType(type)) return "header";
  if (type == types::TY_Asm || type == types::TY_PP_Asm) return "assembly";
  return types::isCXX(type) ? "C++" : "other";
}

bool CommandLine::is_input(const llvm::opt::Arg& argument) const {
  std::error_code missing;
  return std::filesystem::equivalent(std::filesystem::path(unit_->directory) / argument.getValue(), unit_->file,
                                     missing);
}

std::string CommandLine::input() const {
  for (const llvm::opt::Arg* argument : arguments_.filtered(option::OPT_INPUT)) {
    if (is_input(*argument)) return argument->getValue();
  }
  return unit_->file;
}

std::string CommandLine::output() const { return arguments_.getLastArgValue(option::OPT_o).str(); }

bool CommandLine::has_sanitizer(llvm::StringRef name) const {
  bool has = false;
  for (const llvm::opt::Arg* argument : arguments_.filtered(option::OPT_fsanitize_EQ, option::OPT_fno_sanitize_EQ)) {
    if (llvm::is_contained(argument->getValues(), name) || argument->containsValue("all"))
      has = argument->getOption().matches(option::OPT_fsanitize_EQ);
  }
  return has;
}

std::vector<std::string> CommandLine::target_flags() const {
  if (arguments_.hasArg(option::OPT_target)) return {};
  if (compiler_ == "emcc") return {"--target=wasm32-unknown-emscripten"};
  const auto name = clang::driver::ToolChain::getTargetAndModeFromProgramName(compiler_);
  if (name.ModeSuffix.ends_with("cl"))
    refuse("it is compiled by '" + compiler_ + "', but Cairn reads the flags of GCC and Clang only");
  if (is_native_prefix(name.TargetPrefix)) return {};
  const llvm::Triple target(llvm::Triple::normalize(name.TargetPrefix));
  if (target.getArch() == llvm::Triple::UnknownArch) {
    refuse("Clang does not know the machine that '" + compiler_ +
           "' compiles for; name one with the same types, as in '-- --target=x86_64-linux-gnu'");
  }
  std::vector<std::string> flags{"--target=" + target.str()};
  // Without an operating system, GCC gives an enum of ARM the fewest bytes, and Clang four.
  if (target.isARM() && target.isOSUnknown() && !name.ModeSuffix.starts_with("clang"))
    flags.emplace_back("-fshort-enums");
  return flags;
}

/// The macros by which a program sees the flags that are dropped.
std::vector<std::string> CommandLine::macro_flags() const {
  std::vector<std::string> flags;
  const llvm::opt::Arg* last = arguments_.getLastArg(option::OPT_O_Group);
  const llvm::StringRef level = last == nullptr ? "-O0" : arguments_.getArgString(last->getIndex());
  if (level != "-O0") {
    flags.emplace_back("-D__OPTIMIZE__");
    if (!arguments_.hasArg(option::OPT_fno_inline)) flags.emplace_back("-U__NO_INLINE__");
    if (level == "-Os" || level == "-Oz") flags.emplace_back("-D__OPTIMIZE_SIZE__");
    if (level == "-Ofast") flags.emplace_back("-ffast-math");
  }
  if (!llvm::StringRef(compiler_).contains("clang")) {
    if (has_sanitizer("address")) flags.emplace_back("-D__SANITIZE_ADDRESS__");
    if (has_sanitizer("thread")) flags.emplace_back("-D__SANITIZE_THREAD__");
  }
  return flags;
}

std::vector<std::string> CommandLine::clang_flags() const {
  std::vector<std::string> flags = target_flags();
  llvm::append_range(flags, macro_flags());
  for (auto next = arguments_.begin(); next != arguments_.end();) {
    const llvm::opt::Arg& argument = **next++;
    const std::string first = arguments_.getArgString(argument.getIndex());
    const bool is_unknown = argument.getOption().matches(option::OPT_UNKNOWN);
    if (is_any_of(argument, option::OPT_Wl_COMMA, option::OPT_Xlinker) &&
        llvm::any_of(argument.getValues(), redirects_symbols))
      refuse("Cairn cannot honour '" + argument.getAsString(arguments_) + "', which changes what a name stands for");
    // A file that a user names among the flags would silently be left out.
    if (unit_->directory.empty() && argument.getOption().matches(option::OPT_INPUT))
      refuse("'" + first + "' is no flag; the program's files come before '--'");
    if (has_no_meaning(first) || (is_about_output(argument) && !is_beyond_clang(first))) continue;
    if (is_unknown || is_beyond_clang(first)) {
      std::string nearest;
      const bool is_near = is_unknown && clang::driver::getDriverOptTable().findNearest(
                                             first, nearest, llvm::opt::Visibility(option::ClangOption)) <= 1;
      refuse("Cairn cannot honour the flag '" + first + "', which may change what the program means" +
             (is_near ? "; did you mean '" + nearest + "'?" : ""));
    }
    if (is_ignored_by_clang(argument)) continue;
    const unsigned end = next == arguments_.end() ? arguments_.getNumInputArgStrings() : (*next)->getIndex();
    for (unsigned index = argument.getIndex(); index < end; ++index) flags.emplace_back(arguments_.getArgString(index));
  }
  return flags;
}

}  // namespace cairn::cc
