// The commands. Each handles one input.
#pragma once

#include "cli/session.hpp"

namespace cairn::cli {

void check(Results& results);
void refine(Results& results);
void convert(Results& results);
void infer_predicates(Results& results);
/// Returns the exit status, which is the program's own.
int run_program(const Options& options);
void solve(Results& results);
void check_certificate(Results& results);
void analyze(Results& results);
/// For one program, which is compiled within the limits of its first question.
void analyze_program(Results& results, const Options& options, const std::string& label);
/// For the sources of a compilation database. Returns the exit status.
int analyze_build(Options options);
void verify(Results& results);
/// Reads the definitions, once for all heaps, and returns what makes a handler for each thread.
std::function<Handler()> prepare_match(const Options& options, Budget& reading_budget);

}  // namespace cairn::cli
