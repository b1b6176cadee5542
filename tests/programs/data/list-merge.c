// options: --malloc-never-fails --property unreach-call
// verdict: true
#define CASE merge
#include "sorted.h"
