file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(initbench ${sources})
target_include_directories(initbench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(initbench PRIVATE live logs page plan CLI11::CLI11)
