// options: --malloc-never-fails
// verdict: true
// LIST_REMOVE reaches the head through a pointer to a field, in a callee; then the list is walked again.
#include <sys/queue.h>

#include "pattern.h"

struct connection { int closing; LIST_ENTRY(connection) link; };
static LIST_HEAD(, connection) all;

static void hang_up(struct connection *connection) {
  LIST_REMOVE(connection, link);
  free(connection);
}

int main(void) {
  struct connection *connection;
  while (any()) {
    connection = malloc(sizeof *connection);
    connection->closing = any();
    LIST_INSERT_HEAD(&all, connection, link);
    LIST_FOREACH(connection, &all, link) if (connection->closing) break;
    if (connection) hang_up(connection);
    LIST_FOREACH(connection, &all, link) connection->closing = any();
  }
  while (!LIST_EMPTY(&all)) hang_up(LIST_FIRST(&all));
}
