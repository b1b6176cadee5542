if(NOT CAIRN_FUZZ)
  add_library(cairn_fuzz_targets STATIC certificate_target.cpp format_targets.cpp frontend_targets.cpp ltl_target.cpp
                                        contract_target.cpp report_targets.cpp tally_target.cpp viper_target.cpp)
  target_include_directories(cairn_fuzz_targets PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(cairn_fuzz_targets PUBLIC cairn_report cairn_tally)
  target_compile_options(cairn_fuzz_targets PRIVATE -O0)
  return()
endif()

set(src ${PROJECT_SOURCE_DIR}/src)
add_custom_target(fuzzers)

function(cairn_fuzzers)
  cmake_parse_arguments(PARSE_ARGV 0 these "" "" "NAMES;SOURCES;LAYERS")
  list(JOIN these_NAMES _ family)
  add_library(targets_${family} STATIC ${these_SOURCES})
  target_include_directories(targets_${family} PRIVATE ${src})
  target_link_libraries(targets_${family} PUBLIC ${these_LAYERS})
  foreach(name IN LISTS these_NAMES)
    add_executable(fuzz_${name} entry.cpp)
    target_compile_definitions(fuzz_${name} PRIVATE CAIRN_FUZZ_TARGET=${name})
    target_link_libraries(fuzz_${name} PRIVATE targets_${family})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
  endforeach()
endfunction()

# Some readers are taken out of their layers, which would double the time of this build.
cairn_fuzzers(NAMES definitions smtlib heaps SOURCES format_targets.cpp ${src}/robustness/property.cpp
              LAYERS cairn_formats cairn_automata)
cairn_fuzzers(NAMES ltl SOURCES ltl_target.cpp ${src}/search/property.cpp LAYERS cairn_ltl)
cairn_fuzzers(NAMES certificates SOURCES certificate_target.cpp LAYERS cairn_certify cairn_formats)
cairn_fuzzers(NAMES attestor class_files tasks SOURCES frontend_targets.cpp LAYERS cairn_frontend)
cairn_fuzzers(NAMES contract_files SOURCES contract_target.cpp LAYERS cairn_reading)
cairn_fuzzers(NAMES tallies SOURCES tally_target.cpp LAYERS cairn_tally)
cairn_fuzzers(NAMES viper SOURCES viper_target.cpp LAYERS cairn_viper)
cairn_fuzzers(NAMES baselines witness_sources LAYERS cairn_support nlohmann_json::nlohmann_json
              SOURCES report_targets.cpp ${src}/report/sarif/baseline_file.cpp ${src}/report/witness/source_map.cpp)
