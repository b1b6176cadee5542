// options: --malloc-never-fails --property unreach-call
// verdict: true
#define CASE insert
#include "sorted.h"
