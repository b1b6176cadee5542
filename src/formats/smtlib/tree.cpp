#include "formats/smtlib/tree.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cairn::smtlib {

namespace {

constexpr size_t kMostVariants = 256;
constexpr size_t kLongestLayout = 10'000;
/// They stand for the unknown functions that give `div` and `mod` a value when the divisor is 0.
constexpr char kQuotientByZero = 0;
constexpr char kRemainderByZero = 0;

tree::TermList concatenated(const std::vector<tree::TermList>& lists) {
  tree::TermList all;
  for (const tree::TermList& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

/// A least fixed point needs each recursive call to be asserted, and never denied.
void require_monotone_predicates(const tree::Problem& problem) {
  std::vector<std::pair<uint32_t, uint32_t>> denials;
  Graph graph(problem.predicates.size());
  for (uint32_t caller = 0; caller < graph.size(); ++caller) {
    absl::flat_hash_set<std::pair<tree::Term, bool>> seen;
    for (std::vector waiting{std::pair(problem.predicates[caller].body, true)}; !waiting.empty();) {
      const auto [term, positive] = waiting.back();
      waiting.pop_back();
      const tree::Node& node = problem.terms[term];
      if (!node.calls || !seen.insert({term, positive}).second) continue;
      if (node.op == tree::Op::call) graph[caller].push_back(node.data);
      if (node.op == tree::Op::call && !positive) denials.emplace_back(caller, node.data);
      for (size_t i = 0; i < node.arguments.size(); ++i)
        waiting.emplace_back(node.arguments[i],
                             positive != (node.op == tree::Op::negation || (node.op == tree::Op::wand && i == 0)));
    }
  }
  const Components components = strongly_connected_components(graph);
  for (const auto& [caller, callee] : denials) {
    if (components.number[caller] == components.number[callee])
      throw GiveUp(fmt::format("'{}' calls itself under a negation, so it has no least fixed point",
                               problem.predicates[caller].name));
  }
}

}  // namespace

TreeReader::TreeReader(const Scope& scope, const std::vector<TermPtr>& assertions, Budget& budget)
    : scope_(scope), budget_(&budget) {
  problem_.finite_sorts = true;
  const auto has_layout = [&](const std::string& sort) { return budget.venture(UINT64_MAX, [&] { layout_of(sort); }); };
  for (const auto& [location, cell] : scope.heap) has_layout(location);
  for (const TermPtr& constant : scope.constants) {
    if (!has_layout(constant->sort)) continue;
    const tree::TermList raw = new_variables(constant->name, constant->sort, false);
    problem_.variables.insert(problem_.variables.end(), raw.begin(), raw.end());
    constants_[constant.get()] = canonical(constant->sort, raw);
  }
  // The equation of a recursive function is an assertion too.
  for (const auto& [name, recursion] : scope.recursions) {
    if (recursion.function->kind != Function::Kind::recursive) continue;
    const Function& function = *recursion.function;
    if (!has_layout(function.sort) || !std::ranges::all_of(function.parameter_sorts, has_layout)) {
      problem_.unread_function = name;
      continue;
    }
    std::vector<tree::TermList> arguments;
    arguments.reserve(function.parameter_sorts.size());
    for (const std::string& sort : function.parameter_sorts) arguments.push_back(new_variables("", sort, false));
    apply(function, arguments);
  }
  Frame frame;
  tree::TermList parts;
  for (const TermPtr& assertion : assertions) parts.push_back(translate(*assertion, frame)[0]);
  problem_.formula = terms_.all(parts);
  read_definitions();
}

tree::TermList TreeReader::read(const TermPtr& term, Budget& budget) {
  budget_ = &budget;
  Frame frame;
  tree::TermList value = translate(*term, frame);
  read_definitions();
  return value;
}

std::optional<int64_t> TreeReader::first_function_of(const Function& function) const {
  const auto found = numbers_.find(&function);
  return found == numbers_.end() ? std::nullopt : std::optional<int64_t>(found->second);
}

const std::vector<tree::Type>& TreeReader::layout_of(const std::string& sort) {
  if (const auto known = layouts_.find(sort); known != layouts_.end()) return known->second;
  std::vector<tree::Type> types;
  if (sort == "Bool" || sort == "Int") {
    types = {sort == "Bool" ? tree::kBool : tree::kInt};
  } else if (const std::optional<CollectionSort> kind = collection_of(sort)) {
    types = layout_of(kind->element);
    types[0].shape = kind->is_bag ? tree::Type::Shape::bag : tree::Type::Shape::set;
  } else if (scope_.is_location(sort)) {
    types = {tree::Type::of_sort(sort_count_++)};
  } else {
    const auto refuse = [&](std::string_view fault) {
      open_datatypes_.clear();
      throw GiveUp(fmt::format("the datatype {} is {}", sort, fault));
    };
    if (std::ranges::count(open_datatypes_, sort) > 0) refuse("recursive, which is not supported");
    if (open_datatypes_.size() > kMaxNesting) refuse("nested too deeply");
    open_datatypes_.push_back(sort);
    const std::vector<FunctionPtr>& constructors = scope_.constructors.find(sort)->second;
    types.assign(constructors.size() - 1, tree::kBool);
    for (const FunctionPtr& constructor : constructors) {
      for (const std::string& field : constructor->parameter_sorts) {
        std::ranges::copy(layout_of(field), std::back_inserter(types));
        if (types.size() > kLongestLayout) refuse("too large");
      }
    }
    open_datatypes_.pop_back();
  }
  return layouts_[sort] = std::move(types);
}

/// Where the field starts in the list, and its length.
std::pair<size_t, size_t> TreeReader::position_of(const std::string& datatype, uint32_t constructor, uint32_t field) {
  const std::vector<FunctionPtr>& constructors = scope_.constructors.find(datatype)->second;
  size_t start = constructors.size() - 1;
  for (uint32_t i = 0; i <= constructor; ++i) {
    const std::vector<std::string>& sorts = constructors[i]->parameter_sorts;
    budget_->tick(sorts.size());
    for (const std::string& sort : std::span(sorts).first(i < constructor ? sorts.size() : field))
      start += layout_of(sort).size();
  }
  return {start, layout_of(constructors[constructor]->parameter_sorts[field]).size()};
}

/// The first constructor whose truth value is set has made the value.
tree::Term TreeReader::made_by(const std::string& datatype, uint32_t constructor, tree::TermSpan value) {
  const tree::Term no_earlier = terms_.negation(terms_.any(value.first(constructor)));
  budget_->tick(constructor);
  return constructor + 1 == scope_.constructors.find(datatype)->second.size()
             ? no_earlier
             : terms_.both(no_earlier, value[constructor]);
}

/// Any list of the right types stands for some value. This is the one list for that value, or zeros if not `present`.
tree::TermList TreeReader::canonical(const std::string& sort, tree::TermSpan raw, tree::Term present) {
  const auto constructors = scope_.constructors.find(sort);
  if (constructors == scope_.constructors.end())
    return {terms_.choice(present, raw[0], terms_.constant(terms_[raw[0]].type, 0))};
  tree::TermList value;
  for (uint32_t i = 0; i + 1 < constructors->second.size(); ++i)
    value.push_back(terms_.both(present, made_by(sort, i, raw)));
  for (const FunctionPtr& constructor : constructors->second) {
    const tree::Term chosen = terms_.both(present, made_by(sort, constructor->constructor, raw));
    for (const std::string& field : constructor->parameter_sorts)
      std::ranges::copy(canonical(field, raw.subspan(value.size(), layout_of(field).size()), chosen),
                        std::back_inserter(value));
  }
  return value;
}

tree::TermList TreeReader::new_variables(const std::string& name, const std::string& sort, bool bound) {
  const std::vector<tree::Type>& types = layout_of(sort);
  tree::TermList variables;
  budget_->tick(4 * types.size());
  for (const tree::Type type : types)
    variables.push_back(
        terms_.variable(types.size() == 1 ? name : fmt::format("{}.{}", name, variables.size() + 1), type, bound));
  return variables;
}

std::vector<TreeReader::Variant> TreeReader::variants_of(const std::string& sort, uint32_t start,
                                                         const std::string& path) {
  const auto constructors = scope_.constructors.find(sort);
  if (constructors == scope_.constructors.end())
    return {{.fields = {start}, .field_names = {path.empty() ? "value" : path}, .name = "cell"}};
  std::vector<Variant> all;
  const uint32_t choices = count(constructors->second);
  for (const FunctionPtr& constructor : constructors->second) {
    std::vector<Variant> own{{.name = choices == 1 ? sort : constructor->name}};
    for (uint32_t i = 0; i + 1 < choices; ++i) own[0].tags.emplace_back(start + i, i == constructor->constructor);
    for (uint32_t field = 0; field < constructor->parameter_sorts.size(); ++field) {
      const std::vector<Variant> inner = variants_of(
          constructor->parameter_sorts[field], start + position_of(sort, constructor->constructor, field).first,
          (path.empty() ? "" : path + ".") + constructor->field_names[field]);
      if (all.size() + own.size() * inner.size() > kMostVariants)
        throw GiveUp(fmt::format("cells can be made in more than {} ways", kMostVariants));
      for (const Variant& before : std::exchange(own, {})) {
        for (const Variant& more : inner) {
          Variant& both = own.emplace_back(before);
          both.tags.insert(both.tags.end(), more.tags.begin(), more.tags.end());
          both.fields.insert(both.fields.end(), more.fields.begin(), more.fields.end());
          both.field_names.insert(both.field_names.end(), more.field_names.begin(), more.field_names.end());
          if (inner.size() > 1) both.name += "_" + more.name;
        }
      }
    }
    std::ranges::move(own, std::back_inserter(all));
  }
  return all;
}

void TreeReader::declare_heap() {
  if (has_heap_) return;
  std::vector<std::vector<Variant>> variants;
  for (const auto& [location, cell] : scope_.heap) {
    if (!scope_.is_scalar(location)) throw GiveUp(fmt::format("locations of the sort {} are not supported", location));
    layout_of(cell);
    variants.push_back(variants_of(cell, 0, ""));
  }
  has_heap_ = true;
  for (const auto& [location, cell] : scope_.heap) {
    const tree::Type type = layout_of(location)[0];
    tree::Space space{type, type == tree::kInt ? integer_nil_ : terms_.constant(type, 0)};
    for (Variant& variant : variants[problem_.spaces.size()]) {
      Record record{variant.name};
      while (problem_.definitions.find_record(record.name).valid()) record.name += "_";
      std::vector<tree::Type> types;
      for (const uint32_t position : variant.fields) {
        types.push_back(layout_of(cell)[position]);
        record.fields.push_back(
            {variant.field_names[record.fields.size()], types.back().is_declared() ? Sort::pointer : Sort::integer});
      }
      space.records.push_back(problem_.definitions.records.add(std::move(record)));
      problem_.field_types.add(std::move(types));
      variant.location_sort = location;
      variants_.add(std::move(variant));
    }
    problem_.spaces.push_back(std::move(space));
  }
}

void TreeReader::read_definitions() {
  if (pending_.empty()) return;
  while (!pending_.empty()) {
    const Pending next = pending_.back();
    pending_.pop_back();
    if (next.function->kind == Function::Kind::predicate) {
      read_definition(next);
    } else if (!budget_->venture(UINT64_MAX, [&] { read_definition(next); })) {
      problem_.unread_function = next.function->name;
    }
  }
  require_monotone_predicates(problem_);
}

void TreeReader::read_definition(Pending pending) {
  const Function& function = *pending.function;
  Frame frame;
  tree::TermList parameters;
  for (const TermPtr& parameter : function.parameters) {
    frame[parameter.get()] = new_variables(parameter->name, parameter->sort, true);
    std::ranges::copy(frame[parameter.get()], std::back_inserter(parameters));
  }
  const tree::TermList body = translate(*scope_.recursions.find(function.name)->second.body, frame);
  for (size_t i = 0; i < body.size(); ++i) {
    const bool is_predicate = function.kind == Function::Kind::predicate;
    if (!is_predicate &&
        (terms_[body[i]].spatial || (terms_[body[i]].quantified && terms_[body[i]].type != tree::kBool)))
      throw GiveUp("a recursive function that depends on the heap must be a predicate");
    tree::Definition& definition = (is_predicate ? problem_.predicates : problem_.functions)[pending.first + i];
    definition.parameters = parameters;
    definition.body = body[i];
  }
}

/// Only formulas may be spatial or quantified, so such a condition moves out of the atom's terms.
tree::Term TreeReader::atom(tree::Term made) {
  const tree::Node& node = terms_[made];
  const auto is_complex = [&](tree::Term part, bool /*chooses*/ = false) {
    return terms_[part].spatial || terms_[part].quantified;
  };
  const bool is_atom = node.op == tree::Op::apply || (node.op >= tree::Op::equal && node.op <= tree::Op::points_to) ||
                       node.op == tree::Op::call;
  if (!is_atom || node.type != tree::kBool || std::ranges::none_of(node.arguments, is_complex)) return made;
  budget_->tick(64);
  const tree::Term condition = tree::condition_in(terms_, made, is_complex);
  return terms_.make(tree::Op::choice, std::array{condition, atom(terms_.replace(made, {{condition, tree::kTrue}})),
                                                  atom(terms_.replace(made, {{condition, tree::kFalse}}))});
}

tree::TermList TreeReader::apply_unknown(const void* key, const std::string& name, const std::string& sort,
                                         const tree::TermList& arguments) {
  const std::vector<tree::Type>& types = layout_of(sort);
  const auto [first, is_new] = numbers_.try_emplace(key, problem_.functions.size());
  if (is_new) problem_.functions.insert(problem_.functions.end(), types.size(), {name});
  tree::TermList raw;
  for (const tree::Type type : types)
    raw.push_back(
        atom(terms_.make(tree::Op::apply, arguments, static_cast<int64_t>(first->second + raw.size()), type)));
  return canonical(sort, raw);
}

tree::TermList TreeReader::apply(const Function& function, const std::vector<tree::TermList>& arguments) {
  tree::TermList all = concatenated(arguments);
  switch (function.kind) {
    case Function::Kind::macro: {
      const auto known = expansions_.find({&function, arguments});
      if (known != expansions_.end()) return known->second;
      Frame frame;
      for (size_t i = 0; i < arguments.size(); ++i) frame[function.parameters[i].get()] = arguments[i];
      tree::TermList value = translate(*function.body, frame);
      return expansions_[{&function, arguments}] = std::move(value);
    }
    case Function::Kind::predicate: {
      declare_heap();
      const auto [number, is_new] = numbers_.try_emplace(&function, problem_.predicates.size());
      if (is_new) {
        problem_.predicates.push_back({.name = function.name, .body = tree::kFalse});
        pending_.push_back({&function, number->second});
      }
      return {atom(terms_.make(tree::Op::call, all, static_cast<int64_t>(number->second)))};
    }
    case Function::Kind::constructor: {
      tree::TermList value;
      for (const tree::Type type : layout_of(function.sort)) value.push_back(terms_.constant(type, 0));
      if (function.constructor + 1 < scope_.constructors.find(function.sort)->second.size())
        value[function.constructor] = tree::kTrue;
      if (!arguments.empty())
        std::ranges::copy(
            all, value.begin() + static_cast<ptrdiff_t>(position_of(function.sort, function.constructor, 0).first));
      return value;
    }
    case Function::Kind::selector: {
      const std::string& datatype = function.parameter_sorts[0];
      const auto [start, length] = position_of(datatype, function.constructor, function.field);
      const tree::Term fits = made_by(datatype, function.constructor, all);
      tree::TermList value =
          fits == tree::kTrue ? tree::TermList(length) : apply_unknown(&function, function.name, function.sort, all);
      for (size_t i = 0; i < length; ++i) value[i] = terms_.choice(fits, all[start + i], value[i]);
      return value;
    }
    case Function::Kind::recursive:
      if (!numbers_.contains(&function) && !layout_of(function.sort).empty())
        pending_.push_back({&function, problem_.functions.size()});
      break;
    case Function::Kind::declared: break;
  }
  return apply_unknown(&function, function.name, function.sort, all);
}

tree::Term TreeReader::quantify(const Term& term, Frame& frame) {
  tree::TermList variables;
  for (const TermPtr& variable : std::span(term.arguments).first(term.arguments.size() - 1)) {
    const tree::TermList raw = new_variables(variable->name, variable->sort, true);
    variables.insert(variables.end(), raw.begin(), raw.end());
    frame[variable.get()] = canonical(variable->sort, raw);
  }
  const bool exists = term.op == Term::Op::exists;
  return terms_.literal(terms_.exists(variables, terms_.literal(translate(*term.arguments.back(), frame)[0], exists)),
                        exists);
}

tree::Term TreeReader::collection(const Term& term, const tree::TermList& operands) {
  using tree::Op;
  const tree::Type type = layout_of(term.sort)[0];
  const std::string_view name = term.name;
  if (name == "empty") return terms_.constant(type, 0);
  if (name == "singleton") return terms_.make(Op::singleton, operands, 0, type);
  if (name == "count") return terms_.make(Op::count, operands);
  if (name == "member")
    return terms_.negation(
        atom(terms_.make(Op::equal, std::array{terms_.make(Op::count, operands), terms_.integer(0)})));
  if (name == "subset" || name == "subbag") return atom(terms_.make(Op::subset, operands));
  const Op op = name == "union_disjoint"                           ? Op::merge
                : name.starts_with("inter")                        ? Op::meet
                : name == "minus" || name == "difference_subtract" ? Op::without
                                                                   : Op::join;
  tree::Term whole = operands[0];
  for (const tree::Term operand : tree::TermSpan(operands).subspan(1))
    whole = terms_.make(
        op, whole,
        name == "insert" ? terms_.make(Op::singleton, std::array{operand, terms_.integer(1)}, 0, type) : operand);
  return whole;
}

tree::Term TreeReader::points_to(const Term& term, tree::Term source, const tree::TermList& content) {
  tree::TermList options;
  for (const RecordId record : problem_.space_of(layout_of(term.arguments[0]->sort)[0])->records) {
    tree::TermList parts;
    for (const auto& [position, value] : variants_[record].tags)
      parts.push_back(terms_.literal(content[position], value));
    if (terms_.all(parts) == tree::kFalse) continue;
    tree::TermList arguments{source};
    for (const uint32_t position : variants_[record].fields) arguments.push_back(content[position]);
    parts.push_back(atom(terms_.at(tree::Op::points_to, {record}, arguments)));
    options.push_back(terms_.all(parts));
  }
  return terms_.any(options);
}

tree::TermList TreeReader::translate(const Term& term, Frame& frame) {
  if (const auto known = frame.find(&term); known != frame.end()) return known->second;
  budget_->tick(8);
  if (term.op == Term::Op::variable) {
    layout_of(term.sort);  // It says why, if the constant was passed over.
    return constants_.at(&term);
  }
  tree::TermList value = compute(term, frame);
  return frame[&term] = std::move(value);
}

tree::TermList TreeReader::compute(const Term& term, Frame& frame) {
  using Kind = Term::Op;
  using tree::Op;
  if (term.op == Kind::exists || term.op == Kind::forall) return {quantify(term, frame)};
  if (term.op == Kind::opaque) throw GiveUp(fmt::format("{} is not supported", term.name));
  if (term.op == Kind::emp || term.op == Kind::points_to || term.op == Kind::wand) declare_heap();
  std::vector<tree::TermList> arguments;
  arguments.reserve(term.arguments.size());
  for (const TermPtr& argument : term.arguments) arguments.push_back(translate(*argument, frame));
  if (term.op == Kind::apply) return apply(*term.function, arguments);
  tree::TermList all = concatenated(arguments);
  switch (term.op) {
    case Kind::number: return {terms_.integer(term.number)};
    case Kind::nil: return {term.sort == "Int" ? integer_nil_ : terms_.constant(layout_of(term.sort)[0], 0)};
    case Kind::test: return {made_by(term.function->sort, term.function->constructor, all)};
    case Kind::negation: return {terms_.negation(all[0])};
    case Kind::conjunction: return {terms_.all(all)};
    case Kind::disjunction: return {terms_.any(all)};
    case Kind::equal:
    case Kind::distinct: {
      tree::TermList equations;
      for (size_t i = 0; i < arguments[0].size(); ++i)
        equations.push_back(atom(terms_.equal(arguments[0][i], arguments[1][i])));
      return {terms_.literal(terms_.all(equations), term.op == Kind::equal)};
    }
    case Kind::at_most: return {atom(terms_.make(Op::at_most, all))};
    case Kind::less: return {terms_.negation(atom(terms_.make(Op::at_most, all[1], all[0])))};
    case Kind::subtract:
      for (size_t i = all.size() == 1 ? 0 : 1; i < all.size(); ++i) all[i] = terms_.scaled(-1, all[i]);
      return {terms_.make(Op::sum, all)};
    case Kind::add: return {terms_.make(Op::sum, all)};
    case Kind::multiply: return {terms_.make(Op::product, all)};
    case Kind::quotient:
    case Kind::remainder:
      for (size_t i = 1; i < all.size(); ++i) {
        const bool divides = term.op == Kind::quotient;
        const tree::Term by_zero = terms_.equal(all[i], terms_.integer(0));
        const tree::Term usual = terms_.make(divides ? Op::quotient : Op::remainder, all[0], all[i]);
        all[0] = by_zero == tree::kFalse ? usual
                                         : terms_.choice(by_zero,
                                                         apply_unknown(divides ? &kQuotientByZero : &kRemainderByZero,
                                                                       divides ? "div" : "mod", "Int", {all[0]})[0],
                                                         usual);
      }
      return {all[0]};
    case Kind::choice:
      for (size_t i = 0; i < arguments[1].size(); ++i)
        arguments[1][i] = terms_.choice(all[0], arguments[1][i], arguments[2][i]);
      return arguments[1];
    case Kind::collection: return {collection(term, all)};
    case Kind::emp: return {tree::kEmp};
    case Kind::points_to: return {points_to(term, all[0], arguments[1])};
    case Kind::separate: return {terms_.separate(all)};
    default: return {terms_.make(Op::wand, all)};
  }
}

}  // namespace cairn::smtlib
