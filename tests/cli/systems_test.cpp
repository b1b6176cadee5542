// What `make` says on a system that cannot build Cairn. The package tools are stand-ins, which install nothing.
#include <gtest/gtest.h>

#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

Outcome prepare_build(const std::string& os_release, const std::string& absent_package) {
  const Sandbox sandbox;
  sandbox.write("os-release", os_release);
  sandbox.write("bin/dpkg-query", "#!/bin/sh\nexit 1\n");
  sandbox.write("bin/sudo", "#!/bin/sh\nexec \"$@\"\n");
  sandbox.write("bin/apt-get", "#!/bin/sh\necho \"apt-get $1\"\n");
  sandbox.write("bin/apt-cache", "#!/bin/sh\n[ \"$2\" != '" + absent_package + "' ]\n");
  return sandbox.run({"bash", "-c", R"(chmod +x bin/* && PATH=$PWD/bin:$PATH OS_RELEASE=os-release "$0" build)",
                      source_path("scripts/install-dependencies")});
}

TEST(Systems, OneThatIsTooOldIsToldBeforeAnythingIsFetched) {
  for (const char* release : {"VERSION_CODENAME=jammy\n", "VERSION_CODENAME=vera\nUBUNTU_CODENAME=\"jammy\"\n"}) {
    const Outcome outcome = prepare_build(release, "");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "");
    EXPECT_CONTAINS(outcome.err, "(jammy) is too old. Cairn builds on Debian 12, on Ubuntu 24.04");
  }
}

TEST(Systems, APackageThatIsNotToBeHadIsNamed) {
  EXPECT_CONTAINS(prepare_build("VERSION_CODENAME=noble\n", "").out, "apt-get install");
  const Outcome outcome = prepare_build("ID=other\n", "clang-19");
  EXPECT_CONTAINS(outcome.err, "no package clang-19");
  EXPECT_FALSE(contains(outcome.out, "apt-get install"));
}

}  // namespace
}  // namespace cairn::harness
