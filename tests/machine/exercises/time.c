#include <time.h>

#include "exercise.h"

int main(void) {
  setenv("TZ", "GMT0", 1);
  tzset();
  ROUNDS(60) {
    const time_t when = number() % (sizeof when == 8 ? 30000000000 : INT_MAX);
    char text[200];
    struct tm parts = *gmtime(&when);
    SHOW(strftime(text, sizeof text, "%a %A %b %B %c %d %D %e %F %h %H %I %j %m %M %n %p %r %R %S %t %T %u %w %x %X %y %Y %z %Z %%", &parts));
    printf("%s\n%s", text, asctime(&parts));
    printf("%s", ctime_r(&when, text));
    SHOW(strftime(text, below(12), "%F", localtime(&when))), SHOW(difftime(when, 12));
    parts.tm_mon += below(30) - 15;
    parts.tm_mday += below(90) - 45;
    parts.tm_sec += below(9000);
    SHOW(turn % 2 ? timegm(&parts) : mktime(&parts)), show_bytes(&parts, 9 * sizeof(int));
  }
}
