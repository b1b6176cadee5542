// options: --malloc-never-fails --property unreach-call
// verdict: true
#define CASE maximum
#include "sorted.h"
