# Builds ggml from GGML_SOURCE with its own CMake files, and a program that checks its CUDA back end.
cmake_minimum_required(VERSION 3.18)
project(ggml_layer C CXX)

add_subdirectory("${GGML_SOURCE}" ggml)

add_executable(layer layer.cpp)
target_compile_features(layer PRIVATE cxx_std_17)
target_link_libraries(layer PRIVATE ggml)
