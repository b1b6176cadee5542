// What `analyze` is asked: a program in C or Java, its input, and its questions.
#pragma once

#include "analysis/staging/staged_program.hpp"
#include "analysis/state/subject.hpp"
#include "cli/analyze/analyze_options.hpp"
#include "contracts/assuming/given_proofs.hpp"
#include "report/report.hpp"

namespace cairn::cli {

struct ProgramTask {
  program::Program program;
  analysis::Staging staging;
  std::string entry;
  search::Property property = search::Property::memsafety;
  std::vector<std::string> formulas;  ///< If there are any, they are asked in place of the property.
  std::string inferred;               ///< the definitions of the precondition, if it was learned
  std::optional<contracts::GivenProver> assumptions;
};

/// Throws InputError.
search::Specification specification_of(const AnalyzeOptions& options, Budget& budget);
program::Semantics semantics_of(const AnalyzeOptions& options, const search::Specification& specification);

/// Throws InputError, or frontend::NoMain if the sources turn out to be a module.
ProgramTask load_program_task(const AnalyzeOptions& options, Budget& budget);

/// Adds the remark that the precondition was inferred. If the precondition had to be weakened, a refutation may use an
/// input that is not allowed, so it becomes `unknown`.
void qualify_verdict(const ProgramTask& task, report::Report& report);

}  // namespace cairn::cli
