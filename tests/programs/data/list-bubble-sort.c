// options: --malloc-never-fails --property unreach-call
// verdict: true
// large: yes
#define CASE bubble_sort
#include "sorted.h"
