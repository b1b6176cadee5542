cairn_layer(support fmt::fmt absl::flat_hash_map absl::flat_hash_set absl::inlined_vector Threads::Threads)
cairn_layer(logic cairn_support)

# Z3 is opened on first use and never linked: loading it takes ten times as long as a usual query.
find_path(Z3_INCLUDE_DIR z3.h PATH_SUFFIXES z3 REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${Z3_LIBRARY} OUTPUT_VARIABLE z3_headers COMMAND_ERROR_IS_FATAL ANY)
if(NOT z3_headers MATCHES "SONAME +([^\n]+)")
  message(FATAL_ERROR "${Z3_LIBRARY} is not a shared library")
endif()
set(z3_soname ${CMAKE_MATCH_1})
cairn_layer(smt cairn_logic ${CMAKE_DL_LIBS})
target_include_directories(cairn_smt SYSTEM PRIVATE ${Z3_INCLUDE_DIR})
target_compile_definitions(cairn_smt PRIVATE CAIRN_Z3_LIBRARY="${z3_soname}")

cairn_layer(formats cairn_logic nlohmann_json::nlohmann_json)
cairn_embed_library(cairn_formats)
cairn_layer(automata cairn_logic)
cairn_layer(match cairn_smt)
cairn_layer(proof cairn_logic nlohmann_json::nlohmann_json)
cairn_layer(certify cairn_proof cairn_smt)
cairn_layer(solver cairn_automata cairn_match cairn_certify)
cairn_layer(robustness cairn_solver)
cairn_layer(infer cairn_solver)
cairn_layer(api cairn_robustness cairn_infer cairn_formats absl::function_ref)
target_include_directories(cairn_api PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(cairn_api PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
cairn_shareable(cairn_support cairn_logic cairn_smt cairn_formats cairn_automata cairn_match cairn_proof cairn_certify
                cairn_solver cairn_robustness cairn_infer cairn_api)

cairn_share(cairn_library SHARED cairn_api)
# The interface only grows, so its number stays 1 whatever the project's version.
set_target_properties(cairn_library PROPERTIES OUTPUT_NAME cairn EXPORT_NAME library SOVERSION 1
                                               VERSION 1.${PROJECT_VERSION})
target_include_directories(cairn_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# A thread that was left behind in Z3 returns into this code, also after a dlclose.
target_link_options(cairn_library PRIVATE LINKER:-z,nodelete)
add_library(Cairn::library ALIAS cairn_library)

if(NOT CAIRN_PROGRAM)
  return()
endif()
find_package(CLI11 REQUIRED)

cairn_layer(program cairn_support)
include(${PROJECT_SOURCE_DIR}/cmake/Clang.cmake)

cairn_layer(ltl cairn_support)
# Linked statically where that is possible, since each shared library adds to every start.
find_library(YAML_LIBRARY NAMES libyaml-cpp.a yaml-cpp REQUIRED)
cairn_layer(frontend cairn_program cairn_logic nlohmann_json::nlohmann_json ${YAML_LIBRARY})
cairn_layer(forest cairn_support)
cairn_layer(viper cairn_smt)
cairn_layer(grammar cairn_infer)
cairn_layer(machine cairn_program)
cairn_layer(search cairn_machine cairn_smt)
cairn_layer(analysis cairn_forest cairn_grammar cairn_ltl cairn_search)
cairn_layer(report cairn_analysis cairn_frontend cairn_robustness cairn_formats cairn_viper)
cairn_embed_text(cairn_report report/page.css report/page.js)
cairn_layer(cli cairn_report cairn_infer CLI11::CLI11)
target_compile_definitions(cairn_cli PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")

add_executable(cairn cli/main.cpp)
target_link_libraries(cairn PRIVATE cairn_cli)
include(${PROJECT_SOURCE_DIR}/cmake/StaticRuntime.cmake)
add_dependencies(cairn cairn-cc)
set_target_properties(cairn PROPERTIES EXPORT_NAME program)
add_executable(Cairn::program ALIAS cairn)

include(${PROJECT_SOURCE_DIR}/cmake/Monitor.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Manual.cmake)
