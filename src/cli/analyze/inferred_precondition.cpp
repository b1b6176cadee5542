#include "cli/analyze/inferred_precondition.hpp"

#include <algorithm>
#include <set>

#include "cli/native/samples.hpp"
#include "formats/writers.hpp"

namespace cairn::cli {

namespace {

/// Rewrites the cell to use the struct of the same name in `target`, which may order its fields differently, and may
/// leave out integer fields.
void restate_cell(PointsTo& cell, const Record& learned, Definitions& target) {
  cell.record = target.find_record(learned.name);
  if (!cell.record.valid()) cell.record = target.records.add(learned);
  const std::vector<Variable>& fields = target.records[cell.record].fields;
  const auto refuse = [&](const Variable& field) {
    throw InputError(kTypeError, "the heaps and the definitions disagree on the field '" + field.name + "' of '" +
                                     learned.name + "'");
  };
  for (const Variable& field : learned.fields) {
    if (field.sort == Sort::pointer && std::ranges::count(fields, field.name, &Variable::name) == 0) refuse(field);
  }
  const Vars values = std::exchange(cell.values, {});
  for (const Variable& field : fields) {
    const auto found = std::ranges::find(learned.fields, field.name, &Variable::name);
    if (found == learned.fields.end() || found->sort != field.sort) refuse(field);
    cell.values.push_back(values[found - learned.fields.begin()]);
  }
}

/// Returns by how much the predicates' numbers have grown.
uint32_t append_definitions(Definitions learned, Definitions& target) {
  const uint32_t shift = count(target.predicates);
  const auto forget_targets = [](std::vector<Variable>& variables) {
    for (Variable& variable : variables) variable.target = {};
  };
  for (Record& record : learned.records) forget_targets(record.fields);
  for (Predicate& predicate : learned.predicates) {
    predicate.name = target.unused_name(predicate.name);
    forget_targets(predicate.parameters);
    for (Formula& rule : predicate.rules) {
      if (!rule.addresses.empty() || !std::ranges::all_of(rule.cells, &PointsTo::whole))
        throw GiveUp("a precondition with pointers into cells is not supported; build the input with a driver");
      forget_targets(rule.variables);
      for (PointsTo& cell : rule.cells) restate_cell(cell, learned.records[cell.record], target);
      for (Call& call : rule.calls) call.predicate.index += shift;
    }
    target.predicates.add(std::move(predicate));
  }
  return shift;
}

}  // namespace

std::string infer_precondition(const std::vector<std::string>& paths, const std::string& function,
                               analysis::Precondition& input, Budget& budget) {
  const std::string place = function + "_entry";
  std::vector<infer::Sample> samples = read_samples(paths, budget);
  std::erase_if(samples, [&](const infer::Sample& sample) { return !sample.place.empty() && sample.place != place; });
  if (samples.empty())
    throw InputError(kUsageError, "no heap was recorded at the entry of '" + function + "'", paths[0]);
  for (infer::Sample& sample : samples) sample.place = place;
  const infer::Inference inference = infer::infer(samples, {}, budget, {.payloads = false});
  const uint32_t shift = append_definitions(inference.document.definitions, input.definitions);
  for (const PredicateId subject : std::set(inference.subjects.begin(), inference.subjects.end()))
    input.cases.push_back(input.definitions.call_of({subject.index + shift}));
  return write_sl(inference.document);
}

}  // namespace cairn::cli
