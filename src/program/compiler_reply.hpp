// What cairn-cc prints for `cairn`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/diagnostic.hpp"

namespace cairn::program {

/// Of a file that cairn-cc has compiled and stored.
inline constexpr std::string_view kObjectExtension = ".cairn-object";

/// The first byte of the product of the commands `program` and `client`, which says what the rest encodes.
enum class ProductKind : char {
  as_asked = 'a',
  module = 'm'  ///< The entry was left empty, and the files define no `main`.
};

struct CompilerReply {
  std::vector<std::string> files_read;
  std::optional<Diagnostic> error;
  std::string product;  ///< unless there is an error
};

std::string encode_reply(const CompilerReply& reply);
/// Nothing if the bytes are no reply.
std::optional<CompilerReply> decode_reply(std::string_view bytes);

}  // namespace cairn::program
