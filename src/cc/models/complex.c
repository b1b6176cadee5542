// What the compiler calls for arithmetic on `double _Complex`. Its own library rounds a little differently, and
// recovers infinities.
#include "library.h"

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
