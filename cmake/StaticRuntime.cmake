# Loading fmt, Abseil and the C++ library takes half the time of a small query, so the program gets its own copies where
# the system has Abseil's archives. They come before the shared libraries, which --as-needed then leaves out. Z3 has its
# own C++ library, and only its C interface lies between the two.
set(abseil_archives "")
foreach(part hash city low_level_hash raw_hash_set throw_delegate raw_logging_internal)
  find_library(ABSEIL_${part}_ARCHIVE libabsl_${part}.a)
  list(APPEND abseil_archives ${ABSEIL_${part}_ARCHIVE})
endforeach()

if(NOT cairn_sanitizer AND NOT abseil_archives MATCHES NOTFOUND)
  # The lowest layer's copy of fmt's code serves the others, which are quicker to compile without it. It lacks
  # fmt::print, <fmt/chrono.h> and fmt::join of numbers; tests/install/run notices if they bring the library back.
  target_link_libraries(cairn_support PRIVATE fmt::fmt-header-only)
  target_link_libraries(cairn PRIVATE -Wl,--whole-archive ${abseil_archives} -Wl,--no-whole-archive)
  target_link_options(cairn PRIVATE -static-libstdc++ -static-libgcc)
endif()
