// options: --malloc-never-fails --property unreach-call
// verdict: true
// large: yes
#define CASE bst_insert
#include "search.h"
