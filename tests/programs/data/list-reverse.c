// options: --malloc-never-fails --property unreach-call
// verdict: true
#define CASE reverse
#include "sorted.h"
