add_library(cairn_fuzz_targets STATIC certificate_target.cpp format_targets.cpp program_targets.cpp)
target_include_directories(cairn_fuzz_targets PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cairn_fuzz_targets PUBLIC cairn_automata cairn_certify cairn_formats cairn_frontend cairn_ltl
                                                cairn_viper)
if(NOT CAIRN_FUZZ)
  target_link_libraries(cairn_fuzz_targets PUBLIC cairn_analysis cairn_robustness)
  target_compile_options(cairn_fuzz_targets PRIVATE -O0)
  return()
endif()

# Two small readers live in large layers, which would double the time of this build.
set(src ${PROJECT_SOURCE_DIR}/src)
target_sources(cairn_fuzz_targets PRIVATE ${src}/analysis/property.cpp ${src}/robustness/property.cpp)
target_include_directories(cairn_fuzz_targets PRIVATE ${src})

add_custom_target(fuzzers)
foreach(name IN ITEMS attestor certificates class_files definitions heaps ltl smtlib viper)
  add_executable(fuzz_${name} entry.cpp)
  target_compile_definitions(fuzz_${name} PRIVATE CAIRN_FUZZ_TARGET=${name})
  target_link_libraries(fuzz_${name} PRIVATE cairn_fuzz_targets)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
