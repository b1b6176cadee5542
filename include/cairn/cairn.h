/* Cairn as a C library (docs/library.md). It needs C99, and mirrors <cairn/cairn.hpp>.
 *
 * Nothing here prints or exits. Any number of threads may use an object at once, until it is freed. Strings end in 0
 * and are UTF-8. Those that a function returns live as long as its argument, and are empty if they do not apply.
 * A function that makes an object returns NULL only when memory runs out, and every function accepts that NULL. */
#ifndef CAIRN_CAIRN_H
#define CAIRN_CAIRN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
/* NOLINTBEGIN(readability-identifier-naming): these are C's names. */

typedef struct cairn_definitions cairn_definitions;
typedef struct cairn_answer cairn_answer;
typedef struct cairn_cancellation cairn_cancellation;
typedef struct cairn_session cairn_session;

typedef enum { CAIRN_UNKNOWN = 0, CAIRN_YES = 1, CAIRN_NO = 2, CAIRN_ERROR = 3 } cairn_verdict;
enum { CAIRN_SOME = 0, CAIRN_EVERY = 1 };    /* quantifiers */
enum { CAIRN_WHOLE = 0, CAIRN_PARTIAL = 1 }; /* extents */

/* The limits on one call. 0 means none, and so does NULL for the whole. Later versions add members at the end. */
typedef struct cairn_limits {
  size_t size; /* sizeof(cairn_limits) */
  double seconds;
  uint64_t megabytes; /* held by the whole process */
  uint64_t steps;     /* of some tens of nanoseconds; the outcome is the same on every machine */
  const cairn_cancellation* cancellation;
} cairn_limits;

/* Only the library makes these. Later versions add members at the end. */
typedef struct cairn_diagnostic {
  bool is_error;  /* or else a warning */
  const char* id; /* io.error, parser.error, typechecker.error or usage.error */
  const char* message;
  const char* file; /* or the argument: formula, left, right, property, heap, heaps or commands */
  uint32_t line;    /* from 1; 0 when the whole text is meant */
  uint32_t column;  /* from 1, in characters */
} cairn_diagnostic;

const char* cairn_version(void);

cairn_definitions* cairn_definitions_from_file(const char* path, const cairn_limits* limits);
/* The name, which may be NULL, stands for a file's. */
cairn_definitions* cairn_definitions_from_text(const char* text, const char* name, const cairn_limits* limits);
cairn_definitions* cairn_definitions_infer(const char* heaps, const cairn_limits* limits);
/* CAIRN_YES if they are loaded. If not, every question gets this answer. It belongs to the definitions. */
const cairn_answer* cairn_definitions_status(const cairn_definitions* definitions);
const char* cairn_definitions_text(const cairn_definitions* definitions);
void cairn_definitions_free(cairn_definitions* definitions);

/* A `formula` of NULL means the first predicate. The answer may outlive the definitions. */
cairn_answer* cairn_definitions_check(const cairn_definitions* definitions, int quantifier, const char* property,
                                      const char* formula, const cairn_limits* limits);
cairn_answer* cairn_definitions_satisfiable(const cairn_definitions* definitions, const char* formula,
                                            const cairn_limits* limits);
cairn_answer* cairn_definitions_entails(const cairn_definitions* definitions, const char* left, const char* right,
                                        const cairn_limits* limits);
cairn_answer* cairn_definitions_frame(const cairn_definitions* definitions, const char* left, const char* right,
                                      const cairn_limits* limits);
cairn_answer* cairn_definitions_abduce(const cairn_definitions* definitions, const char* left, const char* right,
                                       const cairn_limits* limits);
cairn_answer* cairn_definitions_match(const cairn_definitions* definitions, const char* heap, const char* formula,
                                      int extent, const cairn_limits* limits);

/* An incremental SMT-LIB solver. The verdict is that of the last check-sat, where CAIRN_YES means sat. */
cairn_session* cairn_session_new(void);
cairn_answer* cairn_session_run(const cairn_session* session, const char* commands, const cairn_limits* limits);
void cairn_session_free(cairn_session* session);

cairn_verdict cairn_answer_verdict(const cairn_answer* answer);
const char* cairn_answer_reason(const cairn_answer* answer);
/* NULL if memory runs out. */
const char* cairn_answer_heap(const cairn_answer* answer);
const char* cairn_answer_unfolding(const cairn_answer* answer);
bool cairn_answer_proof_checked(const cairn_answer* answer);
const char* cairn_answer_missing(const cairn_answer* answer);
const char* cairn_answer_replies(const cairn_answer* answer);
/* These two return NULL past the last one. */
const char* cairn_answer_frame(const cairn_answer* answer, size_t index);
const cairn_diagnostic* cairn_answer_diagnostic(const cairn_answer* answer, size_t index);
void cairn_answer_free(cairn_answer* answer);

cairn_cancellation* cairn_cancellation_new(void);
/* Safe in a signal handler. */
void cairn_cancellation_cancel(const cairn_cancellation* cancellation);
void cairn_cancellation_free(cairn_cancellation* cancellation);

/* NOLINTEND(readability-identifier-naming) */
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
