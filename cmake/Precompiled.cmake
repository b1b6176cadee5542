# Precompiled headers, for the layers that exist so far. One serves only code with the same flags, and each takes 100 MB,
# so the layers share two: one for the program's own layers, and one for those that the libraries have too.
foreach(kind IN ITEMS plain shareable)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${kind}_headers.cpp CONTENT "")
  add_library(cairn_${kind}_headers OBJECT ${PROJECT_BINARY_DIR}/generated/${kind}_headers.cpp)
  target_link_libraries(cairn_${kind}_headers PRIVATE fmt::fmt absl::flat_hash_map Threads::Threads)
  target_precompile_headers(cairn_${kind}_headers PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled/common.hpp)
endforeach()
cairn_shareable(cairn_shareable_headers)

get_property(layers GLOBAL PROPERTY cairn_layers)
# These are compiled with other flags. `support` has fmt's own code.
list(REMOVE_ITEM layers cairn_support cairn_cc cairn_instrument cairn_manual ${cairn_optimised_layers})
foreach(layer IN LISTS layers)
  get_target_property(is_shareable ${layer} POSITION_INDEPENDENT_CODE)
  if(is_shareable)
    target_precompile_headers(${layer} REUSE_FROM cairn_shareable_headers)
  else()
    target_precompile_headers(${layer} REUSE_FROM cairn_plain_headers)
  endif()
endforeach()
if(TARGET cairn_cc AND NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(cairn_cc PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled/clang.hpp)
endif()
