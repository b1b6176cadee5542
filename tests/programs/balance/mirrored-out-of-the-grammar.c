// options: --entry mirror_a_path --defs avl-without-a-rule.sl --pre 'exists int h: BT(root, h)' --ltl 'G (terminated -> btree)'
// verdict: false(ltl)
#define MIRRORED(at) (-at->tilt)
#include "avl.h"
