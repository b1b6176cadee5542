#include <fmt/core.h>
#include <gtest/gtest.h>

#include "harness/editor.hpp"

namespace cairn::harness {
namespace {

const char* const kViperFile = "file:///nowhere/a%20b.vpr";
const char* const kSlFile = "file:///nowhere/a.sl";

/// `LINE:COLUMN-LINE:COLUMN`, as the protocol counts them.
std::string span_of(const Editor::Json& located) {
  if (located.is_null()) return "none";
  const auto end = [&](const char* which) {
    const Editor::Json& position = located["range"][which];
    return fmt::format("{}:{}", position["line"].get<int>(), position["character"].get<int>());
  };
  return end("start") + "-" + end("end");
}

std::string hover_text(const Editor::Json& hover) {
  return hover.is_null() ? "" : hover["contents"]["value"].get<std::string>();
}

TEST(LanguageServer, PublishesMemberByMemberAndChecksOnlyTheEdit) {
  Editor editor;
  const std::string rest = "method b() { assert false }\nmethod c() {}\n";
  const Editor::Check first = editor.check(kViperFile, "method a() { assert 1 > 2 }\n" + rest);
  EXPECT_EQ(first.publications.front().size(), 1U);
  EXPECT_EQ(first.faults(), "1: assert.failed:assertion.false 2: assert.failed:assertion.false");
  EXPECT_EQ(first.checked, 3);
  const Editor::Check second = editor.check(kViperFile, "method a() {\n  assert 1 < 2\n}\n" + rest);
  EXPECT_EQ(second.faults(), "4: assert.failed:assertion.false");
  EXPECT_EQ(second.checked, 1);
  EXPECT_EQ(second.verdict, "false");
  EXPECT_EQ(editor.check(kViperFile, "method a( {}\nmethod d() { var }\n" + rest).faults(),
            "1: parser.error 2: parser.error");
  const Editor::Check mended = editor.check(kViperFile, "method c() {}");
  EXPECT_EQ(mended.faults() + mended.verdict, "true");
  EXPECT_EQ(mended.checked, 0);
}

TEST(LanguageServer, MarksTheConjunctInUtf16AndShowsValuesOnHover) {
  Editor editor;
  const Editor::Check check = editor.check(
      kViperFile,
      "method m(n: Int) {\r\n  if (n > 4) {\r\n/*\xF0\x9F\x98\x80\xC3\xA9*/assert n > 0 && n != 5\r\n  }\r\n}");
  const Editor::Json fault = check.publications.back().at(0);
  EXPECT_EQ(span_of(fault), "2:23-2:29");
  EXPECT_EQ(span_of(fault["relatedInformation"].at(0)["location"]), "1:6-1:11");
  EXPECT_NE(hover_text(editor.ask("hover", kViperFile, 2, 24)).find("n = 5"), std::string::npos);
  EXPECT_EQ(hover_text(editor.ask("hover", kViperFile, 0, 8)), "");
  EXPECT_EQ(span_of(editor.ask("definition", kViperFile, 2, 23)), "0:9-0:10");
}

TEST(LanguageServer, ANewerEditCancelsTheWork) {
  // Thirty pigeons in twenty-nine holes, without a limit: only a cancellation ends this.
  std::string endless = "method first() { assert false }\nmethod m() {\n";
  for (int i = 0; i < 30; ++i) {
    endless += fmt::format("var p{0}: Int assume 0 < p{0} < 30\n", i);
    for (int j = 0; j < i; ++j) endless += fmt::format("assume p{} != p{}\n", i, j);
  }
  Editor editor({"--assertTimeout", "0"});
  editor.type(kViperFile, endless + "assert false }");
  EXPECT_EQ(editor.receive()["params"]["diagnostics"].size(), 1U);
  EXPECT_EQ(editor.check(kViperFile, endless + "}").faults(), "1: assert.failed:assertion.false");
  editor.type(kViperFile, endless + "assert false }");
  EXPECT_EQ(editor.check(kSlFile, "sat emp;").verdict, "true");
  EXPECT_EQ(editor.finish(), 1);
}

TEST(LanguageServer, FindsViperDeclarationsAlsoAmongErrors) {
  const Sandbox sandbox;
  sandbox.write("other file.vpr", "\nfunction far(): Int");
  const std::string uri = "file://" + sandbox.path("main.vpr");
  Editor editor;
  editor.check(uri, R"(import "other file.vpr"
field f: Int
define twice(e) e + e
adt List { Nil() Cons(head: Int) }
method broken(x: Int) { x := }
method m(x: Ref, l: List) {
  { var i: Int } { var i: Int; i := twice(far()) + x.f }
  assert l.isCons ==> l.head > 0
  goto end; label end; assert nothing
})");
  const auto target = [&](int line, int column) { return span_of(editor.ask("definition", uri, line, column)); };
  EXPECT_EQ(target(6, 31), "6:23-6:24");
  EXPECT_EQ(target(6, 37), "2:7-2:12");
  EXPECT_EQ(target(2, 16), "2:13-2:14");
  EXPECT_EQ(target(6, 51), "5:9-5:10");
  EXPECT_EQ(target(6, 53), "1:6-1:7");
  EXPECT_EQ(target(5, 21), "3:4-3:8");
  EXPECT_EQ(target(7, 12), "3:17-3:21");
  EXPECT_EQ(target(7, 25), "3:22-3:26");
  EXPECT_EQ(target(8, 8), "8:18-8:21");
  EXPECT_EQ(target(8, 32), "none");
  EXPECT_EQ(target(99, 0), "none");
  const Editor::Json imported = editor.ask("definition", uri, 6, 43);
  EXPECT_EQ(imported["uri"], "file://" + sandbox.path("other%20file.vpr"));
  EXPECT_EQ(span_of(imported), "1:9-1:12");
}

TEST(LanguageServer, ASavedImportIsSeenByItsImporters) {
  const Sandbox sandbox;
  sandbox.write("lib.vpr", "function one(): Int { 1 }");
  const std::string uri = "file://" + sandbox.path("main.vpr");
  Editor editor;
  EXPECT_EQ(editor.check(uri, "import \"lib.vpr\"\nmethod m() { assert one() == 1 }").verdict, "true");
  sandbox.write("lib.vpr", "function one(): Int { 2 }\nmethod bad() { assert false }");
  editor.notify("textDocument/didSave", {{"textDocument", {{"uri", "file://" + sandbox.path("lib.vpr")}}}});
  const Editor::Check check = editor.wait(uri);
  EXPECT_EQ(check.faults(), "2: assert.failed:assertion.false 1: assert.failed:assertion.false");
  EXPECT_EQ(span_of(check.publications.back()[1]["relatedInformation"][0]["location"]), "1:22-1:27");
}

TEST(LanguageServer, AnswersTheQueriesOfAnSlFile) {
  const std::string definitions = R"(struct node { node *next; };
pred ls(node *x, node *y) = x == y || exists n: x |-> node{.next = n} * ls(n, y);
)";
  const std::string queries = "prove ls(a, b) * ls(b, nil) |- ls(a, nil);\nprove ls(a, b) |- ls(b, a);\n";
  Editor editor;
  EXPECT_EQ(editor.check(kSlFile, definitions + queries).faults(), "4: invalid");
  EXPECT_NE(hover_text(editor.ask("hover", kSlFile, 2, 0)).find("\nvalid"), std::string::npos);
  EXPECT_NE(hover_text(editor.ask("hover", kSlFile, 3, 0)).find("next"), std::string::npos);
  const auto target = [&](int line, int column) { return span_of(editor.ask("definition", kSlFile, line, column)); };
  EXPECT_EQ(target(2, 6), "1:5-1:7");
  EXPECT_EQ(target(1, 9), "0:7-0:11");
  EXPECT_EQ(target(1, 61), "0:20-0:24");
  EXPECT_EQ(target(1, 75), "1:45-1:46");
  EXPECT_EQ(target(1, 78), "1:23-1:24");
  const Editor::Check more = editor.check(kSlFile, definitions + "sat a != a;\n" + queries);
  EXPECT_EQ(more.faults(), "3: unsat 5: invalid");
  EXPECT_EQ(more.checked, 1);
  EXPECT_EQ(editor.check(kSlFile, definitions + "prove emp |- ls(a, b) -* ls(a, b);\nabduce emp |- ls(a, b);").verdict,
            "true");
  EXPECT_EQ(editor.check(kSlFile, "pred ls(x, y) = emp;\n" + queries).faults(), "");
  EXPECT_EQ(editor.check(kSlFile, definitions + "prove ls(a) |- emp;").faults(), "3: typechecker.error");
}

TEST(LanguageServer, RefusesWhatIsNotTheProtocolAndGoesOn) {
  Editor editor;
  editor.send("{");
  EXPECT_EQ(editor.receive()["error"]["code"], -32700);
  EXPECT_EQ(editor.request("textDocument/rename", {})["error"]["code"], -32601);
  EXPECT_EQ(editor.request("textDocument/hover", {{"textDocument", 3}})["error"]["code"], -32602);
  editor.notify("textDocument/didChange", 5);
  EXPECT_TRUE(editor.ask("hover", "file:///not/open.vpr", 0, 0).is_null());
  EXPECT_EQ(editor.check(kViperFile, std::string("method\0", 7)).faults(), "1: io.error");
  editor.notify("textDocument/didClose", {{"textDocument", {{"uri", kViperFile}}}});
  EXPECT_EQ(editor.receive()["params"]["diagnostics"].dump(), "[]");
  EXPECT_TRUE(editor.request("shutdown", nullptr).at("result").is_null());
  EXPECT_EQ(editor.request("textDocument/hover", {})["error"]["code"], -32600);
  editor.notify("exit", nullptr);
  EXPECT_EQ(editor.finish(), 0);

  const Outcome typed = Sandbox().cairn({"lsp"}, "method m() {}\r\n\r\n");
  EXPECT_EQ(typed.status, 2);
  EXPECT_NE(typed.err.find("Content-Length"), std::string::npos);
}

}  // namespace
}  // namespace cairn::harness
