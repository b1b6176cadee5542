// Patterns: the terms whose instances make the prover instantiate a quantifier.
#pragma once

#include "smt/terms.hpp"

namespace cairn::smt {

/// A pattern of these terms, if they are applications that the prover can match and mention all the variables.
std::optional<Term> make_pattern(Terms& terms, TermSpan variables, TermSpan parts);

/// The smallest applications in the sources, alone or together, that mention all the variables and hold no arithmetic
/// or logic over them.
TermList infer_patterns(Terms& terms, TermSpan variables, TermSpan sources);

/// A quantifier with the given patterns or else with inferred ones. To find some, it may shift a variable, so that
/// `f(i + 1)` becomes `f(i)`, let any term stand for the arithmetic in `f(i, i + 1)`, or merge with a quantifier inside
/// it. Inferred patterns that match the quantifier's own instances make it heavier, which cuts the chain short.
Term quantify_with_patterns(Terms& terms, Op op, TermList variables, TermList patterns, Term body, uint32_t weight = 1);

/// A replacement of variables by themselves minus an offset that makes them plain arguments in the source.
Terms::Substitution shift_to_arguments(Terms& terms, TermSpan variables, Term source);

}  // namespace cairn::smt
