// Recursive descent over one Viper file.
#pragma once

#include "viper/syntax/tokens.hpp"

namespace cairn::viper {

struct Import {
  Place place;
  std::string_view path;
  bool standard = false;  ///< written in angle brackets
};

class Parser {
 public:
  Parser(Program& program, const Source& source, bool built_in, Budget& budget)
      : program_(program), budget_(budget), tokens_(source, built_in, budget) {}

  /// Adds the file's declarations to the program, and returns its imports. After an error it goes on with the next
  /// statement or declaration.
  std::vector<Import> file();
  const std::vector<Diagnostic>& errors() const { return errors_; }

 private:
  using Class = Tokens::Class;
  struct Annotations {
    bool opaque = false;
    bool reveal = false;
    uint32_t weight = 0;
  };
  /// Counts one level of nesting while it lives.
  class Level {
   public:
    explicit Level(Parser& parser);
    Level(const Level&) = delete;
    ~Level() { --parser_.depth_; }

   private:
    Parser& parser_;
  };

  /// The rest of a declaration is missing, which has been reported.
  struct Unfinished : std::exception {};

  // recovery.cpp
  /// Reads one part of a list in braces. After an error, goes on to one that `starts_part`, or to the end of the list.
  void read_part(const std::function<void()>& read, bool (Parser::*starts_part)() const,
                 bool (Parser::*ends_list)() const);
  void record(const InputError& error);
  bool at_statement() const;
  bool at_domain_part() const;
  bool at_declaration() const;
  /// Of a kind that a domain cannot hold.
  bool at_outer_declaration() const;

  // parse_declarations.cpp
  void declaration(std::vector<Import>& imports);
  void domain_part(Domain& domain);
  Import import();
  Node* macro();
  Member& member(Member::Sort sort, const Place& start);
  void callable(Member::Sort sort, const Place& start, const Annotations& annotations);
  Domain& domain_head(const Place& start);
  void domain(const Place& start);
  void domain_function(const Domain& domain);
  void algebraic_type(const Place& start);
  Node* result_variable();
  Node* measure();
  Annotations annotations();

  // parse_statements.cpp
  Node* block();
  void statement(Nodes& into);
  Node* keyword_statement(const Place& start);
  Node* assignment(const Place& start, Nodes targets);
  Node* branch(const Place& start);
  Node* loop(const Place& start);
  Node* havoc(const Place& start, bool quantified);

  // parse_expressions.cpp
  Node* expression();
  Node* binary(int least_level);
  Node* right_chain(const Place& start, Node* first, int level);
  Node* comparisons(const Place& start, Node* first);
  Node* unary();
  Node* suffixed();
  Node* subscript(const Place& start, Node* base);
  Node* primary();
  Node* keyword_expression(const Place& start);
  Node* quantifier(const Place& start, Kind kind);
  Node* collection(const Place& start, std::string_view name);
  Node* bracketed();
  Node* predicate_access();
  bool at_arguments() const;
  Node* type();
  Node* variable();
  Node* variables();
  Node* copy(const Node& node);

  std::string_view name() { return tokens_.expect(Class::name, "a name"); }
  Node* make(Kind kind, const Place& start, Nodes children = {}, std::string_view text = {}) {
    return program_.make(kind, tokens_.since(start), std::move(children), text);
  }
  Node* named(Kind kind) {
    const Place start = tokens_.here();
    return make(kind, start, {}, name());
  }
  /// Reads `item, item, ...` up to and including `close`. The list may be empty.
  template <class Reader>
  void each_until(std::string_view close, const Reader& read_item) {
    if (tokens_.accept(close)) return;
    do read_item();
    while (tokens_.accept(","));
    if (!tokens_.accept(close)) tokens_.fail_expected("',' or '" + std::string(close) + "'");
  }
  template <class Reader>
  Nodes list_until(std::string_view close, const Reader& read_item) {
    Nodes items;
    each_until(close, [&] { items.push_back(read_item()); });
    return items;
  }
  Nodes expressions_until(std::string_view close) {
    return list_until(close, [&] { return expression(); });
  }

  Program& program_;
  Budget& budget_;
  Tokens tokens_;
  std::vector<Diagnostic> errors_;
  size_t copied_nodes_ = 0;
  unsigned depth_ = 0;
  bool macros_allowed_ = true;
};

}  // namespace cairn::viper
