#include <gtest/gtest.h>

#include <memory>

#include "cairn/cairn.h"
#include "harness/families.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

auto owned(cairn_definitions* handle) { return std::shared_ptr<cairn_definitions>(handle, cairn_definitions_free); }
auto owned(cairn_answer* handle) { return std::shared_ptr<cairn_answer>(handle, cairn_answer_free); }
cairn_verdict verdict_of(cairn_answer* answer) { return cairn_answer_verdict(owned(answer).get()); }

TEST(CApi, AsksEachQuestion) {
  auto lists = owned(cairn_definitions_from_file(source_path("library/lists.sl").c_str(), nullptr));
  ASSERT_EQ(cairn_answer_verdict(cairn_definitions_status(lists.get())), CAIRN_YES);
  EXPECT_TRUE(
      cairn_answer_proof_checked(owned(cairn_definitions_entails(lists.get(), "x == nil", "sll(x)", nullptr)).get()));
  EXPECT_EQ(verdict_of(cairn_definitions_satisfiable(lists.get(), nullptr, nullptr)), CAIRN_YES);
  EXPECT_EQ(verdict_of(cairn_definitions_satisfiable(lists.get(), "x != x", nullptr)), CAIRN_NO);
  EXPECT_EQ(verdict_of(cairn_definitions_check(lists.get(), CAIRN_SOME, "cells(1 mod 2)", nullptr, nullptr)),
            CAIRN_YES);
  EXPECT_EQ(verdict_of(cairn_definitions_check(lists.get(), CAIRN_EVERY, "cells(1 mod 2)", nullptr, nullptr)),
            CAIRN_NO);

  const auto model = owned(cairn_definitions_satisfiable(lists.get(), "cyclic_list(x)", nullptr));
  const char* heap = cairn_answer_heap(model.get());
  EXPECT_EQ(verdict_of(cairn_definitions_match(lists.get(), heap, "emp", CAIRN_WHOLE, nullptr)), CAIRN_NO);
  EXPECT_EQ(verdict_of(cairn_definitions_match(lists.get(), heap, "emp", CAIRN_PARTIAL, nullptr)), CAIRN_YES);
  lists.reset();
  EXPECT_CONTAINS(cairn_answer_unfolding(model.get()), "x |-> sll_node");

  const auto learned = owned(cairn_definitions_infer(doubly_linked_list(9, HeapFormat::json).c_str(), nullptr));
  EXPECT_CONTAINS(cairn_definitions_text(learned.get()), "pred ");
}

TEST(CApi, HasFramesAndSessions) {
  const auto lists = owned(cairn_definitions_from_text("import <lists>;", nullptr, nullptr));
  const auto frame = owned(cairn_definitions_frame(lists.get(), "sll(x) * sll(y)", "sll(y)", nullptr));
  EXPECT_STREQ(cairn_answer_frame(frame.get(), 0), "sll(x)");
  EXPECT_EQ(cairn_answer_frame(frame.get(), 1), nullptr);
  EXPECT_STREQ(
      cairn_answer_missing(owned(cairn_definitions_abduce(lists.get(), "lseg(x, y)", "sll(x)", nullptr)).get()),
      "sll(y)");

  const std::shared_ptr<cairn_session> session(cairn_session_new(), cairn_session_free);
  EXPECT_EQ(verdict_of(cairn_session_run(session.get(), "(assert false)", nullptr)), CAIRN_YES);
  EXPECT_STREQ(cairn_answer_replies(owned(cairn_session_run(session.get(), "(check-sat)", nullptr)).get()), "unsat\n");
  EXPECT_EQ(verdict_of(cairn_session_run(session.get(), nullptr, nullptr)), CAIRN_ERROR);
  EXPECT_EQ(cairn_session_run(nullptr, "", nullptr), nullptr);
}

TEST(CApi, ReportsErrorsAndMisuse) {
  const auto broken = owned(cairn_definitions_from_text("\npred p(;", nullptr, nullptr));
  const cairn_answer* status = cairn_definitions_status(broken.get());
  const cairn_diagnostic* error = cairn_answer_diagnostic(status, 0);
  ASSERT_NE(error, nullptr);
  EXPECT_TRUE(error->is_error);
  EXPECT_STREQ(error->id, "parser.error");
  EXPECT_STREQ(error->file, "text");
  EXPECT_EQ(std::pair(error->line, error->column), std::pair(2U, 8U));
  EXPECT_CONTAINS(cairn_answer_reason(status), error->message);
  EXPECT_EQ(cairn_answer_diagnostic(status, 1), nullptr);

  const auto lists = owned(cairn_definitions_from_text("import <lists>;", nullptr, nullptr));
  EXPECT_EQ(verdict_of(cairn_definitions_entails(lists.get(), "emp", nullptr, nullptr)), CAIRN_ERROR);
  EXPECT_EQ(verdict_of(cairn_definitions_check(lists.get(), 7, "acyclic", nullptr, nullptr)), CAIRN_ERROR);
  EXPECT_EQ(verdict_of(cairn_definitions_match(lists.get(), "([], [])", "emp", 7, nullptr)), CAIRN_ERROR);
  EXPECT_EQ(cairn_answer_verdict(cairn_definitions_status(owned(cairn_definitions_from_file(nullptr, nullptr)).get())),
            CAIRN_ERROR);

  EXPECT_EQ(verdict_of(cairn_definitions_satisfiable(nullptr, nullptr, nullptr)), CAIRN_UNKNOWN);
  EXPECT_CONTAINS(cairn_answer_reason(cairn_definitions_status(nullptr)), "memory");
  EXPECT_STREQ(cairn_answer_heap(nullptr), "");
  EXPECT_EQ(cairn_answer_diagnostic(nullptr, 0), nullptr);
}

TEST(CApi, TakesTheLimitsOfALaterVersionUnlessANewOneIsSet) {
  const auto lists = owned(cairn_definitions_from_text("import <lists>;", nullptr, nullptr));
  struct {
    cairn_limits known;
    uint64_t added;
  } later{};
  const auto verdict = [&] {
    return verdict_of(cairn_definitions_entails(lists.get(), "sll(x)", "sll(x)", &later.known));
  };
  EXPECT_EQ(verdict(), CAIRN_ERROR);
  later.known.size = sizeof later;
  EXPECT_EQ(verdict(), CAIRN_YES);
  later.known.steps = 1;
  EXPECT_EQ(verdict(), CAIRN_UNKNOWN);
  later.known.steps = 0;

  const std::shared_ptr<cairn_cancellation> cancellation(cairn_cancellation_new(), cairn_cancellation_free);
  later.known.cancellation = cancellation.get();
  EXPECT_EQ(verdict(), CAIRN_YES);
  cairn_cancellation_cancel(cancellation.get());
  EXPECT_EQ(verdict(), CAIRN_UNKNOWN);
  later.added = 1;
  EXPECT_EQ(verdict(), CAIRN_ERROR);
}

}  // namespace
}  // namespace cairn::harness
