// math.h. Runs use the functions of the machine that Cairn runs on.
#include "library.h"

/// Runs only. Whether a result that is too small, or one from an infinity, sets errno is left to the library.
static void report_error(long double result, long double a, long double b) {
  if (__builtin_isnan(result) && !__builtin_isnan(a) && !__builtin_isnan(b)) SET_ERRNO(EDOM);
  if (__builtin_isinf(result) && __builtin_isfinite(a) && __builtin_isfinite(b)) SET_ERRNO(ERANGE);
  if (!__builtin_isnormal((float)result)) depend_on_system();
}

#define ONE_TYPE(type, name, suffix, compute, parameters, a, b, c)                              \
  type name##suffix parameters {                                                                \
    const type result = compute(#name, a, b, c);                                                \
    if (__cairn_program_uses("__errno_location")) {                                             \
      if (__cairn_proving()) {                                                                  \
        MAY_SET_ERRNO();                                                                        \
      } else {                                                                                  \
        report_error(result, a, b);                                                             \
      }                                                                                         \
    }                                                                                           \
    return result;                                                                              \
  }
#define EACH_TYPE(DEFINE, name)                    \
  DEFINE(float, name, f, __cairn_mathematics_f)    \
  DEFINE(double, name, , __cairn_mathematics)      \
  DEFINE(long double, name, l, __cairn_mathematics_l)

#define OF_ONE(type, name, suffix, compute) ONE_TYPE(type, name, suffix, compute, (type a), a, 0.0, 0)
#define OF_TWO(type, name, suffix, compute) ONE_TYPE(type, name, suffix, compute, (type a, type b), a, b, 0)
#define OF_THREE(type, name, suffix, compute) ONE_TYPE(type, name, suffix, compute, (type a, type b, type c), a, b, c)
#define WITH_EXPONENT(type, name, suffix, compute) ONE_TYPE(type, name, suffix, compute, (type a, int b), a, (type)b, 0)
#define UNARY(name) EACH_TYPE(OF_ONE, name)
#define BINARY(name) EACH_TYPE(OF_TWO, name)

// clang-format off
UNARY(fabs) UNARY(sqrt) UNARY(floor) UNARY(ceil) UNARY(trunc) UNARY(round) UNARY(rint) UNARY(nearbyint) UNARY(cbrt)
UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(logb) UNARY(sin) UNARY(cos)
UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh)
UNARY(atanh) UNARY(erf) UNARY(erfc) UNARY(tgamma) UNARY(lgamma)
BINARY(pow) BINARY(fmod) BINARY(remainder) BINARY(atan2) BINARY(hypot) BINARY(fmin) BINARY(fmax) BINARY(fdim)
BINARY(copysign) BINARY(nextafter)
EACH_TYPE(OF_THREE, fma)
EACH_TYPE(WITH_EXPONENT, ldexp)

/// The quotient that `remainder` uses, with its sign, modulo 8 as glibc has it.
static int low_bits_of_quotient(long double a, long double b) {
  if (__cairn_proving()) return (int)__cairn_any(INT_MIN, INT_MAX);
  const long double divisor = b < 0 ? -b : b;
  const long double rest = __cairn_mathematics_l("fmod", a < 0 ? -a : a, 8 * divisor, 0);
  const long double multiple = rest - __cairn_mathematics_l("remainder", rest, divisor, 0);
  const int quotient = (int)__cairn_mathematics_l("rint", multiple / divisor, 0, 0);
  return (a < 0) != (b < 0) ? -quotient : quotient;
}

#define DERIVED(type, unused, suffix, compute)                                                        \
  ALIAS(scalbn##suffix, ldexp##suffix);                                                               \
  type scalbln##suffix(type a, long b) { return ldexp##suffix(a, b > INT_MAX ? INT_MAX : b < INT_MIN ? INT_MIN : (int)b); } \
  type nexttoward##suffix(type a, long double b) {                                                    \
    return nextafter##suffix(a, b > a ? __builtin_inf() : b < a ? -__builtin_inf() : (type)b);        \
  }                                                                                                   \
  type remquo##suffix(type a, type b, int *quotient) {                                                \
    *quotient = low_bits_of_quotient(a, b);                                                           \
    return remainder##suffix(a, b);                                                                   \
  }                                                                                                   \
  void sincos##suffix(type a, type *sine, type *cosine) {                                             \
    *sine = sin##suffix(a);                                                                           \
    *cosine = cos##suffix(a);                                                                         \
  }                                                                                                   \
  long lround##suffix(type a) { return (long)compute("round", a, 0, 0); }                             \
  long long llround##suffix(type a) { return (long long)compute("round", a, 0, 0); }                  \
  long lrint##suffix(type a) { return (long)compute("rint", a, 0, 0); }                               \
  long long llrint##suffix(type a) { return (long long)compute("rint", a, 0, 0); }                    \
  type modf##suffix(type a, type *whole) {                                                            \
    *whole = compute("trunc", a, 0, 0);                                                               \
    return compute("copysign", __builtin_isinf(a) ? 0 : a - *whole, a, 0);                            \
  }                                                                                                   \
  type frexp##suffix(type a, int *exponent) {                                                         \
    *exponent = a == 0 || !__builtin_isfinite(a) ? 0 : (int)compute("logb", a, 0, 0) + 1;             \
    return compute("ldexp", a, -(type)*exponent, 0);                                                  \
  }                                                                                                   \
  int ilogb##suffix(type a) {                                                                         \
    return __builtin_isinf(a) ? INT_MAX : a == 0 || a != a ? INT_MIN : (int)compute("logb", a, 0, 0); \
  }                                                                                                   \
  int __isnan##suffix(type a) { return __builtin_isnan(a); }                                          \
  int __isinf##suffix(type a) { return __builtin_isinf_sign(a); }                                     \
  int __finite##suffix(type a) { return __builtin_isfinite(a); }                                      \
  int __signbit##suffix(type a) { return __builtin_signbit(a); }                                      \
  int __fpclassify##suffix(type a) { return __builtin_fpclassify(0, 1, 4, 3, 2, a); }                 \
  ALIAS(isnan##suffix, __isnan##suffix);                                                              \
  ALIAS(isinf##suffix, __isinf##suffix);                                                              \
  type nan##suffix(const char *payload) {                                                             \
    LENGTH(payload);                                                                                  \
    return __builtin_nan##suffix("");                                                                 \
  }
EACH_TYPE(DERIVED, )
// clang-format on
