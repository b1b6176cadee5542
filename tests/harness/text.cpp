#include "harness/text.hpp"

#include <fmt/core.h>

#include "formats/definition_file.hpp"
#include "formats/heap_file.hpp"

namespace cairn::harness {

namespace {

template <class Reader>
std::string error_of(const Reader& read) {
  try {
    read();
    return "no error";
  } catch (const InputError& error) {
    return fmt::format("{}:{}: {}", error.diagnostic().line, error.diagnostic().column, error.what());
  }
}

}  // namespace

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

Document parse(const std::string& text, const std::string& name) {
  return DefinitionFile(Source(name, text)).document();
}

Heap parse_heap(const std::string& text) { return read_heaps(Source("test", text)).front(); }

std::string show(const Definitions& definitions) { return write({definitions}, Format::sl); }

std::string show(const Definitions& definitions, const Formula& formula) {
  return write({.definitions = definitions, .queries = {{.left = formula}}}, Format::sl);
}

std::string definition_error(const std::string& text, const std::string& name) {
  return error_of([&] {
    const Document document = parse(text, name);
    if (!document.undefined_calls.empty()) throw InputError(document.undefined_calls.front().diagnostic);
  });
}

std::string heap_error(const std::string& text) {
  return error_of([&] { parse_heap(text); });
}

}  // namespace cairn::harness
