#include <algorithm>

#include "ltl/formula.hpp"
#include "search/property.hpp"
#include "targets.hpp"

namespace cairn::fuzz {

Outcome ltl(std::string_view input) {
  return judge([&](Budget& /*budget*/) {
    if (input.starts_with("CHECK")) {
      search::read_property_file(Source("input.prp", std::string(input)));
      return;
    }
    const ltl::Formula formula = ltl::parse(std::string(input));
    for (uint32_t i = 1; i < formula.nodes.size(); ++i) {
      const ltl::Node& node = formula.nodes[i];
      require(node.op == ltl::Op::atom ? node.left < formula.atoms.size() : std::max(node.left, node.right) < i,
              "a node refers to one that does not come before it");
    }
    for (const ltl::Atom& atom : formula.atoms) {
      const bool same = judge([&](Budget& /*unused*/) {
                          const ltl::Atom again = ltl::parse(atom.text).atoms.at(0);
                          require(again.kind == atom.kind && again.terms == atom.terms, "another atom: " + atom.text);
                        }) == Outcome::accepted;
      require(same, "the text of an atom cannot be read: " + atom.text);
    }
  });
}

}  // namespace cairn::fuzz
