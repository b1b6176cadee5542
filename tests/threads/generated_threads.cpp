#include "threads/generated_threads.hpp"

#include <fmt/core.h>

#include <array>
#include <random>

namespace cairn::harness {

namespace {

/// A thread owns `p`, if that is not null, and only looks at `q`.
class ThreadWriter {
 public:
  ThreadWriter(uint32_t seed, unsigned slips) : random_(seed), slips_(slips) {
    for (unsigned& kind : kinds_) kind = random_() % 16;
  }

  std::string statement() {
    switch (kinds_[random_() % (1 + random_() % kinds_.size())]) {
      case 0: return "if (!p) p = make();";
      case 1: return slips() ? "p = 0;" : "free(p); p = 0;";
      case 2: return "if (p) p->data++;";
      case 3:
      case 4: return "if (!p) p = make(); " + locked("p->next = w->top; w->top = p;", "p->data = 1;") + " p = 0;";
      case 5:
        return slips() ? "free(p); " + locked("p = w->top;") + " if (p) " + locked("w->top = p->next;")
                       : "free(p); " + locked("p = w->top; if (p) w->top = p->next;");
      case 6: return locked("for (q = w->top; q; q = q->next) q->data++; q = w->top;", "if (q) seen = q->data;");
      case 7:
        return slips() ? "q = w->box; if (q) seen = q->data;" : "if (p) p->next = 0; p = atomic_exchange(&w->box, p);";
      case 8:
        return slips() ? locked("w->inside++;") + locked("assert(w->inside == 1); w->inside--;")
                       : locked("w->inside++; assert(w->inside == 1); w->inside--;");
      case 9:
        return fmt::format(
            "if (p) {{ p->next = 0; q = 0; if (atomic_compare_exchange_strong(&w->box, &q, p)) {{ {}p = 0; }} }}",
            slips() ? "p->data = 2; " : "");
      case 10:
        return fmt::format("if (pthread_mutex_trylock(&w->second) == 0) {{ w->count = 1; {} }}",
                           slips() ? "unlock(&w->second); w->count = 0;" : "w->count = 0; unlock(&w->second);");
      case 11:
        return fmt::format("if (!atomic_exchange(&w->flag, 1)) {{ w->turns++; assert(w->turns == 1); {} }}{}",
                           slips() ? "w->flag = 0; w->turns = 0;" : "w->turns = 0; w->flag = 0;",
                           slips() ? " else w->flag = 0;" : "");
      case 12:
        return "free(p); " + locked("p = w->top; if (p) w->top = p->next;") + " if (p) { " + any_way("p->data = -1;") +
               any_way("p->data = 0;") + locked("p->next = w->top; w->top = p;") + " p = 0; }";
      case 13:
        return slips() ? locked("q = w->top;") + any_way("assert(!q || q->data >= 0);")
                       : locked("assert(!w->top || w->top->data >= 0);");
      case 14: return slips() ? locked("q = w->top;") + any_way("touch(q, 0);") : locked("touch(w->top, 0);");
      default: return hand_over_hand();
    }
  }

 private:
  bool slips() { return random_() % 100 < slips_; }

  /// `late` is what a slip does after the lock has been let go.
  std::string locked(const std::string& body, const std::string& late = "") {
    if (!slips()) return fmt::format("{{ lock(&w->first); {} unlock(&w->first); }}", body);
    if (!late.empty() && random_() % 2 == 0)
      return fmt::format("{{ lock(&w->first); {} unlock(&w->first); {} }}", body, late);
    return any_way(body);
  }

  /// Under any lock, or none.
  std::string any_way(const std::string& body) {
    constexpr std::array kLocks = {"", "&w->first", "&w->second", "&own"};
    const std::string lock = kLocks[random_() % kLocks.size()];
    if (lock.empty()) return "{ " + body + " }";
    return fmt::format("{{ {0}lock({1}); {2} unlock({1}); }}",
                       lock == "&own" ? "pthread_mutex_t own = PTHREAD_MUTEX_INITIALIZER; " : "", lock, body);
  }

  /// Goes one step along the chain, and puts a cell in there or takes one out.
  std::string hand_over_hand() {
    const std::string step = slips() ? "unlock(&q->mutex); lock(&r->mutex);" : "lock(&r->mutex); unlock(&q->mutex);";
    const std::string removal =
        fmt::format("if ((r = q->next)) {{ {} free(r); }}",
                    slips() ? "q->next = r->next;" : "lock(&r->mutex); q->next = r->next; unlock(&r->mutex);");
    return fmt::format("q = w->chain; lock(&q->mutex); {} {} unlock(&q->mutex);",
                       random_() % 3 == 0 ? "" : "if ((r = q->next)) { " + step + " q = r; }",
                       random_() % 3 == 0 ? "r = make(); r->next = q->next; q->next = r;" : removal);
  }

  std::mt19937 random_;
  unsigned slips_;
  std::array<unsigned, 4> kinds_{};  ///< A program has few kinds of statement, so that its threads often meet.
};

}  // namespace

std::string threaded_prelude() {
  return R"c(#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#define lock pthread_mutex_lock
#define unlock pthread_mutex_unlock
struct cell { struct cell *next; int data; pthread_mutex_t mutex; };
struct world { pthread_mutex_t first, second; struct cell *top, *chain, *_Atomic box; int inside, count, turns; _Atomic int flag; };
static struct cell *make(void) { struct cell *c = calloc(1, sizeof *c); pthread_mutex_init(&c->mutex, 0); return c; }
static void touch(struct cell *c, int depth) { if (c && depth < 2) touch(c, depth + 1); else if (c) c->data = 3; }
)c";
}

std::string threaded_program(uint32_t seed, const ThreadShape& shape, const std::string& entry) {
  ThreadWriter writer(seed, shape.slips);
  std::string text = fmt::format("static struct world {}_world;\n", entry);
  std::string starts;
  std::string joins;
  for (unsigned thread = 0; thread < shape.threads; ++thread) {
    text += fmt::format(
        "static void *{}_{}(void *given) {{\n  struct world *w = given;\n"
        "  struct cell *p = 0, *q, *r;\n  int seen;\n",
        entry, thread);
    for (unsigned i = 0; i < shape.statements; ++i) text += "  " + writer.statement() + "\n";
    text += "  free(p);\n  return 0;\n}\n";
    starts += fmt::format("  pthread_t t{1};\n  pthread_create(&t{1}, 0, {0}_{1}, w);\n", entry, thread);
    joins += fmt::format("  pthread_join(t{}, 0);\n", thread);
  }
  return text + fmt::format(
                    "int {0}(void) {{\n  struct world *w = &{0}_world;\n  w->top = make();\n  w->chain = make();\n"
                    "  w->chain->next = make();\n  w->chain->next->next = make();\n{1}{2}  return 0;\n}}\n",
                    entry, starts, joins);
}

}  // namespace cairn::harness
