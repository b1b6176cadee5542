#include <charconv>
#include <utility>

#include "support/ids.hpp"
#include "viper/syntax/parser.hpp"

namespace cairn::viper {

void Parser::declaration(std::vector<Import>& imports) {
  const Annotations given = annotations();
  const Place start = tokens_.here();
  if (tokens_.at("import")) {
    imports.push_back(import());
  } else if (tokens_.at("define")) {
    program_.macros.push_back(macro());
  } else if (tokens_.accept("field")) {
    do {
      Member& field = member(Member::Sort::field, tokens_.here());
      field.results = {result_variable()};
    } while (tokens_.accept(","));
  } else if (tokens_.accept("function")) {
    callable(Member::Sort::function, start, given);
  } else if (tokens_.accept("predicate")) {
    callable(Member::Sort::predicate, start, given);
  } else if (tokens_.accept("method")) {
    callable(Member::Sort::method, start, given);
  } else if (tokens_.accept("domain")) {
    domain(start);
  } else if (tokens_.accept("adt")) {
    algebraic_type(start);
  } else if (!tokens_.accept(";")) {
    tokens_.fail_expected("a declaration");
  }
}

Parser::Annotations Parser::annotations() {
  Annotations given;
  while (tokens_.accept("@")) {
    const Place start = tokens_.here();
    do tokens_.expect(tokens_.at(Class::keyword) ? Class::keyword : Class::name, "the name of an annotation");
    while (tokens_.accept("."));
    const std::string_view key = tokens_.since(start).text;
    given.opaque = given.opaque || key == "opaque";
    given.reveal = given.reveal || key == "reveal";
    tokens_.expect("(");
    each_until(")", [&] {
      const std::string_view value = tokens_.expect(Class::string, "a string");
      if (key == "weight") std::from_chars(value.data(), value.data() + value.size(), given.weight);
    });
  }
  return given;
}

Import Parser::import() {
  const Place start = tokens_.here();
  tokens_.expect("import");
  if (!tokens_.accept("<")) {
    const std::string_view path = tokens_.expect(Class::string, "a path in quotes or angle brackets");
    return {tokens_.since(start), path, false};
  }
  const Place first = tokens_.here();
  while (!tokens_.at(">") && !tokens_.peek().starts_line) tokens_.next();
  const std::string_view path = tokens_.since(first).text;
  tokens_.expect(">");
  return {tokens_.since(start), path, true};
}

Node* Parser::macro() {
  const Place start = tokens_.here();
  if (!macros_allowed_) start.fail("a macro cannot be defined inside a macro or a proof script");
  tokens_.expect("define");
  const std::string_view word = name();
  // Brackets after the name may also be those of the body.
  size_t ahead = 1;
  while (tokens_.peek(ahead).sort == Class::name || tokens_.peek(ahead).text == ",") ++ahead;
  const bool adjacent = tokens_.peek().text.data() == word.data() + word.size();
  const Tokens::Token& after = tokens_.peek(ahead + 1);
  const bool has_parameters = tokens_.at("(") && tokens_.peek(ahead).text == ")" &&
                              (adjacent || ahead != 2 || !after.starts_line || after.text == "{" || after.text == "(");
  Node* parameters = nullptr;
  if (has_parameters) {
    tokens_.next();
    parameters = make(Kind::list, start, list_until(")", [&] { return named(Kind::name); }));
  }
  macros_allowed_ = false;
  Nodes children{tokens_.at("{") ? block() : expression()};
  macros_allowed_ = true;
  if (has_parameters) children.push_back(parameters);
  return make(Kind::macro, start, std::move(children), word);
}

Member& Parser::member(Member::Sort sort, const Place& start) {
  const std::string_view word = name();
  return program_.members.emplace_back(
      Member{.sort = sort, .number = count(program_.members), .place = tokens_.since(start), .name = word});
}

Node* Parser::result_variable() {
  tokens_.expect(":");
  Node* written = type();
  Node* result = program_.make(Kind::variable, written->place, {}, "result");
  result->written = written;
  return result;
}

void Parser::callable(Member::Sort sort, const Place& start, const Annotations& given) {
  Member& declared = member(sort, start);
  declared.opaque = given.opaque;
  const auto formals = [&] {
    tokens_.expect("(");
    return list_until(")", [&] { return variable(); });
  };
  declared.parameters = formals();
  if (sort == Member::Sort::function) declared.results = {result_variable()};
  if (sort == Member::Sort::method && tokens_.accept("returns")) declared.results = formals();
  while (sort != Member::Sort::predicate) {
    // An annotation here belongs to a clause if one follows, and otherwise to the next member.
    size_t ahead = 0;
    while (tokens_.peek(ahead).text == "@") ahead = tokens_.after_brackets(ahead);
    const std::string_view word = tokens_.peek(ahead).text;
    if (word != "requires" && word != "ensures" && word != "decreases") break;
    annotations();
    if (word == "decreases") {
      declared.measures.push_back(measure());
    } else {
      tokens_.next();
      (word == "requires" ? declared.preconditions : declared.postconditions).push_back(expression());
    }
    tokens_.accept(";");
  }
  if (sort == Member::Sort::method) {
    if (tokens_.at("{")) declared.body = block();
  } else if (tokens_.accept("{")) {
    declared.body = expression();
    tokens_.expect("}");
  }
}

Node* Parser::measure() {
  const Place start = tokens_.here();
  tokens_.expect("decreases");
  Nodes tuple;
  std::string_view form;
  const auto at_any = [&](const auto&... words) { return (tokens_.at(std::string_view(words)) || ...); };
  if (at_any("*", "_")) {
    form = tokens_.next();
  } else if (!tokens_.at(Class::end) &&
             !at_any("if", "requires", "ensures", "invariant", "decreases", "{", ";", "@", "function", "method",
                     "predicate", "field", "define", "import", "adt") &&
             !(tokens_.at("domain") && tokens_.peek(1).text != "(")) {
    do tuple.push_back(expression());
    while (tokens_.accept(","));
  }
  Node* condition = form != "*" && tokens_.accept("if") ? expression() : make(Kind::boolean, start, {}, "true");
  return make(Kind::decreases, start, {make(Kind::list, start, std::move(tuple)), condition}, form);
}

Domain& Parser::domain_head(const Place& start) {
  Domain& declared = program_.domains.emplace_back();
  declared.name = name();
  declared.place = tokens_.since(start);
  if (tokens_.accept("[")) each_until("]", [&] { declared.parameters.push_back(name()); });
  return declared;
}

void Parser::domain(const Place& start) {
  Domain& declared = domain_head(start);
  if (tokens_.accept("interpretation")) {
    tokens_.expect("(");
    each_until(")", [&] {
      const std::string_view back_end = name();
      tokens_.expect(":");
      declared.interpretations[back_end] = tokens_.expect(Class::string, "a string");
    });
  }
  tokens_.expect("{");
  while (!tokens_.accept("}"))
    read_part([&] { domain_part(declared); }, &Parser::at_domain_part, &Parser::at_outer_declaration);
}

void Parser::domain_part(Domain& domain) {
  annotations();
  const Place start = tokens_.here();
  if (tokens_.accept("axiom")) {
    const std::string_view word = tokens_.at("{") ? "" : name();
    tokens_.expect("{");
    domain.axioms.push_back(make(Kind::list, start, {expression()}, word));
    tokens_.expect("}");
  } else if (!tokens_.at("}") && !tokens_.accept(";")) {
    domain_function(domain);
  }
}

void Parser::domain_function(const Domain& domain) {
  const Place start = tokens_.here();
  const bool unique = tokens_.accept("unique");
  if (!tokens_.accept("function")) tokens_.fail_expected("'function', 'axiom' or '}'");
  Member& declared = member(Member::Sort::domain_function, start);
  declared.domain = &domain;
  declared.unique = unique;
  tokens_.expect("(");
  declared.parameters = list_until(")", [&] {
    if (tokens_.peek(1).text == ":") return variable();
    Node* nameless = program_.make(Kind::variable, tokens_.here());
    nameless->written = type();
    return nameless;
  });
  declared.results = {result_variable()};
  if (tokens_.accept("interpretation")) declared.interpretation = tokens_.expect(Class::string, "a string");
}

void Parser::algebraic_type(const Place& start) {
  Domain& declared = domain_head(start);
  declared.algebraic = true;
  Nodes arguments;
  for (const std::string_view parameter : declared.parameters)
    arguments.push_back(make(Kind::type, start, {}, parameter));
  Node* own_type = make(Kind::type, start, std::move(arguments), declared.name);
  tokens_.expect("{");
  for (annotations(); !tokens_.accept("}"); annotations()) {
    Member& constructor = member(Member::Sort::domain_function, tokens_.here());
    constructor.domain = &declared;
    tokens_.expect("(");
    constructor.parameters = list_until(")", [&] { return variable(); });
    constructor.results = {program_.make(Kind::variable, constructor.place, {}, "result")};
    constructor.results[0]->written = own_type;
    declared.constructors.push_back(&constructor);
    tokens_.accept(";");
  }
  if (!tokens_.accept("derives")) return;
  tokens_.expect("{");
  while (!tokens_.accept("}")) {
    const Place at = tokens_.here();
    const std::string_view function = name();
    if (tokens_.accept("[")) list_until("]", [&] { return type(); });
    Nodes excluded;
    for (bool more = tokens_.accept("without"); more; more = tokens_.accept(",")) {
      excluded.push_back(named(Kind::name));
    }
    declared.derived.push_back(make(Kind::list, at, std::move(excluded), function));
  }
}

}  // namespace cairn::viper
