find_package(GTest REQUIRED)
include(GoogleTest)

# Generators, oracles and the runner of the program. The benchmarks use them too.
file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(cairn_harness STATIC ${harness_sources})
target_include_directories(cairn_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cairn_harness PUBLIC cairn_cli)
target_compile_definitions(cairn_harness PRIVATE CAIRN_PROGRAM="$<TARGET_FILE:cairn>"
                                                 CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(cairn_harness cairn)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM test_sources ${harness_sources})
add_executable(cairn_tests ${test_sources})
target_link_libraries(cairn_tests PRIVATE cairn_harness cairn_fuzz_targets GTest::gtest_main)
# In a unity build, each folder of tests is one translation unit.
set_target_properties(cairn_tests PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS test_sources)
  file(RELATIVE_PATH relative ${CMAKE_CURRENT_SOURCE_DIR} ${source})
  string(REGEX MATCH "^[A-Za-z0-9_]+" folder ${relative})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
# Optimising the code of the assertions would take longer than all the tests do.
target_compile_options(cairn_tests PRIVATE -O0)
gtest_discover_tests(cairn_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
