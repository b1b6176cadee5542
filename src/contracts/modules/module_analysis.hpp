// Gives each exported function of a module a proved contract, or a fault of its own, or says why there is neither.
//
// Random calls build the module's structures, from which their shapes are learned. Further calls show what each
// function needs, and may find a fault. All of that is only a guess at a precondition: the proof is an abstract
// exploration from every state that satisfies it.
#pragma once

#include "contracts/assuming/given_proofs.hpp"
#include "contracts/modules/result_cache.hpp"
#include "contracts/modules/supplements.hpp"
#include "contracts/sampling/sampler.hpp"

namespace cairn::contracts {

struct ModuleQuestion {
  /// The functions that are asked about, as far as the module exports them; without this, all.
  std::optional<std::vector<std::string>> functions;
  std::string given;            ///< a file of contracts, which are proved in place of others; or empty
  std::filesystem::path cache;  ///< a directory, or empty
  bool wants_supplements = false;
};

class ModuleAnalysis {
 public:
  ModuleAnalysis(program::Module module, const ModuleQuestion& question, Budget& budget);

  const Library& library() const { return library_; }
  const Shapes& shapes() const { return shapes_; }
  const Shapes& shapes_for(Supplement supplement) const {
    return supplements_ ? supplements_->shapes_for(supplement) : shapes_;
  }
  /// The signatures that are asked about.
  const std::vector<uint32_t>& wanted() const { return wanted_; }

  /// Threads may do this at once, each with a subject of its own for the library's program.
  FunctionResult analyze(uint32_t signature, const analysis::Subject& subject, Budget& budget) const;

 private:
  FunctionResult prove_given(uint32_t signature, const analysis::Subject& subject, Budget& budget) const;
  Subjects subjects_for(uint32_t signature, const analysis::Subject& subject) const;
  FunctionResult infer(uint32_t signature, const Assessment& assessment, const analysis::Subject& subject,
                       Budget& budget) const;

  // The first two change the module before that becomes the library.
  std::optional<GivenProver> given_;
  uint32_t destructor_;
  Library library_;
  const program::Flow flow_{library_.program};
  const machine::Executable executable_{library_.program, flow_};
  Shapes shapes_;
  std::optional<Supplements> supplements_;
  std::vector<uint32_t> wanted_;
  std::vector<std::vector<Need>> needs_;
  std::vector<std::vector<Trial>> trials_;
  std::optional<ResultCache> cache_;
  std::map<uint32_t, FunctionResult> cached_;
};

}  // namespace cairn::contracts
