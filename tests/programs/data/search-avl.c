// options: --malloc-never-fails --property unreach-call
// verdict: true
// large: yes
#define CASE avl
#include "search.h"
