if(INITBENCH_FUZZ)
  add_executable(fuzz fuzz.cpp)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz OBJECT EXCLUDE_FROM_ALL fuzz.cpp)  # so that the linter sees it
endif()
target_link_libraries(fuzz PRIVATE logs page)

find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "Catch2 is not installed, so there are no tests")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/*/tests/*.cpp ${PROJECT_SOURCE_DIR}/app/tests/*.cpp)
add_executable(tests EXCLUDE_FROM_ALL support.cpp ${sources})
add_dependencies(tests initbench)
target_link_libraries(tests PRIVATE live logs page plan)
target_compile_definitions(tests PRIVATE CATCH2_MAJOR=${Catch2_VERSION_MAJOR}
  INITBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}" INITBENCH_BINARY_DIR="${PROJECT_BINARY_DIR}")
# Optimising the tests themselves would triple their build and save nothing.
target_compile_options(tests PRIVATE -O0)
if(Catch2_VERSION_MAJOR GREATER_EQUAL 3)
  target_link_libraries(tests PRIVATE Catch2::Catch2WithMain)
else()
  target_sources(tests PRIVATE main.cpp)
  target_link_libraries(tests PRIVATE Catch2::Catch2)
endif()

# In a few files, so that the cores share them.
set_target_properties(tests PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

include(Catch)
catch_discover_tests(tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: " TIMEOUT 900)
