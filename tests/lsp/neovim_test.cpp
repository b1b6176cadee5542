// The server under a real client, which is set up by the lines of the manual.
#include <gtest/gtest.h>

#include <filesystem>

#include "harness/program.hpp"
#include "support/source.hpp"

namespace cairn::harness {
namespace {

std::string setup_in_the_manual() {
  const std::string manual(Source::read(source_path("docs/editors.md")).text());
  const size_t start = manual.find('\n', manual.find("```lua"));
  return manual.substr(start, manual.find("```", start) - start);
}

constexpr std::string_view kNeovimSession = R"lua(
local function faults(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end, 10), "no diagnostics came")
  for _, fault in ipairs(vim.diagnostic.get(0)) do
    io.stdout:write(string.format("fault %d:%d-%d %s\n", fault.lnum, fault.col, fault.end_col, fault.code or ""))
  end
end
local function ask(method, line, column)
  local params = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = line, character = column } }
  local _, reply = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000))
  return reply.result
end
local ok, failure = pcall(function()
  vim.cmd("edit sum.vpr")
  faults(1)
  io.stdout:write(ask("hover", 2, 22).contents.value:match("n = %-?%d+") .. "\n")
  io.stdout:write("declared on " .. ask("definition", 2, 20).range.start.line .. "\n")
  vim.api.nvim_buf_set_lines(0, 2, 3, true, { "  assert twice(n) == n + n" })
  faults(0)
  vim.api.nvim_buf_set_lines(0, 2, 2, true, { "  var :=", "  assert )" })
  faults(2)
  vim.cmd("hide edit lists.sl")
  faults(1)
end)
if not ok then io.stdout:write(failure) end
vim.cmd("quitall!")
)lua";

TEST(Neovim, ShowsFaultsValuesAndDeclarationsWhileTheUserTypes) {
  const Sandbox sandbox;
  sandbox.write("init.lua", setup_in_the_manual());
  sandbox.write("session.lua", kNeovimSession);
  sandbox.write("sum.vpr",
                "function twice(n: Int): Int { 2 * n }\nmethod m(n: Int) {\n  assert n == n && twice(n) != 6\n}\n");
  sandbox.write("lists.sl", "import <lists>;\nprove sll(x) |- emp;\n");
  const std::string programs = std::filesystem::path(program_path()).parent_path();
  const Outcome outcome =
      sandbox.run({"sh", "-c", R"(PATH="$1:$PATH" HOME="$PWD" nvim --headless -n -i NONE -u init.lua -S session.lua)",
                   "sh", programs});
  EXPECT_EQ(outcome.out,
            "fault 2:19-32 assert.failed:assertion.false\n"
            "n = 3\n"
            "declared on 0\n"
            "fault 2:6-8 parser.error\n"
            "fault 3:9-10 parser.error\n"
            "fault 1:0-20 invalid\n")
      << outcome.err;
}

}  // namespace
}  // namespace cairn::harness
