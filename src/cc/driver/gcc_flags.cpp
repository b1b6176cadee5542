#include "cc/driver/gcc_flags.hpp"

#include <algorithm>
#include <string>

namespace cairn::cc {

namespace {

// Each list has words between spaces. A `*` stands for any end, and `-fx` and `-mx` also for `-fno-x` and `-mno-x`.

constexpr std::string_view kOptimisations =
    "-faggressive-loop-optimizations -falign-* -fallow-store-data-races -fauto-inc-dec -fauto-profile* -fbit-tests "
    "-fbranch-* -fcaller-saves -fcode-hoisting -fcombine-stack-adjustments -fcompare-elim -fconserve-stack "
    "-fcprop-registers -fcrossjumping -fcse-* -fdce -fdefer-pop -fdelayed-branch -fdevirtualize* -fdse "
    "-fearly-inlining -fexpensive-optimizations -ffat-lto-objects -fforward-propagate -ffunction-cse -fgcse* "
    "-fgraphite* -fguess-branch-probability -fhoist-adjacent-loads -fif-conversion* -findirect-inlining "
    "-finline-atomics -finline-functions* -finline-limit* -finline-small-functions -finline-stringops* -fipa-* "
    "-fira-* -fisolate-erroneous-paths-* -fivopts -fkeep-inline-functions -fkeep-static-* -flimit-function-alignment "
    "-flive-* -floop-* -flra-remat -flto* -fmerge-constants -fmin-function-alignment* -fmodulo-sched* -fmove-loop-* "
    "-foptimize-* -fpartial-inlining -fpeel-loops -fpeephole* -fpredictive-commoning -fprefetch-loop-arrays "
    "-fprintf-return-value -free -frename-registers -freorder-* -frerun-cse-after-loop -fsched* -fsection-anchors "
    "-fsel-sched* -fselective-scheduling* -fshrink-wrap* -fsimd-cost-model* -fsplit-ivs-in-unroller -fsplit-loops "
    "-fsplit-paths -fsplit-wide-types* -fssa-* -fstack-reuse* -fstdarg-opt -fstore-merging -fthread-jumps "
    "-ftoplevel-reorder -ftracer -ftree-* -funit-at-a-time -funroll-* -funswitch-loops -fuse-linker-plugin "
    "-fvariable-expansion-in-unroller -fvect-cost-model* -fversion-loops-for-strides -fweb -fwhole-program --param*";

constexpr std::string_view kCodeGeneration =
    "-fcall-saved-* -fcall-used-* -ffixed-* -fgnu-unique -fplt -fstrict-volatile-bitfields "
    "-maccumulate-outgoing-args -malign-data* -malign-functions* -malign-jumps* -malign-loops* -malign-stringops "
    "-mapcs* -mavx256-split-* -mbranch-cost* -mcld -mdirect-extern-access -mfancy-math-387 -mfp-ret-in-387 "
    "-mincoming-stack-boundary* -minline-all-stringops -minline-stringops-dynamically -mlong-calls -mlongcalls "
    "-mmemcpy-strategy* -mmemset-strategy* -momit-leaf-frame-pointer -mpreferred-stack-boundary* -mpush-args "
    "-msched-prolog -mskip-rax-setup -mstringop-strategy* -mthumb-interwork -mtls-dialect* -mtune* -mvzeroupper";

constexpr std::string_view kHardening =
    "-fcf-protection* -fharden-* -fsanitize* -fstack-check* -fstack-clash-protection -fstack-limit* "
    "-fstack-protector-explicit -fzero-call-used-regs* -mfunction-return* -mharden-sls* -mindirect-branch* "
    "-mmanual-endbr -mstack-protector-guard* -static-lib*";

constexpr std::string_view kProfiles =
    "--coverage -coverage -fcondition-coverage -fcoverage-* -fcs-profile-* -fprofile* -ftest-coverage -mfentry* "
    "-mnop-mcount -mrecord-mcount -p -pg";

constexpr std::string_view kMessages =
    "--save-temps* --serialize-diagnostics -fanalyzer* -fcallgraph-info* -fcanon-prefix-map -fcompare-debug* "
    "-fdebug-* -fdeps-* -fdiagnostics-* -fdump-* -fdwarf2-cfi-asm -feliminate-unused-debug-* -femit-struct-debug-* "
    "-fmax-errors* -fmem-report -fmerge-debug-strings -fopt-info* -fpch-* -frecord-gcc-switches "
    "-fsave-optimization-record* -fstack-usage -ftime-* -ftrack-macro-expansion* -fvar-tracking* -fworking-directory "
    "-ggdb* -ggnu-pubnames -ginline-points -ginternal-reset-location-views -gstabs* -gstatement-frontiers "
    "-gvariable-location-views -gctf* -gbtf -gas-loc* -pass-exit-codes -save-stats* -save-temps*";

/// The files of GCC's `-specs` that distributions and newlib ship for hardening, and for choosing libraries.
constexpr std::string_view kHarmlessSpecs =
    "nano.specs no-pie-* nosys.specs pie-* rdimon.specs redhat-* musl-gcc.specs";

constexpr std::string_view kLostInClang =
    "--specs* -finstrument-function* -fpass-plugin* -fplugin* -fsingle-precision-constant "
    "-funsigned-bitfields -fno-signed-bitfields -specs* -wrapper";

bool is_listed(std::string_view flag, std::string_view list) {
  while (!list.empty()) {
    const std::string_view word = list.substr(0, list.find(' '));
    if (word.ends_with('*') ? flag.starts_with(word.substr(0, word.size() - 1)) : flag == word) return true;
    list.remove_prefix(std::min(word.size() + 1, list.size()));
  }
  return false;
}

}  // namespace

bool has_no_meaning(std::string_view flag) {
  if (flag.starts_with("-specs=") || flag.starts_with("--specs="))
    return is_listed(flag.substr(flag.find_last_of("=/") + 1), kHarmlessSpecs);
  std::string positive(flag);
  if (flag.starts_with("-fno-") || flag.starts_with("-mno-") || flag.starts_with("-gno-")) positive.erase(2, 3);
  // This one of Clang's gives C the types of fixed point, whereas GCC's `-ffixed-REGISTER` sets a register aside.
  if (positive == "-ffixed-point") return false;
  const auto lists = {kOptimisations, kCodeGeneration, kHardening, kProfiles, kMessages};
  return std::ranges::any_of(lists, [&](std::string_view list) { return is_listed(positive, list); });
}

bool is_beyond_clang(std::string_view flag) { return is_listed(flag, kLostInClang); }

}  // namespace cairn::cc
