// verdict: true
#include "../common.h"
struct task { struct task *next; _Bool done; };
int main(void) {
  struct task *tasks = NULL;
  while (any()) {
    struct task *task = malloc(sizeof *task);
    if (!task) break;
    *task = (struct task){tasks, any()};
    tasks = task;
  }
  for (struct task *task = tasks; task; task = task->next) task->done = !task->done;
  while (tasks) {
    struct task *next = tasks->next;
    if (tasks->done) puts("done");
    free(tasks);
    tasks = next;
  }
}
