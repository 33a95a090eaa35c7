cmake_minimum_required(VERSION 3.22)
project(fetching LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(waybill GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(waybill)

add_executable(saving ../consumer/saving.cpp)
target_link_libraries(saving PRIVATE waybill::json)
add_executable(sending ../consumer/sending.cpp)
target_link_libraries(sending PRIVATE waybill::waybill)
