#include "contracts/language/predicates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "support/text.hpp"

namespace cairn::contracts {

namespace {

using Role = Field::Role;

std::string rule_of(const std::vector<std::string>& hidden, const std::vector<std::string>& atoms,
                    const std::vector<std::string>& facts = {}) {
  std::string text = hidden.empty() ? "" : "exists " + join(hidden, ", ") + ": ";
  std::string line = text;
  for (const std::string& atom : atoms) {
    constexpr size_t kWidth = 110;
    const bool breaks = &atom != atoms.data() && line.size() + atom.size() > kWidth;
    const std::string piece = (&atom == atoms.data() ? "" : breaks ? "\n       * " : " * ") + atom;
    text += piece;
    if (breaks) line.clear();
    line += piece;
  }
  for (const std::string& fact : facts) text += " && " + fact;
  return text;
}

std::string value_in(const Predicates::Details& details, size_t field) {
  return field < details.values.size() ? details.values[field] : "";
}

std::string or_any(const std::string& value) { return value.empty() ? "_" : value; }

/// What the rules of a predicate call the value of a field. Their own parameters have short names.
std::string variable_for(const Field& field) {
  const std::string name = identifier(field.name);
  return name == "x" || name == "member" || name == "final" || name == "stop" || name == "cells" ? name + "_" : name;
}

}  // namespace

std::string identifier(std::string_view name) {
  static const std::set<std::string_view> kTaken{"nil",    "NULL", "null",    "emp",   "false", "true",   "exists",
                                                 "pred",   "sat",  "import",  "prove", "frame", "abduce", "and",
                                                 "struct", "or",   "version", "not",   "_",     "bool"};
  std::string result(name);
  for (char& letter : result) letter = std::isalnum(static_cast<unsigned char>(letter)) != 0 ? letter : '_';
  return result.empty() || kTaken.contains(result) ? result + "_value" : result;
}

std::string Atom::text() const { return name + "(" + join(arguments, ", ") + ")"; }

std::string text_of(const LinearTerm& term, std::span<const std::string> names) {
  std::string text;
  const auto add = [&](int64_t factor, const std::string& name) {
    text += text.empty() ? (factor < 0 ? "-" : "") : factor < 0 ? " - " : " + ";
    const uint64_t size = factor < 0 ? -static_cast<uint64_t>(factor) : factor;
    text += name.empty() ? std::to_string(size) : size == 1 ? name : std::to_string(size) + " * " + name;
  };
  for (const bool is_positive : {true, false}) {
    for (const Monomial& monomial : term.monomials) {
      if ((monomial.coefficient > 0) == is_positive) add(monomial.coefficient, names[monomial.variable]);
    }
  }
  if (term.constant != 0 || text.empty()) add(term.constant, "");
  return text;
}

std::string text_of(const Constraint& constraint, std::span<const std::string> names) {
  LinearTerm left;
  LinearTerm right = LinearTerm::number(-constraint.term.constant);
  for (const Monomial& monomial : constraint.term.monomials)
    (monomial.coefficient > 0 ? left : right).add(monomial.variable, std::abs(monomial.coefficient));
  const char* relation = constraint.relation == Relation::equal      ? "=="
                         : constraint.relation == Relation::distinct ? "!="
                                                                     : "<=";
  if (left.is_constant()) {
    left.constant = -std::exchange(right.constant, 0);
    if (constraint.relation != Relation::at_most) std::swap(left, right);
  } else if (constraint.relation == Relation::at_most && right.constant == -1 && !right.is_constant()) {
    right.constant = 0;
    relation = "<";
  }
  return fmt::format("{} {} {}", text_of(left, names), relation, text_of(right, names));
}

bool Predicates::declare(const std::string& name) { return declared_.insert(name).second; }

void Predicates::define(const Atom& head, const std::vector<std::string>& rules) {
  Atom typed = head;
  for (size_t i = 0; i < head.arguments.size(); ++i) {
    if (head.are_integers[i]) typed.arguments[i] = "int " + head.arguments[i];
  }
  predicates_.emplace_back(head.name, "pred " + typed.text() + " =\n     " + join(rules, "\n  || ") + ";\n");
}

void Predicates::use_struct(const Variant& variant) {
  std::string& text = structs_[variant.struct_name];
  if (!text.empty()) return;
  text = "struct " + identifier(variant.struct_name) + " {\n";
  for (const Field& field : variant.fields)
    text += fmt::format("  {}{};\n", field.is_pointer ? "void *" : "int ", identifier(field.name));
  if (variant.tail) text += "  int " + identifier(variant.tail->name) + ";\n";
  if (variant.fields.empty() && !variant.tail) text += "  int content;\n";
  text += "};\n";
}

Atom Predicates::wrapped(const std::string& prefix, const Atom& atom, const std::string& alternative) {
  Atom result = atom;
  result.name = prefix + atom.name;
  static const std::set<std::string> kBundled{
      "optional_string",          "optional_callback",     "optional_buffer",      "borrowed_string",
      "optional_borrowed_string", "optional_const_string", "optional_const_buffer"};
  if (kBundled.contains(result.name) || !declare(result.name)) return result;
  Atom inner = atom;
  for (size_t i = 0; i < inner.arguments.size(); ++i) inner.arguments[i] = i == 0 ? "x" : fmt::format("a{}", i);
  Atom head = inner;
  head.name = result.name;
  define(head, {alternative + inner.text()});
  return result;
}

std::string Predicates::cell(uint32_t shape, const std::string& at, const std::vector<std::string>& values,
                             size_t variant) {
  const Variant& form = shapes_[shape].variants[variant];
  use_struct(form);
  std::vector<std::string> given;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!values[i].empty()) given.push_back("." + identifier(form.fields[i].name) + " = " + values[i]);
  }
  return fmt::format("{} |-> {}{{{}}}", at, identifier(form.struct_name), join(given, ", "));
}

Atom Predicates::bare_cell(uint32_t shape, const std::string& at) {
  const Shape& own = shapes_[shape];
  const std::string name = (own.is_recursive() ? own.node_name : own.name) + "_cell";
  if (declare(name)) define({name, {"x"}, {false}}, {cell(shape, "x", {})});
  return {name, {at}, {false}};
}

bool Predicates::is_plain(uint32_t shape) const {
  const Shape& own = shapes_[shape];
  return own.variants.size() == 1 && own.variants[0].facts.empty() && !own.has_payload() &&
         std::ranges::count(own.fields(), Role::callback, &Field::role) == 0;
}

std::string Predicates::node(uint32_t shape, const std::string& at, const Details& details) {
  return is_plain(shape) ? cell(shape, at, details.values) : node_call(shape, at, details).text();
}

Atom Predicates::node_call(uint32_t shape, const std::string& at, const Details& details) {
  const Shape& own = shapes_[shape];
  Atom call{own.is_recursive() ? own.node_name : own.name};
  Atom head;
  Details inner{.values = std::vector<std::string>(own.fields().size()), .member_field = details.member_field};
  const auto add = [&](const std::string& given, const std::string& name, bool is_integer) {
    call.add(or_any(given), is_integer);
    head.add(name, is_integer);
    return name;
  };
  add(at, "x", false);
  for (size_t i = 0; i < own.fields().size(); ++i) {
    const Field& field = own.fields()[i];
    if ((field.role == Role::link && field.repeats == 1) || field.role == Role::back || field.is_measure)
      inner.values[i] = add(value_in(details, i), variable_for(field), field.is_measure);
  }
  if (!details.length.empty()) {
    call.name += "_of_size";
    inner.length = add(details.length, "cells", true);
  }
  if (!details.member.empty()) {
    const bool is_only = std::ranges::count(own.fields(), Role::structure, &Field::role) == 1;
    call.name += is_only ? "_with" : "_with_" + identifier(own.fields()[details.member_field].name);
    inner.member = add(details.member, "member", false);
  }
  if (!declare(call.name)) return call;
  head.name = call.name;
  std::vector<std::string> rules;
  rules.reserve(own.variants.size());
  for (size_t variant = 0; variant < own.variants.size(); ++variant) rules.push_back(node_rule(shape, variant, inner));
  define(head, rules);
  return call;
}

std::string Predicates::node_rule(uint32_t shape, size_t variant, const Details& own) {
  const Variant& form = shapes_[shape].variants[variant];
  std::vector<std::string> names(form.fields.size());
  std::vector<std::string> hidden;
  std::vector<bool> is_named(names.size());
  const auto mention = [&](const LinearTerm& term) {
    for (const Monomial& monomial : term.monomials) is_named[monomial.variable] = true;
  };
  const auto look_at = [&](const Field& field) {
    for (const LinearTerm& term : {field.bytes, field.used, field.zero_at.value_or(LinearTerm())}) mention(term);
    if (field.counter != kNone) is_named[field.counter] = true;
  };
  for (const Constraint& fact : form.facts) mention(fact.term);
  std::ranges::for_each(form.fields, look_at);
  if (form.tail) look_at(*form.tail);
  for (size_t i = 0; i < names.size(); ++i) {
    const Field& field = form.fields[i];
    names[i] = form.entry == 0 ? value_in(own, i) : "";
    const bool is_needed = is_named[i] || (field.role >= Role::last && field.role != Role::array);
    if (!names[i].empty() || !is_needed) continue;
    names[i] = variable_for(field);
    hidden.push_back((field.is_pointer ? "" : "int ") + names[i]);
  }
  const std::string base = form.entry == 0 ? "x" : "header";
  const auto address_of = [&](const Field& field) {
    return fmt::format("&{}->{}::{}", base, identifier(form.struct_name), identifier(field.name));
  };
  std::vector<std::string> values = names;
  for (size_t i = 0; i < names.size(); ++i) {
    if (form.fields[i].unit > 1) values[i] = fmt::format("{} * {}", form.fields[i].unit, names[i]);
  }
  std::vector<std::string> atoms{cell(shape, base, values, variant)};
  std::vector<std::string> facts;
  for (size_t i = 0; i < names.size(); ++i) {
    const Field& field = form.fields[i];
    if (field.role == Role::structure) {
      atoms.push_back(owned_structure(form, i, own, names));
    } else if (field.role == Role::array) {
      if (!field.elements.empty())
        atoms.push_back(elements(field, address_of(field), text_of(field.used, names)).text());
    } else if (field.role >= Role::callback) {
      atoms.push_back(payload(field, names[i], names));
    } else if (field.role == Role::link && field.repeats > 1) {
      const Field link{.name = field.name, .role = Role::structure, .is_optional = true, .shape = shape};
      atoms.push_back(elements({.elements = {link}}, address_of(field), std::to_string(field.repeats)).text());
    }
  }
  if (form.tail) {
    if (form.entry != 0) hidden.insert(hidden.begin(), base);
    if (form.entry != 0) atoms.push_back("x == " + address_of(*form.tail));
    const std::string bytes = text_of(form.tail->bytes, names);
    atoms.push_back(form.tail->zero_at
                        ? fmt::format("terminated_tail({}, {}, {})", base, bytes, text_of(*form.tail->zero_at, names))
                        : fmt::format("tail({}, {})", base, bytes));
    if (!own.length.empty()) facts.push_back(fmt::format("{} == {}", own.length, bytes));
  }
  for (const Constraint& fact : form.facts) facts.push_back(text_of(fact, names));
  return rule_of(hidden, atoms, facts);
}

std::string Predicates::owned_structure(const Variant& variant, size_t number, const Details& own,
                                        const std::vector<std::string>& names) {
  const Field& field = variant.fields[number];
  const Shape& inner = shapes_[field.shape];
  Details details{.values = std::vector<std::string>(inner.fields().size())};
  if (field.counter != kNone) details.length = names[field.counter];
  if (own.member_field == number) details.member = own.member;
  if (field.last != kNone) details.last = names[field.last];
  const auto with_top = [&](Top top, const std::string& root, Details given) {
    if (top == Top::last && given.last.empty()) given.last = "final";
    if (inner.back != kNone) given.values[inner.back] = top == Top::owner ? "x" : top == Top::last ? given.last : "nil";
    return structure(field.shape, root, given);
  };
  Atom call;
  if (field.tops.size() == 1 && (field.tops[0] != Top::last || field.last != kNone)) {
    call = with_top(field.tops[0], names[number], details);
  } else {
    call = {fmt::format("{}_{}{}{}", inner.name, identifier(field.name), field.tops.size() > 1 ? "_of_any_top" : "",
                        details.member.empty() ? "" : "_with")};
    Atom head = call;
    call.add(names[number]);
    head.add("first");
    for (const auto& [value, name] : {std::pair(&details.length, "cells"), std::pair(&details.member, "member")}) {
      if (value->empty()) continue;
      call.add(*value, value == &details.length);
      head.add(*value = name, value == &details.length);
    }
    std::vector<std::string> rules;
    for (const Top top : declare(call.name) ? field.tops : std::vector<Top>())
      rules.push_back((top == Top::last ? "exists final: " : "") + with_top(top, "first", details).text());
    if (!rules.empty()) define(head, rules);
  }
  if (field.is_borrowed) call = wrapped("borrowed_", call, "");
  const bool has_empty_case = inner.is_recursive() && !inner.is_ring;
  if (has_empty_case && !field.is_optional) return names[number] + " != nil * " + call.text();
  return (field.is_optional && !has_empty_case ? optional(call) : call).text();
}

Atom Predicates::structure(uint32_t shape, const std::string& root, const Details& details) {
  const Shape& own = shapes_[shape];
  if (!own.is_recursive()) return node_call(shape, root, details);
  if (!own.is_ring || !details.end.empty()) return spine(shape, root, details);
  Atom call{own.name, {root}, {false}};
  Atom head{"", {"x"}, {false}};
  Details rest{.values = std::vector<std::string>(own.fields().size()), .end = "x"};
  if (!details.length.empty()) {
    call.name += "_length";
    call.add(details.length, true);
    head.add("cells", true);
    rest.length = "cells - 1";
  }
  if (!details.member.empty()) {
    call.name += "_with";
    call.add(details.member);
    head.add(rest.member = "member");
  }
  if (!declare(call.name)) return call;
  head.name = call.name;
  Details first{.values = rest.values};
  std::vector<std::string> hidden{first.values[own.links[0]] = variable_for(own.fields()[own.links[0]])};
  if (own.back != kNone) {
    hidden.push_back(first.values[own.back] = rest.last = "final");
    rest.values[own.back] = "x";
  }
  define(head, {rule_of(hidden, {node(shape, "x", first), spine(shape, hidden[0], rest).text()})});
  return call;
}

Atom Predicates::spine(uint32_t shape, const std::string& root, const Details& details) {
  const Shape& own = shapes_[shape];
  Atom call{own.name};
  Atom head;
  Details inner{.values = std::vector<std::string>(own.fields().size())};
  const auto add = [&](const std::string& given, const std::string& name, const char* suffix) {
    call.name += suffix;
    call.add(or_any(given), name == "cells");
    head.add(name, name == "cells");
    return name;
  };
  add(root, "x", "");
  if (own.back != kNone)
    inner.values[own.back] = add(value_in(details, own.back), variable_for(own.fields()[own.back]), "");
  if (!details.last.empty()) inner.last = add(details.last, "final", details.end.empty() ? "_to" : "");
  if (!details.end.empty()) inner.end = add(details.end, "stop", "_segment");
  if (!details.length.empty()) inner.length = add(details.length, "cells", "_length");
  if (!details.member.empty()) inner.member = add(details.member, "member", "_with");
  inner.member_field = details.member_field;
  head.name = call.name;
  if (declare(call.name)) define(head, spine_rules(shape, inner));
  return call;
}

std::vector<std::string> Predicates::spine_rules(uint32_t shape, const Details& own) {
  const Shape& form = shapes_[shape];
  const std::string before = form.back != kNone ? own.values[form.back] : "";
  std::vector<uint32_t> links = form.links;
  std::erase_if(links, [&](uint32_t link) { return form.fields()[link].repeats > 1; });
  const bool is_open = own.last.empty() || !own.end.empty();
  std::vector<std::string> rules;
  if (own.member.empty()) {
    std::vector<std::string> facts{"x == " + (own.end.empty() ? "nil" : own.end)};
    if (!own.last.empty()) facts.push_back(own.last + " == " + (own.end.empty() ? "nil" : before));
    if (!own.length.empty()) facts.push_back(own.length + " == 0");
    rules.push_back(join(facts, " && "));
  }
  // `holder` is the link below which the member lies; it is this cell if that is beyond them all.
  const auto add_rule = [&](size_t holder, bool is_last) {
    Details first{.values = own.values};
    std::vector<std::string> hidden;
    std::vector<std::string> atoms;
    std::vector<std::string> lengths{"1"};
    for (size_t i = 0; i < links.size(); ++i) {
      const std::string child = first.values[links[i]] = is_last ? "nil" : variable_for(form.fields()[links[i]]);
      if (is_last) continue;
      hidden.push_back(child);
      Details rest = own;
      if (form.back != kNone) rest.values[form.back] = "x";
      if (i != holder) rest.member.clear();
      if (!own.length.empty()) lengths.push_back(rest.length = "below_" + child);
      if (!own.length.empty()) hidden.push_back("int " + rest.length);
      if (!is_open) atoms.push_back(child + " != nil");
      atoms.push_back(spine(shape, child, rest).text());
    }
    atoms.insert(atoms.begin(), node(shape, "x", first));
    if (is_last) atoms.push_back(own.last + " == x");
    if (!own.member.empty() && holder == links.size()) atoms.push_back(own.member + " == x");
    rules.push_back(rule_of(
        hidden, atoms,
        own.length.empty() ? std::vector<std::string>() : std::vector{own.length + " == " + join(lengths, " + ")}));
  };
  if (!is_open) add_rule(links.size(), true);
  for (size_t holder = own.member.empty() ? links.size() : 0; holder <= links.size(); ++holder) add_rule(holder, false);
  return rules;
}

Atom Predicates::elements(const Field& field, const std::string& at, const std::string& number) {
  std::vector<std::string> names;
  std::vector<std::string> atoms;
  std::vector<std::string> hidden;
  for (const Field& member : field.elements) {
    hidden.push_back(field.elements.size() == 1 ? "item" : variable_for(member));
    Atom call{"string", {hidden.back()}, {false}};
    bool may_be_empty = false;
    if (member.role == Role::structure) {
      const Shape& inner = shapes_[member.shape];
      Details details{.values = std::vector<std::string>(inner.fields().size())};
      if (inner.back != kNone) details.values[inner.back] = "nil";
      call = structure(member.shape, hidden.back(), details);
      may_be_empty = inner.is_recursive();
    }
    if (member.is_borrowed) call = wrapped("borrowed_", call, "");
    if (member.is_optional && !may_be_empty) call = optional(call);
    names.push_back(call.name);
    atoms.push_back(call.text());
  }
  const std::string name = "array_of_" + join(names, "_and_");
  if (!declare(name)) return {name, {at, number}, {false, true}};
  std::string element = "element";
  if (hidden.size() > 1) {
    element = name + "_element";
    structs_[element] =
        fmt::format("struct {} {{\n  void *{};\n  void *rest;\n}};\n", element, join(hidden, ";\n  void *"));
  }
  hidden.emplace_back("rest");
  atoms.insert(atoms.begin(), fmt::format("x |-> {}{{{}}}", element, join(hidden, ", ")));
  atoms.push_back(name + "(rest, cells - 1)");
  define({name, {"x", "cells"}, {false, true}}, {"cells <= 0", rule_of(hidden, atoms, {"cells > 0"})});
  return {name, {at, number}, {false, true}};
}

std::string Predicates::payload(const Field& field, const std::string& at, std::span<const std::string> names,
                                bool is_constant) {
  Atom call{field.role == Role::callback ? "callback" : field.role == Role::text ? "string" : "buffer", {at}, {false}};
  if (field.is_item || field.is_destructor) {
    call.name = field.is_destructor ? "item_destructor" : field.role == Role::callback ? "item_callback" : "item";
    return (field.is_optional ? optional(call) : call).text();
  }
  if (field.provider != Provider::client)
    call.name = field.provider == Provider::module ? "own_function" : "own_function_or_callback";
  if (field.role == Role::text && !field.bytes.is_constant()) {
    call.name = "string_of_size";
    call.add(text_of(field.bytes, names), true);
  }
  if (field.role == Role::buffer && !field.elements.empty()) {
    const Atom used = elements(field, "x", "used");
    call.name = "buffer_with_" + used.name;
    if (declare(call.name))
      define(
          {call.name, {"x", "bytes", "used"}, {false, true, true}},
          {fmt::format("exists first: x |-> block{{.size = bytes, .elements = first}} * {}(first, used)", used.name)});
  }
  if (field.role == Role::buffer) call.add(text_of(field.bytes, names), true);
  if (field.role == Role::buffer && !field.elements.empty()) {
    call.add(text_of(field.used, names), true);
  } else if (field.counts_bits) {
    call.name = "bit_buffer";
    call.add(std::to_string(field.stride), true);
  } else if (field.zero_at) {
    call.name = "terminated_buffer";
    call.add(text_of(*field.zero_at, names), true);
  }
  if (field.is_borrowed) call = wrapped("borrowed_", call, "");
  if (is_constant && (call.name == "string" || call.name == "buffer" || call.name == "string_of_size"))
    call.name.insert(0, "const_");
  return (field.is_optional ? optional(call) : call).text();
}

std::string Predicates::definitions_for(const std::string& text, const std::string& earlier) const {
  std::string used = text;
  const auto is_named = [&](const std::string& name, char bracket) {
    for (size_t at = 0; (at = used.find(name + bracket, at)) != std::string::npos; ++at) {
      if (at == 0 || used[at - 1] == ' ') return true;
    }
    return false;
  };
  std::vector<bool> is_used(predicates_.size());
  for (bool changed = true; std::exchange(changed, false);) {
    for (size_t i = 0; i < predicates_.size(); ++i) {
      if (is_used[i] || !is_named(predicates_[i].first, '(')) continue;
      used += predicates_[i].second;
      changed = is_used[i] = true;
    }
  }
  std::string definitions;
  const auto add = [&](bool is_needed, const std::string& definition) {
    if (is_needed && earlier.find(definition) == std::string::npos) definitions += definition + "\n";
  };
  for (const auto& [name, declaration] : structs_) add(is_named(identifier(name), '{'), declaration);
  for (size_t i = 0; i < predicates_.size(); ++i) add(is_used[i], predicates_[i].second);
  return definitions;
}

}  // namespace cairn::contracts
