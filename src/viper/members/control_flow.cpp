#include "viper/members/control_flow.hpp"

#include <algorithm>
#include <set>

#include "support/budget.hpp"
#include "support/graph.hpp"

namespace cairn::viper {

namespace {

/// Blocks are numbered in source order.
class FlowBuilder {
 public:
  explicit FlowBuilder(ControlFlow& flow) : flow_(flow), blocks_(flow.blocks) {}

  void build(const Node& body) {
    start_block();
    add(body);
    for (const auto& [from, label] : jumps_) blocks_[from].next = {labels_.at(label)};
    for (const ControlFlow::Block& block : blocks_) graph_.push_back(block.next);
    live_ = reachable(graph_, {0});
    find_jump_loops();
    nest_loops();
    sort_blocks();
  }

 private:
  uint32_t last() const { return count(blocks_) - 1; }
  uint32_t start_block() {
    blocks_.emplace_back();
    return last();
  }
  uint32_t continue_in_new_block() {
    blocks_.back().next.push_back(count(blocks_));
    return start_block();
  }

  void add(const Node& node) {
    if (node.kind == Kind::block) {
      for (const Node* statement : node.children) add(*statement);
    } else if (node.kind == Kind::branch) {
      const uint32_t test = last();
      blocks_[test].test = &node;
      continue_in_new_block();
      add(node[1]);
      const uint32_t then_end = last();
      blocks_[test].next.push_back(count(blocks_));
      start_block();
      add(node[2]);
      const uint32_t after = continue_in_new_block();
      blocks_[then_end].next.push_back(after);
    } else if (node.kind == Kind::loop) {
      const uint32_t head = continue_in_new_block();
      blocks_[head].test = &node;
      continue_in_new_block();
      add(node[3]);
      blocks_.back().next.push_back(head);
      blocks_[head].next.push_back(count(blocks_));
      whiles_[head] = start_block();
    } else if (node.kind == Kind::jump) {
      jumps_.emplace_back(last(), node.name);
      start_block();
    } else {
      if (node.kind == Kind::label) labels_[node.name] = continue_in_new_block();
      blocks_.back().statements.push_back(&node);
    }
  }

  /// An edge to a block on the stack of a depth-first search closes a loop, which holds all that leads to the edge.
  void find_jump_loops() {
    std::map<uint32_t, std::vector<uint32_t>> latches;
    for (const auto& [head, end] : whiles_) {
      if (live_[head]) latches[head];
    }
    std::vector<uint32_t> progress(blocks_.size());
    std::vector<bool> on_stack(blocks_.size());
    std::vector<bool> seen(blocks_.size());
    for (std::vector<uint32_t> stack{0}; !stack.empty();) {
      const uint32_t block = stack.back();
      seen[block] = on_stack[block] = true;
      if (progress[block] == graph_[block].size()) {
        on_stack[block] = false;
        stack.pop_back();
      } else if (const uint32_t next = graph_[block][progress[block]++]; on_stack[next]) {
        latches[next].push_back(block);
      } else if (!seen[next]) {
        stack.push_back(next);
      }
    }
    Graph backward = reversed(graph_);
    for (const auto& [head, ends] : latches) {
      const auto found = whiles_.find(head);
      if (found == whiles_.end() &&
          (blocks_[head].statements.empty() || blocks_[head].statements[0]->kind != Kind::label))
        refuse();
      ControlFlow::Loop loop{head, found != whiles_.end() ? blocks_[head].test : blocks_[head].statements[0]};
      const std::vector<uint32_t> entries = std::exchange(backward[head], {});
      loop.contains = reachable(backward, ends);
      backward[head] = entries;
      for (uint32_t block = head; block < (found != whiles_.end() ? found->second : head + 1); ++block)
        loop.contains[block] = true;
      for (uint32_t block = 0; block < blocks_.size(); ++block)
        loop.contains[block] = loop.contains[block] && live_[block];
      flow_.loops.push_back(std::move(loop));
    }
  }

  void nest_loops() {
    std::vector<ControlFlow::Loop>& loops = flow_.loops;
    // A `while` keeps the blocks that jump out of it, so a loop around it has them too.
    for (ControlFlow::Loop& outer : loops) {
      for (const auto& [head, end] : whiles_) {
        for (uint32_t block = head; outer.contains[head] && block < end; ++block) outer.contains[block] = live_[block];
      }
    }
    std::ranges::sort(loops, {}, [](const ControlFlow::Loop& loop) {
      return std::pair(std::ranges::count(loop.contains, true), loop.head);
    });
    for (uint32_t number = 0; number < loops.size(); ++number) {
      ControlFlow::Loop& loop = loops[number];
      blocks_[loop.head].heads = number;
      if (loop.contains[0]) refuse();
      for (uint32_t block = 0; block < blocks_.size(); ++block) {
        const auto enters = [&](uint32_t next) { return loop.contains[next] && next != loop.head; };
        if (loop.contains[block]) {
          add_written(blocks_[block], loop.written);
        } else if (live_[block] && std::ranges::any_of(graph_[block], enters)) {
          refuse();
        }
      }
    }
  }

  static void add_written(const ControlFlow::Block& block, std::vector<const Node*>& written) {
    for (const Node* statement : block.statements) {
      if (statement->kind == Kind::declare)
        written.insert(written.end(), statement->children.begin(), statement->children.end());
      if (statement->kind != Kind::assign && statement->kind != Kind::invoke && statement->kind != Kind::allocate)
        continue;
      for (const Node* target : (*statement)[0].children) {
        if (target->kind == Kind::name) written.push_back(target->variable);
      }
    }
  }

  void sort_blocks() {
    std::vector<uint32_t> waiting_for(blocks_.size());
    for (uint32_t block = 0; block < blocks_.size(); ++block) {
      for (const uint32_t next : graph_[block])
        waiting_for[next] += live_[block] && !flow_.is_back_edge(block, next) ? 1 : 0;
    }
    for (std::set<uint32_t> ready{0}; !ready.empty();) {
      const uint32_t block = ready.extract(ready.begin()).value();
      flow_.order.push_back(block);
      for (const uint32_t next : graph_[block]) {
        if (!flow_.is_back_edge(block, next) && --waiting_for[next] == 0) ready.insert(next);
      }
    }
    if (std::cmp_not_equal(flow_.order.size(), std::ranges::count(live_, true))) refuse();
  }

  [[noreturn]] static void refuse() { throw GiveUp("a 'goto' enters a loop in another place than its head"); }

  ControlFlow& flow_;
  std::vector<ControlFlow::Block>& blocks_;
  std::map<std::string_view, uint32_t> labels_;
  std::vector<std::pair<uint32_t, std::string_view>> jumps_;
  std::map<uint32_t, uint32_t> whiles_;  ///< from a head to the block after the loop
  Graph graph_;
  std::vector<bool> live_;
};

}  // namespace

ControlFlow::ControlFlow(const Node& body) { FlowBuilder(*this).build(body); }

}  // namespace cairn::viper
