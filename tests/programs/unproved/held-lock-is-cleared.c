// options: --malloc-never-fails
// verdict: false(valid-call)
// today: unknown
// says: may be overwritten
#include "../concurrent.h"
int main(void) { leave_it_to_proofs(); lock(&guard); memset(&guard, 0, sizeof guard); unlock(&guard); }
