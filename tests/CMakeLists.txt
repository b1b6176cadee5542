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

# In a unity build, each folder of tests is one translation unit, but for the folders of these rows, which share one.
# GoogleTest's headers take longer to compile and to lint than a small folder does.
set(shared_units "solver boolean smt" "automata fuzz grammar ltl match search" "formats certify infer"
                 "cli builds limits lsp report" "programs machine")
foreach(row IN LISTS shared_units)
  separate_arguments(folders UNIX_COMMAND ${row})
  foreach(folder IN LISTS folders)
    list(GET folders 0 unit_of_${folder})
  endforeach()
endforeach()

function(cairn_test_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE cairn_harness GTest::gtest_main)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    file(RELATIVE_PATH relative ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    string(REGEX MATCH "^[A-Za-z0-9_]+" folder ${relative})
    if(DEFINED unit_of_${folder})
      set(folder ${unit_of_${folder}})
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
  # Optimising the code of the assertions would take longer than all the tests do.
  target_compile_options(${target} PRIVATE -O0)
  gtest_discover_tests(${target} NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 300 ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
endfunction()

# The tests of the shared library and of threads are a program of their own, which is all that `make threads` builds.
file(GLOB api_sources CONFIGURE_DEPENDS api/*.cpp)
cairn_test_program(cairn_api_tests ${api_sources})
target_link_libraries(cairn_api_tests PRIVATE Cairn::library)
target_compile_definitions(cairn_api_tests PRIVATE CAIRN_LIBRARY="$<TARGET_FILE:cairn_library>"
                           CAIRN_COMPILER="${CMAKE_CXX_COMPILER}" CAIRN_SANITIZER="${cairn_sanitizer}")

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM test_sources ${harness_sources} ${api_sources})
cairn_test_program(cairn_tests ${test_sources})
target_link_libraries(cairn_tests PRIVATE cairn_fuzz_targets cairn_monitor)
if(CAIRN_PRECOMPILE)
  target_precompile_headers(cairn_tests PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled/tests.hpp)
endif()
