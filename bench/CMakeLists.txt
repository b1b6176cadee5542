find_package(benchmark REQUIRED)

add_executable(cairn_bench EXCLUDE_FROM_ALL figures.cpp inference.cpp library.cpp programs.cpp viper.cpp)
target_link_libraries(cairn_bench PRIVATE cairn_harness Cairn::library benchmark::benchmark_main)
