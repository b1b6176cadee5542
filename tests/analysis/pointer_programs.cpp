#include "analysis/pointer_programs.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "frontend/c_program.hpp"
#include "harness/generator.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {

namespace {

class FunctionWriter {
 public:
  FunctionWriter(uint64_t seed, bool frees) : random_(seed), frees_(frees) {}

  std::string body(int probes) {
    std::string text = "  struct cell *x = 0, *y = 0, *z = 0, *t = 0;\n  int flag = 0;\n" + builder();
    if (frees_ && random_.chance(50)) {
      if (random_.chance(50)) text += statement(1);
      return text + destroyer();
    }
    for (uint32_t i = random_.below(3); i <= 2; ++i) text += statement(0);
    for (int i = 0; i < probes; ++i) {
      const std::string first = condition();
      const std::string second = i % 2 == 0 ? "1" : condition();
      text += fmt::format("  if ({} && {} && any()) reach_error(__LINE__);\n", first, second);
    }
    return text + "  abort();\n";
  }

  /// For a function that gets `x`.
  std::string body_with_input() {
    std::string text = "  struct cell *y = 0, *z = 0, *t = 0;\n  int flag = 0;\n";
    for (uint32_t i = random_.below(3); i <= 2; ++i)
      text += random_.chance(70) ? statement(0)
                                 : filled(pick({"V = deep(W);\n", "V = turn(V, 0);\n", "swap(V);\n", "hook(V, W);\n"}));
    return text;
  }

 private:
  std::string pick(std::initializer_list<const char*> options) {
    return options.begin()[random_.below(options.size())];
  }

  /// Fills in the template: V and W are variables, F is a field and G the other one.
  std::string filled(std::string_view pattern) {
    const std::string v = pick({"x", "x", "y", "z"});
    const std::string w = pick({"x", "y", "z"});
    const bool first = random_.chance(70);
    std::string text;
    for (const char c : pattern)
      text += c == 'V'   ? v
              : c == 'W' ? w
              : c == 'F' ? (first ? "a" : "b")
              : c == 'G' ? (first ? "b" : "a")
                         : std::string(1, c);
    return text;
  }

  std::string builder() {
    return filled(pick({
               "while (any()) { t = make(); t->F = x; x = t; }",
               "while (any()) { t = make(); t->F = x; if (x) x->G = t; else y = t; x = t; }",
               "while (any()) { t = make(); t->G = y; if (y) y->F = t; else x = t; y = t; t->mark = flag; flag = "
               "!flag; }",
               "x = make(); x->a = x->b = x; while (any()) { t = make(); t->a = x->a; t->b = x; x->a->b = t; x->a = t; "
               "}",
               "x = make(); while (any()) { t = make(); t->G = x; t->F = x->F; x->F = t; }",
               "while (any()) { t = make(); t->F = x; x = t; while (any()) { t = make(); t->F = x->G; x->G = t; } }",
               "while (any()) x = grow(x);",
               "while (any()) { struct cell **p = &x; while (*p) p = any() ? &(*p)->a : &(*p)->b; *p = make(); }",
           })) +
           "\n  t = 0;\n";
  }

  std::string destroyer() {
    return filled(pick({"while (x) { t = x->F; free(x); x = t; }", "destroy(x);",
                        "while (x) { while (x->G) { t = x->G; x->G = t->F; free(t); } t = x->F; free(x); x = t; }",
                        "if (x) { while (x->F && x->F != x) { t = x->F; x->F = t->F; free(t); } free(x); }"})) +
           "\n";
  }

  std::string statement(int depth) {
    if (depth < 2 && random_.chance(depth == 0 ? 50 : 15)) {
      std::string text =
          filled(pick({"while (any()) {\n", "while (V && any()) {\n", "if (V != W) {\n", "if (any()) {\n"}));
      for (uint32_t i = random_.below(2); i <= 1; ++i) text += statement(depth + 1);
      return text + "}\n";
    }
    if (frees_ && random_.chance(25))
      return filled(pick({"if (V) { t = V->F; free(V); V = t; }",
                          "if (V && V->F) { t = V->F; V->F = t->F; free(t); t = 0; }"})) +
             "\n";
    return filled(pick({"V = W;", "if (W) V = W->F;", "if (V) V = V->F;", "if (V) V->F = W;", "if (V) V->F = 0;",
                        "if (V) V->mark = 1;", "for (y = x; y && y->F && any();) y = y->F;",
                        "t = make(); t->F = V; V = t;", "flag = V == W;", "if (V) { t = V->F; V->F = V->G; V->G = t; }",
                        "if (x) { t = x->F; x->F = z; z = x; x = t; }", "if (V && V->F) V->F->G = V;", "V = deep(W);",
                        "if (V) { t = make(); t->F = V->F; V->F = t; }"})) +
           "\n";
  }

  std::string condition() {
    std::string path = pick({"x", "x", "y", "z"});
    std::string guard = path;
    for (uint32_t i = random_.below(3); i > 0; --i) {
      path += pick({"->a", "->a", "->b"});
      guard += " && " + path;
    }
    return guard + " && " + path +
           filled(pick({"->F == W", "->F != W", "->F == 0", "->F != 0", "->mark == flag", "->mark"}));
  }

  Generator random_;
  bool frees_;
};

}  // namespace

std::string pointer_prelude() {
  return R"c(
void *calloc(__SIZE_TYPE__, __SIZE_TYPE__), free(void *), abort(void), reach_error(int);
int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
struct cell { struct cell *a, *b; int mark; };
static struct cell *make(void) { return calloc(1, sizeof(struct cell)); }
static struct cell *grow(struct cell *c) {
  if (!c) return make();
  if (any()) c->a = grow(c->a); else c->b = grow(c->b);
  return c;
}
static struct cell *deep(struct cell *c) { return c && c->a && any() ? deep(c->a) : c; }
static void destroy(struct cell *c) { if (c) { destroy(c->a); destroy(c->b); free(c); } }
static struct cell *turn(struct cell *c, struct cell *done) {
  if (!c) return done;
  struct cell *next = c->a;
  c->a = done;
  return turn(next, c);
}
static void swap(struct cell *c) {
  if (!c) return;
  struct cell *a = c->a;
  c->a = 0;
  swap(a);
  c->a = a;
}
static void hook(struct cell *c, struct cell *to) {
  if (c && c->a && any()) hook(c->a, to);
  else if (c) c->b = to;
}
)c";
}

std::string pointer_function(uint64_t seed, const std::string& name, bool frees, int probes) {
  return "void " + name + "(void) {\n" + FunctionWriter(seed, frees).body(probes) + "}\n";
}

std::string pointer_function_with_input(uint64_t seed) {
  return "void run(struct cell *x) {\n" + FunctionWriter(seed, false).body_with_input() + "}\n";
}

Definitions pointer_shapes() {
  return parse(R"(
struct cell { struct cell *a; struct cell *b; };
pred list(cell *x) = x == nil || exists n: x |-> cell{.a = n, .b = nil} * list(n);
pred tree(cell *x) = x == nil || exists l, r: x |-> cell{.a = l, .b = r} * tree(l) * tree(r);
pred dlist(cell *x, cell *before) = x == nil || exists n: x |-> cell{.a = n, .b = before} * dlist(n, x);
pred whole_dlist(cell *x) = dlist(x, nil);
)")
      .definitions;
}

program::Program compile_text(const std::string& text, const std::string& entry, program::Semantics semantics) {
  const Sandbox sandbox;
  sandbox.write("program.c", text);
  Budget budget;
  return frontend::compile_c(std::filesystem::path(program_path()).replace_filename("../lib/cairn/cairn-cc"),
                             {.files = {sandbox.path("program.c")}, .entry = entry, .semantics = std::move(semantics)},
                             budget);
}

void for_all_runs(const program::Program& program, size_t bound,
                  const std::function<void(const machine::Interpreter&, const std::string& inputs)>& visit) {
  constexpr int kMaxSteps = 3000;
  const program::Flow flow(program);
  const machine::Executable executable(program, flow);
  for (std::string inputs;; inputs.back() = '1') {
    size_t next = 0;
    machine::Interpreter machine(executable, [&](const machine::Request& request) -> int64_t {
      if (request.choice == program::Choice::order) return 0;
      if (next == inputs.size() && next < bound) inputs += '0';
      return next < bound && inputs[next++] == '1' ? 1 : 0;
    });
    for (int step = 0; step < kMaxSteps && machine.step();) ++step;
    visit(machine, inputs);
    inputs.erase(inputs.find_last_of('0') + 1);
    if (inputs.empty()) return;
  }
}

}  // namespace cairn::harness
