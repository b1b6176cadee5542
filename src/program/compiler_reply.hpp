// What cairn-cc prints for `cairn`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/diagnostic.hpp"

namespace cairn::program {

/// Of a file that cairn-cc has compiled and stored.
inline constexpr std::string_view kObjectExtension = ".cairn-object";

struct CompilerReply {
  std::vector<std::string> files_read;
  std::optional<Diagnostic> error;
  std::string product;  ///< unless there is an error
};

std::string encode_reply(const CompilerReply& reply);
/// Nothing if the bytes are no reply.
std::optional<CompilerReply> decode_reply(std::string_view bytes);

}  // namespace cairn::program
