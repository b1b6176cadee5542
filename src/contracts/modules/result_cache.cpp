#include "contracts/modules/result_cache.hpp"

#include <fmt/format.h>

#include <fstream>
#include <set>
#include <sstream>

#include "program/encoding.hpp"
#include "support/byte_coding.hpp"
#include "support/diagnostic.hpp"
#include "support/system/writing.hpp"

namespace cairn::contracts {

namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEntryExtension = ".cairn-result";
constexpr std::chrono::days kKeptFor{30};

struct CacheEntry {
  std::string content;
  std::string positions;
  FunctionResult result;
  std::vector<program::Place> visited;
};

template <class Value>
constexpr bool kIsOptional = requires(Value value) { value.has_value(); };

template <class Coder, class Value>
void transfer(Coder& coder, Value& value) {
  const auto each = [&](auto&... members) { (transfer(coder, members), ...); };
  if constexpr (std::is_scalar_v<Value>) {
    coder.scalar(value);
  } else if constexpr (kIsOptional<Value>) {
    bool is_there = value.has_value();
    coder.scalar(is_there);
    if constexpr (!std::is_const_v<Value>) value = is_there ? Value(std::in_place) : std::nullopt;
    if (value) each(*value);
  } else if constexpr (kIs<Value, std::pair<Var, LinearTerm>> || kIs<Value, std::pair<Supplement, Contract>>) {
    each(value.first, value.second);
  } else if constexpr (kIs<Value, Monomial>) {
    each(value.variable, value.coefficient);
  } else if constexpr (kIs<Value, LinearTerm>) {
    each(value.monomials, value.constant);
  } else if constexpr (kIs<Value, Constraint>) {
    each(value.term, value.relation);
  } else if constexpr (kIs<Value, program::IntegerType>) {
    each(value.bits, value.is_unsigned, value.is_other);
  } else if constexpr (kIs<Value, program::Place>) {
    each(value.function, value.pc);
  } else if constexpr (kIs<Value, Field>) {
    // A binding of all members stops compiling when the struct gains one.
    auto& [name, offset, size, is_pointer, type, role, is_optional, is_borrowed, is_measure, unit, repeats, shape, tops,
           last, counter, bytes, counts_bits, zero_at, stride, used, elements, functions, provider, is_item,
           is_destructor] = value;
    each(name, offset, size, is_pointer, type, role, is_optional, is_borrowed, is_measure, unit, repeats, shape, tops,
         last, counter, bytes, counts_bits, zero_at, stride, used, elements, functions, provider, is_item,
         is_destructor);
  } else if constexpr (kIs<Value, Variant>) {
    auto& [struct_name, record, size, entry, fields, facts, tail] = value;
    each(struct_name, record, size, entry, fields, facts, tail);
  } else if constexpr (kIs<Value, Shape>) {
    auto& [name, node_name, variants, links, back, is_ring, is_allocated, is_guessed, is_cursor] = value;
    each(name, node_name, variants, links, back, is_ring, is_allocated, is_guessed, is_cursor);
  } else if constexpr (kIs<Value, Variable>) {
    auto& [name, kind, is_pointer, type, global] = value;
    each(name, kind, is_pointer, type, global);
  } else if constexpr (kIs<Value, Claim>) {
    auto& [kind, at, is_optional, shape, values, length, member, member_field, payload, is_constant, is_output] = value;
    each(kind, at, is_optional, shape, values, length, member, member_field, payload, is_constant, is_output);
  } else if constexpr (kIs<Value, Case>) {
    auto& [claims, equal, distinct, arithmetic, situation] = value;
    each(claims, equal, distinct, arithmetic, situation);
  } else if constexpr (kIs<Value, Contract>) {
    auto& [function, variables, before, after] = value;
    each(function, variables, before, after);
  } else if constexpr (kIs<Value, CacheEntry>) {
    auto& result = value.result;
    each(value.content, value.positions, value.visited, result.holds, result.reason, result.doubt, result.contract,
         result.supplements, result.is_tidy, result.may_fail_assertion);
  } else {
    coder.size(value);
    for (auto& element : value) transfer(coder, element);
  }
}

std::string bytes_of(const auto& value) {
  Encoder encoder;
  transfer(encoder, value);
  return std::move(encoder.bytes);
}

std::string checksum_of(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>()(bytes)); }

void remove_old_entries(const fs::path& directory) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, ignored)) {
    if (entry.path().extension() == kEntryExtension &&
        entry.last_write_time(ignored) < fs::file_time_type::clock::now() - kKeptFor)
      fs::remove(entry, ignored);
  }
}

/// The functions and the globals whose addresses the roots lead to.
std::set<std::pair<program::Operand::Kind, uint32_t>> closure_of(const program::Program& program,
                                                                 std::vector<program::Operand> open) {
  using Kind = program::Operand::Kind;
  std::set<std::pair<Kind, uint32_t>> reached;
  while (!open.empty()) {
    const program::Operand next = open.back();
    open.pop_back();
    if (next.kind < Kind::global || !reached.emplace(next.kind, next.index).second) continue;
    if (next.kind == Kind::global) {
      for (const program::Initializer& item : program.globals[next.index].content) open.push_back(item.value);
      continue;
    }
    for (const program::Instruction& instruction : program.functions[next.index].code)
      open.insert(open.end(), instruction.operands.begin(), instruction.operands.end());
  }
  return reached;
}

}  // namespace

ResultCache::ResultCache(fs::path directory, const Library& library, const machine::Executable& executable,
                         const Shapes& shapes, bool with_supplements)
    : directory_(std::move(directory)),
      with_supplements_(with_supplements),
      library_(library),
      executable_(executable) {
  const program::Program& whole = library.program;
  const fs::path self = "/proc/self/exe";
  common_ = fmt::format("{} {} {}", fs::file_size(self), fs::last_write_time(self).time_since_epoch().count(),
                        library.first_callback);
  common_ += encode(program::Module{{.pointer_bits = whole.pointer_bits,
                                     .semantics = whole.semantics,
                                     .stream_record = whole.stream_record,
                                     .environment_record = whole.environment_record,
                                     .records = whole.records},
                                    {.types = library.interface.types}});
  common_ += bytes_of(shapes) + bytes_of(with_supplements);
  for (const Library::Global& global : library.globals)
    common_ += fmt::format("{} {} {}\n", global.number, global.type, whole.globals[global.number].name);
  for (const Shape& shape : shapes) {
    for (const Variant& variant : shape.variants) {
      for (const Field& field : variant.fields) {
        for (const uint32_t function : field.functions)
          callbacks_.push_back({program::Operand::Kind::function, function});
      }
    }
  }
  // The entries hold the users' code.
  if (std::error_code ignored; fs::create_directories(directory_, ignored))
    fs::permissions(directory_, fs::perms::owner_all, ignored);
  remove_old_entries(directory_);
}

ResultCache::Key ResultCache::key_of(uint32_t signature) const {
  const Signature& own = library_.interface.signatures[signature];
  std::vector<program::Operand> roots = callbacks_;
  roots.push_back({program::Operand::Kind::function, own.function});
  Key key{common_, bytes_of(library_.program.files)};
  program::Module reached{.interface = {.signatures = {own}}};
  for (const auto& [kind, index] : closure_of(library_.program, std::move(roots))) {
    key.content += bytes_of(index);
    if (kind == program::Operand::Kind::global) {
      reached.program.globals.push_back(library_.program.globals[index]);
      continue;
    }
    program::Function& function = reached.program.functions.emplace_back(library_.program.functions[index]);
    const auto move_aside = [&](program::Position& position) {
      key.positions += bytes_of(position.file) + bytes_of(position.line);
      position = {};
    };
    move_aside(function.position);
    for (program::Instruction& instruction : function.code) move_aside(instruction.position);
  }
  key.content += encode(reached);
  return key;
}

fs::path ResultCache::path_of(uint32_t signature) const {
  const program::Function& function = library_.function(library_.interface.signatures[signature]);
  const std::string file = function.position.file != kNone ? library_.program.files[function.position.file] : "";
  const std::string name = (fs::current_path() / file).lexically_normal().string() + " " + function.name +
                           to_argument(library_.program.semantics);
  return directory_ / (checksum_of(name + bytes_of(with_supplements_)) + std::string(kEntryExtension));
}

std::optional<FunctionResult> ResultCache::find(uint32_t signature) const {
  const fs::path path = path_of(signature);
  std::ifstream file(path, std::ios::binary);
  const std::string bytes = (std::ostringstream() << file.rdbuf()).str();
  Decoder decoder{std::string_view(bytes).substr(std::min(checksum_of("").size(), bytes.size()))};
  if (!bytes.starts_with(checksum_of(decoder.bytes))) return std::nullopt;
  // Another build may have written the rest in another way.
  const Key key = key_of(signature);
  if (!decoder.bytes.starts_with(bytes_of(key.content))) return std::nullopt;
  CacheEntry entry;
  transfer(decoder, entry);
  if (!decoder.whole || (!entry.result.holds && entry.positions != key.positions)) return std::nullopt;
  if (entry.result.holds) entry.result.visited.resize(executable_.size());
  for (const program::Place place : entry.visited) entry.result.visited[executable_.number_of(place)] = true;
  entry.result.is_cached = true;
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return std::move(entry.result);
}

void ResultCache::keep(uint32_t signature, const FunctionResult& result) const {
  Key key = key_of(signature);
  CacheEntry entry{std::move(key.content), std::move(key.positions), result};
  // The stubs and the caller, which come last, change with the rest of the module.
  for (uint32_t function = 0; !result.visited.empty() && function < library_.first_callback; ++function) {
    for (uint32_t pc = 0; pc < count(library_.program.functions[function].code); ++pc) {
      if (result.visited[executable_.number_of({function, pc})]) entry.visited.push_back({function, pc});
    }
  }
  const std::string bytes = bytes_of(entry);
  try {
    write_file(path_of(signature), checksum_of(bytes) + bytes);
  } catch (const InputError&) {
    return;
  }
}

}  // namespace cairn::contracts
