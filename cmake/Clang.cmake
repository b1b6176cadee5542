# cairn-cc, the program that turns C into Cairn's IR.
#
# Clang is linked statically and not as position-independent code: loading its shared library takes 45 ms, which is
# longer than compiling and analysing a usual program.
find_program(LLVM_CONFIG NAMES llvm-config-19 REQUIRED)
function(cairn_ask_llvm variable)
  execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(answer UNIX_COMMAND "${answer}")
  set(${variable} ${answer} PARENT_SCOPE)
endfunction()
cairn_ask_llvm(llvm_headers --includedir)
cairn_ask_llvm(llvm_directory --libdir)
cairn_ask_llvm(llvm_libraries --link-static --libfiles coverage frontenddriver frontendhlsl frontendopenmp hipstdpar
               lto option passes windowsdriver)
set(clang_libraries Tooling CodeGen Frontend Driver Parse Serialization Sema APINotes Analysis ASTMatchers Edit AST Lex
                    Support Basic)
list(TRANSFORM clang_libraries REPLACE "(.+)" "${llvm_directory}/libclang\\1.a")
file(GLOB polly ${llvm_directory}/libPolly.a ${llvm_directory}/libPollyISL.a)
list(FILTER llvm_libraries EXCLUDE REGEX "Polly")

cairn_layer(cc cairn_program ${clang_libraries} ${polly} ${llvm_libraries} z zstd Threads::Threads)
target_include_directories(cairn_cc SYSTEM PUBLIC ${llvm_headers})
target_compile_definitions(cairn_cc PRIVATE CAIRN_CLANG_RESOURCES="${llvm_directory}/clang/19")
# LLVM's headers change layout under ASan, and its libraries do not.
target_compile_options(cairn_cc PUBLIC -fno-sanitize=all)

add_executable(cairn-cc cc/main.cpp)
# With its own copy of fmt's code, the program loads neither fmt nor the C++ library that fmt needs.
target_link_libraries(cairn-cc PRIVATE cairn_cc fmt::fmt-header-only)
set_target_properties(cairn-cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${cairn_private_directory}>)
target_link_options(cairn-cc PRIVATE -no-pie -s -Wl,--gc-sections)
if(NOT cairn_sanitizer)
  target_link_options(cairn-cc PRIVATE -static-libstdc++ -static-libgcc)
endif()

# The models of the C library, which cairn-cc reads from beside itself.
find_program(CLANG NAMES clang-19 REQUIRED)
file(GLOB model_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cc/models/*)
set(cairn_models "")
foreach(target IN ITEMS 32/i386 64/x86_64)
  cmake_path(GET target PARENT_PATH bits)
  cmake_path(GET target FILENAME machine)
  foreach(unit IN ITEMS core rest)
    set(bitcode ${cairn_private_directory}/libc-${unit}-${bits}.bc)
    list(APPEND cairn_models ${bitcode})
    add_custom_command(
      OUTPUT ${bitcode}
      COMMAND ${CMAKE_COMMAND} -E make_directory ${cairn_private_directory}
      COMMAND ${CLANG} --target=${machine}-linux-gnu -std=gnu17 -ffreestanding -nostdinc -O0 -Wall -Wextra -Werror
              -Wno-unused-parameter -Wno-missing-field-initializers -c -emit-llvm ${unit}.c -o ${bitcode}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/src/cc/models
      DEPENDS ${model_sources})
  endforeach()
endforeach()
add_custom_target(cairn_models DEPENDS ${cairn_models})
add_dependencies(cairn-cc cairn_models)
