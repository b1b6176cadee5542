// options: --malloc-never-fails --property unreach-call
// verdict: true
// large: yes
#define CASE bst_erase
#include "search.h"
