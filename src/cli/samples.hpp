// The heaps that predicates are learned from.
#pragma once

#include <filesystem>

#include "infer/inference.hpp"

namespace cairn::cli {

/// From a directory with a file for each place, as `run --record` writes them. Throws InputError.
std::vector<infer::Sample> recorded_samples(const std::filesystem::path& directory, Budget& budget);

/// From files of heaps and such directories. Throws InputError.
std::vector<infer::Sample> read_samples(const std::vector<std::string>& paths, Budget& budget);

}  // namespace cairn::cli
