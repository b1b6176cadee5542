# cairn_layer(NAME [DEPENDENCY...]) builds the folder src/NAME as the library cairn_NAME.
#
# src/ itself is on no include path. Each layer exports a directory that holds one link, to its own folder, so
# `#include "other/file.hpp"` compiles only in a layer that depends on `other`. The folder src/a/b is the layer cairn_b.
function(cairn_layer folder)
  cmake_path(GET folder FILENAME name)
  cmake_path(GET folder PARENT_PATH parent)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  set(exported ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${exported}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${folder} ${exported}/${folder} SYMBOLIC)
  add_library(cairn_${name} STATIC ${sources})
  target_include_directories(cairn_${name} PUBLIC ${exported})
  target_link_libraries(cairn_${name} PUBLIC ${ARGN})
  set_property(GLOBAL APPEND PROPERTY cairn_layers cairn_${name})
endfunction()

# cairn_shareable(TARGET...) compiles layers once for both the program and the shared libraries. With hidden names,
# position-independent code calls and inlines as directly as a program's does.
function(cairn_shareable)
  set_target_properties(${ARGN} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                           VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# cairn_share(TARGET KIND LAYER) links a layer, and those below it, as a SHARED or MODULE library that exports only
# Cairn's public names. The version script hides the standard library's templates too.
function(cairn_share target kind layer)
  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  add_library(${target} ${kind} $<TARGET_OBJECTS:${layer}>)
  target_link_libraries(${target} PRIVATE ${layer})
  target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}" LINKER:--gc-sections)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX LINK_DEPENDS ${exports})
endfunction()

# Compiles the .sl files of library/ into TARGET, so that `import <lists>;` needs no installed data.
function(cairn_embed_library target)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/library/*.sl)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME_WE)
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"sl(${text})sl\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/library.inc CONTENT "@entries@" @ONLY)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()

# Lets TARGET include each of the files as a string literal, by its name with `.inc` added.
function(cairn_embed_text target)
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    get_filename_component(name ${file} NAME)
    file(READ ${file} text)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.inc CONTENT "R\"text(@text@)text\"\n" @ONLY)
  endforeach()
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()
