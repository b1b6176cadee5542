#include "formats/heap_file.hpp"

#include <gtest/gtest.h>

#include "harness/families.hpp"
#include "harness/text.hpp"
#include "report/drawing/heap_picture.hpp"

namespace cairn::harness {
namespace {

std::string listing(const std::string& text) { return report::heap_text(parse_heap(text)); }

/// The cells are on the second line.
std::string json_with(const std::string& cells) {
  return R"({"version": 1, "types": {"node": ["next", "data"]}, "cells": [)" + ("\n" + cells) + "]}";
}

TEST(HeapFile, Cyclist) {
  EXPECT_EQ(listing("([x |-> 0x0A, n |-> -3], [0xa |-> node(0x0, 5, true, false, 0xB)])"),
            "x = 0xa, n = -3\n0xa |-> node{.1 = nil, .2 = 5, .3 = 1, .4 = nil, .5 = 0xb}\n");
}

TEST(HeapFile, Harrsh) {
  EXPECT_EQ(listing("STACK { x1 -> 1; x2 -> 0 } HEAP { 1 -> 2, 0; 2 -> (1) }"),
            "x1 = 1, x2 = nil\n1 |-> (2, nil)\n2 |-> (1)\n");
}

TEST(HeapFile, JsonMembersComeInAnyOrder) {
  EXPECT_EQ(listing(R"({"cells": [{"fields": {"data": -1, "link.next": {"field": "link", "cell": "a"}}, "at": "a",
                                   "type": "t"},
                                  {"at": "b", "type": "t", "fields": {"data": true}},
                                  {"at": "c", "fields": ["b", {"cell": "far", "field": 3}]}],
                        "stack": {"x": "a"}, "types": {"t": ["data", "link.next"]}, "version": 1})"),
            "x = a\na |-> t{.data = -1, .link.next = &a->link.next}\nb |-> t{.data = 1}\nc |-> (b, &far->3)\n");
}

TEST(HeapFile, OneFileMayHoldManyHeaps) {
  EXPECT_EQ(read_heaps(Source("test", "{\"version\": 1}\n{\"version\": 1}\n")).size(), 2U);
  EXPECT_EQ(read_heaps(Source("test", "([], []) ([], [])\r\nSTACK {} HEAP {}")).size(), 3U);
}

TEST(HeapFile, EachAddressOfALargeHeapIsOneLocation) {
  for (const HeapFormat format : {HeapFormat::json, HeapFormat::mdl}) {
    const Heap heap = parse_heap(doubly_linked_list(500, format));
    ASSERT_EQ(heap.location_count(), 500U);
    for (uint32_t cell = 1; cell < 500; ++cell) {
      ASSERT_EQ(heap.fields(cell - 1)[0], Value::location(cell));
      ASSERT_EQ(heap.fields(cell)[1], Value::location(cell - 1));
    }
  }
}

TEST(HeapFile, NumberedFormatsReportErrorsWithPositions) {
  EXPECT_EQ(heap_error("([], [0x1 |-> n(0x0),\n 0x01 |-> n(0x0)])"), "2:2: the address 0x01 is listed twice");
  EXPECT_EQ(heap_error("STACK {} HEAP { 1 -> 0; 1 -> 0 }"), "1:25: the address 1 is listed twice");
  EXPECT_EQ(heap_error("([], [0x0 |-> n(0x1)])"), "1:7: nil cannot be allocated");
  EXPECT_EQ(heap_error("STACK {} HEAP { 0 -> 1 }"), "1:17: nil cannot be allocated");
  EXPECT_EQ(heap_error("([x |-> 0x1, x |-> 0x2], [])"), "1:14: the variable 'x' is listed twice");
  EXPECT_CONTAINS(heap_error("([], [16 |-> n(0x0)])"), "1:7: this is data");
}

TEST(HeapFile, JsonReportsErrorsWithPositions) {
  for (const auto& [cells, expected] : std::initializer_list<std::pair<const char*, const char*>>{
           {R"({"at": "a", "fields": [1]}, {"at": "a", "fields": [2]})", "2:36: the address a is listed twice"},
           {R"({"at": null, "fields": []})", "2:8: nil cannot be allocated"},
           {R"({"at": "0x0", "fields": []})", "2:8: nil cannot be allocated"},
           {R"({"at": 16, "fields": []})", "2:8: an address is a string"},
           {R"({"fields": [1]})", "2:1: this cell has no address"},
           {R"({"at": "a", "feilds": []})", "2:13: \"feilds\" has no meaning here; did you mean 'fields'?"},
           {R"({"at": "a", "type": "nod", "fields": []})", "did you mean 'node'?"},
           {R"({"at": "a", "type": "node", "fields": {"nxt": 1}})", "2:40: the type 'node' has no field 'nxt'; did"},
           {R"({"at": "a", "type": "node", "fields": {"data": 1, "data": 2}})", "2:51: this field is given twice"},
           {R"({"at": "a", "type": "node", "fields": [null]})", "the type 'node' has 2 fields"},
           {R"({"at": "a", "fields": [1.5]})", "2:24: a number must be an integer"},
           {R"({"at": "a", "fields": ["nil"]})", "2:24: write nil as null"},
           {R"({"at": "a", "fields": [{"cell": "a"}]})", "2:24: the address of a field needs"},
           {R"({"at": "a",})", "2:12: this is not JSON"}}) {
    EXPECT_CONTAINS(heap_error(json_with(cells)), expected);
  }
  EXPECT_CONTAINS(heap_error("{}"), "1:1: the heap has no \"version\"");
  EXPECT_CONTAINS(heap_error(R"({"version": 2})"), "1:13: this Cairn reads version 1");
}

TEST(HeapFile, AHeapThatIsCutShortAnywhereIsAnError) {
  for (const std::string& text : {doubly_linked_list(2, HeapFormat::json), doubly_linked_list(2, HeapFormat::mdl),
                                  std::string("STACK { x1 -> 1 } HEAP { 1 -> 0, 2 }\n")}) {
    for (size_t length = 0; length + 1 < text.size(); ++length) {
      const std::string error = heap_error(text.substr(0, length));
      EXPECT_TRUE(error[0] >= '1' && error[0] <= '9') << error << " for " << text.substr(0, length);
    }
  }
}

}  // namespace
}  // namespace cairn::harness
