#include "contracts/assuming/given_proofs.hpp"

#include <fmt/format.h>

#include "analysis/state/text.hpp"
#include "contracts/assuming/callbacks.hpp"
#include "contracts/assuming/stand_ins.hpp"

namespace cairn::contracts {

namespace {

constexpr uint64_t kStepsForAttempt = 6'000'000;
/// Items are taken to be so large until the program passes a smaller one.
constexpr int64_t kLargestItem = 1 << 20;

Shapes with_item(Shapes shapes, const Field& item) {
  for (Shape& shape : shapes) {
    for (Field& field : shape.variants[0].fields) {
      if (!field.is_item) continue;
      field.role = item.role;
      field.bytes = item.bytes;
      field.is_item = item.is_item;
    }
  }
  return shapes;
}

bool is_proved(const GivenProof& result) { return result.proof.status == Proof::Status::proved; }

}  // namespace

GivenProver::GivenProver(std::string path, program::Module& module, Budget& budget)
    : path_(std::move(path)),
      given_(read_contracts(Source::read(path_, budget), module, budget)),
      interface_(module.interface),
      callback_(add_callback(module.program, 0)),
      item_callback_(add_callback(module.program, 2)),
      destructor_(add_destructor(module.program)),
      own_function_(add_own_function(module.program)),
      is_counted_(given_.shapes.size()) {
  for (const program::Signature& signature : interface_.declared) {
    if (given_.by_function.contains(signature.function))
      let_proofs_step_in(module.program.functions[signature.function], signature.results);
  }
  const auto look_at = [&](const Clause& clause) {
    for (const SpineAtom& spine : clause.spines)
      is_counted_[spine.shape] = is_counted_[spine.shape] || spine.length != kNone;
    has_items_ = has_items_ || std::ranges::any_of(clause.blocks, &BlockAtom::is_item);
    has_callbacks_ = has_callbacks_ || std::ranges::count(clause.blocks, Field::Role::callback, &BlockAtom::role) > 0;
  };
  for (const auto& [function, contracts] : given_.by_function) {
    for (const GivenContract& contract : contracts) {
      std::ranges::for_each(contract.before, look_at);
      std::ranges::for_each(contract.after, look_at);
      has_items_ = has_items_ || speaks_of_items(contract.supplement);
      has_cells_ = has_cells_ || names_cells(contract.supplement);
    }
  }
}

const GivenContract* GivenProver::contract_of(uint32_t function) const {
  const auto found = given_.by_function.find(function);
  return found != given_.by_function.end() ? found->second.data() : nullptr;
}

GivenTask GivenProver::task_for(const analysis::Subject& subject, Budget& budget) const {
  GivenTask task{given_, interface_, {{callback_}, {item_callback_, callback_}, {destructor_}, own_function_}};
  if (has_callbacks_)
    std::ranges::copy(harmless_functions(subject, std::nullopt, budget), std::back_inserter(task.meaning.callbacks));
  return task;
}

GivenTask GivenProver::with_items(GivenTask task, const analysis::Subject& subject, const Field& item,
                                  Budget& budget) const {
  task.meaning.item = item;
  if (!has_callbacks_) return task;
  std::ranges::copy(harmless_functions(subject, item, budget), std::back_inserter(task.meaning.item_callbacks));
  std::ranges::copy(destructors_for(subject, item, budget), std::back_inserter(task.meaning.destructors));
  return task;
}

GivenProof GivenProver::prove(const analysis::Subject& subject, GivenTask task, Budget& budget) const {
  GivenProof first = explore(subject, task, budget);
  if (!has_cells_ || first.proof.status != Proof::Status::alarm) return first;
  task.uses_cells = true;
  GivenProof second = explore(subject, task, budget);
  return second.proof.status != Proof::Status::unfinished ? second : first;
}

GivenProof GivenProver::explore(const analysis::Subject& subject, const GivenTask& task, Budget& budget) const {
  std::vector<Abstraction> attempts(4, {{.paths = 512, .owning = false}});
  attempts[1].precision.summaries = attempts[2].precision.summaries = false;
  attempts[1].precision.fine_arrays = attempts[2].precision.splits_all = attempts[3].forgets_stale_links = true;
  attempts[1].precision.whole_heap = attempts[2].precision.whole_heap = true;
  const Shapes shapes = with_item(given_.shapes, task.meaning.item);
  GivenProof first;
  for (const Abstraction& abstraction : attempts) {
    Heaps heaps(subject, shapes, is_counted_, abstraction.precision, budget);
    GivenProof result = explore_with_contracts(task, heaps, abstraction, kStepsForAttempt, budget);
    const Proof& proof = result.proof;
    if (subject.tracer)
      subject.tracer(fmt::format("with contracts{}{}, {}; {} states; {}", task.uses_cells ? " of cells" : "",
                                 task.meaning.has_chosen_items() ? " and items" : "", to_text(abstraction.precision),
                                 proof.states, proof.problem));
    if (is_proved(result) || proof.status == Proof::Status::unsupported) return result;
    if (first.proof.problem.empty() || first.proof.status == Proof::Status::needs_whole_heap) first = std::move(result);
  }
  if (first.proof.problem.empty()) first.proof.problem = "the invariants did not settle";
  return first;
}

// Items are blocks of one size, or else strings. Once the program has passed one, what is open with them tells more.
GivenProof GivenProver::prove_program(const analysis::Subject& subject, Budget& budget) const {
  const GivenTask task = task_for(subject, budget);
  GivenProof best = prove(subject, task, budget);
  Field item{.role = Field::Role::buffer, .bytes = LinearTerm::number(kLargestItem)};
  while (has_items_ && !is_proved(best)) {
    try {
      GivenProof result = prove(subject, with_items(task, subject, item, budget), budget);
      if (is_proved(result) || (item.role == Field::Role::buffer && item.bytes.constant < kLargestItem))
        best = std::move(result);
      if (item.role == Field::Role::text) break;
      item = {.role = Field::Role::text};
    } catch (const SmallerItem& smaller) {
      item.bytes.constant = smaller.bytes;
    }
  }
  return best;
}

GivenProof GivenProver::prove_function(const analysis::Subject& subject, const program::Signature& signature,
                                       uint32_t stub, Budget& budget) const {
  GivenTask task = task_for(subject, budget);
  task.signature = &signature;
  task.stub = stub;
  std::optional<GivenProof> first;
  for (const GivenContract& contract : given_.by_function.at(signature.function)) {
    if (!contract.obstacle.empty()) return {{.status = Proof::Status::unsupported, .problem = contract.obstacle}};
    task.contract = &contract;
    GivenProof result = prove(subject, task, budget);
    if (!is_proved(result) && contract.supplement != Supplement::none)
      result.proof.problem.insert(0, fmt::format("in the one that ends in '{}', ", suffix_of(contract.supplement)));
    if (!is_proved(result)) return result;
    if (!first) first = result;
    for (const std::string& name : result.uses) {
      if (std::ranges::count(first->uses, name) == 0) first->uses.push_back(name);
    }
  }
  return std::move(first.value());
}

}  // namespace cairn::contracts
