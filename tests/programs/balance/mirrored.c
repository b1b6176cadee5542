// options: --entry mirror_a_path --defs avl.sl --pre 'exists int h: BT(root, h)' --ltl 'G (terminated -> btree)'
// verdict: true
#define MIRRORED(at) (-at->tilt)
#include "avl.h"
