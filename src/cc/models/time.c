// time.h and sys/time.h. In runs, local time is UTC.
#include "library.h"

struct tm {
  int second, minute, hour, day, month, year, weekday, day_of_year, is_summer_time;
  long offset;
  const char* zone;
};

/// Only runs keep track of it. The count of readings lets no run wait for ever in one state.
static struct {
  long seconds;
  long nanoseconds;
  cairn_natural readings;
} last_reading;

/// Clocks show a time before the year 2100, or as late as a `long` goes. In runs, none goes back.
static long any_seconds(void) {
  long earliest = 0;
  if (!__cairn_proving()) earliest = last_reading.seconds;
  const long now = (long)__cairn_input(CAIRN_VALUE, earliest, LONG_MAX < 4102444799 ? LONG_MAX : 4102444799);
  if (!__cairn_proving()) {
    if (now != earliest) last_reading.nanoseconds = 0;
    last_reading.seconds = now;
    last_reading.readings++;
  }
  return now;
}

/// Stores seconds, and parts of a second that have so many nanoseconds.
static void read_clock(long* to, long unit) {
  to[0] = any_seconds();
  long earliest = 0;
  if (!__cairn_proving()) earliest = last_reading.nanoseconds / unit;
  to[1] = (long)__cairn_input(CAIRN_VALUE, earliest, 999999999 / unit);
  if (!__cairn_proving()) last_reading.nanoseconds = to[1] * unit + unit - 1;
}

long time(long* to) {
  const long now = __cairn_result_is_used() || to ? any_seconds() : 0;
  if (to) *to = now;
  return now;
}

long clock(void) { return any_seconds(); }
double difftime(long later, long earlier) { return (double)later - (double)earlier; }

int clock_gettime(int clock, long* to) {
  __cairn_require(clock);
  read_clock(to, 1);
  return 0;
}

int timespec_get(long* to, int base) {
  if (base != 1) return 0;
  read_clock(to, 1);
  return base;
}

int gettimeofday(long* to, void* zone) {
  if (zone) __cairn_fill(zone, 0, 2 * sizeof(int));
  if (to) read_clock(to, 1000);
  return 0;
}

int nanosleep(const long* duration, long* left) {
  (void)left;
  __cairn_printable(duration, 2 * sizeof *duration);
  __cairn_thread_pause();
  return 0;
}

static cairn_number floor_of(cairn_number a, cairn_number b) { return a / b - (a % b < 0); }

/// From 1 January 1970 to the first of a month, which counts from 0 in the year 1900 + `year`.
static cairn_number days_before(cairn_number year, cairn_number month) {
  // In years that start with March, the leap day comes last.
  const cairn_number months = (year + 1900) * 12 + month - 2;
  const cairn_number years = floor_of(months, 12);
  return years * 365 + floor_of(years, 4) - floor_of(years, 100) + floor_of(years, 400) +
         ((months - 12 * years) * 153 + 2) / 5 - 719468;
}

struct tm* gmtime_r(const long* when, struct tm* to) {
  const cairn_number seconds = *when;
  // Beyond these, the year does not fit.
  if (seconds < -67768040609740800 || seconds > 67768036191676799) {
    SET_ERRNO(EOVERFLOW);
    return NULL;
  }
  if (__cairn_proving()) {
    const _Bool is_usual = seconds >= 0 && seconds < 1LL << 33;
    *to = (struct tm){(int)__cairn_any(0, 60),
                      (int)__cairn_any(0, 59),
                      (int)__cairn_any(0, 23),
                      (int)__cairn_any(1, 31),
                      (int)__cairn_any(0, 11),
                      (int)(is_usual ? __cairn_any(69, 343) : __cairn_any(INT_MIN, INT_MAX)),
                      (int)__cairn_any(0, 6),
                      (int)__cairn_any(0, 365),
                      (int)__cairn_any(0, 1),
                      (long)__cairn_any(-86400, 86400),
                      "GMT"};
    return to;
  }
  const cairn_number days = floor_of(seconds, 86400);
  const int rest = (int)(seconds - days * 86400);
  cairn_number year = 70 + floor_of(days * 400, 146097) + 1;
  while (days_before(year, 0) > days) year--;
  int month = 11;
  while (days_before(year, month) > days) month--;
  *to = (struct tm){rest % 60,
                    rest / 60 % 60,
                    rest / 3600,
                    (int)(days - days_before(year, month)) + 1,
                    month,
                    (int)year,
                    (int)(days + 4 - 7 * floor_of(days + 4, 7)),
                    (int)(days - days_before(year, 0)),
                    0,
                    0,
                    "GMT"};
  return to;
}

void tzset(void) {}

struct tm* localtime_r(const long* when, struct tm* to) {
  depend_on_system();
  if (!gmtime_r(when, to)) return NULL;
  if (__cairn_proving()) to->zone = environment_text(__cairn_any(0, 255));
  return to;
}

static struct tm shared_time;

struct tm* gmtime(const long* when) { return gmtime_r(when, &shared_time); }
struct tm* localtime(const long* when) { return localtime_r(when, &shared_time); }

long timegm(struct tm* parts) {
  __cairn_printable(parts, 6 * sizeof(int));
  cairn_number seconds = 0;
  if (__cairn_proving()) {
    seconds = __cairn_any(LLONG_MIN, LLONG_MAX);
  } else {
    seconds =
        (((days_before(parts->year, parts->month) + parts->day - 1) * 24 + parts->hour) * 60 + parts->minute) * 60 +
        parts->second;
  }
  const long when = (long)seconds;
  return when == seconds && gmtime_r(&when, parts) ? when : -1;
}

long mktime(struct tm* parts) {
  depend_on_system();
  return timegm(parts);
}

static size_t put_time(char* to, size_t size, size_t length, const char* format, const struct tm* parts);

/// Adds to a text of this length, as far as it fits.
#define ADD_TO_TIME(...) (length + snprintf(length < size ? to + length : NULL, length < size ? size - length : 0, __VA_ARGS__))

static size_t put_time_part(char* to, size_t size, size_t length, int letter, const struct tm* parts) {
  static const char weekdays[][10] = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
  static const char months[][10] = {"January", "February", "March",     "April",   "May",      "June",
                                    "July",    "August",   "September", "October", "November", "December"};
  const char* weekday = (unsigned)parts->weekday < 7 ? weekdays[parts->weekday] : "?";
  const char* month = (unsigned)parts->month < 12 ? months[parts->month] : "?";
  switch (letter) {
    case 'a': return ADD_TO_TIME("%.3s", weekday);
    case 'A': return ADD_TO_TIME("%s", weekday);
    case 'h':
    case 'b': return ADD_TO_TIME("%.3s", month);
    case 'B': return ADD_TO_TIME("%s", month);
    case 'c': return put_time(to, size, length, "%a %b %e %T %Y", parts);
    case 'd': return ADD_TO_TIME("%02d", parts->day);
    case 'D':
    case 'x': return put_time(to, size, length, "%m/%d/%y", parts);
    case 'e': return ADD_TO_TIME("%2d", parts->day);
    case 'F': return put_time(to, size, length, "%Y-%m-%d", parts);
    case 'H': return ADD_TO_TIME("%02d", parts->hour);
    case 'I': return ADD_TO_TIME("%02d", parts->hour % 12 ? parts->hour % 12 : 12);
    case 'j': return ADD_TO_TIME("%03lld", parts->day_of_year + 1LL);
    case 'm': return ADD_TO_TIME("%02lld", parts->month + 1LL);
    case 'M': return ADD_TO_TIME("%02d", parts->minute);
    case 'n': return ADD_TO_TIME("\n");
    case 't': return ADD_TO_TIME("\t");
    case 'r': return put_time(to, size, length, "%I:%M:%S %p", parts);
    case 'u': return ADD_TO_TIME("%d", parts->weekday ? parts->weekday : 7);
    case 'w': return ADD_TO_TIME("%d", parts->weekday);
    case 'p': return ADD_TO_TIME("%s", parts->hour < 12 ? "AM" : "PM");
    case 'R': return put_time(to, size, length, "%H:%M", parts);
    case 'S': return ADD_TO_TIME("%02d", parts->second);
    case 'T':
    case 'X': return put_time(to, size, length, "%H:%M:%S", parts);
    case 'y': return ADD_TO_TIME("%02d", (parts->year % 100 + 100) % 100);
    case 'Y': return ADD_TO_TIME("%lld", parts->year + 1900LL);
    case 'z': depend_on_system(); return ADD_TO_TIME("+0000");
    case 'Z': depend_on_system(); return ADD_TO_TIME("GMT");
    case '%': return ADD_TO_TIME("%%");
    default: __cairn_unsupported("this conversion of a time");
  }
}

static size_t put_time(char* to, size_t size, size_t length, const char* format, const struct tm* parts) {
  for (; *format; format++)
    length = *format == '%' ? put_time_part(to, size, length, *++format, parts) : ADD_TO_TIME("%c", *format);
  return length;
}

size_t strftime(char* to, size_t size, const char* format, const struct tm* parts) {
  LENGTH(format);
  __cairn_readable(parts, 9 * sizeof(int));
  if (size == 0) return 0;
  if (__cairn_proving()) {
    __cairn_printable(parts, 8 * sizeof(int));
    __cairn_writable_text(to, size);
    const size_t length = __cairn_any(0, size - 1);
    __cairn_scramble(to, length, 1, 255);
    if (EITHER()) return 0;
    to[length] = 0;
    return length;
  }
  const size_t length = put_time(NULL, 0, 0, format, parts);
  if (length >= size) {
    // The library may have written some of the text, and no end.
    depend_on_system();
    return 0;
  }
  put_time(to, size, 0, format, parts);
  to[length] = 0;
  return length;
}

/// It has room for the years from -999 to 9999.
char* asctime_r(const struct tm* parts, char* to) {
  enum { SIZE = 26 };
  if (!parts) return NULL;
  __cairn_printable(parts, 7 * sizeof(int));
  if (parts->year < -2899 || parts->year > 8099) __cairn_unsupported("the text of a year of more than four digits");
  if (__cairn_proving()) {
    if ((unsigned)parts->second > 99 || (unsigned)parts->minute > 99 || (unsigned)parts->hour > 99 ||
        (unsigned)parts->day > 99)
      __cairn_misuse("a member of the time is out of its range");
    const size_t length = __cairn_any(1, SIZE - 1);
    __cairn_writable_text(to, length + 1);
    __cairn_scramble(to, length, 1, 255);
    to[length] = 0;
  } else if (strftime(to, SIZE, "%c\n", parts) == 0) {
    __cairn_misuse("a member of the time is out of its range");
  }
  return to;
}

char* asctime(const struct tm* parts) {
  static char text[26];
  return asctime_r(parts, text);
}

char* ctime_r(const long* when, char* to) {
  struct tm parts;
  return asctime_r(localtime_r(when, &parts), to);
}

char* ctime(const long* when) { return asctime(localtime(when)); }
