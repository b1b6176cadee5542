// options: --malloc-never-fails --property memsafety
// verdict: true
#define CASE zip
#include "counted.h"
