// options: --malloc-never-fails --property memsafety
// verdict: true
#define CASE stack
#include "counted.h"
