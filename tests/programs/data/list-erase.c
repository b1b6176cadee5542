// options: --malloc-never-fails --property unreach-call
// verdict: true
#define CASE erase
#include "sorted.h"
