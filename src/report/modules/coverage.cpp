#include "report/modules/coverage.hpp"

#include <fmt/core.h>

#include <map>

#include "support/graph.hpp"
#include "support/text.hpp"

namespace cairn::report {

namespace {

constexpr size_t kLongestGist = 240;

}  // namespace

ModuleCoverage::ModuleCoverage(const contracts::ModuleAnalysis& module)
    : library_(module.library()), program_(library_.program), has_own_result_(program_.functions.size()) {
  for (const uint32_t signature : module.wanted())
    has_own_result_[library_.interface.signatures[signature].function] = true;
}

// A proof notes only the targets of its jumps and its returns. The rest follows, since code runs straight on from the
// start of a function and from such a target, until it jumps or calls a function that never returns.
std::vector<bool> ModuleCoverage::reached_by_proof(uint32_t function, const std::vector<bool>& visited) const {
  std::vector<uint32_t> starts{executable_.number_of({function, 0})};
  std::vector<bool> returns(program_.functions.size());
  for (uint32_t callee = 0; callee < count(program_.functions); ++callee) {
    const uint32_t first = executable_.number_of({callee, 0});
    const std::vector<program::Instruction>& code = program_.functions[callee].code;
    for (uint32_t pc = 0; pc < count(code); ++pc) {
      if (!visited[first + pc]) continue;
      starts.insert(starts.end(), {first, first + pc});
      returns[callee] = returns[callee] || code[pc].op == program::Op::ret;
    }
  }
  Graph graph(executable_.size());
  for (uint32_t caller = 0; caller < count(program_.functions); ++caller) {
    uint32_t number = executable_.number_of({caller, 0});
    for (const program::Instruction& instruction : program_.functions[caller].code) {
      bool goes_on = !ends_block(instruction.op);
      if (instruction.op == program::Op::call && instruction.operands[0].kind == program::Operand::Kind::function) {
        const uint32_t callee = instruction.operands[0].index;
        graph[number].push_back(executable_.number_of({callee, 0}));
        goes_on = returns[callee] || program_.functions[callee].is_library();
      }
      if (goes_on) graph[number].push_back(number + 1);
      ++number;
    }
  }
  return reachable(graph, starts);
}

std::vector<LineMark> ModuleCoverage::marks_on_code(uint32_t function, const std::vector<bool>& reached) const {
  using enum LineMark::Kind;
  std::map<std::pair<uint32_t, uint32_t>, LineMark::Kind> lines;
  const std::vector<bool> callees = flow_.callees(function);
  for (uint32_t callee = 0; callee < count(callees); ++callee) {
    // A caller without a proof takes nothing away from what a function's own result says of it.
    const bool is_judged_apart = reached.empty() && callee != function && has_own_result_[callee];
    if (!callees[callee] || is_judged_apart || program_.functions[callee].author != program::Author::program) continue;
    const std::vector<program::Instruction>& code = program_.functions[callee].code;
    for (uint32_t pc = 0; pc < count(code); ++pc) {
      if (!acts(code[pc].op) || code[pc].position.file == kNone || code[pc].position.line == 0) continue;
      const LineMark::Kind own = reached.empty()                                ? open
                                 : reached[executable_.number_of({callee, pc})] ? good
                                                                                : unreached;
      LineMark::Kind& kind = lines[{code[pc].position.file, code[pc].position.line}];
      kind = std::max(kind, own);
    }
  }
  std::vector<LineMark> marks;
  marks.reserve(lines.size());
  for (const auto& [place, kind] : lines) marks.push_back({program_.files[place.first], place.second, kind});
  return marks;
}

void ModuleCoverage::mark_fault(program::Place place, std::string message, std::vector<LineMark>& marks) const {
  if (place.function == kNone) return;
  const program::Position position = instruction_at(program_, place).position;
  if (position.file != kNone)
    marks.push_back({program_.files[position.file], position.line, LineMark::Kind::fault, std::move(message)});
}

FunctionDigest ModuleCoverage::digest(uint32_t signature, const contracts::FunctionResult& result,
                                      const contracts::ContractText& contract, std::string predicates,
                                      const Report& report) const {
  const uint32_t number = library_.interface.signatures[signature].function;
  const program::Function& function = program_.functions[number];
  const bool is_proved = report.status == Status::holds;
  FunctionDigest digest{
      .file = function.position.file != kNone ? program_.files[function.position.file] : "",
      .line = function.position.line,
      .lines = marks_on_code(number, is_proved ? reached_by_proof(number, result.visited) : std::vector<bool>())};
  if (is_proved) {
    digest.gist = formula_text(shortened(contract.before, kLongestGist));
    digest.predicates = std::move(predicates);
  } else if (report.status == Status::refuted && result.failure) {
    const search::Failure& failure = *result.failure;
    digest.gist = failure.problem;
    mark_fault(failure.place, fmt::format("{}: {}", function.name, failure.problem), digest.lines);
    const auto call = std::ranges::find(failure.callers, number, &program::Place::function);
    if (failure.place.function != number && call != failure.callers.end())
      mark_fault(*call, fmt::format("{}: within this call, {}", function.name, failure.problem), digest.lines);
  } else {
    digest.gist = report.reason.empty() && !report.diagnostics.empty() ? report.diagnostics[0].message : report.reason;
    for (const OpenQuestion& open : report.open_questions)
      digest.lines.push_back({open.place.file, open.place.line, LineMark::Kind::open, open.place.message});
  }
  return digest;
}

}  // namespace cairn::report
