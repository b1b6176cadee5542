find_package(benchmark REQUIRED)

add_executable(cairn_bench EXCLUDE_FROM_ALL boolean.cpp figures.cpp inference.cpp library.cpp modules.cpp programs.cpp runs.cpp threads.cpp viper.cpp)
target_link_libraries(cairn_bench PRIVATE cairn_harness Cairn::library benchmark::benchmark_main)

add_executable(compare_cvc5 EXCLUDE_FROM_ALL compare_cvc5.cpp)
target_link_libraries(compare_cvc5 PRIVATE cairn_harness)
