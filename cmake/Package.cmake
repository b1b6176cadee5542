# The Debian package of `make package`.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME cairn)
set(CPACK_PACKAGE_CONTACT "The Cairn contributors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Cairn answers questions about lists, trees and other pointer structures,
and proves the C, Java and Viper programs that work on them. This package
has the program, and the library for C and C++ with its headers.")
# CPack's own way to make these two warns of each private module.
file(WRITE ${PROJECT_BINARY_DIR}/debian/shlibs "libcairn 1 cairn (>= ${PROJECT_VERSION})\n")
file(WRITE ${PROJECT_BINARY_DIR}/debian/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/debian/shlibs ${PROJECT_BINARY_DIR}/debian/triggers)

set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What dpkg-shlibdeps cannot see: Z3 is opened at run time, `run` starts Clang, and `analyze` reads the headers of Clang
# and of the C library. Only Java needs the JDK, and only pictures need Graphviz.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libz3-4 (>= 4.8.12), clang-19, libclang-common-19-dev, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "default-jdk-headless | java-compiler, graphviz")
include(CPack)
