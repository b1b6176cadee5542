// Answers the commands of an SMT-LIB script one by one, for the program and for the library.
#pragma once

#include "boolean/queries.hpp"
#include "dialogue/model.hpp"
#include "formats/smtlib/script.hpp"

namespace cairn::dialogue {

class Dialogue {
 public:
  struct Checked {
    Query query;  ///< as the solver got it; of a tree it has the kind only
    boolean::Solution solution;

    bool satisfiable() const { return solution.answer.holds == (query.kind == Query::Kind::satisfiability); }
  };

  /// `continues` is whether commands may follow a faulty one.
  explicit Dialogue(bool continues) : continues_(continues) {}

  /// The reply to any command but `check-sat` and `check-sat-assuming`. Throws InputError.
  std::string execute(const Source& source, const SExpr& command, Budget& budget);
  /// Reads one of those two, for check() to answer. Throws InputError.
  void prepare_check(const Source& source, const SExpr& command, Budget& budget);
  /// Gives up (GiveUp) when it does not know, and the caller then tells the reason.
  Checked check(bool want_proof, Budget& budget);
  void set_reason_unknown(std::string reason) { reason_unknown_ = std::move(reason); }

  const Definitions& definitions() { return script_.document().definitions; }
  static std::string error_reply(const Diagnostic& fault);

 private:
  struct Assumption {
    smtlib::TermPtr term;
    std::string text;
  };

  Checked check(const std::vector<smtlib::TermPtr>& assertions, bool want_proof, std::unique_ptr<Model>& model,
                Budget& budget);
  std::string reply_to(const Source& source, const SExpr& command, Budget& budget);
  std::string set_or_get_option(const Source& source, const SExpr& command);
  std::string info(std::string_view keyword) const;
  std::string values(const Source& source, const SExpr& terms, Budget& budget);
  std::string assignment(const Source& source, const SExpr& command, Budget& budget);
  std::string core(const Source& source, const SExpr& command, bool of_assumptions, Budget& budget);
  Model& model(const Source& source, const SExpr& command) const;
  std::string success() const { return options_.at(":print-success") == "true" ? "success\n" : ""; }
  static std::map<std::string, std::string, std::less<>> default_options();

  bool continues_;
  SmtScript script_;
  std::vector<Assumption> assumptions_;
  std::unique_ptr<Model> model_;
  bool is_refuted_ = false;
  uint64_t steps_of_check_ = 0;
  std::string reason_unknown_;
  std::map<std::string, std::string, std::less<>> options_ = default_options();
};

}  // namespace cairn::dialogue
