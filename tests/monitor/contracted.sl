// The contracts of contracted.c. They use its structs and the library without declaring them.

pred nodes(x, prev, int cells) =
     x == nil && cells == 0
  || exists next: x |-> node{.next = next, .prev = prev} * nodes(next, x, cells - 1);

pred nodes_with(x, prev, member) =
     exists next: x |-> node{.next = next, .prev = prev} * nodes(next, x, _) * member == x
  || exists next: x |-> node{.next = next, .prev = prev} * nodes_with(next, x, member);

pred whole(x, int length) = exists head: x |-> list{.head = head, .length = length} * nodes(head, nil, length);

pred is_empty_requires(list) = whole(list, _);

pred first_requires(list, head) = list |-> list{.head = head};
pred first_ensures(list, head, result) = list |-> list{.head = head} * result == head;

pred push_requires(list, int key, int length) = whole(list, length);
pred push_ensures(list, int key, int length, result) =
     exists next: list |-> list{.head = result, .length = length + 1} * result |-> node{.next = next, .key = key}
       * nodes(next, result, length);

pred clear_requires(list) = whole(list, _);
pred clear_ensures(list) = whole(list, 0);

pred count_requires(node, prev, int cells) = nodes(node, prev, cells);
pred count_ensures(node, prev, int cells, int result) = nodes(node, prev, cells) && result == cells;

pred key_of_requires(member) = exists first: nodes_with(first, nil, member);

struct registry_variable { void *value; };
pred enrol_requires(node, registry) = exists first: node |-> node{} * registry |-> registry_variable{first} * sll(first);
pred enrol_ensures(node, registry) = registry |-> registry_variable{node} * sll(node);

pred escape_requires(list) = whole(list, _);
pred by_value_requires(list) = emp;
pred unheard_of_requires(x) = emp;

pred measure_requires(text, int size) = exists int bytes: borrowed_string(text) && size == bytes && 0 <= bytes;
pred capitalise_requires(text) = string(text);
pred copy_requires(to, from, int bytes) = buffer(to, bytes) * buffer(from, bytes);
pred visit_requires(action) = callback(action);
pred print_requires(text) = exists int n: text |-> text{.length = n} * terminated_tail(text, n + 1, n);

pred strings(x, int cells) =
     cells <= 0
  || exists item, rest: x |-> element{item, rest} * string(item) * strings(rest, cells - 1) && cells > 0;
pred join_requires(words, int number) =
     exists first: words |-> block{.size = 8 * number, .elements = first} * strings(first, number);
