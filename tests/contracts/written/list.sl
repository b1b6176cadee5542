// Contracts as a user writes them, some of them untrue.
version 1;

pred cells(p, int n) = p == nil && n == 0 || exists q: p |-> cell{.next = q} * cells(q, n - 1);
pred list(p) = p == nil || exists q: p |-> cell{.next = q} * list(q);

pred push_requires(head, int value, int n) = cells(head, n);
pred push_ensures(head, int value, int n, result) = cells(result, n + 1);

pred push_twice_requires(head, int n) = cells(head, n);
pred push_twice_ensures(head, int n, result) = cells(result, n + 1);

pred first_requires(head, next, int value) = head |-> cell{.next = next, .value = value};
pred first_ensures(head, next, int value, int result) = head |-> cell{.next = next, .value = value} && result == value;

pred second_requires(head) = list(head) && head != nil;
pred second_ensures(head, int result) = list(head);

pred length_requires(head, int n) = cells(head, n) && n <= 1000000;
pred length_ensures(head, int n, int result) = cells(head, n) && result == n;

pred reverse_requires(head) = list(head);
pred reverse_ensures(head, result) = list(result);

pred pop_requires(head) = list(head) && head != nil;
pred pop_ensures(head, result) = list(result);

pred skip_requires(head) = list(head) && head != nil;
pred skip_ensures(head, result) = list(result);

pred clear_requires(head) = list(head);
pred clear_ensures(head) = emp;

pred clear_one_requires(head) = head |-> cell{};
pred clear_one_ensures(head) = head |-> cell{};

pred anything_requires(head) = head |-> cell{} && head == nil;
pred anything_ensures(head) = emp;

pred copy_requires(to, from, int n) = buffer(to, n) * const_buffer(from, n);
pred copy_ensures(to, from, int n) = buffer(to, n);

pred terminate_requires(to, int n) = buffer(to, n);
pred terminate_ensures(to, int n) = buffer(to, n);

pred remember_requires(int value, kept, head) = kept |-> kept_variable{.value = head} * list(head);
pred remember_ensures(int value, kept, head) = exists longer: kept |-> kept_variable{.value = longer} * list(longer);
struct kept_variable { void *value; };

pred recall_requires() = emp;
pred recall_ensures(int result) = emp;

pred fresh_requires() = emp;
pred fresh_ensures(result) = result |-> cell{.next = nil};

pred single_requires() = emp;
pred single_ensures(result) = cells(result, 1);

pred lend_requires() = emp;
pred lend_ensures(result) = result |-> cell{};

pred latter_requires(a, b) = callback(a) * callback(b);
pred latter_ensures(a, b, result) = result == b;

pred former_requires(a, b) = callback(a) * callback(b);
pred former_ensures(a, b, result) = result == a;

pred are_same_requires(a, b) = callback(a) * callback(b);
pred are_same_ensures(a, b, int result) = result == 1;

pred release_requires(destructor, x) = item_destructor(destructor) * item(x);
pred release_ensures(destructor, x) = emp;

pred split_requires(text) = string(text);
pred split_ensures(text) = string(text);
