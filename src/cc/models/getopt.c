// getopt of unistd.h, and getopt_long of getopt.h. As in glibc, options may follow operands.
#include "library.h"

char* optarg;
int optind = 1;
int opterr = 1;
int optopt = '?';

struct option {
  const char* name;
  int has_argument;  ///< 1 if it needs one, 2 if it may have one
  int* flag;
  int value;
};

static struct {
  size_t next_letter;  ///< within the argument at optind, or 0
  int operands;        ///< so many arguments before optind were passed over
} options_state;

/// Moves the argument at optind in front of the operands, and goes on to the next.
static char* take_argument(char** arguments) {
  char* taken = arguments[optind];
  for (int i = optind; i > optind - options_state.operands; i--) arguments[i] = arguments[i - 1];
  if (options_state.operands > 0) arguments[optind - options_state.operands] = taken;
  optind++;
  options_state.next_letter = 0;
  return taken;
}

static int take_value(int count, char** arguments, const char* letters, int option) {
  if (optind < count) {
    optarg = take_argument(arguments);
    return 0;
  }
  optopt = option;
  return letters[*letters == '+'] == ':' ? ':' : '?';
}

static int chosen(const struct option* option) {
  if (!option->flag) return option->value;
  *option->flag = option->value;
  return 0;
}

static int long_option(int count, char** arguments, const char* letters, const struct option* options, int* index) {
  char* name = take_argument(arguments) + 2;
  const size_t length = __cairn_scan(name, LENGTH(name), '=');
  const struct option* found = NULL;
  int candidates = 0;
  for (const struct option* option = options; option->name; option++) {
    if (__cairn_compare_text(option->name, name, length) != 0) continue;
    if (LENGTH(option->name) == length) {
      found = option;
      candidates = 1;
      break;
    }
    if (!found) found = option;
    if (found == option || found->has_argument != option->has_argument || found->flag != option->flag ||
        found->value != option->value)
      candidates++;
  }
  if (candidates != 1 || (name[length] && !found->has_argument)) {
    optopt = candidates == 1 ? found->value : 0;
    return '?';
  }
  if (name[length]) optarg = name + length + 1;
  const int missing = !optarg && found->has_argument == 1 ? take_value(count, arguments, letters, found->value) : 0;
  if (missing) return missing;
  if (index) *index = (int)(found - options);
  return chosen(found);
}

/// Proofs only: the end, a complaint, or any of the options. The order of the program's arguments does not show, since
/// all that a proof knows of them is that they are strings.
UNROLLED static int any_option(int count, char** arguments, const char* letters, const struct option* options,
                               int* index) {
  if (count > 1 && !__cairn_environment_at(arguments))
    __cairn_unsupported("a proof about options that are not those of 'main'");
  const size_t length = LENGTH(letters);
  __cairn_known(letters, length + 1);
  if (optind > count) return -1;
  const int first = optind > 0 ? optind : 1;
  if (EITHER()) {
    optind = (int)__cairn_any(1, count);
    return -1;
  }
  __cairn_assume(first < count);
  optind = (int)__cairn_any(first, count);
  optopt = (int)__cairn_any(INT_MIN, INT_MAX);
  if (EITHER()) return letters[*letters == '+'] == ':' && EITHER() ? ':' : '?';
  int needs = -1;
  int result = 0;
  for (size_t i = 0; i < length && needs < 0; i++) {
    if (letters[i] == ':' || EITHER()) continue;
    result = letters[i];  // NOLINT(bugprone-signed-char-misuse): as in glibc
    needs = letters[i + 1] != ':' ? 0 : letters[i + 2] == ':' ? 2 : 1;
  }
  for (int i = 0; options && needs < 0 && options[i].name; i++) {
    if (EITHER()) continue;
    if (index) *index = i;
    result = chosen(&options[i]);
    needs = options[i].has_argument;
  }
  __cairn_assume(needs >= 0);
  if (needs == 1 || (needs == 2 && EITHER())) {
    char* argument = arguments[__cairn_any(1, count - 1)];
    optarg = argument + __cairn_any(0, LENGTH(argument));
  }
  return result;
}

int getopt_long(int count, char** arguments, const char* letters, const struct option* options, int* index) {
  if (*letters == '-') __cairn_unsupported("a list of options that starts with '-'");
  optarg = NULL;
  if (__cairn_proving()) return any_option(count, arguments, letters, options, index);
  if (optind <= 1 && options_state.operands > 0) options_state.operands = 0;
  if (optind == 0) {
    optind = 1;
    options_state.next_letter = 0;
  }
  if (options_state.next_letter == 0) {
    for (; optind < count && *letters != '+' && (arguments[optind][0] != '-' || !arguments[optind][1]); optind++)
      options_state.operands++;
    const _Bool is_option = optind < count && arguments[optind][0] == '-' && arguments[optind][1];
    const _Bool is_long = is_option && arguments[optind][1] == '-';
    if (is_long && arguments[optind][2] && options) return long_option(count, arguments, letters, options, index);
    if (!is_option || (is_long && !arguments[optind][2])) {
      if (is_option) take_argument(arguments);
      optind -= options_state.operands;
      options_state.operands = 0;
      return -1;
    }
    options_state.next_letter = 1;
  }
  char* rest = arguments[optind] + options_state.next_letter++;
  const int letter = *rest++;  // NOLINT(bugprone-signed-char-misuse): as in glibc
  const char* known = letter == ':' || letter == ';' ? NULL : strchr(letters + (*letters == '+'), letter);
  const _Bool takes_value = known && known[1] == ':';
  if (!*rest || takes_value) take_argument(arguments);
  if (!known) {
    optopt = letter;
    return '?';
  }
  if (takes_value && *rest) optarg = rest;
  const int missing = takes_value && !optarg && known[2] != ':' ? take_value(count, arguments, letters, letter) : 0;
  return missing ? missing : letter;
}

int getopt(int count, char** arguments, const char* letters) {
  return getopt_long(count, arguments, letters, NULL, NULL);
}
