cairn_layer(support fmt::fmt absl::flat_hash_map absl::flat_hash_set absl::inlined_vector)
cairn_layer(logic cairn_support)

# Z3 is opened on first use and never linked: loading it takes ten times as long as a usual query.
find_path(Z3_INCLUDE_DIR z3.h PATH_SUFFIXES z3 REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
file(REAL_PATH ${Z3_LIBRARY} z3_file)
get_filename_component(z3_name ${z3_file} NAME)
cairn_layer(smt cairn_logic ${CMAKE_DL_LIBS})
target_include_directories(cairn_smt SYSTEM PRIVATE ${Z3_INCLUDE_DIR})
target_compile_definitions(cairn_smt PRIVATE CAIRN_Z3_LIBRARY="${z3_name}")

cairn_layer(program cairn_support)
include(${PROJECT_SOURCE_DIR}/cmake/Clang.cmake)

cairn_layer(ltl cairn_support)
cairn_layer(frontend cairn_program cairn_logic nlohmann_json::nlohmann_json)
cairn_layer(forest cairn_support)
cairn_layer(formats cairn_logic nlohmann_json::nlohmann_json)
cairn_embed_library(cairn_formats)
cairn_layer(automata cairn_logic)
cairn_layer(match cairn_smt)
cairn_layer(proof cairn_logic nlohmann_json::nlohmann_json)
cairn_layer(certify cairn_proof cairn_smt)
cairn_layer(solver cairn_automata cairn_match cairn_proof)
cairn_layer(robustness cairn_solver)
cairn_layer(infer cairn_solver cairn_certify)
# These layers are compiled once, for both the program and the shared library. With hidden names, position-independent
# code calls and inlines as directly as a program's does.
set_target_properties(cairn_support cairn_logic cairn_smt cairn_formats cairn_automata cairn_match cairn_proof
                      cairn_certify cairn_solver cairn_robustness cairn_infer
                      PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

cairn_layer(viper cairn_smt Threads::Threads)
cairn_layer(analysis cairn_forest cairn_ltl cairn_solver cairn_program)
cairn_layer(report cairn_analysis cairn_frontend cairn_robustness cairn_formats cairn_viper)
cairn_layer(cli cairn_report cairn_certify cairn_infer CLI11::CLI11 Threads::Threads)
target_compile_definitions(cairn_cli PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")

add_executable(cairn cli/main.cpp)
target_link_libraries(cairn PRIVATE cairn_cli)
add_dependencies(cairn cairn-cc)

include(${PROJECT_SOURCE_DIR}/cmake/Monitor.cmake)
