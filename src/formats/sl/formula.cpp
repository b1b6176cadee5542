#include "formats/sl/formula.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "logic/notation.hpp"
#include "support/partition.hpp"

namespace cairn {

namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

bool is_comparison(std::string_view text) { return is_one_of(text, {"==", "!=", "<", "<=", ">", ">=", "="}); }

/// Whether the next token can occur in a formula, but in no term.
bool shows_formula(const Lexer& lexer, bool in_tree) {
  const std::string_view text = lexer.peek().text;
  return is_comparison(text) || is_one_of(text, {"|->", "emp", "false", "exists"}) ||
         (in_tree && is_one_of(text, {"true", "not"})) ||
         (lexer.at(Token::Kind::name) && lexer.peek_second().text == "(");
}

/// Whether a bracket comes next that holds a formula, and not a term.
bool opens_formula(Lexer ahead, bool in_tree) {
  if (!ahead.accept("(")) return false;
  for (int depth = 1; depth > 0 && !ahead.at_end() && !ahead.at(";"); ahead.next()) {
    if (shows_formula(ahead, in_tree)) return true;
    if (std::cmp_greater(depth, kMaxNesting)) return false;  // Reading the term reports it.
    depth += static_cast<int>(ahead.at("(")) - static_cast<int>(ahead.at(")"));
  }
  return false;
}

std::string_view sort_name(Sort sort) { return sort == Sort::integer ? "an integer" : "a pointer"; }

std::vector<std::string> field_names(const Record& record) {
  std::vector<std::string> names;
  names.reserve(record.fields.size());
  for (const Variable& field : record.fields) names.push_back(field.name);
  return names;
}

/// The field of that name or, if `may_be_embedded`, the first field of the embedded record of that name.
uint32_t find_field(const Record& record, const std::string& path, bool may_be_embedded) {
  const auto found = std::ranges::find_if(
      record.fields, [&](const Variable& field) { return path_leads_to(path, field.name, may_be_embedded); });
  return record.is_tuple() || found == record.fields.end() ? kNone
                                                           : static_cast<uint32_t>(found - record.fields.begin());
}

}  // namespace

SlFormulaReader::SlFormulaReader(Lexer& lexer, Definitions& definitions, Linker& linker,
                                 const std::optional<std::vector<Variable>>& parameters)
    : lexer_(lexer), definitions_(definitions), linker_(linker), closed_(parameters.has_value()) {
  for (const Variable& parameter : parameters.value_or(std::vector<Variable>())) {
    free_.push_back(free_names_[parameter.name] = add_variable(parameter, true));
  }
}

void SlFormulaReader::fail(std::string_view place, std::string message) const {
  source_->fail(place, kTypeError, std::move(message));
}

void SlFormulaReader::refuse_connective() const {
  lexer_.fail(
      lexer_.peek().text,
      fmt::format("'{}' can stand in 'sat', 'prove', 'match' and assertions, but here a symbolic heap is needed",
                  lexer_.at("-") ? "-*" : lexer_.peek().text));
}

void SlFormulaReader::nest(std::string_view place) {
  if (++depth_ > kMaxNesting) lexer_.fail(place, fmt::format("nested deeper than the limit of {}", kMaxNesting));
}

Var SlFormulaReader::add_variable(Variable variable, bool typed) {
  lexer_.budget().tick();
  typed_.push_back(typed);
  return current_.add_variable(std::move(variable));
}

Var SlFormulaReader::lookup(std::string_view name) {
  if (is_one_of(name, {"nil", "NULL", "null"})) return kNil;
  if (name == "_") return add_variable({}, false);
  for (const auto* names : {&bound_names_, &free_names_}) {
    if (const auto found = names->find(name); found != names->end()) return found->second;
  }
  if (!closed_) return free_.emplace_back(free_names_[std::string(name)] = add_variable({std::string(name)}, false));
  std::vector<std::string> known;
  for (const auto* names : {&bound_names_, &free_names_}) {
    for (const auto& entry : *names) known.push_back(entry.first);
  }
  const std::string hint = suggestion(name, known);
  fail(name, fmt::format("'{}' is neither a parameter nor declared by 'exists'{}", name, hint));
}

void SlFormulaReader::require(const Operand& operand, Sort sort) {
  Sort found = Sort::integer;
  if (operand.variable != kNone) {
    if (!typed_[operand.variable]) current_.variables[operand.variable].sort = sort;
    typed_[operand.variable] = true;
    found = current_.variables[operand.variable].sort;
  }
  if (found != sort && operand.place == "0") fail(operand.place, "the null pointer is written 'nil' or 'NULL'");
  if (found != sort)
    fail(operand.place, fmt::format("this is {}, but {} is needed here", sort_name(found), sort_name(sort)));
}

LinearTerm SlFormulaReader::as_term(const Operand& operand) {
  require(operand, Sort::integer);
  lexer_.budget().tick(1 + operand.term.monomials.size() / 4);
  return operand.variable == kNone ? operand.term : LinearTerm::of(operand.variable);
}

size_t SlFormulaReader::read_alternatives() {
  const size_t before = finished_.size();
  source_ = &lexer_.source();
  lexer_.accept("||");
  do read_alternative();
  while (lexer_.accept("||"));
  if (lexer_.at("and") || lexer_.at("or") || lexer_.at("-")) refuse_connective();
  return finished_.size() - before;
}

void SlFormulaReader::read_alternative() {
  bound_names_.clear();
  declared_.clear();
  read_conjunction();
  finished_.push_back(std::exchange<Atoms>(current_, {}));
}

/// `exists` reaches to the end of its alternative, or to the bracket that closes around it.
void SlFormulaReader::read_conjunction() {
  do {
    while (lexer_.accept("exists")) lexer_.list_until(":", [&] { read_existential(); });
    read_atom();
  } while (lexer_.accept("*") || lexer_.accept("&&"));
}

void SlFormulaReader::read_existential() {
  auto [variable, place, typed] = read_sl_declaration(lexer_, definitions_);
  if (bound_names_.contains(place) || (closed_ && free_names_.contains(place))) {
    fail(place, fmt::format("'{}' is declared twice", place));
  }
  declared_.push_back(bound_names_.emplace(place, add_variable(std::move(variable), typed)).first);
}

bool SlFormulaReader::at_group() const { return opens_formula(lexer_, reads_tree_); }

void SlFormulaReader::read_group() {
  nest(lexer_.next().text);
  const size_t outer_count = declared_.size();
  read_conjunction();
  if (lexer_.at("||")) lexer_.fail(lexer_.peek().text, "'||' cannot stand in brackets; make this choice a predicate");
  lexer_.expect(")");
  for (; declared_.size() > outer_count; declared_.pop_back()) bound_names_.erase(declared_.back());
  --depth_;
}

void SlFormulaReader::read_atom() {
  const std::string_view second = lexer_.at(Token::Kind::name) ? lexer_.peek_second().text : "";
  if (lexer_.accept("emp")) return;
  if (lexer_.accept("false")) {
    current_.distinct.push_back({kNil, kNil});
  } else if (at_group()) {
    read_group();
  } else if (lexer_.at("true") && is_one_of(second, {"", "*", "&&", "||", ";", ")", "|-", "|="})) {
    lexer_.fail(lexer_.peek().text,
                "a formula describes all of its heap, so there is no 'true'; 'emp' is the empty heap");
  } else if (at_negation(lexer_)) {
    refuse_connective();
  } else if (second == "(") {
    read_call();
  } else if (second == "|->") {
    read_record_atom();
  } else if (second == "->") {
    read_field_atom();
  } else {
    read_comparison();
  }
}

void SlFormulaReader::read_call() {
  const std::string_view name = lexer_.next().text;
  lexer_.expect("(");
  std::vector<Operand> operands;
  lexer_.list_until(")", [&] { operands.push_back(read_operand(false)); });
  Call call{linker_.resolve(lexer_.source(), name, operands.size())};
  const Predicate& callee = definitions_.predicates[call.predicate];
  for (const Operand& operand : operands) {
    if (callee.defined) require(operand, callee.parameters[call.arguments.size()].sort);
    call.arguments.push_back(as_variable(operand));
  }
  current_.calls.push_back(std::move(call));
}

/// A term gets a nameless variable that equals it.
Var SlFormulaReader::as_variable(const Operand& operand) {
  if (operand.variable != kNone) return operand.variable;
  const Var variable = add_variable({"", Sort::integer}, true);
  current_.arithmetic.push_back(Constraint::equal(LinearTerm::of(variable), operand.term));
  return variable;
}

Var SlFormulaReader::read_value(Sort sort, bool ends_atom) {
  const Operand operand = read_operand(ends_atom);
  require(operand, sort);
  return as_variable(operand);
}

void SlFormulaReader::read_record_atom() {
  PointsTo cell{read_value(Sort::pointer)};
  lexer_.expect("|->");
  const std::string_view place = lexer_.peek().text;
  if (lexer_.accept("(")) {
    lexer_.list_until(")", [&] { cell.values.push_back(read_value(Sort::pointer)); });
    for (const Record& record : definitions_.records) {
      if (record.is_tuple() || record.fields.size() != cell.values.size()) continue;
      fail(place, fmt::format("a tuple of this length cannot be told from struct {0}; write {0}{{...}}", record.name));
    }
    cell.record = linker_.tuple(lexer_.source(), place, cell.values.size());
  } else {
    if (lexer_.peek_second().text != "{")
      lexer_.fail_expected("a record such as 'node{.next = y}' or a tuple such as '(y)'");
    cell.record = read_sl_record(lexer_, definitions_);
    read_record_values(cell, place);
  }
  const RecordId declared = current_.variables[cell.source].target;
  if (declared.valid() && declared != cell.record) {
    fail(place, fmt::format("'{}' is declared to point to a struct {}", current_.variables[cell.source].name,
                            definitions_.records[declared].name));
  }
  current_.cells.push_back(std::move(cell));
}

void SlFormulaReader::read_record_values(PointsTo& cell, std::string_view place) {
  const Record& record = definitions_.records[cell.record];
  cell.values.assign(record.fields.size(), kNone);
  lexer_.expect("{");
  const bool named = lexer_.at(".") || lexer_.at("}");
  uint32_t given = 0;
  lexer_.list_until("}", [&] {
    if (lexer_.at("}")) return;  // C allows a comma at the end.
    const std::string_view start = lexer_.peek().text;
    uint32_t field = given++;
    if (named) {
      lexer_.expect(".");
      field = read_field_of(cell.record, false);
      lexer_.expect("=");
    }
    if (field >= record.fields.size()) fail(start, fmt::format("struct {} has no more fields", record.name));
    if (cell.values[field] != kNone) fail(start, "this field has a value already");
    cell.values[field] = read_value(record.fields[field].sort);
  });
  if (!named && given < record.fields.size()) {
    fail(place, fmt::format("struct {} has {}; give them all, or name those that matter, as in {{.{} = ...}}",
                            record.name, counted(record.fields.size(), "field"), record.fields[0].name));
  }
  for (size_t field = 0; field < record.fields.size(); ++field) {
    if (cell.values[field] == kNone) cell.values[field] = add_variable({"", record.fields[field].sort}, true);
  }
}

void SlFormulaReader::read_field_atom() {
  const Operand base = read_factor();
  require(base, Sort::pointer);
  const auto [id, field] = read_field(base.variable, false);
  const Record& record = definitions_.records[id];
  if (record.fields.size() > kMaxSplitFields) {
    fail(base.place, fmt::format("single fields can be owned only in structs of at most {} fields", kMaxSplitFields));
  }
  if (!lexer_.accept("|->")) lexer_.fail_expected("'|->' and the value of the field");
  const Var value = read_value(record.fields[field].sort, true);
  current_.cells.push_back({base.variable, id, {value}, field});
}

uint32_t SlFormulaReader::read_field_of(RecordId record, bool may_be_embedded) {
  const std::string_view place = lexer_.peek().text;
  const std::string path = read_sl_field_path(lexer_);
  const Record& type = definitions_.records[record];
  lexer_.budget().tick(type.fields.size() / 16);
  const uint32_t field = find_field(type, path, may_be_embedded);
  if (field != kNone) return field;
  fail(place, fmt::format("struct {} has no field '{}'{}", type.name, path, suggestion(path, field_names(type))));
}

/// Reads `->field` or `->record::field`.
SlFormulaReader::FieldRef SlFormulaReader::read_field(Var base, bool may_be_embedded) {
  lexer_.expect("->");
  RecordId record = current_.variables[base].target;
  if (lexer_.peek_second().text == "::") {
    record = read_sl_record(lexer_, definitions_);
    lexer_.next();
  }
  if (!record.valid()) {
    Lexer ahead = lexer_;
    const std::string path = read_sl_field_path(ahead);
    for (const RecordId id : definitions_.records.ids()) {
      const Record& type = definitions_.records[id];
      lexer_.budget().tick(1 + type.fields.size() / 16);
      if (find_field(type, path, may_be_embedded) == kNone) continue;
      if (record.valid()) {
        fail(lexer_.peek().text, fmt::format("several structs have this field; write '->{}::{}'", type.name, path));
      }
      record = id;
    }
    if (!record.valid()) {
      std::vector<std::string> known;
      for (const Record& type : definitions_.records) std::ranges::copy(field_names(type), std::back_inserter(known));
      fail(lexer_.peek().text, fmt::format("no struct has a field '{}'{}", path, suggestion(path, known)));
    }
  }
  return {record, read_field_of(record, may_be_embedded)};
}

/// `name == &base->field` needs no nameless variable for the address that was just read.
bool SlFormulaReader::name_address(const Operand& address, const Operand& name) {
  if (current_.addresses.empty() || address.place != "&" || current_.addresses.back().address != address.variable)
    return false;
  require(name, Sort::pointer);
  current_.addresses.back().address = name.variable;
  return true;
}

void SlFormulaReader::read_comparison() {
  const Operand left = read_operand(false);
  if (!is_comparison(lexer_.peek().text)) lexer_.fail_expected("a comparison, '|->' or '('");
  const std::string_view relation = lexer_.next().text;
  const Operand right = read_operand(true);
  if (is_one_of(relation, {"==", "="}) && (name_address(right, left) || name_address(left, right))) return;
  if (is_one_of(relation, {"==", "=", "!="})) {
    if (right.place == "0" && left.variable != kNone && typed_[left.variable])
      require(right, current_.variables[left.variable].sort);
    comparisons_.push_back({source_, finished_.size(), left, right, relation != "!="});
    return;
  }
  LinearTerm smaller = as_term(left);
  LinearTerm larger = as_term(right);
  if (relation[0] == '>') std::swap(smaller, larger);
  current_.arithmetic.push_back(relation.size() == 1 ? Constraint::less(smaller, larger)
                                                     : Constraint::at_most(smaller, larger));
}

SlFormulaReader::Operand SlFormulaReader::read_operand(bool ends_atom) {
  if (lexer_.at("&")) {
    const std::string_view place = lexer_.next().text;
    const Operand base = read_factor();
    require(base, Sort::pointer);
    const auto [record, field] = read_field(base.variable, true);
    const Var address = add_variable({}, true);
    current_.take_address({address, base.variable, record, field});
    return {place, address};
  }
  Operand sum = read_product(ends_atom);
  while (lexer_.at("+") || (lexer_.at("-") && lexer_.peek_second().text != "*")) {
    const int64_t sign = lexer_.next().text == "+" ? 1 : -1;
    if (sum.variable != kNone) sum = {sum.place, kNone, as_term(sum)};
    sum.term.add(as_term(read_product(ends_atom)), sign);
    lexer_.budget().tick(sum.term.monomials.size() / 64);
  }
  return sum;
}

/// At the end of an atom, `*` joins another atom if what follows it can only be one, and multiplies otherwise.
bool SlFormulaReader::star_multiplies(std::string_view last_factor, bool in_product) const {
  Lexer ahead = lexer_;
  ahead.next();
  if (opens_formula(ahead, reads_tree_)) return false;
  for (int depth = 0; !ahead.at_end() && depth >= 0; ahead.next()) {
    const std::string_view text = ahead.peek().text;
    depth += static_cast<int>(text == "(") - static_cast<int>(text == ")");
    if (depth > 0) continue;
    if (is_one_of(text, {"*", "&&", "||", ";", "|-", "|="})) break;
    if (reads_tree_ && (is_one_of(text, {"and", "or"}) || (text == "-" && ahead.peek_second().text == "*"))) break;
    if (is_comparison(text) && in_product && std::isdigit(static_cast<unsigned char>(last_factor[0])) != 0) {
      lexer_.fail(last_factor, "this factor could belong to either comparison; join the two with '&&'");
    }
    if (shows_formula(ahead, reads_tree_)) return false;
  }
  return true;
}

SlFormulaReader::Operand SlFormulaReader::read_product(bool ends_atom) {
  Operand product = read_factor();
  std::string_view last_factor = product.place;
  for (bool in_product = false; lexer_.at("*") && (!ends_atom || star_multiplies(last_factor, in_product));
       in_product = true) {
    const std::string_view star = lexer_.next().text;
    const Operand factor = read_factor();
    last_factor = factor.place;
    LinearTerm left = as_term(product);
    LinearTerm right = as_term(factor);
    if (!right.is_constant()) std::swap(left, right);
    if (!right.is_constant()) fail(star, "arithmetic must be linear: one factor has to be a number");
    product = {product.place, kNone, left.scaled(right.constant)};
  }
  return product;
}

SlFormulaReader::Operand SlFormulaReader::read_factor() {
  Operand result{lexer_.peek().text};
  nest(result.place);
  if (lexer_.accept("-")) {
    const Operand negated = read_factor();
    result = {negated.place, kNone, as_term(negated).scaled(-1)};
  } else if (lexer_.accept("(")) {
    result = read_operand(false);
    lexer_.expect(")");
  } else if (lexer_.at(Token::Kind::number)) {
    if (result.place.size() > 1 && result.place[0] == '0' && std::isdigit(result.place[1]) != 0)
      lexer_.fail(result.place, "a leading 0 would mean octal in C; write the number in decimal or with 0x");
    result.term = LinearTerm::number(lexer_.value_of(lexer_.next().text));
  } else {
    result.variable = lookup(lexer_.expect(Token::Kind::name, "a variable, 'nil' or a number"));
  }
  --depth_;
  return result;
}

void SlFormulaReader::settle_comparisons() {
  // Variables that are compared share their sort. Those with no other use are pointers.
  const Var integers = count(current_.variables);
  Partition groups(integers + 1);
  const auto member = [&](const Operand& operand) {
    const bool integer = operand.variable == kNone || !current_.is_pointer(operand.variable);
    return integer ? integers : operand.variable;
  };
  for (const Comparison& comparison : comparisons_) groups.merge(member(comparison.left), member(comparison.right));
  for (const auto& [source, formula, left, right, equal] : comparisons_) {
    source_ = source;
    const bool of_integers = groups.find(member(left)) == groups.find(integers);
    if (of_integers) {
      const Constraint constraint = Constraint::equal(as_term(left), as_term(right));
      finished_[formula].arithmetic.push_back(equal ? constraint : constraint.negated());
    } else {
      (equal ? finished_[formula].equal : finished_[formula].distinct).push_back({left.variable, right.variable});
    }
  }
}

std::vector<Formula> SlFormulaReader::finish() {
  settle_comparisons();
  return separate_formulas(std::move(finished_), current_.variables, free_, lexer_.budget());
}

}  // namespace cairn
