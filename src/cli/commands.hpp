// The commands. Each of these functions declares the options of one, and returns what carries it out.
#pragma once

#include "cli/options/declarations.hpp"

namespace cairn::cli {

Command analyze_command(Declarations& declare);

// In logic/.
Command check_command(Declarations& declare);
Command refine_command(Declarations& declare);
Command convert_command(Declarations& declare);
Command solve_command(Declarations& declare);
Command certify_command(Declarations& declare);
Command match_command(Declarations& declare);

// In native/.
Command run_command(Declarations& declare);
Command infer_command(Declarations& declare);

// In viper/.
Command verify_command(Declarations& declare);
Command lsp_command(Declarations& declare);

}  // namespace cairn::cli
