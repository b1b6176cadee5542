#include "proof/fixed_point.hpp"

namespace cairn::proof {

Formula formula_of(const Item& item, const Formula& body, const Formula& right_side) {
  Formula result{{}, body.variables, count(body.variables) - 1};
  if (item.predicate.valid()) {
    result.calls.push_back({item.predicate, item.arguments});
  } else if (item.record.valid()) {
    result.cells.push_back({item.arguments[0], item.record, {item.arguments.begin() + 1, item.arguments.end()}});
  } else {
    result.instantiate(right_side, item.arguments);
  }
  return result;
}

}  // namespace cairn::proof
