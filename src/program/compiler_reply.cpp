// The fields end in zero bytes: the files, an empty one, and then either `product` and the rest of the bytes, or
// `error` and its id, file, line, column and message.
#include "program/compiler_reply.hpp"

#include <fmt/core.h>

#include <charconv>

namespace cairn::program {

std::string encode_reply(const CompilerReply& reply) {
  std::string bytes;
  for (const std::string& file : reply.files_read) bytes += file + '\0';
  if (!reply.error) return bytes + '\0' + "product" + '\0' + reply.product;
  const Diagnostic& error = *reply.error;
  return bytes + fmt::format("{0}error{0}{1}{0}{2}{0}{3}{0}{4}{0}{5}{0}", '\0', error.id, error.file, error.line,
                             error.column, error.message);
}

std::optional<CompilerReply> decode_reply(std::string_view bytes) {
  const auto field = [&] {
    const std::string_view text = bytes.substr(0, bytes.find('\0'));
    bytes.remove_prefix(std::min(text.size() + 1, bytes.size()));
    return std::string(text);
  };
  const auto number = [&] {
    const std::string text = field();
    uint32_t value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
  };
  CompilerReply reply;
  for (std::string file = field(); !file.empty(); file = field()) reply.files_read.push_back(file);
  const std::string kind = field();
  if (kind == "product") {
    reply.product = bytes;
  } else if (kind == "error") {
    Diagnostic& error = reply.error.emplace();
    error.id = field();
    error.file = field();
    error.line = number();
    error.column = number();
    error.message = field();
  } else {
    return std::nullopt;
  }
  return reply;
}

}  // namespace cairn::program
