// Reads the formulas of .sl files that are no symbolic heaps: those with `and`, `or`, `not`, `true` or `-*`, or with
// alternatives in brackets. Each atom is read as a symbolic heap of its own, and they are put together once the sorts
// of their variables are known.
#include <algorithm>
#include <set>

#include "formats/sl/formula.hpp"
#include "tree/problem.hpp"

namespace cairn {

namespace {

bool at_wand(const Lexer& lexer) { return lexer.at("-") && lexer.peek_second().text == "*"; }

bool ends_operand(const Token& token) {
  return token.kind == Token::Kind::name || token.kind == Token::Kind::number || token.text == ")" || token.text == "}";
}

}  // namespace

/// The new words are not reserved, so older files may use them as names.
bool SlFormulaReader::at_negation(const Lexer& lexer) const {
  if (!lexer.at("not")) return false;
  const Token next = lexer.peek_second();
  return next.text == "(" ? !linker_.find("not").valid()
                          : next.kind == Token::Kind::name || next.kind == Token::Kind::number || next.text == "&";
}

bool SlFormulaReader::at_truth(const Lexer& lexer) {
  if (!lexer.at("true")) return false;
  Lexer ahead = lexer;
  ahead.next();
  constexpr std::string_view kFollowers[] = {"", "*", "&&", "||", ";", ")", "|-", "|=", "and", "or"};
  return std::ranges::count(kFollowers, ahead.peek().text) > 0 || at_wand(ahead);
}

bool SlFormulaReader::needs_tree(Lexer ahead) const {
  Token before;
  int values_depth = 0;  // of the brackets around arguments or a tuple
  for (int depth = 0; !ahead.at_end() && !ahead.at(";"); before = ahead.next()) {
    const bool opens_values = before.kind == Token::Kind::name || before.text == "|->";
    if (ahead.at("(") && (values_depth > 0 || opens_values)) ++values_depth;
    if (ahead.at(")") && values_depth > 0) --values_depth;
    depth += static_cast<int>(ahead.at("(")) - static_cast<int>(ahead.at(")"));
    const bool joins =
        (ahead.at("and") || ahead.at("or")) && ends_operand(before) && before.text != "exists" && before.text != "int";
    const bool is_value =
        values_depth > 0 || before.text == "==" || before.text == "!=" || before.text == "=" || before.text == "|->";
    if (joins || at_wand(ahead) || at_negation(ahead) || (depth > 0 && ahead.at("||")) ||
        (at_truth(ahead) && !is_value))
      return true;
  }
  return false;
}

SlFormulaReader::Branch SlFormulaReader::read_tree() {
  source_ = &lexer_.source();
  reads_tree_ = true;
  lexer_.accept("||");
  return read_branch(Branch::Kind::alternatives);
}

/// Reads operands that bind more tightly than `kind`, joined by its operator.
SlFormulaReader::Branch SlFormulaReader::read_branch(Branch::Kind kind) {
  using Kind = Branch::Kind;
  const std::string_view first = lexer_.peek().text;
  const auto accept_operator = [&] {
    if (kind == Kind::wand) return at_wand(lexer_) && lexer_.accept("-") && lexer_.accept("*");
    if (kind == Kind::separation) return lexer_.accept("*") || lexer_.accept("&&");
    return lexer_.accept(kind == Kind::alternatives ? "||" : kind == Kind::disjunction ? "or" : "and");
  };
  Branch branch{kind};
  do {
    branch.operands.push_back(kind == Kind::separation ? read_leaf()
                                                       : read_branch(static_cast<Kind>(static_cast<int>(kind) + 1)));
  } while (accept_operator());
  if (branch.operands.size() == 1) return std::move(branch.operands[0]);
  branch.text = text_from(first);
  return branch;
}

std::string_view SlFormulaReader::text_from(std::string_view first) const {
  const std::string_view text = source_->text();
  const std::string_view span(first.begin(), lexer_.at_end() ? text.end() : lexer_.peek().text.begin());
  return span.substr(0, span.find_last_not_of(" \t\r\n") + 1);
}

SlFormulaReader::Branch SlFormulaReader::read_leaf() {
  using Kind = Branch::Kind;
  const std::string_view first = lexer_.peek().text;
  nest(first);
  Branch branch{Kind::atom};
  if (at_truth(lexer_) || at_negation(lexer_)) {
    branch.kind = lexer_.next().text == "not" ? Kind::negation : Kind::truth;
    if (branch.kind == Kind::negation) branch.operands.push_back(read_leaf());
  } else if (lexer_.accept("exists")) {
    const size_t outer_count = declared_.size();
    lexer_.list_until(":", [&] { read_existential(); });
    branch = {Kind::quantifier, {read_branch(Kind::wand)}};
    for (; declared_.size() > outer_count; declared_.pop_back()) {
      branch.variables.push_back(declared_.back()->second);
      bound_names_.erase(declared_.back());
    }
  } else if (at_group()) {
    lexer_.next();
    branch = read_branch(Kind::alternatives);
    lexer_.expect(")");
  } else {
    if (lexer_.at("emp")) branch.kind = Kind::empty;
    read_atom();
    branch.atom = finished_.size();
    finished_.push_back(std::exchange<Atoms>(current_, {}));
  }
  if (branch.text.empty()) branch.text = text_from(first);
  --depth_;
  return branch;
}

class SlFormulaReader::TreeBuilder {
 public:
  TreeBuilder(SlFormulaReader& reader, size_t declared_records)
      : reader_(reader), variables_(reader.current_.variables.size()) {
    problem.definitions = reader.definitions_;
    reader.lexer_.budget().tick(8 * problem.definitions.predicates.size());
    // The tuples that only other queries have must not change what this one means.
    std::set<RecordId> records;
    for (uint32_t index = 0; index < declared_records; ++index) records.insert({index});
    for (const Atoms& atoms : reader.finished_) {
      for (const PointsTo& cell : atoms.cells) records.insert(cell.record);
    }
    if (records.empty()) records.insert(problem.definitions.tuple(1));
    problem.use_untyped_pointers();
    problem.spaces[0].records.assign(records.begin(), records.end());
    for (const Var variable : reader.free_) problem.variables.push_back(declare(variable, false));
  }

  /// Comparisons describe the empty heap, except as an operand of `and`.
  tree::Term spatial(const Branch& branch) {
    const tree::Term term = is_condition(branch) ? terms_.both(build(branch, true), tree::kEmp) : build(branch, false);
    problem.texts.try_emplace(term, branch.text);
    return term;
  }

  tree::Problem problem;

 private:
  using Kind = Branch::Kind;

  tree::Term declare(Var variable, bool bound) {
    const Variable& declared = reader_.current_.variables[variable];
    return variables_[variable] = terms_.variable(
               declared.name, declared.sort == Sort::integer ? tree::kInt : tree::Type::of_sort(0), bound);
  }

  bool is_condition(const Branch& branch) const {
    if (branch.kind == Kind::atom)
      return reader_.finished_[branch.atom].cells.empty() && reader_.finished_[branch.atom].calls.empty();
    return branch.kind != Kind::wand && !branch.operands.empty() &&
           std::ranges::all_of(branch.operands, [&](const Branch& operand) { return is_condition(operand); });
  }

  tree::Term atom(const Atoms& atoms) {
    Vars named;
    tree::TermList values;
    atoms.each_variable([&](Var variable) {
      if (!variables_[variable].valid() || std::ranges::count(named, variable) > 0) return;
      named.push_back(variable);
      values.push_back(variables_[variable]);
    });
    reader_.lexer_.budget().tick(16 + variables_.size() / 16);
    return problem.import(separate_formulas({atoms}, reader_.current_.variables, named, reader_.lexer_.budget())[0],
                          values);
  }

  tree::Term build(const Branch& branch, bool as_condition) {
    tree::TermList bound;
    for (const Var variable : branch.variables) bound.push_back(declare(variable, true));
    tree::TermList parts;
    for (const Branch& operand : branch.operands) {
      const bool is_pure = as_condition || (branch.kind == Kind::conjunction && is_condition(operand));
      parts.push_back(is_pure ? build(operand, true) : spatial(operand));
      problem.texts.try_emplace(parts.back(), operand.text);
    }
    switch (branch.kind) {
      case Kind::alternatives:
      case Kind::disjunction: return terms_.any(parts);
      case Kind::conjunction: return terms_.all(parts);
      case Kind::separation: return as_condition ? terms_.all(parts) : terms_.separate(parts);
      case Kind::wand:
        for (; parts.size() > 1; parts.pop_back())
          parts.end()[-2] = terms_.make(tree::Op::wand, parts.end()[-2], parts.back());
        return parts[0];
      case Kind::negation: return terms_.negation(parts[0]);
      case Kind::quantifier: return terms_.exists(bound, parts[0]);
      case Kind::truth: return tree::kTrue;
      case Kind::empty: return tree::kEmp;
      case Kind::atom: break;
    }
    const tree::Term term = atom(reader_.finished_[branch.atom]);
    return as_condition ? terms_.replace(term, {{tree::kEmp, tree::kTrue}}) : term;
  }

  SlFormulaReader& reader_;
  tree::Terms& terms_ = problem.terms;
  tree::TermList variables_;
};

void SlFormulaReader::finish_tree(const Branch& left, const Branch* right, size_t declared_records, Query& query) {
  settle_comparisons();
  TreeBuilder builder(*this, declared_records);
  tree::Terms& terms = builder.problem.terms;
  const tree::Term asserted = builder.spatial(left);
  builder.problem.formula = right == nullptr ? asserted : terms.both(asserted, terms.negation(builder.spatial(*right)));
  query.problem = std::make_shared<tree::Problem>(std::move(builder.problem));
  query.unsupported = "a formula with 'and', 'or', 'not', 'true', '-*' or alternatives in brackets is no symbolic heap";
  Atoms all;
  const Vars same = consecutive(0, current_.variables.size());
  for (Atoms& atoms : finished_) all.append(std::move(atoms), same);
  query.left = std::move(separate_formulas({std::move(all)}, current_.variables, free_, lexer_.budget())[0]);
}

}  // namespace cairn
