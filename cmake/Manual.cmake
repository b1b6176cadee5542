# The manual page and the shells' completions in build/share, written from the program's own table of options.
cairn_layer(manual cairn_cli)
target_compile_definitions(cairn_manual PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
target_compile_options(cairn_manual PUBLIC -O0)

add_executable(cairn-manual manual/main.cpp)
target_link_libraries(cairn-manual PRIVATE cairn_manual)
set_target_properties(cairn-manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(manual_files man/man1/cairn.1 bash-completion/completions/cairn zsh/vendor-completions/_cairn
                 fish/vendor_completions.d/cairn.fish)
list(TRANSFORM manual_files PREPEND ${PROJECT_BINARY_DIR}/share/)
add_custom_command(OUTPUT ${manual_files} COMMAND cairn-manual ${PROJECT_BINARY_DIR}/share DEPENDS cairn-manual)
add_custom_target(cairn_manual_files DEPENDS ${manual_files})
add_dependencies(cairn cairn_manual_files)
