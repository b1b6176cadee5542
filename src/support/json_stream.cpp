#include "support/json_stream.hpp"

#include <fmt/core.h>

namespace cairn {

JsonStream::int_type JsonStream::underflow() {
  constexpr size_t kPieceBytes = 256;
  const std::string_view piece = source_.text().substr(handed_out_, kPieceBytes);
  if (piece.empty()) return traits_type::eof();
  budget_.tick(piece.size() / 2);
  for (const char& byte : piece) {
    if (quoted_) {
      quoted_ = escaped_ || byte != '"';
      escaped_ = !escaped_ && byte == '\\';
    } else if (byte == '"') {
      quoted_ = true;
    } else if ((byte == '[' || byte == '{') && ++depth_ > kMaxNesting) {
      source_.fail({&byte, 1}, kSyntaxError, fmt::format("nested deeper than the limit of {}", kMaxNesting));
    } else if ((byte == ']' || byte == '}') && depth_ > 0) {
      --depth_;
    }
  }
  handed_out_ += piece.size();
  char* first = const_cast<char*>(piece.data());  // A stream buffer never writes to what it reads from.
  setg(first, first, first + piece.size());
  return traits_type::to_int_type(*first);
}

}  // namespace cairn
