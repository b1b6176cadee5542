// `.sl` files. Their reader keeps no positions, so those of queries and declarations come from the tokens.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "boolean/queries.hpp"
#include "formats/definition_file.hpp"
#include "formats/sl.hpp"
#include "lsp/language.hpp"
#include "report/logic/evidence.hpp"
#include "support/lexer.hpp"

namespace cairn::lsp {

namespace {

/// The tokens of an import, a struct, a predicate or a query.
struct SlStatement {
  std::vector<Token> tokens;

  std::string_view keyword() const { return tokens.front().text; }
  std::string_view text() const { return {tokens.front().text.begin(), tokens.back().text.end()}; }
  bool is_query() const {
    return keyword() != "version" && keyword() != "import" && keyword() != "struct" && keyword() != "pred";
  }
};

std::vector<SlStatement> statements_of(const Source& source, Budget& budget) {
  std::vector<SlStatement> statements;
  for (Lexer lexer(source, Lexer::Comments::slashes, budget); !lexer.at_end();) {
    if (lexer.accept(";")) continue;
    SlStatement& statement = statements.emplace_back();
    std::string_view last = ";";
    do {
      statement.tokens.push_back(lexer.next());
      if (statement.keyword() == "struct" && statement.tokens.back().text == "{") last = "}";
    } while (!lexer.at_end() && statement.tokens.back().text != last);
  }
  return statements;
}

/// A predicate, a struct or a field of that name, in the source or in the files that it imports.
std::optional<Diagnostic> find_global(const Source& source, std::string_view name, std::set<std::string>& seen,
                                      Budget& budget) {
  const std::vector<SlStatement> statements = statements_of(source, budget);
  for (const SlStatement& statement : statements) {
    const std::vector<Token>& tokens = statement.tokens;
    const bool is_struct = statement.keyword() == "struct" && tokens.back().text == "}";
    for (size_t i = 1; i + 1 < tokens.size() && (is_struct || statement.keyword() == "pred"); ++i) {
      const bool declares = i == 1 || (is_struct && (tokens[i + 1].text == ";" || tokens[i + 1].text == ","));
      if (declares && tokens[i].text == name) return source.diagnose(tokens[i].text, "", "");
    }
  }
  for (const SlStatement& statement : statements) {
    if (statement.keyword() != "import" || statement.tokens.size() < 2 ||
        statement.tokens[1].kind != Token::Kind::string)
      continue;
    const std::string_view quoted = statement.tokens[1].text;
    const std::string path = std::filesystem::weakly_canonical(std::filesystem::path(source.name()).parent_path() /
                                                               "." / quoted.substr(1, quoted.size() - 2));
    if (!seen.insert(path).second) continue;
    if (auto found = find_global(Source::read(path, budget), name, seen, budget)) return found;
  }
  return {};
}

report::Report answer_of(const Definitions& definitions, const Query& query, Budget& budget) {
  try {
    const auto [answer, slice, verdict] = boolean::solve(definitions, query, false, budget);
    if (verdict) return report::of_verdict(query, answer, *verdict, {});
    return report::of_answer(slice ? slice->definitions : definitions, slice ? slice->query : query, answer, {});
  } catch (const GiveUp& reason) {
    return report::unknown(reason.what());
  }
}

Finding finding_of(const Source& source, const SlStatement& query, const report::Report& answer) {
  const bool is_unknown = answer.status == report::Status::unknown;
  const std::string message = is_unknown ? "unknown: " + answer.reason : answer.verdict;
  Finding finding{source.diagnose(query.text(), answer.verdict, message), message + "\n" + answer.details,
                  answer.status != report::Status::holds};
  if (is_unknown) finding.diagnostic.severity = Severity::warning;
  return finding;
}

class SlLanguage : public Language {
 public:
  Summary check(const Source& source, const Limits& limits, const std::function<void(Findings)>& found) override {
    Budget reading(limits);
    Document document = read_sl(source, reading);
    std::vector<SlStatement> statements = statements_of(source, reading);
    std::erase_if(statements, [](const SlStatement& one) { return !one.is_query(); });
    for (const UndefinedCall& call : document.undefined_calls) {
      Finding warning{call.diagnostic};
      warning.diagnostic.severity = Severity::warning;
      found({warning});
    }
    const std::vector<Query> queries = std::exchange(document.queries, {});
    for (const Query& query : queries) {
      document.require_defined(query.left);
      document.require_defined(query.right);
    }
    if (std::string written = write(document, Format::sl); written != definitions_) {
      definitions_ = std::move(written);
      answers_.clear();
    }
    std::erase_if(answers_, [&](const auto& entry) {
      return std::ranges::count(statements, entry.first, &SlStatement::text) == 0;
    });

    Summary summary;
    report::Status status = report::Status::holds;
    for (size_t i = 0; i < queries.size(); ++i) {
      const std::string text(statements.at(i).text());
      const auto known = answers_.find(text);
      Budget budget(limits);
      const report::Report answer =
          known != answers_.end() ? known->second : answer_of(document.definitions, queries[i], budget);
      summary.checked += known != answers_.end() ? 0 : 1;
      if (answer.status != report::Status::unknown) answers_.emplace(text, answer);
      status = worst(status, answer.status);
      found({finding_of(source, statements[i], answer)});
      if (limits.cancelled != nullptr && *limits.cancelled) break;
    }
    summary.verdict = status == report::Status::holds     ? "true"
                      : status == report::Status::refuted ? "false"
                                                          : "unknown";
    return summary;
  }

  std::optional<Diagnostic> declaration_at(const Source& source, size_t offset, Budget& budget) const override {
    const auto is_at_offset = [&](const Token& token) {
      const auto start = static_cast<size_t>(token.text.data() - source.text().data());
      return token.kind == Token::Kind::name && start <= offset && offset <= start + token.text.size();
    };
    for (const SlStatement& statement : statements_of(source, budget)) {
      const std::vector<Token>& tokens = statement.tokens;
      const auto use = std::find_if(tokens.begin() + 1, tokens.end(), is_at_offset);
      if (use == tokens.end()) continue;
      std::set<std::string> seen;
      if (is_variable(tokens, use)) return declaration_of_variable(source, tokens, use);
      return find_global(source, use->text, seen, budget);
    }
    return {};
  }

 private:
  using Position = std::vector<Token>::const_iterator;

  /// Fields follow a dot or an arrow. Predicates and structs precede a bracket, or the variable that they give a type.
  static bool is_variable(const std::vector<Token>& tokens, Position use) {
    if (tokens[0].text == "struct" || use[-1].text == "." || use[-1].text == "->" || use[-1].text == "struct")
      return false;
    const std::string_view next = use + 1 == tokens.end() ? "" : use[1].text;
    const bool starts_declaration = use[-1].text == "(" || use[-1].text == "," || use[-1].text == "exists";
    return next != "(" && next != "{" && (next != "*" || !starts_declaration);
  }

  /// A variable is declared where its rule first has it, or else among the parameters.
  static std::optional<Diagnostic> declaration_of_variable(const Source& source, const std::vector<Token>& tokens,
                                                           Position use) {
    Position first = use;
    bool in_earlier_rule = false;
    for (Position other = use; other != tokens.begin(); --other) {
      in_earlier_rule = in_earlier_rule || other->text == "||";
      const bool in_head = tokens[0].text != "pred" || other < std::ranges::find(tokens, "=", &Token::text);
      if ((in_head || !in_earlier_rule) && other->text == use->text && is_variable(tokens, other)) first = other;
    }
    return use->text == "nil" ? std::nullopt : std::optional(source.diagnose(first->text, "", ""));
  }

  std::string definitions_;                        ///< for which the answers hold
  std::map<std::string, report::Report> answers_;  ///< by the text of the query
};

}  // namespace

std::unique_ptr<Language> sl_language() { return std::make_unique<SlLanguage>(); }

}  // namespace cairn::lsp
