// The memory of C that is no struct, as contracts speak of it. The logic has no bytes, so a whole block is one cell.

struct block {
  int size;
  int zero_at;     // the place of a byte that is 0, if that matters
  void *elements;  // the first of them, if they own something
};

// A place of an array of pointers. `rest` is the place after it.
struct element {
  void *value;
  void *rest;
};

// Bytes up to one that is 0.
pred string(x) =
     exists int size, int end: x |-> block{.size = size, .zero_at = end} && 0 <= end && end < size;

pred optional_string(x) =
     x == nil
  || string(x);

// A string that takes so many bytes, with its 0.
pred string_of_size(x, int bytes) =
     x |-> block{.size = bytes, .zero_at = bytes - 1} && 1 <= bytes;

// A string that is someone else's to free.
pred borrowed_string(x) =
     string(x);

pred optional_borrowed_string(x) =
     optional_string(x);

// At least so many bytes.
pred buffer(x, int bytes) =
     exists int size: x |-> block{.size = size} && bytes <= size && 0 <= size;

pred optional_buffer(x, int bytes) =
     x == nil
  || buffer(x, bytes);

// The same, with a 0 at this offset.
pred terminated_buffer(x, int bytes, int end) =
     exists int size: x |-> block{.size = size, .zero_at = end} && bytes <= size && 0 <= end && end < bytes;

// The same memory where it is only read. It may be a literal, may overlap other such memory, and stays its owner's.
pred const_string(x) =
     string(x);

pred optional_const_string(x) =
     optional_string(x);

pred const_string_of_size(x, int bytes) =
     string_of_size(x, bytes);

pred const_buffer(x, int bytes) =
     buffer(x, bytes);

pred optional_const_buffer(x, int bytes) =
     optional_buffer(x, bytes);

// At least so many bits, in whole words of so many bytes.
pred bit_buffer(x, int bits, int word) =
     exists int size: x |-> block{.size = size} && bits <= 8 * size && 0 <= size;

// The struct at x ends in an array of at least so many bytes.
pred tail(x, int bytes) =
     x != nil && 0 <= bytes;

pred terminated_tail(x, int bytes, int end) =
     x != nil && 0 <= end && end < bytes;

// A function that touches no memory of the module's, and may return anything.
pred callback(x) =
     x != nil;

pred optional_callback(x) =
     emp;

// One of the functions that the module itself stores in this place. It may do anything, so a client may neither call
// nor replace it.
pred own_function(x) =
     x != nil;

pred own_function_or_callback(x) =
     x != nil;

// A block of the heap that the caller has put into a container, and that the container cannot look into.
pred item(x) =
     buffer(x, 0);

// A function that is called with two items, which it only reads.
pred item_callback(x) =
     callback(x);

// A function that is called with one item, which it frees. It does nothing else to memory.
pred item_destructor(x) =
     callback(x);

// Blocks of which a postcondition says no more than that they are not lost. It also stands for a change to what the C
// library keeps, such as the place where strtok goes on.
pred other_blocks() =
     emp
  || exists x: x |-> block{} * other_blocks();
