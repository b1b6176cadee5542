// What glibc's headers call under _FORTIFY_SOURCE. The last argument is a size that the compiler knows. Cairn knows the
// sizes itself, and reports the fault that glibc would abort on.
#include "library.h"

void* __memset_chk(void* to, int byte, size_t count, size_t known) { return memset(to, byte, count); }
void* __memcpy_chk(void* to, const void* from, size_t count, size_t known) { return memcpy(to, from, count); }
void* __mempcpy_chk(void* to, const void* from, size_t count, size_t known) { return mempcpy(to, from, count); }
void* __memmove_chk(void* to, const void* from, size_t count, size_t known) { return memmove(to, from, count); }
void __explicit_bzero_chk(void* to, size_t count, size_t known) { bzero(to, count); }
char* __strcpy_chk(char* to, const char* from, size_t known) { return strcpy(to, from); }
char* __stpcpy_chk(char* to, const char* from, size_t known) { return stpcpy(to, from); }
char* __strcat_chk(char* to, const char* from, size_t known) { return strcat(to, from); }
char* __strncpy_chk(char* to, const char* from, size_t count, size_t known) { return strncpy(to, from, count); }
char* __stpncpy_chk(char* to, const char* from, size_t count, size_t known) { return stpncpy(to, from, count); }
char* __strncat_chk(char* to, const char* from, size_t count, size_t known) { return strncat(to, from, count); }
char* __fgets_chk(char* to, size_t known, int size, FILE* stream) { return fgets(to, size, stream); }
size_t __fread_chk(void* to, size_t known, size_t size, size_t count, FILE* stream) {
  return fread(to, size, count, stream);
}
ssize_t __read_chk(int descriptor, void* to, size_t count, size_t known) { return read(descriptor, to, count); }
size_t __fread_unlocked_chk(void* to, size_t known, size_t size, size_t count, FILE* stream) {
  return fread_unlocked(to, size, count, stream);
}
char* __fgets_unlocked_chk(char* to, size_t known, int size, FILE* stream) { return fgets_unlocked(to, size, stream); }
size_t __strlcpy_chk(char* to, const char* from, size_t size, size_t known) { return strlcpy(to, from, size); }
size_t __strlcat_chk(char* to, const char* from, size_t size, size_t known) { return strlcat(to, from, size); }
wchar_t* __wmemset_chk(wchar_t* to, wchar_t c, size_t count, size_t known) { return wmemset(to, c, count); }
wchar_t* __wmemcpy_chk(wchar_t* to, const wchar_t* from, size_t count, size_t known) {
  return wmemcpy(to, from, count);
}
wchar_t* __wmemmove_chk(wchar_t* to, const wchar_t* from, size_t count, size_t known) {
  return wmemmove(to, from, count);
}
wchar_t* __wcscpy_chk(wchar_t* to, const wchar_t* from, size_t known) { return wcscpy(to, from); }
wchar_t* __wcscat_chk(wchar_t* to, const wchar_t* from, size_t known) { return wcscat(to, from); }
wchar_t* __wcsncpy_chk(wchar_t* to, const wchar_t* from, size_t count, size_t known) {
  return wcsncpy(to, from, count);
}
wchar_t* __wcsncat_chk(wchar_t* to, const wchar_t* from, size_t count, size_t known) {
  return wcsncat(to, from, count);
}
wchar_t* __fgetws_chk(wchar_t* to, size_t known, int size, FILE* stream) { return fgetws(to, size, stream); }
