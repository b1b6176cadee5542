#include "frontend/attestor.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "frontend/heap_graph.hpp"

namespace cairn::frontend {

namespace {

struct Flag {
  std::string_view name;
  std::string_view abbreviation;
  bool has_value;
};

constexpr std::array<Flag, 35> kAttestorFlags = {{
    {"--class", "-c", true},
    {"--classpath", "-cp", true},
    {"--method", "-m", true},
    {"--description", "-d", true},
    {"--grammar", "-g", true},
    {"--inductive-predicates", "-sid", true},
    {"--predefined-grammar", "-pg", true},
    {"--rename", "-r", true},
    {"--initial", "-i", true},
    {"--initial-heap", "-ih", true},
    {"--contract", "", true},
    {"--model-checking", "-mc", true},
    {"--max-state-space", "-ms", true},
    {"--max-heap", "-mh", true},
    {"--export", "-e", true},
    {"--export-grammar", "", true},
    {"--export-large-states", "", true},
    {"--export-contracts", "", true},
    {"--save-contracts", "", true},
    {"--predicate", "", true},
    {"--abstraction-rule", "", true},
    {"--root-path", "-rp", true},
    {"--admissible-abstraction", "-a", false},
    {"--admissible-constants", "", false},
    {"--admissible-markings", "", false},
    {"--admissible-full", "", false},
    {"--no-chain-abstraction", "", false},
    {"--canonical", "", false},
    {"--no-rule-collapsing", "", false},
    {"--post-processing", "", false},
    {"--indexed", "", false},
    {"--no-garbage-collector", "-ngc", false},
    {"--quiet", "-q", false},
    {"--verbose", "-v", false},
    {"--debug", "", false},
}};

/// The words of a command line that is spread over lines. A quoted word keeps its quotes.
std::vector<std::string_view> words_of(const Source& source, Budget& budget) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const std::string_view text = source.text();
  std::vector<std::string_view> words;
  for (size_t start = text.find_first_not_of(kBlanks), end = 0; start < text.size();
       start = text.find_first_not_of(kBlanks, end)) {
    budget.tick();
    if (text[start] == '#') {
      end = text.find_first_of("\r\n", start);
      continue;
    }
    end = text.find_first_of(text[start] == '"' ? "\"\r\n" : kBlanks, start + 1);
    if (text[start] == '"' && (end == std::string_view::npos || text[end++] != '"'))
      source.fail(text.substr(start, 1), kSyntaxError, "this quotation is not closed on its line");
    words.push_back(text.substr(start, end - start));
  }
  return words;
}

class SettingsReader {
 public:
  SettingsReader(const Source& source, std::filesystem::path root, Budget& budget)
      : source_(source), budget_(budget), root_(std::move(root)), words_(words_of(source, budget)) {}

  AttestorTask run() {
    while (next_ < words_.size()) option();
    if (task_.java.type.empty() || task_.java.directory.empty())
      throw InputError(kUsageError, "the settings need --class and --classpath", source_.name());

    // In Attestor's results, an indexed tree is still there when no variable leads to it any more.
    task_.collects_garbage = task_.collects_garbage && !is_indexed_;
    task_.ignores_indices = is_indexed_ && !indices_are_numbers(graphs_);
    for (HeapGraph& graph : graphs_) {
      if (!is_indexed_ || task_.ignores_indices) {
        graph.index.clear();
        for (HeapGraph::Hyperedge& edge : graph.hyperedges) edge.index.clear();
      }
      for (std::string& type : graph.types) type = types_.contains(type) ? types_.at(type) : type;
      for (HeapGraph::Selector& edge : graph.selectors) {
        const auto renamed = fields_.find({graph.types[edge.origin], edge.label});
        if (renamed != fields_.end()) edge.label = renamed->second;
      }
    }
    task_.inputs = define_graphs(graphs_, task_.definitions, budget_);
    task_.java.changing_lengths = true;
    task_.java.scopes_end = false;
    task_.java.binds_in_steps = true;
    return std::move(task_);
  }

 private:
  std::string value() {
    if (next_ == words_.size() || words_[next_].starts_with("--"))
      source_.fail(words_[next_ - 1], kSyntaxError, "this option needs a value");
    const std::string_view word = words_[next_++];
    return std::string(word.starts_with('"') ? word.substr(1, word.size() - 2) : word);
  }
  std::pair<std::string, std::string> renaming() {
    const std::string text = value();
    if (text.find('=') == std::string::npos) source_.fail(words_[next_ - 1], kSyntaxError, "expected OLD=NEW");
    return {text.substr(0, text.find('=')), text.substr(text.find('=') + 1)};
  }
  void add(std::vector<HeapGraph> graphs) {
    budget_.tick(100 * graphs.size());
    std::ranges::move(graphs, std::back_inserter(graphs_));
  }

  void option() {
    const std::string_view word = words_[next_++];
    const auto* flag = std::ranges::find_if(
        kAttestorFlags, [&](const Flag& known) { return word == known.name || word == known.abbreviation; });
    if (flag == kAttestorFlags.end()) {
      std::vector<std::string> names;
      names.reserve(kAttestorFlags.size());
      for (const Flag& known : kAttestorFlags) names.emplace_back(known.name);
      source_.fail(word, kSyntaxError, "Attestor has no such option" + suggestion(word, names));
    }
    const std::string_view name = flag->name;
    if (name == "--rename") {
      const auto [old_type, new_type] = renaming();
      types_[old_type] = new_type;
      while (next_ < words_.size() && !words_[next_].starts_with('-')) {
        auto [old_field, new_field] = renaming();
        fields_[{new_type, old_field}] = std::move(new_field);
      }
      return;
    }
    const std::string text = flag->has_value ? value() : "";
    if (name == "--class") task_.java.type = text;
    if (name == "--classpath") task_.java.directory = root_ / text;
    if (name == "--method") task_.java.method = text;
    if (name == "--model-checking") task_.formulas.push_back(text);
    if (name == "--no-garbage-collector") task_.collects_garbage = false;
    if (name == "--indexed") is_indexed_ = true;
    if (name == "--contract") throw GiveUp("Attestor's contracts are not supported");
    if (name == "--grammar" || name == "--initial")
      add(read_json_graphs(Source::read(root_ / text, budget_), name == "--initial", budget_));
    if (name == "--inductive-predicates" || name == "--initial-heap")
      add(read_symbolic_graphs(Source::read(root_ / text, budget_), name == "--initial-heap", budget_));
    if (name == "--predefined-grammar") {
      if (predefined_grammar(text).empty())
        source_.fail(words_[next_ - 1], kUsageError, "the grammars are SLList, DLList, BT and BT_conf");
      add(predefined_grammar(text));
    }
  }

  const Source& source_;
  Budget& budget_;
  std::filesystem::path root_;
  std::vector<std::string_view> words_;
  size_t next_ = 0;
  bool is_indexed_ = false;
  std::vector<HeapGraph> graphs_;
  std::map<std::string, std::string> types_;
  std::map<std::pair<std::string, std::string>, std::string> fields_;

  AttestorTask task_;
};

}  // namespace

AttestorTask read_attestor_task(const std::string& path, const std::string& root, Budget& budget) {
  const std::filesystem::path inside = std::filesystem::path(root) / path;
  std::error_code absent;
  const bool is_inside = !std::filesystem::exists(path, absent) && std::filesystem::exists(inside, absent);
  const Source source = Source::read(is_inside ? inside.string() : path, budget);
  return read_attestor_task(source, root, budget);
}

AttestorTask read_attestor_task(const Source& settings, const std::string& root, Budget& budget) {
  return SettingsReader(settings, root, budget).run();
}

}  // namespace cairn::frontend
