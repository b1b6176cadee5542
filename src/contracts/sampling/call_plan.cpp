#include "contracts/sampling/call_plan.hpp"

#include <numeric>

#include "contracts/sampling/conformance.hpp"

namespace cairn::contracts {

namespace {

class Planner {
 public:
  Planner(const World& world, const Library& library, const Shapes& shapes, uint32_t signature, Dice& dice)
      : world_(world),
        snapshot_(world.snapshot()),
        library_(library),
        shapes_(shapes),
        dice_(dice),
        parameters_(library.interface.signatures[signature].parameters),
        plan_{signature, std::vector<Argument>(parameters_.size()), std::vector<uint32_t>(parameters_.size(), kNone)},
        is_used_(world.roots.size()) {}

  std::optional<CallPlan> run(bool is_probing, Arguments& arguments, uint32_t& missing) {
    std::vector<uint32_t> order(parameters_.size());
    std::iota(order.begin(), order.end(), 0);
    // A container is chosen before its members. In a ring either can be the other's.
    const auto may_be_member = [&](uint32_t parameter) { return is_recursive(shape_of(parameter)); };
    if (dice_.one_in(4) && std::ranges::none_of(shapes_, &Shape::is_ring)) std::ranges::reverse(order);
    std::ranges::stable_partition(order, std::not_fn(may_be_member));
    for (const uint32_t parameter : order) {
      Argument& argument = plan_.arguments[parameter];
      const Need& need = arguments.need(plan_.signature, parameter);
      if (need.kind == Need::Kind::number) {
        argument.number = arguments.number(plan_.signature, parameter, is_probing);
        argument.oddity = oddity_of(argument.number, library_.type(parameters_[parameter].type));
      } else if (is_probing && dice_.one_in(need.kind == Need::Kind::opaque ? 16 : 8)) {
        argument.placement = Placement::null;
      } else if (need.kind == Need::Kind::cell && !place(parameter, is_probing)) {
        missing = shape_of(parameter);
        return std::nullopt;
      }
    }
    return std::move(plan_);
  }

 private:
  uint32_t shape_of(uint32_t parameter) const { return library_.cell_of(parameters_[parameter].type); }
  bool is_recursive(uint32_t shape) const {
    return shape != kNone && !shapes_.empty() && shapes_[shape].is_recursive();
  }

  bool take(uint32_t parameter, Placement placement, uint32_t cell) {
    plan_.arguments[parameter].placement = placement;
    plan_.arguments[parameter].members = snapshot_.cells[cell].members;
    plan_.cells[parameter] = cell;
    is_used_[snapshot_.cells[cell].root] = true;
    return true;
  }

  bool place(uint32_t parameter, bool is_probing) {
    const uint32_t shape = shape_of(parameter);
    if (!shapes_.empty() &&
        ((dice_.one_in(16) && place_same(parameter)) || (dice_.one_in(2) && place_member(parameter)) ||
         (dice_.one_in(5) && place_inner(parameter))))
      return true;
    const bool may_be_fresh = !library_.is_prefixed(shape) && !library_.type(shape).is_flexible;
    if (!(may_be_fresh && is_probing && dice_.one_in(10)) && place_root(parameter)) return true;
    if (!dice_.one_in(3)) return false;
    // An empty list or tree is a null pointer, to which a function may add the first cell.
    plan_.arguments[parameter].placement = may_be_fresh && dice_.one_in(2) ? Placement::fresh : Placement::null;
    return true;
  }

  bool place_root(uint32_t parameter) {
    std::vector<uint32_t> cells;
    for (size_t root = 0; root < world_.roots.size(); ++root) {
      if (!is_used_[root] && world_.roots[root].shape == shape_of(parameter)) cells.push_back(snapshot_.roots[root]);
    }
    if (cells.empty()) return false;
    // The first argument tends to be the oldest structure, which thus grows.
    const uint32_t cell = dice_.one_in(2) ? dice_.pick(cells) : cells[0];
    if (!is_recursive(shape_of(parameter))) return take(parameter, Placement::root, cell);
    const Shape& shape = shapes_[shape_of(parameter)];
    const auto is_unset = [&](uint32_t link) {
      return shape.fields()[link].repeats == 1 && snapshot_.cells[cell].members[link].kind == Content::Kind::unset;
    };
    if (std::ranges::any_of(shape.links, is_unset)) return take(parameter, Placement::fresh, cell);
    return take(parameter, spine_of(snapshot_, shape, cell).size() == 1 ? Placement::lone : Placement::root, cell);
  }

  bool is_container(uint32_t other) const {
    const Placement placement = plan_.arguments[other].placement;
    return placement >= Placement::lone && placement <= Placement::inner;
  }

  bool place_same(uint32_t parameter) {
    for (uint32_t other = 0; other < parameter; ++other) {
      if (!is_container(other) || shape_of(other) != shape_of(parameter)) continue;
      plan_.arguments[parameter].other = other;
      return take(parameter, Placement::same, plan_.cells[other]);
    }
    return false;
  }

  bool place_member(uint32_t parameter) {
    const uint32_t shape = shape_of(parameter);
    if (!is_recursive(shape)) return false;
    std::vector<std::tuple<uint32_t, uint32_t, uint32_t>> choices;
    const auto add = [&](uint32_t other, uint32_t field, uint32_t first) {
      for (const uint32_t cell : spine_of(snapshot_, shapes_[shape], first)) {
        if (std::ranges::count(plan_.cells, cell) == 0) choices.emplace_back(other, field, cell);
      }
    };
    for (uint32_t other = 0; other < count(parameters_); ++other) {
      if (!is_container(other)) continue;
      const Cell& container = snapshot_.cells[plan_.cells[other]];
      const std::vector<Field>& fields = shapes_[container.shape].fields();
      if (container.shape == shape && plan_.arguments[other].placement != Placement::inner)
        add(other, kNone, plan_.cells[other]);
      for (uint32_t i = 0; i < std::min(count(fields), count(container.members)); ++i) {
        if (fields[i].role == Field::Role::structure && fields[i].shape == shape && container.members[i].is_cell())
          add(other, i, container.members[i].index);
      }
    }
    if (choices.empty()) return false;
    const auto [other, field, cell] = dice_.pick(choices);
    plan_.arguments[parameter].other = other;
    plan_.arguments[parameter].field = field;
    return take(parameter, Placement::member, cell);
  }

  bool place_inner(uint32_t parameter) {
    const uint32_t shape = shape_of(parameter);
    std::vector<uint32_t> cells;
    const bool is_irregular = has_loose_pointers(shapes_[shape]);
    for (uint32_t cell = 0;
         (is_irregular || (is_recursive(shape) && !shapes_[shape].is_ring)) && cell < count(snapshot_.cells); ++cell) {
      const Cell& own = snapshot_.cells[cell];
      if (own.shape == shape && own.parent != kNone && own.entry == 0 && !is_used_[own.root] &&
          (is_irregular || !world_.roots[own.root].is_cursor))
        cells.push_back(cell);
    }
    return !cells.empty() && take(parameter, Placement::inner, dice_.pick(cells));
  }

  const World& world_;
  const Snapshot& snapshot_;
  const Library& library_;
  const Shapes& shapes_;
  Dice& dice_;
  const std::vector<Type::Member>& parameters_;
  CallPlan plan_;
  std::vector<bool> is_used_;
};

}  // namespace

std::optional<CallPlan> plan_call(const World& world, const Library& library, const Shapes& shapes, uint32_t signature,
                                  bool is_probing, Arguments& arguments, Dice& dice, uint32_t& missing) {
  return Planner(world, library, shapes, signature, dice).run(is_probing, arguments, missing);
}

}  // namespace cairn::contracts
