// Clang recurses over expressions and statements with no limit of its own.
#pragma once

#include <functional>
#include <string_view>

namespace cairn::cc {

/// Runs `work` on a stack of a fixed size. If that overflows, the process prints `last_words` and exits with `status`.
void run_with_stack_guard(std::string_view last_words, int status, const std::function<void()>& work);

}  // namespace cairn::cc
