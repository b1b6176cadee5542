// Turns a faulty run into failures that a report can show, each of which the referee has confirmed.
#pragma once

#include "search/failure.hpp"
#include "search/runs/trial.hpp"

namespace cairn::search {

/// The run's first fault, and at most so many of those that it goes on to: it does not stop at a lost block. Empty if
/// the referee does not confirm the first.
std::vector<Failure> failures_of(const machine::Executable& executable, Property property, const Outcome& outcome,
                                 size_t most, Budget& budget, const Excuses& excuses = {});

/// Repeats so many steps of a run that has no fault in them, and notes where it stands and how it came there.
Failure retrace(const machine::Executable& executable, const std::vector<Input>& inputs, uint64_t steps,
                Budget& budget);

/// Whether the referee makes the same run, up to its last step. It joins a very long one near its end.
bool is_confirmed(const machine::Executable& executable, const Failure& failure, Budget& budget);

machine::Interpreter machine_after(const machine::Executable& executable, const std::vector<Input>& inputs,
                                   machine::Layout layout, uint64_t steps, Budget& budget);

}  // namespace cairn::search
