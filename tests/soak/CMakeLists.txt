# It takes a minute, so `./dev soak` runs it and ctest does not.
add_executable(soak EXCLUDE_FROM_ALL soak.cpp ../link/stress_test.cpp)
waybill_configure(soak)
target_link_libraries(soak PRIVATE waybill::waybill raw_socket GTest::gtest_main)
