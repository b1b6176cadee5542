#include "cc/source/statements.hpp"

#include "cc/source/walk.hpp"

namespace cairn::cc {

using clang::Expr;
using clang::Stmt;

namespace {

bool is_control(const Stmt& node) {
  return llvm::isa<clang::IfStmt, clang::WhileStmt, clang::DoStmt, clang::ForStmt, clang::SwitchStmt>(node);
}

Stmt* condition_of(Stmt& node) {
  if (auto* choice = llvm::dyn_cast<clang::IfStmt>(&node)) return choice->getCond();
  if (auto* loop = llvm::dyn_cast<clang::WhileStmt>(&node)) return loop->getCond();
  if (auto* loop = llvm::dyn_cast<clang::DoStmt>(&node)) return loop->getCond();
  if (auto* loop = llvm::dyn_cast<clang::ForStmt>(&node)) return loop->getCond();
  auto* choice = llvm::dyn_cast<clang::SwitchStmt>(&node);
  return choice != nullptr ? choice->getCond() : nullptr;
}

bool initialises(Stmt* node) {
  bool found = false;
  if (llvm::isa_and_nonnull<clang::DeclStmt>(node))
    for_evaluated_children(*node, [&](Stmt*& /*value*/) { found = true; });
  return found;
}

class StatementMarker {
 public:
  explicit StatementMarker(Marks& marks) : marks_(marks) {}

  void visit(Stmt*& node) {
    const Stmt* condition = condition_of(*node);
    const bool has_statements =
        is_control(*node) ||
        llvm::isa<clang::CompoundStmt, clang::LabelStmt, clang::SwitchCase, clang::AttributedStmt>(node);
    for_evaluated_children(*node, [&](Stmt*& child) {
      const auto* expression = llvm::dyn_cast<Expr>(child);
      const bool counts = has_statements && expression != nullptr && !llvm::isa<clang::ConstantExpr>(child) &&
                          (child == condition ? !expression->isEvaluatable(marks_.context)
                                              : expression->HasSideEffects(marks_.context));
      visit(child);
      if (counts) child = marks_.after(mark(child->getBeginLoc()), llvm::cast<Expr>(child));
    });
    auto* loop = llvm::dyn_cast<clang::ForStmt>(node);
    if (llvm::isa<clang::ReturnStmt>(node) || (loop != nullptr && initialises(loop->getInit()))) {
      node = marks_.block({mark(node->getBeginLoc()), node}, *node);
    } else if (llvm::isa<clang::CompoundStmt>(node)) {
      llvm::SmallVector<Stmt*> statements;
      for (Stmt* child : node->children()) {
        if (initialises(child)) statements.push_back(mark(child->getBeginLoc()));
        statements.push_back(child);
      }
      node = marks_.block(statements, *node);
    }
  }

  Expr* mark(clang::SourceLocation place) { return marks_.call("statement", place); }

 private:
  Marks& marks_;
};

}  // namespace

void mark_statements(Marks& marks, Stmt*& body) {
  StatementMarker marker(marks);
  marker.visit(body);
  llvm::SmallVector<Stmt*> statements(body->children());
  statements.push_back(marker.mark(body->getEndLoc()));
  body = marks.block(statements, *body);
}

bool enclose_compound_literals(Marks& marks, Stmt*& statement) {
  const Stmt* condition = condition_of(*statement);
  const auto* loop = llvm::dyn_cast<clang::ForStmt>(statement);
  bool found = llvm::isa<clang::CompoundLiteralExpr>(statement);
  for_evaluated_children(*statement, [&](Stmt*& child) {
    const bool in_header = child == condition || (loop != nullptr && child != loop->getBody());
    if (!enclose_compound_literals(marks, child)) return;
    if (is_control(*statement) && !in_header) {
      child = marks.block({child}, *child);
    } else {
      found = true;
    }
  });
  if (found && llvm::isa<clang::WhileStmt, clang::DoStmt, clang::SwitchStmt>(statement))
    statement = marks.block({statement}, *statement);
  return found && !is_control(*statement) && !llvm::isa<clang::CompoundStmt>(statement);
}

}  // namespace cairn::cc
