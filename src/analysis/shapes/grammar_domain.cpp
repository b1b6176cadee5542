#include "analysis/shapes/grammar_domain.hpp"

#include "analysis/state/fields.hpp"
#include "analysis/state/reach.hpp"

namespace cairn::analysis {

namespace {

/// A piece that is folded has at most so many atoms more than the widest rule.
constexpr size_t kSpareAtoms = 3;
/// With more cells than this that cannot be hidden, the heap is not one that the definitions describe.
constexpr ptrdiff_t kMostLooseCells = 16;

}  // namespace

GrammarDomain::GrammarDomain(const Subject& subject, Links links, const Precision& precision, Views views,
                             Budget& budget)
    : shapes_(*subject.shapes),
      precision_(precision),
      arrays_(subject, *this, precision_),
      links_(std::move(links)),
      keeps_pinned_cells_(precision.trees.top),
      views_(std::move(views)),
      budget_(budget),
      most_atoms_(shapes_.grammar(budget).widest_rule() + kSpareAtoms),
      edges_(shapes_.grammar(budget), filters(), budget) {}

/// One for each view, and a last one for the pointers that do not point back.
std::vector<automata::PathStates::Filter> GrammarDomain::filters() const {
  const auto offset_of = [this](RecordId letter, uint32_t field) {
    return std::ranges::find_if(shapes_.letter(letter).slots,
                                [&](const Letter::Slot& slot) { return !slot.range && field-- == 0; })
        ->offset;
  };
  std::vector<automata::PathStates::Filter> filters;
  for (const std::vector<std::string>& names : views_) {
    filters.emplace_back([=, this](RecordId letter, uint32_t field) {
      return std::ranges::any_of(shapes_.records()[shapes_.letter(letter).record].fields, [&](const auto& declared) {
        return declared.pointer && declared.offset == offset_of(letter, field) && is_among(declared, names);
      });
    });
  }
  filters.emplace_back([=, this](RecordId letter, uint32_t field) {
    const uint32_t record = shapes_.letter(letter).record;
    return !points_back({.extent = {shapes_.records()[record].size}, .record = record}, {offset_of(letter, field)});
  });
  return filters;
}

uint32_t GrammarDomain::part_of(uint32_t edge, uint8_t visits) {
  const uint32_t arity = edges_[edge].arity;
  if (arity > forest::kMaxPorts) throw GiveUp("a predicate with more than 16 pointers cannot fold heaps");
  const auto [entry, added] = part_numbers_.try_emplace({edge, visits}, count(parts_));
  if (!added) return entry->second;
  const grammar::Labels& labels = edges_.labels();
  const automata::State label = edges_[edge].label;
  forest::Signature signature{static_cast<forest::Variable>(arity), !labels.has_garbage(label),
                              forest::bit(edges_[edge].inside) - 1};
  for (unsigned from = 0; from < edges_[edge].inside; ++from) {
    for (unsigned to = 0; to < arity; ++to) {
      if (labels.leads(label, 0, from + 1, to + 1)) signature.reach[from] |= forest::bit(to);
      if (labels.leads(label, views_.size() + 1, from + 1, to + 1))
        signature.forward |= forest::bit(to) & ~signature.inside;
    }
  }
  parts_.push_back({edge, visits, signature});
  return entry->second;
}

std::optional<PathSummaries> GrammarDomain::label(uint32_t part, const std::vector<std::string>& fields) const {
  const grammar::Edge& edge = edges_[parts_[part].edge];
  const size_t view = fields.empty() ? 0 : std::ranges::find(views_, fields) - views_.begin() + 1;
  // A field that the letters leave out may be null.
  if (view > views_.size() || shapes_.leaves_pointers_out()) return std::nullopt;
  PathSummary summary{.cycle = view == 0 && edges_.labels().has_cycle(edge.label)};
  for (unsigned from = 0; from < edge.inside; ++from) {
    for (unsigned to = 0; to <= edge.arity; ++to) {
      if (edges_.labels().leads(edge.label, view, from + 1, to < edge.arity ? to + 1 : kNil))
        summary.leads[from] |= 1U << to;
    }
  }
  return PathSummaries{summary, summary};
}

/// `names` has the object of each of the body's free variables.
void GrammarDomain::instantiate(State& state, const Formula& body, Ports names, uint8_t visits) {
  budget_.tick(4 + state.objects.size());
  while (names.size() + 1 < body.variables.size()) names.push_back(state.add({Form::inner}));
  for (const PointsTo& atom : body.cells) {
    const Letter& letter = shapes_.letter(atom.record);
    Object cell{.mark = visits, .extent = {shapes_.records()[letter.record].size}, .record = letter.record};
    const Var* target = atom.values.begin();
    for (const Letter::Slot& slot : letter.slots) {
      const Var variable = slot.range ? kNil : *target++;
      cell.fields.push_back(
          {slot.offset, slot.size,
           variable != kNil ? Value::pointer(names[variable - 1]) : state.integer(slot.range.value_or(Range::of(0)))});
    }
    state.objects[names[atom.source - 1]] = std::move(cell);
  }
  for (const cairn::Call& call : body.calls) {
    Ports ports;
    for (const Var argument : call.arguments) ports.push_back(names[argument - 1]);
    place(state, part_of(call.predicate.index, visits), std::move(ports));
  }
}

void GrammarDomain::expose(State state, uint32_t object, std::vector<State>& cases) {
  const Object owner =
      state.objects[state.objects[object].form == Form::part ? object : owners_in(state, *this)[object]];
  const Part& part = parts_[owner.part];
  for (const Formula& body : edges_.unfold(part.edge, std::ranges::find(owner.ports, object) - owner.ports.begin() + 1))
    instantiate(cases.emplace_back(state), body, owner.ports, part.visits);
}

std::vector<State> GrammarDomain::unfoldings(uint32_t part) {
  std::vector<State> heaps;
  for (const Formula& body : edges_.unfold(parts_[part].edge, kNil)) {
    State& heap = heaps.emplace_back();
    Ports ports;
    while (ports.size() < body.free_count) ports.push_back(heap.add({Form::foreign}));
    instantiate(heap, body, ports, parts_[part].visits);
  }
  return heaps;
}

Rules GrammarDomain::rules_below(const std::vector<uint32_t>& /*parts*/) {
  return {[this](uint32_t part) { return part_of(parts_[part].edge, 0); },
          [this](uint32_t part, uint8_t /*facts*/) { return unfoldings(part); }};
}

std::vector<GrammarDomain::Node> GrammarDomain::nodes_of(const State& state) const {
  budget_.tick(4 + 4 * state.objects.size());
  std::vector<Node> nodes(state.objects.size());
  for (const uint32_t root : roots_of(state)) nodes[root].hideable = false;
  for (uint32_t number = 0; number < count(nodes); ++number) {
    if (nodes[number].hideable || !keeps_pinned_cells_)
      nodes[number].letter = shapes_.letter_of(state, state.objects[number]);
  }
  for (uint32_t number = 0; number < count(nodes); ++number) {
    const Object& object = state.objects[number];
    if (object.form == Form::inner) continue;
    const auto name = [&](uint32_t target) {
      Node& node = nodes[target];
      if (node.atoms.empty() || node.atoms.back() != number) node.atoms.push_back(number);
      node.hideable = node.hideable && (object.form == Form::part || nodes[number].letter.valid());
    };
    name(number);
    Object::for_targets(object, name);
  }
  return nodes;
}

bool GrammarDomain::fold(State& state, const std::vector<Node>& nodes, const Atoms& atoms) {
  Ports objects;
  const auto variable_of = [&](uint32_t object) {
    if (std::ranges::count(objects, object) == 0) objects.push_back(object);
    return static_cast<Var>(std::ranges::find(objects, object) - objects.begin() + 1);
  };
  cairn::Atoms piece;
  Words key;
  uint8_t visits = 0;
  for (const uint32_t number : atoms) {
    const Object& object = state.objects[number];
    visits |= object.form == Form::part ? parts_[object.part].visits : object.mark;
    if (object.form == Form::part) {
      cairn::Call& call = piece.calls.emplace_back(cairn::Call{{parts_[object.part].edge}});
      for (const uint32_t port : object.ports) call.arguments.push_back(variable_of(port));
      key.push_back(2 * call.predicate.index);
      continue;
    }
    PointsTo& cell = piece.cells.emplace_back(PointsTo{variable_of(number), nodes[number].letter});
    for (const Letter::Slot& slot : shapes_.letter(cell.record).slots) {
      const Value value = value_at(object.fields, slot.offset, slot.size).value_or(Value());
      if (!slot.range) cell.values.push_back(value.is_pointer() ? variable_of(value.id) : kNil);
    }
    key.push_back(2 * cell.record.index + 1);
  }
  Vars ports;
  for (Var variable = 1; variable <= objects.size(); ++variable) {
    const Node& node = nodes[objects[variable - 1]];
    if (!node.hideable || !std::ranges::includes(atoms, node.atoms)) ports.push_back(variable);
  }
  key.push_back(kNone);
  piece.each_variable([&](Var variable) { key.push_back(variable); });
  key.insert(key.end(), ports.begin(), ports.end());
  budget_.tick(key.size());

  auto known = folded_.find(key);
  if (known == folded_.end()) known = folded_.emplace(std::move(key), edges_.fold(std::move(piece), ports)).first;
  if (!known->second) return false;
  for (Var variable = 1; variable <= objects.size(); ++variable) {
    if (std::ranges::count(ports, variable) == 0) state.objects[objects[variable - 1]] = {Form::gone};
  }
  Ports names;
  for (const Var argument : known->second->arguments) names.push_back(objects[argument - 1]);
  place(state, part_of(known->second->predicate.index, visits), std::move(names));
  return true;
}

bool GrammarDomain::fold_once(State& state) {
  const std::vector<Node> nodes = nodes_of(state);
  std::deque<Atoms> pieces;
  const auto propose = [&](const Atoms& base, const Node& node) {
    if (!node.hideable) return;
    Atoms atoms;
    std::ranges::set_union(base, node.atoms, std::back_inserter(atoms));
    budget_.tick(1 + pieces.size() / 8);
    if (atoms.size() > 1 && atoms.size() <= most_atoms_ && std::ranges::count(pieces, atoms) == 0)
      pieces.push_back(std::move(atoms));
  };
  for (const Node& node : nodes) propose({}, node);
  for (size_t next = 0; next < pieces.size(); ++next) {
    const Atoms& atoms = pieces[next];
    if (fold(state, nodes, atoms)) return true;
    for (const uint32_t number : atoms) {
      propose(atoms, nodes[number]);
      Object::for_targets(state.objects[number], [&](uint32_t target) { propose(atoms, nodes[target]); });
    }
  }
  return false;
}

void GrammarDomain::close(State state, bool /*owning*/, std::vector<State>& cases) {
  arrays_.forget_stale_pointers(state);
  drop_given_strings(state, *this);
  renumber(state);
  while (fold_once(state)) renumber(state);
  arrays_.condense(state);
  arrays_.forget_loose_pointers(state);
  renumber(state);
  const auto is_loose = [](const Object& object) {
    return object.storage == Storage::heap && object.form != Form::inner;
  };
  if (std::ranges::count_if(state.objects, is_loose) > kMostLooseCells + std::ssize(roots_of(state)))
    throw GiveUp("the heap takes shapes that the definitions do not describe");
  cases.push_back(std::move(state));
}

}  // namespace cairn::analysis
