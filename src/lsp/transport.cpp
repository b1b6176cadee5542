#include "lsp/transport.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>

#include "support/source.hpp"

namespace cairn::lsp {

namespace {

constexpr std::string_view kEndOfHeader = "\r\n\r\n";
constexpr size_t kLongestHeader = 4096;
constexpr int kWaitMilliseconds = 100;

size_t announced_length(std::string header) {
  constexpr std::string_view kField = "content-length:";
  std::ranges::transform(header, header.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  const size_t field = header.find(kField);
  const size_t digits = field == std::string::npos ? field : header.find_first_not_of(' ', field + kField.size());
  size_t length = 0;
  if (digits == std::string::npos ||
      std::from_chars(&header[digits], std::to_address(header.end()), length).ec != std::errc())
    throw InputError(kIoError, "a message has no Content-Length; 'cairn lsp' is for an editor to start");
  require_readable_size("-", length, true);
  return length;
}

}  // namespace

bool Transport::read_more() {
  for (pollfd readable{input_, POLLIN, 0}; poll(&readable, 1, kWaitMilliseconds) <= 0;) {
    if (cancelled_ != nullptr && *cancelled_) return false;
  }
  std::array<char, 1U << 16U> buffer;
  const ssize_t got = read(input_, buffer.data(), buffer.size());
  if (got > 0) unread_.append(buffer.data(), static_cast<size_t>(got));
  return got > 0;
}

std::optional<std::string> Transport::receive() {
  while (unread_.find(kEndOfHeader) == std::string::npos && unread_.size() < kLongestHeader) {
    if (!read_more()) return {};
  }
  const size_t header = std::min(unread_.find(kEndOfHeader), kLongestHeader);
  const size_t length = announced_length(unread_.substr(0, header));
  const size_t start = header + kEndOfHeader.size();
  while (unread_.size() < start + length) {
    if (!read_more()) return {};
  }
  std::string text = unread_.substr(start, length);
  unread_.erase(0, start + length);
  return text;
}

void Transport::send(Json message) {
  message["jsonrpc"] = "2.0";
  const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  const std::string text = fmt::format("Content-Length: {}{}{}", body.size(), kEndOfHeader, body);
  const std::lock_guard lock(sending_);
  for (std::string_view rest = text; !rest.empty();) {
    const ssize_t written = ::write(output_, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) return;
    rest.remove_prefix(static_cast<size_t>(std::max<ssize_t>(written, 0)));
  }
}

}  // namespace cairn::lsp
