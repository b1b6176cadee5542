// The heaps that predicates are learned from.
#pragma once

#include <filesystem>

#include "infer/inference.hpp"
#include "support/source.hpp"

namespace cairn::cli {

/// Leaves out the last heap of a recording, with a warning, if it is cut off and not the only one. Throws InputError.
std::vector<Heap> read_whole_heaps(const Source& source, Budget& budget);

/// From a directory with a file for each place, as `run --record` writes them. Throws InputError.
std::vector<infer::Sample> recorded_samples(const std::filesystem::path& directory, Budget& budget);

/// From files of heaps and such directories. Throws InputError.
std::vector<infer::Sample> read_samples(const std::vector<std::string>& paths, Budget& budget);

}  // namespace cairn::cli
