// Rows in memory that is shared with a file, and with the processes that the program forks. A count is in the file as
// soon as it is made, so a crash loses nothing.
#pragma once

#include <string_view>

#include "tally/tally.hpp"

namespace cairn::tally {

class TallyFile {
 public:
  /// A counter that any of the processes may raise.
  class Counter {
   public:
    explicit Counter(uint64_t* place = nullptr) : place_(place) {}
    void raise() const;

   private:
    uint64_t* place_;
  };

  /// Creates the file if there is none. With an empty path, the rows are in memory only. Throws InputError.
  explicit TallyFile(const std::string& path);
  TallyFile(const TallyFile&) = delete;
  ~TallyFile();

  /// Its calls start at 0. Throws InputError if there is no more room.
  Counter add(const Row& row);
  std::vector<Row> rows() const;

 private:
  char* bytes_ = nullptr;
};

/// The rows in the used part of a file. It may hold anything, since the program can write anywhere.
std::vector<Row> read_rows(std::string_view bytes);

}  // namespace cairn::tally
