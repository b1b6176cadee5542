#include <algorithm>
#include <map>

#include "ltl/formula.hpp"
#include "support/budget.hpp"
#include "support/lexer.hpp"

namespace cairn::ltl {

namespace {

using Kind = Atom::Kind;

constexpr size_t kMaxNodes = 2000;

class FormulaParser {
 public:
  explicit FormulaParser(const Source& source) : lexer_(source, Lexer::Comments::hash, unlimited_) {}

  Formula run() {
    const uint32_t whole = equivalence();
    lexer_.expect_end();
    formula_.add(Op::conjunction, whole, whole);
    return std::move(formula_);
  }

 private:
  uint32_t negated(uint32_t node) { return formula_.add(Op::negation, node); }
  uint32_t implies(uint32_t a, uint32_t b) { return formula_.add(Op::disjunction, negated(a), b); }

  /// Every recursion passes here.
  template <class Reader>
  uint32_t nested(const Reader& read) {
    if (++depth_ > kMaxNesting)
      lexer_.fail(lexer_.peek().text, "the formula is nested too deeply; the limit is " + std::to_string(kMaxNesting));
    const uint32_t node = read();
    --depth_;
    return node;
  }

  uint32_t equivalence() {
    uint32_t left = implication();
    while (lexer_.accept("<")) {
      lexer_.expect("->");
      const uint32_t right = implication();
      const uint32_t forth = implies(left, right);
      left = formula_.add(Op::conjunction, forth, implies(right, left));
    }
    return left;
  }
  uint32_t implication() {
    const uint32_t left = disjunction();
    return lexer_.accept("->") ? implies(left, nested([&] { return implication(); })) : left;
  }
  uint32_t disjunction() {
    uint32_t left = conjunction();
    while (lexer_.accept("|") || lexer_.accept("||")) left = formula_.add(Op::disjunction, left, conjunction());
    return left;
  }
  uint32_t conjunction() {
    uint32_t left = temporal();
    while (lexer_.accept("&") || lexer_.accept("&&")) left = formula_.add(Op::conjunction, left, temporal());
    return left;
  }
  uint32_t temporal() {
    const uint32_t left = unary();
    if (!lexer_.at("U") && !lexer_.at("R") && !lexer_.at("W")) return left;
    const std::string_view op = lexer_.next().text;
    const uint32_t right = nested([&] { return temporal(); });
    if (op == "W") return formula_.add(Op::release, right, formula_.add(Op::disjunction, left, right));
    return formula_.add(op == "U" ? Op::until : Op::release, left, right);
  }

  uint32_t unary() {
    if (formula_.nodes.size() > kMaxNodes)
      lexer_.fail(lexer_.peek().text,
                  "the formula is too long; the limit is " + std::to_string(kMaxNodes) + " operators");
    if (lexer_.accept("!")) return negated(nested([&] { return unary(); }));
    const std::string_view word = lexer_.peek().text;
    if (lexer_.at(Token::Kind::name) && word.size() < kMaxNesting &&
        word.find_first_not_of("XFG") == std::string_view::npos) {
      lexer_.next();
      uint32_t node = nested([&] { return unary(); });
      for (auto op = word.rbegin(); op != word.rend(); ++op)
        node = *op == 'X'   ? formula_.add(Op::next, node)
               : *op == 'F' ? formula_.add(Op::until, 0, node)
                            : formula_.add(Op::release, negated(0), node);
      return node;
    }
    if (lexer_.accept("true")) return 0;
    if (lexer_.accept("false")) return negated(0);
    const bool bracket = lexer_.accept("(");
    const bool brace = !bracket && lexer_.accept("{");
    const uint32_t node = bracket ? nested([&] { return equivalence(); }) : atom();
    if (bracket || brace) lexer_.expect(bracket ? ")" : "}");
    return node;
  }

  std::string name(std::string_view what) { return std::string(lexer_.expect(Token::Kind::name, what)); }

  Term term() {
    Term result;
    const bool negative = lexer_.accept("-");
    if (negative || lexer_.at(Token::Kind::number))
      return {"",
              std::to_string((negative ? -1 : 1) * lexer_.value_of(lexer_.expect(Token::Kind::number, "a number")))};
    if (lexer_.accept("@")) {
      if (!lexer_.at("node") && !lexer_.at("old") && !lexer_.at("return")) lexer_.fail_expected("'node' or 'old'");
      result.name = lexer_.at("return") ? "" : "@";
    }
    result.name += name("a variable");
    if (lexer_.accept("::")) result.function = std::exchange(result.name, name("a variable"));
    if (result.name == "@old" && !lexer_.at(".")) lexer_.fail_expected("'.' and a field");
    while (lexer_.accept(".")) result.fields.push_back(name("a field"));
    return result;
  }

  void arguments(Atom& result) {
    lexer_.expect("(");
    lexer_.list_until(")", [&] {
      if (result.terms.size() == 2 && (result.kind == Kind::reaches || result.kind == Kind::leads_to)) {
        lexer_.expect("[");
        if (lexer_.at("]")) lexer_.fail_expected("a field");
        lexer_.list_until("]", [&] { result.fields.push_back(name("a field")); });
      } else {
        result.terms.push_back(term());
      }
    });
  }

  Atom applied(std::string_view word) {
    const std::map<std::string_view, Kind> kinds = {{"at", Kind::at},
                                                    {"in", Kind::in},
                                                    {"L", Kind::heap_somehow},
                                                    {"heap", Kind::heap},
                                                    {"visited", Kind::equal},
                                                    {"reaches", Kind::reaches},
                                                    {"isReachable", Kind::leads_to},
                                                    {"garbage_free", Kind::garbage_free}};
    Atom result{kinds.contains(word) ? kinds.at(word) : Kind::shape};
    if (result.kind == Kind::shape) result.name = word;
    if (result.kind <= Kind::in || result.kind >= Kind::heap) {
      lexer_.expect("(");
      result.name = name("a name");
      if (result.kind == Kind::heap) arguments(result);
      lexer_.expect(")");
      return result;
    }
    arguments(result);
    if (result.kind == Kind::equal) result.terms.push_back({"", "@node"});
    if (result.kind <= Kind::leads_to && result.terms.size() != 2)
      lexer_.fail(word, result.kind == Kind::equal ? "this takes one variable"
                                                   : "this takes a start, an end, and maybe [fields]");
    return result;
  }

  uint32_t atom() {
    const std::map<std::string_view, Kind> plain = {
        {"terminated", Kind::terminated},       {"visited", Kind::visited}, {"preserved", Kind::preserved},
        {"identicNeighbours", Kind::preserved}, {"acyclic", Kind::acyclic}, {"garbage_free", Kind::garbage_free}};
    const std::string_view first = lexer_.peek().text;
    const std::string_view second = lexer_.peek_second().text;
    const bool starts_term =
        second == "==" || second == "!=" || second == "." || second == "::" || !lexer_.at(Token::Kind::name);
    Atom result;
    if (starts_term) {
      result.terms.push_back(term());
      result.kind = lexer_.accept("!=") ? Kind::unequal : Kind::equal;
      if (result.kind == Kind::equal) lexer_.expect("==");
      result.terms.push_back(term());
    } else if (second == "(") {
      result = applied(lexer_.next().text);
    } else if (plain.contains(first)) {
      result.kind = plain.at(lexer_.next().text);
    } else if (lexer_.accept("btree")) {
      result = {Kind::whole_tree, "BT"};
    } else if (first == "bimap") {
      throw GiveUp("the atom 'bimap' is not supported");
    } else {
      lexer_.fail(first, "this is no atom" + suggestion(first, {"terminated", "visited", "preserved",
                                                                "identicNeighbours", "acyclic", "garbage_free"}));
    }
    result.text.assign(first.begin(), lexer_.peek().text.begin());
    result.text.erase(result.text.find_last_not_of(" \t\r\n") + 1);
    const auto same = std::ranges::find_if(formula_.atoms, [&](const Atom& other) {
      return std::tie(other.kind, other.name, other.terms, other.fields) ==
             std::tie(result.kind, result.name, result.terms, result.fields);
    });
    const auto number = static_cast<uint32_t>(same - formula_.atoms.begin());
    if (number == kMaxAtoms) lexer_.fail(first, "a formula has at most " + std::to_string(kMaxAtoms) + " atoms");
    if (same == formula_.atoms.end()) formula_.atoms.push_back(std::move(result));
    return formula_.add(Op::atom, number);
  }

  Budget unlimited_;  ///< The limit on nodes keeps reading short.
  Lexer lexer_;
  Formula formula_;
  unsigned depth_ = 0;
};

}  // namespace

Formula parse(const std::string& text) {
  const Source source("<formula>", text);
  return FormulaParser(source).run();
}

}  // namespace cairn::ltl
