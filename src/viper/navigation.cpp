#include "viper/navigation.hpp"

#include "viper/syntax/loader.hpp"
#include "viper/syntax/tokens.hpp"
#include "viper/threads.hpp"

namespace cairn::viper {

namespace {

/// Names are parts of their sources, so each is its own position.
class Navigator {
 public:
  Navigator(const Program& program, const Source& source, std::string_view word)
      : program_(program), source_(source), word_(word) {}

  std::optional<Place> run() {
    for (const Member& member : program_.members) {
      add_global(member.place, member.name);
      for (const Nodes& nodes : {member.parameters, member.results, member.parts()}) add_locals(member.place, nodes);
    }
    for (const Node* macro : program_.macros) {
      add_global(macro->place, macro->name);
      add_locals(macro->place, macro->children);
      if (macro->children.size() == 1) continue;
      for (const Node* parameter : (*macro)[1].children) add_local(macro->place, *parameter);
    }
    for (const Domain& domain : program_.domains) add_domain(domain);
    // No variable may hide another name, so the nearest one in the declaration around the word is the one.
    if (local_ && local_owner_ == enclosing_) return local_;
    return global_ && !program_.is_built_in(*global_) ? global_ : std::nullopt;
  }

 private:
  const char* start_if_before(const Place& declaration) {
    const char* start = std::to_address(declaration.text.begin());
    if (declaration.source != &source_ || start > word_.data()) return nullptr;
    if (enclosing_ == nullptr || start > enclosing_) enclosing_ = start;
    return start;
  }

  void add_global(const Place& declaration, std::string_view name) {
    start_if_before(declaration);
    if (name == word_ && !global_) global_ = Place{declaration.source, name};
  }

  void add_local(const Place& owner, const Node& declaration) {
    const char* start = start_if_before(owner);
    const bool is_label = declaration.kind == Kind::label;
    if (start == nullptr || declaration.name != word_ || word_ == "result" ||
        (!is_label && declaration.name.data() > word_.data()))
      return;
    if (local_ && (start < local_owner_ || (start == local_owner_ && declaration.name.data() < local_->text.data())))
      return;
    local_ = Place{&source_, declaration.name};
    local_owner_ = start;
  }

  void add_locals(const Place& owner, const Nodes& roots) {
    for (const Node* root : roots) {
      walk(*root, [&](const Node& node) {
        if (node.kind == Kind::variable || node.kind == Kind::label || node.kind == Kind::macro) add_local(owner, node);
        return true;
      });
    }
  }

  void add_domain(const Domain& domain) {
    add_global(domain.place, domain.name);
    for (Node* axiom : domain.axioms) add_locals(axiom->place, {axiom});
    for (const Member* constructor : domain.constructors) {
      if (!global_ && word_.starts_with("is") && word_.substr(2) == constructor->name)
        global_ = Place{domain.place.source, constructor->name};
      for (const Node* field : constructor->parameters) add_global(constructor->place, field->name);
    }
  }

  const Program& program_;
  const Source& source_;
  std::string_view word_;
  std::optional<Place> global_;
  std::optional<Place> local_;
  const char* local_owner_ = nullptr;
  const char* enclosing_ = nullptr;
};

std::optional<Diagnostic> find_here(Source written, size_t offset, Budget& budget) {
  Program program;
  load_as_written(program, std::move(written), budget);
  const Source& source = program.main_source();
  for (Tokens tokens(source, false, budget); !tokens.at(Tokens::Class::end); tokens.next()) {
    const std::string_view word = tokens.peek().text;
    const auto start = static_cast<size_t>(word.data() - source.text().data());
    if (!tokens.at(Tokens::Class::name) || offset < start || offset > start + word.size()) continue;
    const std::optional<Place> found = Navigator(program, source, word).run();
    return found ? std::optional(found->diagnose("", "")) : std::nullopt;
  }
  return {};
}

}  // namespace

std::optional<Diagnostic> find_declaration(Source source, size_t offset, Budget& budget) {
  std::optional<Diagnostic> found;
  run_on_large_stacks(1, [&](unsigned /*index*/) { found = find_here(std::move(source), offset, budget); });
  return found;
}

}  // namespace cairn::viper
