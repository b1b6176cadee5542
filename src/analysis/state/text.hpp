// States and precisions as text, for those who follow an analysis step by step.
#pragma once

#include <string>

#include "analysis/state/shapes.hpp"
#include "analysis/state/subject.hpp"

namespace cairn::analysis {

std::string to_text(const State& state, const Subject& subject, const Shapes& shapes);
std::string to_text(const Precision& precision);

}  // namespace cairn::analysis
