// The order of bytes, from arpa/inet.h.
#include "library.h"

unsigned htonl(unsigned value) { return __builtin_bswap32(value); }
unsigned short htons(unsigned short value) { return __builtin_bswap16(value); }
ALIAS(ntohl, htonl);
ALIAS(ntohs, htons);
