/* Shape assertions for C programs. Unless Cairn compiles the program, these macros do nothing.
 *
 *   CAIRN_DEFINE("pred list(node *x) = x == nil || exists n: x |-> node{.next = n} * list(n);");  at file scope
 *   CAIRN_ASSERT("list(head)");    ends the program unless a part of memory satisfies the formula
 *   CAIRN_HOLDS("list(head)")      1 or 0, for a test framework's own assertions; 1 outside Cairn
 *   CAIRN_SNAPSHOT("built");       records the heap here, under this name
 *
 * A formula's free variables are the program's variables of the same names. */
#ifndef CAIRN_ASSERT_H
#define CAIRN_ASSERT_H

#ifdef CAIRN_MONITOR

#ifdef __cplusplus
extern "C" {
#endif
/* Cairn's plugin for Clang replaces the calls of these two. If the linker misses them, the plugin was not loaded. */
__attribute__((nothrow)) int cairn_plugin_assertion(const char *formula, int fatal);
__attribute__((nothrow)) void cairn_plugin_snapshot(const char *name);
void cairn_define(const char *text, const char *file, unsigned line);
#ifdef __cplusplus
}
#endif

#ifdef CAIRN_RECORD_CALLS
__attribute__((used)) static char cairn_record_calls;
#endif
#ifdef CAIRN_RECORD_STEPS
__attribute__((used)) static char cairn_record_steps;
#endif
#ifdef CAIRN_CHECK_CONTRACTS
__attribute__((used)) static char cairn_check_contracts;
#endif

#define CAIRN_DEFINE_AS(number, text) \
  __attribute__((constructor(101))) static void cairn_define_##number(void) { cairn_define(text, __FILE__, __LINE__); } \
  struct cairn_semicolon
#define CAIRN_DEFINE_NUMBERED(number, text) CAIRN_DEFINE_AS(number, text)

#define CAIRN_DEFINE(text) CAIRN_DEFINE_NUMBERED(__COUNTER__, text)
#define CAIRN_ASSERT(formula) ((void)cairn_plugin_assertion(formula, 1))
#define CAIRN_HOLDS(formula) cairn_plugin_assertion(formula, 0)
#define CAIRN_SNAPSHOT(name) cairn_plugin_snapshot("" name)

#else

#define CAIRN_DEFINE(text) struct cairn_semicolon
#define CAIRN_ASSERT(formula) ((void)0)
#define CAIRN_HOLDS(formula) 1
#define CAIRN_SNAPSHOT(name) ((void)0)

#endif
#endif
