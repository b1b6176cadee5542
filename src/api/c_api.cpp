// The C API, over the C++ one.
#include "api/loaded.hpp"
#include "cairn/cairn.h"

namespace api = cairn::api;

// NOLINTBEGIN(readability-identifier-naming): these are C's names.
struct cairn_answer {
  explicit cairn_answer(const api::Answer& wrapped) : answer(wrapped) {
    while (const api::Diagnostic* one = answer.diagnostic(diagnostics.size())) {
      diagnostics.push_back(
          {one->is_error, one->id.c_str(), one->message.c_str(), one->file.c_str(), one->line, one->column});
    }
  }
  api::Answer answer;
  std::vector<cairn_diagnostic> diagnostics;
};

struct cairn_definitions {
  explicit cairn_definitions(const api::Definitions& wrapped) : definitions(wrapped), status(wrapped.status()) {}
  api::Definitions definitions;
  cairn_answer status;
};

struct cairn_cancellation {
  api::Cancellation cancellation;
};

struct cairn_session {
  api::Session session;
};
// NOLINTEND(readability-identifier-naming)

namespace {

static_assert(CAIRN_UNKNOWN == static_cast<int>(api::Verdict::unknown) &&
              CAIRN_YES == static_cast<int>(api::Verdict::yes) && CAIRN_NO == static_cast<int>(api::Verdict::no) &&
              CAIRN_ERROR == static_cast<int>(api::Verdict::error) &&
              CAIRN_EVERY == static_cast<int>(api::Quantifier::every) &&
              CAIRN_PARTIAL == static_cast<int>(api::Extent::partial));

/// The C++ API throws nothing else.
template <class Work>
auto null_without_memory(const Work& work) noexcept -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

api::Limits converted(const cairn_limits* limits) {
  if (limits == nullptr) return {};
  if (!api::detail::is_understood(*limits)) return {.size = 0};
  return {.seconds = limits->seconds,
          .megabytes = limits->megabytes,
          .steps = limits->steps,
          .cancellation = limits->cancellation == nullptr ? nullptr : &limits->cancellation->cancellation};
}

api::Subject subject(const char* formula) { return formula == nullptr ? api::Subject() : formula; }

api::Answer refusal_of_null() { return api::detail::refusal("a text that is required is NULL"); }

template <class Loader>
cairn_definitions* new_definitions(const char* required, const Loader& load) {
  return null_without_memory(
      [&] { return new cairn_definitions(required == nullptr ? api::detail::failed(refusal_of_null()) : load()); });
}

template <class Question>
cairn_answer* new_answer(const cairn_definitions* handle, std::initializer_list<const char*> required,
                         const Question& ask) {
  if (handle == nullptr) return nullptr;
  const bool complete = std::ranges::count(required, nullptr) == 0;
  return null_without_memory([&] { return new cairn_answer(complete ? ask(handle->definitions) : refusal_of_null()); });
}

}  // namespace

const char* cairn_version() { return api::version(); }

cairn_definitions* cairn_definitions_from_file(const char* path, const cairn_limits* limits) {
  return new_definitions(path, [&] { return api::Definitions::from_file(path, converted(limits)); });
}

cairn_definitions* cairn_definitions_from_text(const char* text, const char* name, const cairn_limits* limits) {
  return new_definitions(
      text, [&] { return api::Definitions::from_text(text, name == nullptr ? "text" : name, converted(limits)); });
}

cairn_definitions* cairn_definitions_infer(const char* heaps, const cairn_limits* limits) {
  return new_definitions(heaps, [&] { return api::Definitions::infer(heaps, converted(limits)); });
}

const cairn_answer* cairn_definitions_status(const cairn_definitions* definitions) {
  return definitions == nullptr ? nullptr : &definitions->status;
}

const char* cairn_definitions_text(const cairn_definitions* definitions) {
  return definitions == nullptr ? "" : definitions->definitions.text().c_str();
}

void cairn_definitions_free(cairn_definitions* definitions) { delete definitions; }

cairn_answer* cairn_definitions_check(const cairn_definitions* definitions, int quantifier, const char* property,
                                      const char* formula, const cairn_limits* limits) {
  return new_answer(definitions, {property}, [&](const api::Definitions& loaded) {
    return loaded.check(api::Quantifier{quantifier}, property, subject(formula), converted(limits));
  });
}

cairn_answer* cairn_definitions_satisfiable(const cairn_definitions* definitions, const char* formula,
                                            const cairn_limits* limits) {
  return new_answer(definitions, {}, [&](const api::Definitions& loaded) {
    return loaded.satisfiable(subject(formula), converted(limits));
  });
}

cairn_answer* cairn_definitions_entails(const cairn_definitions* definitions, const char* left, const char* right,
                                        const cairn_limits* limits) {
  return new_answer(definitions, {left, right},
                    [&](const api::Definitions& loaded) { return loaded.entails(left, right, converted(limits)); });
}

cairn_answer* cairn_definitions_frame(const cairn_definitions* definitions, const char* left, const char* right,
                                      const cairn_limits* limits) {
  return new_answer(definitions, {left, right},
                    [&](const api::Definitions& loaded) { return loaded.frame(left, right, converted(limits)); });
}

cairn_answer* cairn_definitions_abduce(const cairn_definitions* definitions, const char* left, const char* right,
                                       const cairn_limits* limits) {
  return new_answer(definitions, {left, right},
                    [&](const api::Definitions& loaded) { return loaded.abduce(left, right, converted(limits)); });
}

cairn_answer* cairn_definitions_match(const cairn_definitions* definitions, const char* heap, const char* formula,
                                      int extent, const cairn_limits* limits) {
  return new_answer(definitions, {heap}, [&](const api::Definitions& loaded) {
    return loaded.match(heap, subject(formula), api::Extent{extent}, converted(limits));
  });
}

cairn_session* cairn_session_new() {
  return null_without_memory([] { return new cairn_session; });
}

cairn_answer* cairn_session_run(const cairn_session* session, const char* commands, const cairn_limits* limits) {
  if (session == nullptr) return nullptr;
  return null_without_memory([&] {
    return new cairn_answer(commands == nullptr ? refusal_of_null()
                                                : session->session.run(commands, converted(limits)));
  });
}

void cairn_session_free(cairn_session* session) { delete session; }

cairn_verdict cairn_answer_verdict(const cairn_answer* answer) {
  return answer == nullptr ? CAIRN_UNKNOWN : static_cast<cairn_verdict>(answer->answer.verdict());
}

const char* cairn_answer_reason(const cairn_answer* answer) {
  return answer == nullptr ? "the machine's memory is used up" : answer->answer.reason().c_str();
}

const char* cairn_answer_heap(const cairn_answer* answer) {
  return answer == nullptr ? "" : null_without_memory([&] { return answer->answer.heap().c_str(); });
}

const char* cairn_answer_unfolding(const cairn_answer* answer) {
  return answer == nullptr ? "" : answer->answer.unfolding().c_str();
}

bool cairn_answer_proof_checked(const cairn_answer* answer) {
  return answer != nullptr && answer->answer.proof_checked();
}

const char* cairn_answer_missing(const cairn_answer* answer) {
  return answer == nullptr ? "" : answer->answer.missing().c_str();
}

const char* cairn_answer_replies(const cairn_answer* answer) {
  return answer == nullptr ? "" : answer->answer.replies().c_str();
}

const char* cairn_answer_frame(const cairn_answer* answer, size_t index) {
  const std::string* frame = answer == nullptr ? nullptr : answer->answer.frame(index);
  return frame == nullptr ? nullptr : frame->c_str();
}

const cairn_diagnostic* cairn_answer_diagnostic(const cairn_answer* answer, size_t index) {
  return answer != nullptr && index < answer->diagnostics.size() ? &answer->diagnostics[index] : nullptr;
}

void cairn_answer_free(cairn_answer* answer) { delete answer; }

cairn_cancellation* cairn_cancellation_new() {
  return null_without_memory([] { return new cairn_cancellation; });
}

void cairn_cancellation_cancel(const cairn_cancellation* cancellation) {
  if (cancellation != nullptr) cancellation->cancellation.cancel();
}

void cairn_cancellation_free(cairn_cancellation* cancellation) { delete cancellation; }
