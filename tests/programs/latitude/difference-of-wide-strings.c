// options: --property unreach-call
// verdict: unknown
// says: more than the sign of what 'strcmp' or one of its kin gives, at 
#include "../common.h"
#include <wchar.h>
int main(void) {
  wchar_t a[] = L"a", b[] = L"b";
  assert(wcscmp(b, a) == 1);
}
