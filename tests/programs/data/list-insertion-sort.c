// options: --malloc-never-fails --property unreach-call
// verdict: true
#define CASE insertion_sort
#include "sorted.h"
