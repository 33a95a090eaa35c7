cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

find_package(waybill 0.1 REQUIRED COMPONENTS ${COMPONENT})
add_executable(consumer ${PROGRAM}.cpp)
target_link_libraries(consumer PRIVATE waybill::${COMPONENT})
