// verdict: true
#include "../concurrent.h"
static void* serve(void* request) { ((struct node*)request)->data++; free(request); return NULL; }
int main(void) { while (any()) { struct node* request = fresh(sizeof *request); pthread_detach(start(serve, request)); } }
