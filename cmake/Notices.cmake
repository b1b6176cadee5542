# Installs the licence notices of the libraries whose code ends up in Cairn's binaries. They are taken from the packages
# that Cairn was built with, so they fit those versions. Each row has a library, and the names of its packages.
set(linked_in "abseil libabsl-dev abseil-cpp" "cadical libcadical-dev" "fmt libfmt-dev"
              "nlohmann-json nlohmann-json3-dev json-devel" "z3 libz3-dev z3-libs")
if(CAIRN_PROGRAM)
  list(APPEND linked_in "clang libclang-19-dev clang19" "cli11 libcli11-dev cli11-devel" "gcc libstdc++6 libgcc"
                        "llvm llvm-19-dev llvm19" "polly libpolly-19-dev" "yaml-cpp libyaml-cpp-dev")
endif()

set(notices ${CMAKE_INSTALL_DATADIR}/doc/cairn/licences)
foreach(row IN LISTS linked_in)
  separate_arguments(packages UNIX_COMMAND ${row})
  list(GET packages 0 library)
  string(MAKE_C_IDENTIFIER CAIRN_NOTICE_${library} notice)
  string(TOUPPER ${notice} notice)
  find_file(${notice} NAMES copyright LICENSE LICENSE.TXT LICENSE.txt LICENSE.MIT COPYING.RUNTIME NO_DEFAULT_PATH
            PATHS /usr/share/doc /usr/share/licenses PATH_SUFFIXES ${packages} DOC "The licence notice of ${library}")
  if(NOT ${notice})
    install(CODE "message(WARNING \"The licence of ${library} was not found. Set ${notice} before you pass this on.\")")
    continue()
  endif()
  file(REAL_PATH ${${notice}} path)
  install(FILES ${path} DESTINATION ${notices} RENAME ${library}.txt)
  # Debian's notices refer to the long licences, which a tree that is moved to another system has to bring along.
  file(READ ${path} text)
  string(REGEX MATCHALL "/usr/share/common-licenses/[-A-Za-z0-9]+(\\.[0-9]+)?" references "${text}")
  list(REMOVE_DUPLICATES references)
  foreach(reference IN LISTS references)
    cmake_path(GET reference FILENAME name)
    file(REAL_PATH ${reference} reference)
    install(FILES ${reference} DESTINATION ${notices}/common-licenses RENAME ${name} OPTIONAL)
  endforeach()
endforeach()
