// options: --malloc-never-fails --property memsafety
// verdict: true
#define CASE countdown
#include "counted.h"
