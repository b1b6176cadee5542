#include "frontend/cairn_cc.hpp"

#include <cstring>

#include "frontend/c_program.hpp"
#include "program/compiler_reply.hpp"
#include "support/system/files_read.hpp"
#include "support/system/process.hpp"

namespace cairn::frontend {

std::string run_compiler(const std::vector<std::string>& command, Budget& budget) {
  // With large pages for its heap, the compiler takes a quarter fewer page faults, which are much of its time.
  ChildProcess child(
      {.arguments = command, .environment = {"GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=4194304"}});
  const int status = child.wait(budget);
  if (status < 0) throw GiveUp(std::string("the compiler stopped: ") + strsignal(-status));
  std::optional<program::CompilerReply> reply = program::decode_reply(child.output());
  if (status != 0 || !reply) throw GiveUp("'" + command[0] + "' gave no answer; is it of another version?");
  for (const std::string& file : reply->files_read) note_as_read(file);
  if (reply->error) throw InputError(with_excerpt(*reply->error));
  return std::move(reply->product);
}

}  // namespace cairn::frontend
