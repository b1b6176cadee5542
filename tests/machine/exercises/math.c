#include <complex.h>
#include <math.h>

#include "exercise.h"

// With 32 bits, glibc returns more digits than the type has until the result is stored.
#define REAL(value) ({ volatile __auto_type stored = (value); const long double real = stored; isnan(real) ? puts("nan") : printf("%d: %La\n", __LINE__, real); })
#define ONE(name) (REAL(name(x)), REAL(name##f(x)), REAL(name##l(x)))
#define TWO(name) (REAL(name(x, y)), REAL(name##f(x, y)))

static double real(void) {
  const double special[] = {0.0, -0.0, 1, 2.5, -0.5, INFINITY, -INFINITY, NAN, 1e-310, 1e308};
  const double whole = (int)number();
  return below(4) ? whole / (1ULL << below(40)) : special[below(COUNT(special))];
}

int main(void) {
  ROUNDS(40) {
    const double x = real(), y = real();
    ONE(fabs), ONE(sqrt), ONE(floor), ONE(ceil), ONE(trunc), ONE(round), ONE(rint), ONE(nearbyint);
#ifdef __LP64__  // The last digits of these are those of the machine that Cairn runs on.
    ONE(cbrt), ONE(exp), TWO(pow), TWO(atan2), TWO(hypot);
    ONE(exp2), ONE(expm1), ONE(log), ONE(log2), ONE(log10), ONE(log1p), ONE(logb), ONE(sin), ONE(cos), ONE(tan);
    ONE(asin), ONE(acos), ONE(atan), ONE(sinh), ONE(cosh), ONE(tanh), ONE(asinh), ONE(acosh), ONE(atanh), ONE(erf);
    ONE(erfc), ONE(tgamma), ONE(lgamma);
    double sine, cosine;
    sincos(x, &sine, &cosine), REAL(sine), REAL(cosine);
    const double complex z = __builtin_complex(x, y);
    REAL(creal(z)), REAL(cimag(conj(z))), REAL(cabs(z)), REAL(carg(z));
#endif
    ONE(ilogb), TWO(fmod), TWO(remainder), TWO(fdim), TWO(copysign), TWO(nextafter);
    if (x != y) TWO(fmin), TWO(fmax);
    int exponent = 0;
    double whole;
    REAL(fma(x, y, 3)), REAL(ldexp(x, turn * 30 - 600)), REAL(modf(x, &whole)), REAL(whole), REAL(frexp(x, &exponent));
    int quotient = 0;
    if (isfinite(x) && isnormal(y)) REAL(remquo(x, y, &quotient)), SHOW(quotient % 8);
    TWO(nexttoward), REAL(scalbln(x, number()));
    SHOW(exponent), SHOW(fpclassify(x)), SHOW(!isfinite(x)), SHOW(!isnormal(x)), SHOW(isinf(x)), SHOW(x < y), SHOW(x != y);
    REAL(x + y), REAL(x - y), REAL(x * y), REAL(x / y), REAL((float)x * (float)y), REAL(-(long double)x / 3);
    if (fabs(x) < 1e9) SHOW(lround(x)), SHOW(llrint(x)), SHOW((int)x), SHOW((unsigned long long)fabs(x));
    const long long n = number();
    REAL((float)n), REAL((double)(unsigned long long)n);
    errno = 0, whole = log(x), exponent = errno, SHOW(exponent);
    errno = 0, whole = sin(x), exponent = errno, SHOW(exponent);
  }
}
