// verdict: true
// large: yes
/* Reads lines of the form key = value. BUG: valid-deref */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ctype.h>
static char *trim(char *s) {
  while (isspace((unsigned char)*s)) s++;
  char *end = s + strlen(s);
  while (end > s && isspace((unsigned char)end[-1])) *--end = '\0';
  return s;
}
int main(void) {
  char line[128], key[8];
  while (fgets(line, sizeof line, stdin)) {
    char *sign = strchr(line, '=');
    if (!sign) continue;
    *sign = '\0';
    strncpy(key, trim(line), sizeof key);
#ifndef BUG
    key[sizeof key - 1] = '\0';
#endif
    printf("%zu %ld\n", strlen(key), strtol(trim(sign + 1), NULL, 10));
  }
  return 0;
}
