#include "cli/analyze/written_precondition.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/definition_file.hpp"
#include "formats/sl.hpp"
#include "support/text.hpp"

namespace cairn::cli {

namespace {

/// The analysis knows a struct by its name, and takes the first that has it.
std::vector<Record> structs_of(const program::Program& program) {
  std::vector<Record> structs;
  for (const program::Record& own : program.records) {
    if (own.name.empty() || std::ranges::count(structs, own.name, &Record::name) > 0) continue;
    Record record{own.name};
    for (const program::Record::Field& field : own.fields) {
      if (!field.name.empty() && std::ranges::count(record.fields, field.name, &Variable::name) == 0)
        record.fields.push_back({field.name, field.pointer ? Sort::pointer : Sort::integer});
    }
    if (!record.fields.empty()) structs.push_back(std::move(record));
  }
  return structs;
}

uint32_t place_of(const Record& record, const Variable& field) {
  const auto found = std::ranges::find_if(
      record.fields, [&](const Variable& own) { return own.name == field.name && own.sort == field.sort; });
  return found == record.fields.end() ? kNone : found - record.fields.begin();
}

bool has_fields_of(const Record& record, const Record& part) {
  return std::ranges::none_of(part.fields, [&](const Variable& field) { return place_of(record, field) == kNone; });
}

/// Makes the library's structs, such as `sll_node`, those of the program that have their fields.
class LibraryStructs {
 public:
  LibraryStructs(const std::vector<Record>& structs, analysis::Precondition& input)
      : structs_(structs), definitions_(input.definitions) {
    for (Formula& formula : input.cases) {
      needed_.push_back(&formula);
      for (const PredicateId id : definitions_.reachable_from(formula)) {
        for (Formula& rule : definitions_.predicates[id].rules) needed_.push_back(&rule);
      }
    }
  }

  void bind(const std::map<std::string, std::string>& names) {
    std::map<RecordId, std::vector<const Record*>> candidates;
    for (const auto& [name, original] : names) {
      const RecordId id = definitions_.find_record(name);
      const auto has_it = [&](const Formula* body) {
        return std::ranges::count(body->cells, id, &PointsTo::record) > 0;
      };
      if (std::ranges::none_of(needed_, has_it) || std::ranges::count(structs_, name, &Record::name) > 0) continue;
      for (const Record& own : structs_) {
        if (has_fields_of(own, definitions_.records[id])) candidates[id].push_back(&own);
      }
      if (candidates[id].empty()) refuse(id, "no struct of the program has its fields");
    }
    // In a list of lists, the outer struct has the fields of the inner too.
    for (const auto& [outer, fitting] : candidates) {
      for (const Variable& field : definitions_.records[outer].fields) {
        const auto inner = field.target == outer ? candidates.end() : candidates.find(field.target);
        if (fitting.size() == 1 && inner != candidates.end() && inner->second.size() > 1)
          std::erase(inner->second, fitting[0]);
      }
    }
    for (const auto& [id, fitting] : candidates) {
      std::vector<std::string> rivals;
      for (const Record* own : fitting) rivals.push_back("'" + own->name + "'");
      if (rivals.size() > 1)
        refuse(id, join(rivals, " and ") + " have its fields; define the predicate for one of them");
      replace(id, *fitting[0]);
    }
  }

 private:
  [[noreturn]] void refuse(RecordId id, const std::string& reason) const {
    throw InputError(kTypeError, fmt::format("the precondition needs the library's struct '{}', and {}",
                                             definitions_.records[id].name, reason));
  }

  void replace(RecordId old, const Record& own) {
    RecordId id = definitions_.find_record(own.name);
    if (!id.valid()) id = definitions_.records.add(own);
    const Record& from = definitions_.records[old];
    const Record& to = definitions_.records[id];
    if (!has_fields_of(to, from)) refuse(old, "the definitions give '" + to.name + "' too few fields to stand for it");
    for (Formula* body : needed_) {
      for (Variable& variable : body->variables) variable.target = variable.target == old ? id : variable.target;
      for (PointsTo& cell : body->cells) {
        if (cell.record != old || !cell.whole()) continue;
        const Vars values = std::exchange(cell.values, {});
        cell.record = id;
        for (const Variable& field : to.fields) {
          const uint32_t place = place_of(from, field);
          cell.values.push_back(place != kNone ? values[place] : body->add_variable({"", field.sort}));
        }
      }
    }
  }

  const std::vector<Record>& structs_;
  Definitions& definitions_;
  std::vector<Formula*> needed_;
};

analysis::Precondition with_definitions_of(const Document& document, std::vector<Formula> cases) {
  for (const PredicateId predicate : document.definitions.predicates.ids())
    document.require_defined(document.definitions.call_of(predicate));
  return {document.definitions, std::move(cases)};
}

}  // namespace

analysis::Precondition read_precondition(const AnalyzeOptions& options, const program::Program& program,
                                         Budget& budget) {
  if (options.definitions.empty() && options.precondition.empty()) return {};
  std::vector<Source> sources;
  if (!options.definitions.empty()) sources.push_back(Source::read(options.definitions, budget));
  const Source formula("--pre", options.precondition);
  std::vector<Formula> cases;
  if (!sources.empty() && format_of(sources[0]) != Format::sl) {
    DefinitionFile file(sources[0], budget);
    if (!options.precondition.empty()) cases.push_back(file.read_formula(formula, budget));
    return with_definitions_of(file.document(), std::move(cases));
  }
  const ProgramContext context{structs_of(program), {&formula}, false};
  ProgramDefinitions read = read_sl_for_program(sources, context);
  if (!options.precondition.empty()) cases.push_back(read_sl_formula(formula, read.document, budget));
  analysis::Precondition input = with_definitions_of(read.document, std::move(cases));
  for (const Formula& one : input.cases) {
    for (const PredicateId id : input.definitions.reachable_from(one)) {
      const std::string& name = input.definitions.predicates[id].name;
      if (read.memory_predicates.contains(name))
        throw GiveUp("a precondition with '" + name +
                     "' is not supported; leave --pre out, and Cairn finds a contract");
    }
  }
  LibraryStructs(context.structs, input).bind(read.library_structs);
  return input;
}

}  // namespace cairn::cli
