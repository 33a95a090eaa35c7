add_subdirectory(json)
add_subdirectory(dynamic)
