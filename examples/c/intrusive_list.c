// A ring of links that are embedded in their owners, as kernels have it. -DBUG frees the link and not its owner.
#include <stddef.h>
#include <stdlib.h>

#include "input.h"

struct link {
  struct link *next, *prev;
};
#define container_of(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))

static void link_before(struct link *place, struct link *link) {
  link->next = place;
  link->prev = place->prev;
  place->prev->next = link;
  place->prev = link;
}

static void link_remove(struct link *link) {
  link->prev->next = link->next;
  link->next->prev = link->prev;
}

struct device {
  int number;
  struct link all;
  char *buffer;
};

static struct link devices = {&devices, &devices};

static void unplug(struct link *link) {
  struct device *device = container_of(link, struct device, all);
  link_remove(link);
  free(device->buffer);
#ifdef BUG
  free(link);
#else
  free(device);
#endif
}

int main(void) {
  while (any()) {
    struct device *device = calloc(1, sizeof *device);
    if (!device) break;
    device->number = any();
    if (any()) device->buffer = malloc(64);
    link_before(&devices, &device->all);
  }
  for (struct link *link = devices.next, *next; link != &devices; link = next) {
    next = link->next;
    if (container_of(link, struct device, all)->number < 0) unplug(link);
  }
  while (devices.prev != &devices) unplug(devices.prev);
}
