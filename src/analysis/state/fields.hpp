// The content of an explicit cell, to the byte.
#pragma once

#include "analysis/state/state.hpp"

namespace cairn::analysis {

/// What lies in these bytes, with offsets from their start. A cut through a number leaves its bytes; a cut through
/// anything else leaves nothing.
Fields slice(const Fields& fields, uint32_t offset, uint32_t size);

/// Replaces these bytes by `content`, whose offsets count from their start.
void overwrite(Fields& fields, uint32_t offset, uint32_t size, const Fields& content);

/// The value of up to 8 bytes, if it is known.
std::optional<Value> value_at(const Fields& fields, uint32_t offset, uint32_t size);

bool is_blank(const Fields& fields, uint32_t offset, uint32_t size);

/// Joins neighbouring fields of zeros.
void join_zeros(Fields& fields);

}  // namespace cairn::analysis
