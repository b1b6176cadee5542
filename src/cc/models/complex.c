// complex.h, for `double _Complex`.
#include "library.h"

double creal(double _Complex z) { return __real__ z; }
double cimag(double _Complex z) { return __imag__ z; }
double cabs(double _Complex z) { return hypot(__real__ z, __imag__ z); }
double carg(double _Complex z) { return atan2(__imag__ z, __real__ z); }
double _Complex conj(double _Complex z) { return __builtin_complex(__real__ z, -__imag__ z); }

// What the compiler calls for arithmetic. Its own library rounds a little differently, and recovers infinities.
double _Complex __muldc3(double a, double b, double c, double d) {
  depend_on_system();
  return __builtin_complex(a * c - b * d, a * d + b * c);
}

double _Complex __divdc3(double a, double b, double c, double d) {
  depend_on_system();
  const long double size = (long double)c * c + (long double)d * d;
  return __builtin_complex((double)(((long double)a * c + (long double)b * d) / size),
                           (double)(((long double)b * c - (long double)a * d) / size));
}
