// options: --malloc-never-fails --property memsafety
// verdict: true
// large: yes
#define CASE red_black
#include "search.h"
