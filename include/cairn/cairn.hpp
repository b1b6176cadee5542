// Cairn as a C++ library (docs/library.md). It needs C++17.
//
// Nothing here prints or exits, and only std::bad_alloc is thrown: bad input is an Answer too. All member functions may
// be called from several threads at once. Copies of an object share its content.
#ifndef CAIRN_CAIRN_HPP
#define CAIRN_CAIRN_HPP

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#define CAIRN_EXPORT __attribute__((visibility("default")))

namespace cairn::api {

namespace detail {
struct Access;
struct Conversation;
struct Findings;
struct Flag;
struct Loaded;
}  // namespace detail

/// Of the library that is loaded, such as "0.1.0".
CAIRN_EXPORT const char* version() noexcept;

/// Ends the calls whose Limits name it, with the verdict `unknown`. It cannot be taken back.
class CAIRN_EXPORT Cancellation {
 public:
  Cancellation();
  Cancellation(const Cancellation&) = default;
  Cancellation& operator=(const Cancellation&) = default;

  /// Safe in a signal handler.
  void cancel() const noexcept;

 private:
  friend detail::Access;
  std::shared_ptr<detail::Flag> flag_;
};

/// The limits on one call; 0 means none. Later versions add members at the end.
struct Limits {
  std::size_t size = sizeof(Limits);  ///< tells the library which members the caller knows
  double seconds = 0;
  std::uint64_t megabytes = 0;  ///< held by the whole process
  std::uint64_t steps = 0;      ///< of some tens of nanoseconds; the outcome is the same on every machine
  const Cancellation* cancellation = nullptr;
};

enum class Verdict { unknown = 0, yes = 1, no = 2, error = 3 };
enum class Quantifier { some = 0, every = 1 };
enum class Extent { whole = 0, partial = 1 };

/// Only the library makes these. Later versions add members at the end.
struct Diagnostic {
  bool is_error = true;  ///< or else a warning
  std::string id;        ///< `io.error`, `parser.error`, `typechecker.error` or `usage.error`
  std::string message;
  std::string file;          ///< or the argument: `formula`, `left`, `right`, `property`, `heap`, `heaps` or `commands`
  std::uint32_t line = 0;    ///< from 1; 0 when the whole text is meant
  std::uint32_t column = 0;  ///< from 1, in characters
};

/// A verdict and its evidence. A text that does not apply is empty.
class CAIRN_EXPORT Answer {
 public:
  Answer(const Answer&) = default;
  Answer& operator=(const Answer&) = default;

  Verdict verdict() const noexcept;
  /// For people to read: why it is unknown, what the error is, why a heap does not match, or that `every` is vacuous.
  const std::string& reason() const noexcept;
  /// The model, countermodel, witness or counterexample, in the JSON that `match` reads.
  const std::string& heap() const;
  /// The unfolding of which heap() is a model, in the syntax of .sl. Entailments have none.
  const std::string& unfolding() const noexcept;
  /// Whether a proof of the entailment has passed the checker.
  bool proof_checked() const noexcept;
  /// Of `abduce`: what the left side lacks, in the syntax of .sl.
  const std::string& missing() const noexcept;
  /// Of `frame` and `abduce`: the alternatives of the frame, in the syntax of .sl. Null past the last one.
  const std::string* frame(std::size_t index) const noexcept;
  /// Of Session::run(): what the commands print.
  const std::string& replies() const noexcept;
  /// Null past the last one. It lives as long as the answer.
  const Diagnostic* diagnostic(std::size_t index) const noexcept;

 private:
  friend detail::Access;
  explicit Answer(std::shared_ptr<const detail::Findings> findings);
  std::shared_ptr<const detail::Findings> findings_;
};

/// A formula in the syntax of the definitions. Without one, the first predicate is meant.
using Subject = std::optional<std::string_view>;

/// Structs and predicates, read once. If they could not be loaded, every question gets status() for an answer.
class CAIRN_EXPORT Definitions {
 public:
  static Definitions from_file(const std::string& path, const Limits& limits = {});
  /// The name stands for a file's: in diagnostics, for imports, and for the format if the text does not show it.
  static Definitions from_text(std::string_view text, const std::string& name = "text", const Limits& limits = {});
  /// Learns predicates from the heaps of a heap file's text. The first predicate describes the first heap.
  static Definitions infer(std::string_view heaps, const Limits& limits = {});

  Definitions(const Definitions&) = default;
  Definitions& operator=(const Definitions&) = default;

  /// `yes`, perhaps with warnings, if the definitions are loaded.
  const Answer& status() const noexcept;
  /// What was read or, in the syntax of .sl, learned.
  const std::string& text() const noexcept;

  /// Whether some, or every, unfolding has the property.
  Answer check(Quantifier quantifier, std::string_view property, Subject formula = {}, const Limits& limits = {}) const;
  Answer satisfiable(Subject formula = {}, const Limits& limits = {}) const;
  /// Free variables of the same name are the same on both sides.
  Answer entails(std::string_view left, std::string_view right, const Limits& limits = {}) const;
  /// Whether something is left of `left` once `right` is taken out, and what.
  Answer frame(std::string_view left, std::string_view right, const Limits& limits = {}) const;
  /// A missing part and a frame with `left * missing |- right * frame`, of which the left side has a model.
  Answer abduce(std::string_view left, std::string_view right, const Limits& limits = {}) const;
  /// Whether the one heap in the text, or a part of it, satisfies the formula.
  Answer match(std::string_view heap, Subject formula = {}, Extent extent = Extent::whole,
               const Limits& limits = {}) const;

 private:
  friend detail::Access;
  explicit Definitions(std::shared_ptr<const detail::Loaded> loaded);
  std::shared_ptr<const detail::Loaded> loaded_;
};

/// An incremental SMT-LIB solver. Declarations and assertions last from call to call, and calls from several threads
/// take turns.
class CAIRN_EXPORT Session {
 public:
  Session();
  Session(const Session&) = default;
  Session& operator=(const Session&) = default;

  /// Runs whole commands, up to the first faulty one, which changes nothing and makes the verdict `error`. Otherwise
  /// the verdict is that of the last `check-sat`, where `yes` means `sat`, or `yes` if there is none.
  Answer run(std::string_view commands, const Limits& limits = {}) const;

 private:
  std::shared_ptr<detail::Conversation> conversation_;
};

}  // namespace cairn::api

#undef CAIRN_EXPORT
#endif
