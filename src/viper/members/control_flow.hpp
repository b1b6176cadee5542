// A method's body as basic blocks, with its loops: those of `while`, and those that `goto` makes.
#pragma once

#include "support/ids.hpp"
#include "viper/syntax/ast.hpp"

namespace cairn::viper {

struct ControlFlow {
  struct Block {
    std::vector<const Node*> statements;
    const Node* test = nullptr;  ///< an `if` or `while`; then the successors are for true and for false
    std::vector<uint32_t> next;  ///< none at the method's end
    uint32_t heads = kNone;      ///< the loop that starts here
  };
  struct Loop {
    uint32_t head = 0;
    const Node* statement = nullptr;  ///< a `while` or a label
    std::vector<bool> contains;       ///< by block
    std::vector<const Node*> written;

    const Nodes& invariants() const {
      return statement->kind == Kind::loop ? (*statement)[1].children : statement->children;
    }
  };

  /// Gives up if a loop can be entered in two places.
  explicit ControlFlow(const Node& body);

  std::vector<Block> blocks;
  std::vector<Loop> loops;      ///< inner ones first
  std::vector<uint32_t> order;  ///< of the reachable blocks; only edges back to a loop's head go against it

  bool is_back_edge(uint32_t from, uint32_t to) const {
    return blocks[to].heads != kNone && loops[blocks[to].heads].contains[from];
  }
};

}  // namespace cairn::viper
