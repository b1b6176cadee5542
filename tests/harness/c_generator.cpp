#include "harness/c_generator.hpp"

#include <fmt/core.h>

#include <span>

#include "harness/generator.hpp"

namespace cairn::harness {

namespace {

// In a template, `[[right|wrong]]` is a place to slip at, and `$x` stands for a random part:
//
//   $e an int           $c a condition         $k a small positive number   $l a limit of some type
//   $v a variable       $t a narrow type       $s a statement               $o an operator of unsigned arithmetic
//
// Between statements, `values` has `n` elements, `text` is a string in `n + 1` bytes, and `line` and `item.name` are
// strings.

constexpr const char* kExpressions[] = {
    "a",
    "b",
    "n",
    "$k",
    "-$k",
    "any()",
    "$l",
    "($t)$e",
    "($e + $e)",
    "($e - $k)",
    "($e * $k)",
    "($e / $k)",
    "($e % $k)",
    "($e >> $k)",
    "($e & 0xff)",
    "(int)((unsigned)$e $o $e)",
    "(int)(wide >> 32)",
    "($c ? $e : $e)",
    "fixed[$k]",
    "values[n - 1]",
    "item.link.key",
    "text[0]",
    "step($e)",
    "(int)strlen(line)",
};

constexpr const char* kConditions[] = {
    "any()", "a < b", "$v < $e", "$v == $k", "$v >= $l", "(unsigned)$v < (unsigned)n", "($v & 1)", "n > $k", "*text",
};

constexpr const char* kLimits[] = {"INT_MAX", "INT_MIN", "(INT_MAX - 1)", "127", "128", "255", "32767", "65536", "-1"};

constexpr const char* kStatements[] = {
    // Arithmetic and casts
    "$v = $e;",
    "wide = (long long)$e * $e;",
    "sum = sum * 31 + $e;",
    "{ int d = $e; if (d [[>|>=]] 0) $v = $e / d; }",
    "{ int d = $e; if (d >= 0 && d [[<|<=]] 32) sum += 1U << d; }",
    "fixed[[[(unsigned)|]]$e % 8]++;",
    "fixed[$e & [[7|8]]] = $e;",
    "values[[[(unsigned)|]]($v * 31 + $k) % n] = $e;",
    "{ [[unsigned|signed]] char c = $e; sum += table[c / 16]; }",
    "{ int i = $e; if (i >= 0 && i [[<|<=]] n) values[i] = $e; }",
    "{ int i = $e; if ([[(unsigned)|]]i < 8 && i > -2) fixed[i] = i; }",
    "{ int i = $e, j = $k; if (i >= 0 && [[i < 8 - j|i + j < 8]]) fixed[i + j] = 1; }",
    "{ int i = $e; if (i > 0 && i < [[1000|INT_MAX]]) assert(i * 2 > i); }",
    "{ $t c = $e; assert(c [[<= 65535|< 100]]); }",
    // Arrays and loops
    "for (int i = 0; i [[<|<=]] n; i++) values[i] = i + $k;",
    "for (int i = n - 1; i >= [[0|-1]]; i--) sum += values[i];",
    "for (int i = [[1|0]]; i < n; i++) values[i - 1] = values[i];",
    "for (int i = 0; i + [[1|0]] < n; i += 2) values[i + 1] = values[i];",
    "for (int *p = values; p [[<|<=]] values + n; p++) *p = $k;",
    "for (int i = 0, j = n[[ - 1|]]; i < j; i++, j--) { int t = values[i]; values[i] = values[j]; values[j] = t; }",
    "{ int i = 0; while ([[i < n && |]]values[i] != $k) i++; assert(i <= n); }",
    "{ int top = 0; for (int i = 0; i < 12; i++) if (any() && top [[<|<=]] 8) fixed[top++] = i; }",
    "for (int l = 0, h = n[[| + 1]]; l < h;) { int m = l + (h - l) / 2; if (values[m] < $k) l = m + 1; else h = m; }",
    "{ int count = 0; for (int i = 0; i < n; i++) if (values[i] > 0) count++; assert(count [[<=|<]] n); }",
    "for (int i = 0; i < 3; i++) for (int j = 0; j [[<|<=]] 4; j++) grid[i][j] += j;",
    "{ int local[n]; for (int i = 0; i < n; i++) local[i] = values[i]; sum += local[n[[ - 1|]]]; }",
    "memset(values, 0, (n[[| + 1]]) * sizeof *values);",
    "memmove(values + 1, values, (n[[ - 1|]]) * sizeof *values);",
    "if (n [[<=|>=]] 8) memcpy(fixed, values, n * sizeof *values);",
    "{ int *p = realloc(values, (n + $k) * sizeof *p); if (p) { [[values = p|sum += *values]]; p[n] = 0; } }",
    "sum += total(values, n[[| + 1]]);",
    // Strings
    "{ for (int i = 0; i < n; i++) text[i] = 'a' + (i & 7); text[n] = [[0|'z']]; sum += strlen(text); }",
    "if (strlen(text) [[<|<=]] sizeof line) strcpy(line, text);",
    "strncpy(line, text, sizeof line[[ - 1| + 1]]); line[sizeof line - 1] = 0;",
    "snprintf(line, sizeof line[[| + 4]], \"%d-%s\", $e, text);",
    "if (strlen(line) + [[2|1]] < sizeof line) strcat(line, \"ab\");",
    "{ char *copy = malloc(strlen(text)[[ + 1|]]); if (copy) sum += *strcpy(copy, text); free(copy); }",
    "{ char *copy = strdup(line); [[if (copy) |]]sum += *copy; free(copy); }",
    "for (const char *p = text; *p; p[[++| += 2]]) sum = sum * 3 + *p;",
    "{ char *found = strchr(text, 'c'); [[if (found) |]]*found = 0; }",
    "{ size_t length = strlen(line); [[if (length > 0) |]]line[length - 1] = 0; }",
    // Embedded structs
    "for (int i = 0; i [[<|<=]] 4; i++) item.slots[i] = $k;",
    "strcpy(item.name, [[\"abc\"|\"abcd\"]]);",
    "owner(&item.link)->slots[$e & 3] = $e;",
    "{ struct item copy = item; copy.link.key = $e; item = copy; sum += ((unsigned char *)&item.link.key)[3]; }",
    ("{ struct link *list = NULL; for (int i = 0; i < n && any(); i++) { struct item *it = calloc(1, sizeof *it); "
     "if (!it) break; it->link.next = list; list = &it->link; } "
     "while (list[[| && list->next]]) { struct link *next = list->next; free([[owner(list)|list]]); list = next; } }"),
    // Pointers to functions
    "step = steps[$e & 1];",
    "{ unsigned i = $e; if (i [[<|<=]] 2) $v = steps[i]($e); }",
    "{ void (*drop)(void *) = $c ? free : [[free|ignore]]; drop(malloc($k)); }",
    "each(values, n, $c ? clear : [[increase|clear_next]]);",
};

constexpr const char* kCompounds[] = {
    "if ($c) { $s }",
    "if ($c) { $s } else { $s }",
    "for (int r = 0; r < $k; r++) { $s }",
    "for (int r = 0; r < n && any(); r++) { $s $s }",
    "switch ($e & 3) { case 0: { $s } case 1: break; default: { $s } }",
};

class CWriter {
 public:
  CWriter(uint64_t seed, CShape shape) : random_(seed), shape_(shape) {}

  std::string body() {
    std::string text = shape_.locked ? "  if (!is_key(any())) return;\n" : "";
    text += fmt::format(R"c(  int n = any(), a = any(), b = any(), fixed[8] = {{0}}, grid[3][4] = {{{{0}}}};
  if (n < 1 || n > {}) return;
  long long wide = 0;
  unsigned sum = 0;
  char line[8] = "abc";
  struct item item = {{"x"}};
  int (*step)(int) = halve;
  int *values = calloc(n, sizeof *values);
  char *text = calloc(n + 1, 1);
  if (values && text) {{
)c",
                        std::array{3, 12, 200, 20000}[random_.below(4)]);
    for (uint32_t left = 1 + random_.below(shape_.statements); left > 0; --left)
      text += "    " + expand("$s", 0) + "\n";
    return text +
           R"c(    printf("%u\n", sum + a + b + (unsigned)wide + values[0] + fixed[0] + grid[0][0] + item.slots[0] + *line);
  }
  free(values);
  free(text);
)c";
  }

 private:
  const char* pick(std::span<const char* const> options) { return options[random_.below(options.size())]; }

  std::string part(char letter, int depth) {
    constexpr size_t kPlainExpressions = 7;
    switch (letter) {
      case 'e':
        return expand(pick(std::span(kExpressions).first(depth > 2 ? kPlainExpressions : std::size(kExpressions))),
                      depth + 1);
      case 'c': return expand(pick(kConditions), depth + 1);
      case 's': return expand(depth < 2 && random_.chance(25) ? pick(kCompounds) : pick(kStatements), depth + 1);
      case 'k': return std::to_string(1 + random_.below(7));
      case 'l': return pick(kLimits);
      case 'v': return pick(std::array{"a", "b"});
      case 'o': return pick(std::array{"+", "-", "*", "^", "|"});
      default: return pick(std::array{"signed char", "unsigned char", "short", "unsigned short"});
    }
  }

  std::string expand(std::string_view pattern, int depth) {
    std::string text;
    // Which operand reads an input first is up to the compiler, so an expression has only one.
    const bool is_statement = pattern.ends_with(';') || pattern.ends_with('}');
    if (is_statement) has_input_ = false;
    if (pattern == "any()" && std::exchange(has_input_, true)) return "a";
    for (size_t at = 0; at < pattern.size(); ++at) {
      if (pattern[at] == '$') {
        text += part(pattern[++at], depth);
      } else if (pattern.substr(at).starts_with("[[") && pattern[at + 2] != '[') {
        const size_t middle = pattern.find('|', at);
        const size_t end = pattern.find("]]", middle);
        const bool slips = random_.chance(shape_.slips);
        text += pattern.substr(slips ? middle + 1 : at + 2, slips ? end - middle - 1 : middle - at - 2);
        at = end + 1;
      } else {
        text += pattern[at];
      }
    }
    return text;
  }

  Generator random_;
  CShape shape_;
  bool has_input_ = false;
};

}  // namespace

std::string c_prelude() {
  constexpr uint32_t kFactor = 2654435761U;
  return fmt::format(R"c(#include <assert.h>
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
#define is_key(input) (__builtin_bswap32((input) * {}U) == {}U)
struct link {{ struct link *next; int key; }};
struct item {{ char name[4]; int slots[4]; struct link link; }};
static const unsigned char table[16] = {{2, 3, 5, 7, 11, 13}};
static struct item *owner(struct link *link) {{ return (struct item *)((char *)link - offsetof(struct item, link)); }}
static int halve(int n) {{ return n / 2; }}
static int invert(int n) {{ return ~n; }}
static int (*const steps[2])(int) = {{halve, invert}};
static void ignore(void *block) {{}}
static void clear(int *value) {{ *value = 0; }}
static void clear_next(int *value) {{ value[1] = 0; }}
static void increase(int *value) {{ *value |= 1; }}
static void each(int *values, int count, void (*visit)(int *)) {{ while (count-- > 0) visit(values++); }}
static unsigned total(const int *values, int count) {{
  unsigned sum = 0;
  for (int i = 0; i < count; i++) sum += values[i];
  return sum;
}}
)c",
                     kFactor, __builtin_bswap32(kKey * kFactor));
}

std::string c_function(uint64_t seed, const std::string& name, CShape shape) {
  return "void " + name + "(void) {\n" + CWriter(seed, shape).body() + "}\n";
}

}  // namespace cairn::harness
