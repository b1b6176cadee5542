#include "report/witness/witness.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>
#include <ctime>
#include <set>

#include "report/programs/failure_report.hpp"
#include "report/witness/source_map.hpp"

namespace cairn::report {

namespace {

constexpr std::string_view kNondet = "__VERIFIER_nondet_";

std::optional<std::string> formula_of(const program::Program& program, search::Violation violation) {
  const std::string_view name = name_of(violation);
  if (name == "valid-deref" || name == "valid-free" || name == "valid-memtrack" || name == "valid-memcleanup")
    return fmt::format("G {}", name);
  if (name == "no-overflow") return "G ! overflow";
  if (name == "no-data-race") return "G ! data-race";
  if (name == "termination") return "F end";
  if (name != "unreach-call") return std::nullopt;
  const std::string& function = program.semantics.error_function;
  return fmt::format("G ! call({}())", function.empty() ? "reach_error" : function);
}

/// The IR does not keep the sign of a result, but SV-COMP's names of types tell it.
bool is_unsigned_type(std::string_view type) {
  return type.starts_with('u') || type == "size_t" || type == "sector_t" || type == "pthread_t";
}

/// Nothing if C has no constant for the value.
std::optional<std::string> constant_for(std::string_view type, unsigned bits, int64_t value) {
  if (type == "float" || type == "double") {
    const double real =
        type == "double" ? std::bit_cast<double>(value) : std::bit_cast<float>(static_cast<uint32_t>(value));
    if (!std::isfinite(real)) return std::nullopt;
    return fmt::format("{:.17e}", real);
  }
  if (type.ends_with("128") || type.ends_with("double")) return std::nullopt;
  if (type == "pointer" || type == "pchar" || type == "charp") return value == 0 ? std::optional("0") : std::nullopt;
  if (is_unsigned_type(type)) {
    const uint64_t number = static_cast<uint64_t>(value) & (UINT64_MAX >> (64 - bits));
    return fmt::format("{}{}", number, number > INT32_MAX ? "U" : "");
  }
  return value == INT64_MIN ? "(-9223372036854775807 - 1)" : std::to_string(value);
}

class WitnessMaker {
 public:
  WitnessMaker(const program::Program& program, const search::Failure& failure, const WitnessedFile& file)
      : program_(program), failure_(failure), map_(file.name, file.text) {
    // A validator counts the visits of a call, so the call is followed either at each of them or at none.
    for (const machine::Input& input : failure.inputs) {
      if (input.request.choice == program::Choice::value && !constraint_on(input)) skipped_.insert(input.request.site);
      if (search::is_failed_allocation(input)) failing_.insert(input.request.site);
    }
  }

  void add_calls(ViolationWitness& witness) const {
    const bool has_cycle = failure_.violation == search::Violation::termination && !failure_.forever;
    for (size_t i = 0; i < failure_.inputs.size(); ++i) {
      if (std::optional<ViolationWitness::Call> call = call_of(failure_.inputs[i]))
        (has_cycle && i >= failure_.cycle ? witness.repeated : witness.calls).push_back(std::move(*call));
    }
    if (!failure_.forever) return;
    witness.in_any_order = true;
    for (uint32_t function = 0; function < program_.functions.size(); ++function) {
      const std::vector<program::Instruction>& code = program_.functions[function].code;
      for (uint32_t pc = 0; pc < code.size(); ++pc) {
        if (code[pc].op != program::Op::input || !code[pc].text.starts_with(kNondet)) continue;
        const program::Place place{function, pc};
        if (auto call = call_of({{.place = place, .site = place}, *failure_.forever}))
          witness.repeated.push_back(*call);
      }
    }
  }

  void add_fault(ViolationWitness& witness) const {
    const std::vector<size_t> offsets = offsets_of(failure_.place);
    if (offsets.empty()) return;
    // Lines that share a number are, as a rule, the pieces of one statement around a macro of the system.
    const auto [line, column] = map_.line_and_column(map_.start_of_statement(offsets.back()));
    witness.statement = {line, column, program_.functions[failure_.place.function].name};
  }

 private:
  std::vector<size_t> offsets_of(program::Place place) const {
    if (place.function == kNone) return {};
    const program::Position position = instruction_at(program_, place).position;
    if (position.file == kNone) return {};
    return map_.offsets_of(program_.files[position.file], position.line, position.column);
  }

  std::optional<std::string> constraint_on(const machine::Input& input) const {
    const std::string callee = source_of(program_, input.request);
    if (input.request.choice == program::Choice::allocation) {
      const bool gives_block = callee == "malloc" || callee == "calloc" || callee == "realloc";
      if (!gives_block || !failing_.contains(input.request.site)) return std::nullopt;
      return input.value == 0 ? "\\result == 0" : "\\result != 0";
    }
    if (input.request.choice != program::Choice::value) return std::nullopt;
    if (callee == "rand" || callee == "random") return fmt::format("\\result == {}", input.value);
    if (!callee.starts_with(kNondet)) return std::nullopt;
    const std::optional<std::string> constant =
        constant_for(std::string_view(callee).substr(kNondet.size()),
                     instruction_at(program_, input.request.place).bits, input.value);
    return constant ? std::optional("\\result == " + *constant) : std::nullopt;
  }

  std::optional<ViolationWitness::Call> call_of(const machine::Input& input) const {
    const program::Place site = input.request.site;
    const std::optional<std::string> constraint = constraint_on(input);
    if (!constraint || skipped_.contains(site)) return std::nullopt;
    ViolationWitness::Call call{
        {.function = program_.functions[site.function].name}, 0, source_of(program_, input.request), *constraint};
    std::vector<size_t> offsets = offsets_of(site);
    if (offsets.size() > 1)
      std::erase_if(offsets, [&](size_t offset) { return !map_.end_of_call(offset, call.callee); });
    if (offsets.size() != 1) return std::nullopt;
    call.end.line = call.first_line = map_.line_and_column(offsets[0]).first;
    if (const std::optional<size_t> end = map_.end_of_call(offsets[0], call.callee))
      std::tie(call.end.line, call.end.column) = map_.line_and_column(*end);
    return call;
  }

  const program::Program& program_;
  const search::Failure& failure_;
  SourceMap map_;
  std::set<program::Place> skipped_;
  std::set<program::Place> failing_;
};

std::string time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts))};
}

}  // namespace

std::optional<ViolationWitness> witness_of(const program::Program& program, const search::Failure& failure,
                                           bool is_loop, const WitnessedFile& file, std::string version) {
  const std::optional<std::string> formula = formula_of(program, failure.violation);
  if (!formula || !failure.waiting.empty()) return std::nullopt;
  ViolationWitness witness{
      .violation = failure.violation,
      .specification = fmt::format("CHECK( init({}()), LTL({}) )", program.functions[program.entry].name, *formula),
      .file = file.name,
      .sha256 = file.sha256,
      .pointer_bits = program.pointer_bits,
      .has_threads = program.has_threads(),
      .version = std::move(version),
      .time = time_now(),
      .is_loop = is_loop};
  const WitnessMaker maker(program, failure, file);
  maker.add_calls(witness);
  maker.add_fault(witness);
  return witness;
}

}  // namespace cairn::report
