// Inputs of any size, as the text of files.
#pragma once

#include <cstdint>
#include <string>

namespace cairn::harness {

enum class HeapFormat { json, mdl };

/// For `dll(x, before)` of the library. Cells are listed in the order of the list.
std::string doubly_linked_list(uint32_t cells, HeapFormat format);
/// A complete tree, for `tree(x)` of the library. Cells are listed level by level.
std::string binary_tree(uint32_t cells, HeapFormat format);

/// A Cyclist file whose first predicate, without parameters, holds of every heap of cells with two or three fields.
std::string any_heap_definitions();

/// How a counter steps: by a recursion over the bits, or by a circuit of gates.
enum class Successor { recursive, circuit };

/// A .sl file whose first predicate says that its bits are all ones, and are reached by counting up from zero. A bit
/// is a pointer that is nil or not. The smallest unfolding takes 2^bits steps, and has no cells.
std::string binary_counter(uint32_t bits, Successor successor);
/// The counter's model, or with `last_bit` false a near miss.
std::string binary_counter_heap(uint32_t bits, bool last_bit = true);

}  // namespace cairn::harness
