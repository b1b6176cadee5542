# What `cairn run` compiles a program with: a plugin for Clang, the monitor, and two of Clang's configuration files
# that name them. Other builds can use the same files. <CFGDIR> is their own directory, wherever that is moved.
cairn_ask_llvm(llvm_programs --bindir)
target_compile_definitions(cairn_cli PRIVATE CAIRN_CLANG="${llvm_programs}/clang")

# The plugin takes LLVM from the Clang that loads it, which has no sanitizer.
cairn_layer(instrument)
set_target_properties(cairn_instrument PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(cairn_instrument SYSTEM PRIVATE ${llvm_headers})
target_compile_options(cairn_instrument PRIVATE -O0 -fno-sanitize=all)
add_library(cairn_plugin MODULE $<TARGET_OBJECTS:cairn_instrument>)
set_target_properties(cairn_plugin PROPERTIES LINKER_LANGUAGE CXX)
target_link_options(cairn_plugin PRIVATE -fno-sanitize=all)

cairn_layer(monitor cairn_match cairn_formats cairn_tally absl::btree absl::function_ref absl::node_hash_map Threads::Threads ${CMAKE_DL_LIBS})
cairn_shareable(cairn_monitor cairn_tally)
# A module has no soname, so a program that links it remembers its path.
cairn_share(cairn_runtime MODULE cairn_monitor)
set_target_properties(cairn_plugin cairn_runtime PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${cairn_private_directory}>)
add_dependencies(cairn cairn_plugin cairn_runtime)

# A directory of its own keeps the rest of the prefix's headers off the program's include path.
configure_file(${PROJECT_SOURCE_DIR}/include/cairn/assert.h ${cairn_private_directory}/include/cairn/assert.h COPYONLY)
file(GENERATE OUTPUT ${cairn_private_directory}/compile.cfg CONTENT
"-g -DCAIRN_MONITOR -I<CFGDIR>/include -include <CFGDIR>/include/cairn/assert.h
-fpass-plugin=<CFGDIR>/$<TARGET_FILE_NAME:cairn_plugin> -Xclang -fexperimental-assignment-tracking=disabled
")
if(cairn_sanitizer)
  set(sanitizer_runtime "${cairn_sanitizer} -fsanitize-link-c++-runtime -lstdc++")
endif()
file(GENERATE OUTPUT ${cairn_private_directory}/link.cfg CONTENT
"-Wl,--push-state,--no-as-needed -Xlinker <CFGDIR>/$<TARGET_FILE_NAME:cairn_runtime> -Wl,--pop-state -lm -ldl -pthread
${sanitizer_runtime}
")
