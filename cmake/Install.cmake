# What `cmake --install` copies (docs/install.md). No installed file names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS cairn_library EXPORT Cairn INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/cairn TYPE INCLUDE)

if(CAIRN_PROGRAM)
  # support/system/installation.cpp looks here.
  cmake_path(SET private NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/cairn)
  install(TARGETS cairn EXPORT Cairn)
  install(TARGETS cairn-cc cairn_plugin cairn_runtime DESTINATION ${private})
  install(FILES ${cairn_private_directory}/compile.cfg ${cairn_private_directory}/link.cfg DESTINATION ${private})
  install(FILES ${cairn_models} DESTINATION ${private})
  install(DIRECTORY src/cc/models DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/cairn)
  install(DIRECTORY ${cairn_private_directory}/include DESTINATION ${private})
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ TYPE DATA)
  install(FILES integrations/benchexec/cairn.py integrations/benchexec/cairn.xml
          DESTINATION ${CMAKE_INSTALL_DATADIR}/cairn/benchexec)
endif()

set(documents ${CMAKE_INSTALL_DATADIR}/doc/cairn)
install(FILES README.md LICENSE DESTINATION ${documents})
install(FILES LICENSE DESTINATION ${documents} RENAME copyright)
install(DIRECTORY docs examples library DESTINATION ${documents})
include(cmake/Notices.cmake)

set(configuration ${CMAKE_INSTALL_LIBDIR}/cmake/Cairn)
install(EXPORT Cairn NAMESPACE Cairn:: FILE CairnTargets.cmake DESTINATION ${configuration})
install(FILES cmake/CairnConfig.cmake cmake/CairnAddTest.cmake DESTINATION ${configuration})
write_basic_package_version_file(CairnConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/CairnConfigVersion.cmake DESTINATION ${configuration})

file(RELATIVE_PATH headers_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/cairn.pc.in cairn.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/cairn.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL AND CAIRN_PROGRAM)
  include(cmake/Package.cmake)
endif()
