# What `find_package(Cairn)` reads.
include("${CMAKE_CURRENT_LIST_DIR}/CairnTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CairnAddTest.cmake")
