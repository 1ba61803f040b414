# A user's project, which finds an installed trc.
cmake_minimum_required(VERSION 3.18)
project(example C)
find_package(trc 0.1 REQUIRED)
add_executable(example ../../examples/list_logs.c)
target_link_libraries(example PRIVATE trc::trc)
