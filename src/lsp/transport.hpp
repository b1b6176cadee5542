// JSON-RPC messages, each after a header with its length.
#pragma once

#include <atomic>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace cairn::lsp {

using Json = nlohmann::json;

class Transport {
 public:
  /// `cancelled` ends the wait for a message.
  Transport(int input, int output, const std::atomic<bool>* cancelled)
      : input_(input), output_(output), cancelled_(cancelled) {}

  /// The text of the next message, or none at the end of the input. Throws InputError if the header is faulty, since
  /// then the next message cannot be found.
  std::optional<std::string> receive();
  /// From any thread. What a client no longer takes is dropped.
  void send(Json message);

 private:
  bool read_more();

  int input_;
  int output_;
  const std::atomic<bool>* cancelled_;
  std::string unread_;
  std::mutex sending_;
};

}  // namespace cairn::lsp
