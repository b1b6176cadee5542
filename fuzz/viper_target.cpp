#include "targets.hpp"
#include "viper/verifier.hpp"

namespace cairn::fuzz {

Outcome viper(std::string_view input) {
  if (may_name_real_file(input)) return Outcome::skipped;
  return judge([&](Budget& budget) {
    const viper::Result result =
        viper::verify(Source("/nonexistent/input.vpr", std::string(input)), {.parse_only = true}, budget);
    if (!result.input_errors.empty()) throw InputError(result.input_errors.front());
  });
}

}  // namespace cairn::fuzz
