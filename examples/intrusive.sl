// A list in the style of the Linux kernel: the links point into the middle of the records that they connect.

struct link {
  struct link *next;
};

struct task {
  int priority;
  struct link queue;
};

// From the link at `l` on. The list owns the link of each task, and leaves the priority to others.
pred task_links(link *l) =
     l == nil
  || exists task *t, n: l == &t->queue * t->queue.next |-> n * task_links(n);

// Whole tasks, none of them with a priority above `most`, in descending order.
pred run_queue(link *l, int most) =
     l == nil
  || exists task *t, n, int p: l == &t->queue * t |-> task{.priority = p, .queue.next = n}
                               * run_queue(n, p) && p <= most;
