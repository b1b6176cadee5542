// Saves snapshots: a file for each place, and in it a line for each heap. A line is written at once and in one piece,
// so it outlives a crash. One that was cut off all the same is removed before the next is added.
#pragma once

#include <filesystem>
#include <map>
#include <unordered_set>

#include "monitor/capture.hpp"

namespace cairn::monitor {

class Recorder {
 public:
  Recorder(std::filesystem::path directory, uint64_t most_snapshots)
      : directory_(std::move(directory)), most_snapshots_(most_snapshots) {}

  /// Throws InputError if the file cannot be written.
  void record(Registry& registry, const std::vector<TypeView>& views, const Site& site, const uint64_t* values);

 private:
  struct Place {
    std::filesystem::path file;
    std::unordered_set<size_t> hashes;  ///< of the file's lines, those of earlier runs too
    uint64_t looks = 0;
    uint64_t cells = 0;
    bool closed = false;
  };

  Place& place_named(const std::string& name);

  std::filesystem::path directory_;
  uint64_t most_snapshots_;
  std::map<std::string, Place> places_;
};

}  // namespace cairn::monitor
