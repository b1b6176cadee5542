// verdict: unknown
// says: more than the sign of what 'strcmp' or one of its kin gives, at 
#include "../common.h"
#include <strings.h>
int order;
int main(void) {
  const char *signs = "<=>";
  order = strcasecmp(signs, "=");
  return signs[order + 1];
}
