# What `cairn run` compiles a program with: a plugin for Clang, the monitor, and two files of flags in build/lib that
# name them. Other builds can use the same flags.
cairn_ask_llvm(llvm_programs --bindir)
target_compile_definitions(cairn_cli PRIVATE CAIRN_CLANG="${llvm_programs}/clang")

# The plugin takes LLVM from the Clang that loads it, which has no sanitizer.
cairn_layer(instrument)
set_target_properties(cairn_instrument PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(cairn_instrument SYSTEM PRIVATE ${llvm_headers})
target_compile_options(cairn_instrument PRIVATE -O0 -fno-sanitize=all)
add_library(cairn_plugin MODULE $<TARGET_OBJECTS:cairn_instrument>)
set_target_properties(cairn_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib LINKER_LANGUAGE CXX)
target_link_options(cairn_plugin PRIVATE -fno-sanitize=all)

cairn_layer(monitor cairn_match cairn_formats Threads::Threads)
add_dependencies(cairn cairn_plugin cairn_monitor)

set(headers ${PROJECT_SOURCE_DIR}/include)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/lib/compile.flags CONTENT
"-g -DCAIRN_MONITOR \"-I${headers}\" -include \"${headers}/cairn/assert.h\"
\"-fpass-plugin=$<TARGET_FILE:cairn_plugin>\" -Xclang -fexperimental-assignment-tracking=disabled
")

set(libraries "")
foreach(target IN ITEMS cairn_monitor cairn_match cairn_formats cairn_smt cairn_logic cairn_support fmt::fmt
                        absl::raw_hash_set absl::hash absl::city absl::low_level_hash absl::throw_delegate)
  if(TARGET ${target})
    string(APPEND libraries "\"$<TARGET_FILE:${target}>\"\n")
  endif()
endforeach()
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/lib/link.flags CONTENT
"$<$<BOOL:${CAIRN_SANITIZE}>:-fsanitize=address,undefined -fsanitize-link-c++-runtime\n>${libraries}-lstdc++ -lm -ldl -pthread
")
