#include "contracts/language/contract_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "support/text.hpp"

namespace cairn::contracts {

namespace {

/// A case in words, before the like ones are merged.
struct Wording {
  struct Part {
    Var at;
    std::string text;
    std::string optional;  ///< the same, or else nil; empty if that cannot be said
    bool operator==(const Part& other) const { return at == other.at && text == other.text; }
  };
  std::vector<Part> parts;
  std::vector<std::string> facts;
  std::set<Var> variables;
};

class ContractWriter {
 public:
  ContractWriter(const Contract& contract, const Shapes& shapes, Predicates& predicates, bool is_brief)
      : contract_(contract), shapes_(shapes), predicates_(predicates), is_shown_(contract.variables.size(), true) {
    for (const Variable& variable : contract.variables) {
      std::string name = identifier(variable.name);
      while (std::ranges::count(names_, name) > 0) name += '_';
      names_.push_back(std::move(name));
    }
    hide_idle_ghosts(is_brief);
  }

  ContractText write(std::string_view suffix) {
    const std::vector<Wording> before = words_for(contract_.before, false);
    const std::vector<Wording> after = words_for(contract_.after, true);
    std::set<Var> shared;
    for (const Wording& wording : after) shared.insert(wording.variables.begin(), wording.variables.end());
    std::vector<std::string> parameters;
    std::vector<std::string> results;
    for (Var variable = 1; variable < count(names_); ++variable) {
      const Variable::Kind kind = contract_.variables[variable].kind;
      const auto has_it = [&](const Wording& wording) { return wording.variables.contains(variable); };
      const bool is_used = shared.contains(variable) || std::ranges::any_of(before, has_it);
      is_free_.push_back(kind == Variable::Kind::parameter || kind == Variable::Kind::result ||
                         (kind == Variable::Kind::global && is_used) ||
                         (kind == Variable::Kind::ghost && shared.contains(variable)));
      if (is_free_.back()) (kind == Variable::Kind::result ? results : parameters).push_back(declaration(variable));
    }
    ContractText text{formula(before, " || "), formula(after, " || ")};
    const std::string name = identifier(contract_.function);
    text.predicates = fmt::format("pred {}_requires{}({}) =\n     {};\n", name, suffix, join(parameters, ", "),
                                  formula(before, "\n  || "));
    parameters.insert(parameters.end(), results.begin(), results.end());
    text.predicates += fmt::format("pred {}_ensures{}({}) =\n     {};\n", name, suffix, join(parameters, ", "),
                                   formula(after, "\n  || "));
    return text;
  }

 private:
  /// Whether the term is the ghost that this field of this cell has at the start.
  bool is_at_home(const Claim& claim, size_t field) const {
    const auto is_same = [&](const Claim& old) {
      return old.kind == Claim::Kind::cell && old.at == claim.at && old.value(field) == claim.value(field);
    };
    return claim.kind == Claim::Kind::cell && claim.value(field) && claim.value(field)->is_variable() &&
           std::ranges::any_of(contract_.before,
                               [&](const Case& one) { return std::ranges::any_of(one.claims, is_same); });
  }

  /// In a brief text a field that keeps its value is left out, unless something else has that value too.
  void hide_idle_ghosts(bool is_brief) {
    std::vector<bool> is_used(names_.size());
    const auto use = [&](const LinearTerm& term) {
      for (const Monomial& monomial : term.monomials) is_used[monomial.variable] = true;
    };
    for (const std::vector<Case>* cases : {&contract_.before, &contract_.after}) {
      for (const Case& one : *cases) {
        std::set<Var> named;  // A second field with the same ghost is equal to the first.
        for (const Claim& claim : one.claims) {
          for (size_t i = 0; i < claim.values.size(); ++i) {
            const bool is_old = cases == &contract_.before && claim.values[i] && claim.values[i]->is_variable() &&
                                named.insert(claim.values[i]->monomials[0].variable).second;
            if (claim.values[i] && !is_old && !(is_brief && is_at_home(claim, i))) use(*claim.values[i]);
          }
          if (claim.length && cases == &contract_.after) use(*claim.length);
          for (const LinearTerm& term : {claim.payload.bytes, claim.payload.used, LinearTerm::of(claim.at)}) use(term);
        }
        for (const auto& [variable, term] : one.equal) use(LinearTerm(term).add(variable, 1));
        for (const auto& [variable, term] : one.distinct) use(LinearTerm(term).add(variable, 1));
        for (const Constraint& constraint : one.arithmetic) use(constraint.term);
      }
    }
    for (Var variable = 1; variable < count(names_); ++variable)
      is_shown_[variable] = contract_.variables[variable].kind != Variable::Kind::ghost || is_used[variable];
  }

  std::string declaration(Var variable) const {
    return (contract_.variables[variable].is_pointer ? "" : "int ") + names_[variable];
  }

  std::string term(const LinearTerm& value, bool is_pointer, const Case& one, Wording& wording) const {
    for (const Monomial& monomial : value.monomials) wording.variables.insert(monomial.variable);
    if (!is_pointer || value.is_variable()) return text_of(value, names_);
    if (value.is_constant()) return "nil";
    const Var base = value.monomials[0].variable;
    for (const Claim& claim : one.claims) {
      if (claim.at != base || claim.shape == kNone) continue;
      const Variant& variant = shapes_[claim.shape].variants[0];
      if (const auto field = std::ranges::find(variant.fields, value.constant, &Field::offset);
          field != variant.fields.end())
        return fmt::format("&{}->{}::{}", names_[base], identifier(variant.struct_name), identifier(field->name));
    }
    return "_";
  }

  Predicates::Details details_of(const Claim& claim, bool is_after, const Case& one, Wording& wording) const {
    const std::vector<Field>& fields = shapes_[claim.shape].fields();
    Predicates::Details details{.values = std::vector<std::string>(fields.size()), .member_field = claim.member_field};
    const auto is_hidden = [&](const LinearTerm& value) {
      return value.is_variable() && !is_shown_[value.monomials[0].variable];
    };
    const auto is_old_cell = [&](const Case& old) {
      return std::ranges::any_of(
          old.claims, [&](const Claim& other) { return other.at == claim.at && other.kind == Claim::Kind::cell; });
    };
    const bool keeps_fields =
        is_after && claim.kind == Claim::Kind::cell && std::ranges::any_of(contract_.before, is_old_cell);
    for (size_t i = 0; i < fields.size(); ++i) {
      const std::optional<LinearTerm>& value = claim.value(i);
      if (value && !is_hidden(*value)) details.values[i] = term(*value, fields[i].is_pointer, one, wording);
      if (!value && keeps_fields) details.values[i] = "_";
    }
    if (claim.length && !is_hidden(*claim.length)) details.length = term(*claim.length, false, one, wording);
    if (claim.member != 0) details.member = term(LinearTerm::of(claim.member), true, one, wording);
    return details;
  }

  /// A claim that may be nil and has no predicate for that is left to the caller to split.
  Wording::Part part_for(const Claim& claim, bool is_after, const Case& one, Wording& wording) {
    if (claim.kind == Claim::Kind::memory) return {0, "other_blocks()"};
    const std::string at = term(LinearTerm::of(claim.at), true, one, wording);
    if (claim.kind == Claim::Kind::payload) {
      term(LinearTerm(claim.payload.bytes).add(claim.payload.used), false, one, wording);
      Field field = claim.payload;
      field.is_optional = false;
      const std::string plain = predicates_.payload(field, at, names_, claim.is_constant);
      field.is_optional = true;
      return {claim.at, plain, may_be_nil(claim.at) ? predicates_.payload(field, at, names_, claim.is_constant) : ""};
    }
    const Predicates::Details details = details_of(claim, is_after, one, wording);
    const Shape& shape = shapes_[claim.shape];
    const bool says_nothing = std::ranges::all_of(details.values, &std::string::empty);
    const auto or_nil = [&](const auto& make) {
      return may_be_nil(claim.at) ? predicates_.optional(make()).text() : "";
    };
    if (claim.kind == Claim::Kind::structure && (claim.member_field == kNone || !shape.is_recursive())) {
      Atom call = predicates_.structure(claim.shape, at, details);
      if (!shape.is_recursive() || shape.is_ring || claim.member != 0)
        return {claim.at, call.text(), or_nil([&] { return call; })};
      return {claim.at, at + " != nil * " + call.text(), call.text()};
    }
    if (claim.kind == Claim::Kind::cell)
      return {claim.at, predicates_.cell(claim.shape, at, details.values),
              says_nothing ? or_nil([&] { return predicates_.bare_cell(claim.shape, at); }) : ""};
    return {claim.at, predicates_.node(claim.shape, at, details),
            or_nil([&] { return predicates_.node_call(claim.shape, at, details); })};
  }

  bool may_be_nil(Var variable) const {
    const auto allows = [&](const Case& one) {
      return std::ranges::count(one.equal, std::pair(variable, LinearTerm())) > 0 ||
             std::ranges::any_of(one.claims,
                                 [&](const Claim& claim) { return claim.at == variable && claim.is_optional; });
    };
    return std::ranges::any_of(contract_.before, allows) || std::ranges::any_of(contract_.after, allows);
  }

  std::vector<Wording> words_for(const std::vector<Case>& cases, bool is_after) {
    std::vector<Wording> all;
    for (const Case& one : cases) {
      std::vector<Wording> forms(1);
      for (const auto& [variable, value] : one.equal) {
        const bool is_pointer = contract_.variables[variable].is_pointer;
        const std::string right = term(value, is_pointer, one, forms[0]);
        forms[0].variables.insert(variable);
        if (right != "_") forms[0].parts.push_back({variable, names_[variable] + " == " + right});
      }
      for (const auto& [variable, value] : one.distinct) {
        forms[0].variables.insert(variable);
        forms[0].facts.push_back(names_[variable] + " != " + term(value, true, one, forms[0]));
      }
      for (const Constraint& constraint : one.arithmetic) {
        term(constraint.term, false, one, forms[0]);
        forms[0].facts.push_back(text_of(constraint, names_));
      }
      for (const Claim& claim : one.claims) {
        for (size_t i = 0, known = forms.size(); i < known; ++i) {
          Wording::Part part = part_for(claim, is_after, one, forms[i]);
          if (claim.is_optional && part.optional.empty()) {
            forms.push_back(forms[i]);
            forms.back().parts.push_back(nil_part(claim.at));
          }
          if (claim.is_optional && !part.optional.empty()) part.text = part.optional;
          forms[i].parts.push_back(std::move(part));
        }
      }
      all.insert(all.end(), forms.begin(), forms.end());
    }
    for (Wording& wording : all) std::ranges::stable_sort(wording.parts, {}, &Wording::Part::at);
    while (merge_two(all)) {
    }
    return all;
  }

  Wording::Part nil_part(Var variable) const { return {variable, names_[variable] + " == nil"}; }

  /// Whether each part of `narrow` is that of `wide`, or one of its two alternatives, or says that a pointer is nil of
  /// which `wide` says nothing.
  bool includes(const Wording& wide, Wording narrow) const {
    std::erase_if(narrow.parts, [&](const Wording::Part& part) {
      return part == nil_part(part.at) && std::ranges::count(wide.parts, part.at, &Wording::Part::at) == 0;
    });
    const auto covers = [&](const Wording::Part& a, const Wording::Part& b) {
      return a == b || (a.at == b.at && a.text == a.optional && (b == nil_part(b.at) || b.optional == a.text));
    };
    return std::ranges::equal(wide.parts, narrow.parts, covers) &&
           std::ranges::all_of(wide.facts,
                               [&](const std::string& fact) { return std::ranges::count(narrow.facts, fact) > 0; });
  }

  /// Drops a case that another includes, or makes one of two that differ only in whether a pointer is nil.
  bool merge_two(std::vector<Wording>& all) const {
    for (size_t kept = 0; kept < all.size(); ++kept) {
      for (size_t other = 0; other < all.size(); ++other) {
        if (other == kept) continue;
        Wording wider = all[kept];
        for (size_t i = 0; wider.facts == all[other].facts && i < std::min(wider.parts.size(), all[other].parts.size());
             ++i) {
          Wording::Part& part = wider.parts[i];
          if (part == all[other].parts[i]) continue;
          if (part.optional.empty() || !(all[other].parts[i] == nil_part(part.at))) break;
          part.text = part.optional;
          if (!std::ranges::equal(wider.parts | std::views::drop(i + 1), all[other].parts | std::views::drop(i + 1)))
            wider = all[kept];
          break;
        }
        if (!includes(wider, all[other])) continue;
        all[kept] = std::move(wider);
        all.erase(all.begin() + static_cast<ptrdiff_t>(other));
        return true;
      }
    }
    return false;
  }

  std::string formula(const std::vector<Wording>& cases, const char* separator) const {
    std::vector<std::string> texts;
    for (const Wording& wording : cases) {
      std::vector<std::string> hidden;
      for (const Var variable : wording.variables) {
        if (!is_free_[variable - 1]) hidden.push_back(declaration(variable));
      }
      std::vector<std::string> parts;
      parts.reserve(wording.parts.size());
      for (const Wording::Part& part : wording.parts) parts.push_back(part.text);
      // After a comparison of integers, `*` could be a product.
      std::ranges::stable_partition(parts,
                                    [](const std::string& part) { return part.find(" == ") == std::string::npos; });
      std::string text;
      for (const std::string& part : parts)
        text += (text.empty() ? "" : part.find(" == ") == std::string::npos ? " * " : " && ") + part;
      for (const std::string& fact : wording.facts) text += (text.empty() ? "" : " && ") + fact;
      texts.push_back((hidden.empty() ? "" : "exists " + join(hidden, ", ") + ": ") + (text.empty() ? "emp" : text));
    }
    return texts.empty() ? "false" : join(texts, separator);
  }

  const Contract& contract_;
  const Shapes& shapes_;
  Predicates& predicates_;
  std::vector<std::string> names_;
  std::vector<bool> is_shown_;
  std::vector<bool> is_free_;  ///< from variable 1 on
};

/// A ghost says which cases of the postcondition go with which of the precondition.
Contract with_situations(Contract contract) {
  if (contract.before.size() < 2 || contract.before[0].situation == kNone) return contract;
  std::string name = "situation";
  while (std::ranges::count(contract.variables, name, &Variable::name) > 0) name += '_';
  const LinearTerm ghost = LinearTerm::of(contract.variable({name, Variable::Kind::ghost, false, {}}));
  for (std::vector<Case>* cases : {&contract.before, &contract.after}) {
    for (Case& one : *cases) one.arithmetic.push_back(Constraint::equal(ghost, LinearTerm::number(one.situation + 1)));
  }
  return contract;
}

std::string_view heading_for(Supplement supplement) {
  switch (supplement) {
    case Supplement::owning: return "for callers who put blocks of their own into the structures";
    case Supplement::freeing: return "for structures that have a destructor for those blocks";
    case Supplement::cells: return "cell by cell, for callers who hold pointers into the structures";
    default: return "cell by cell, where they call the destructor";
  }
}

}  // namespace

ContractText text_of(const Contract& contract, const Shapes& shapes, Predicates& predicates, Supplement supplement) {
  const std::string_view suffix = suffix_of(supplement);
  predicates.turn_to(shapes);
  ContractText text = ContractWriter(contract, shapes, predicates, true).write(suffix);
  text.predicates = ContractWriter(with_situations(contract), shapes, predicates, false).write(suffix).predicates;
  return text;
}

std::string file_of_contracts(const Predicates& predicates,
                              const std::map<Supplement, std::vector<std::string>>& contracts) {
  std::string file = "version 1;\nimport <memory>;\n\n";
  for (const auto& [supplement, texts] : contracts) {
    if (supplement != Supplement::none)
      file += fmt::format("\n// The same functions, {}.\n\n", heading_for(supplement));
    const std::string section = join(texts, "\n");
    file += predicates.definitions_for(section, file) + section;
  }
  return file;
}

}  // namespace cairn::contracts
