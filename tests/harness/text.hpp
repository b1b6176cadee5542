// Definitions and heaps from text and back, and assertions about text.
#pragma once

#include <string>
#include <string_view>

#include "logic/heap.hpp"

/// Like EXPECT_EQ, it prints both operands on failure.
#define EXPECT_CONTAINS(text, part) EXPECT_PRED2(::cairn::harness::contains, text, part)

namespace cairn::harness {

bool contains(std::string_view text, std::string_view part);

/// Reads definitions in any format. The name matters only if the text does not show its format.
Document parse(const std::string& text, const std::string& name = "test");
Heap parse_heap(const std::string& text);

/// The definitions as a .sl file, to reproduce a failure with.
std::string show(const Definitions& definitions);
/// The same, with the formula as a query.
std::string show(const Definitions& definitions, const Formula& formula);

/// "line:column: message" for the InputError that reading gives, or "no error". Undefined predicates count.
std::string definition_error(const std::string& text, const std::string& name = "test");
std::string heap_error(const std::string& text);

}  // namespace cairn::harness
