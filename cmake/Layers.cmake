# cairn_layer(NAME [DEPENDENCY...]) builds the folder src/NAME as the library cairn_NAME.
#
# src/ itself is on no include path. Each layer exports a directory that holds one link, to its own folder, so
# `#include "other/file.hpp"` compiles only in a layer that depends on `other`.
function(cairn_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  set(exported ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${exported})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${name} ${exported}/${name} SYMBOLIC)
  add_library(cairn_${name} STATIC ${sources})
  target_include_directories(cairn_${name} PUBLIC ${exported})
  target_link_libraries(cairn_${name} PUBLIC ${ARGN})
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
