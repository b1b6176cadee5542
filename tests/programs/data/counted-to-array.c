// options: --malloc-never-fails --property memsafety
// verdict: true
#define CASE to_array
#include "counted.h"
