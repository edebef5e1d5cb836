# A library for each folder. It may include only those that it links.
function(add_part name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_part(sim Boost::headers)
add_part(io Boost::headers date::date fmt::fmt ICU::uc nlohmann_json::nlohmann_json simdjson::simdjson ZLIB::ZLIB)
add_part(traffic io sim)
add_part(scenario traffic)
add_part(results scenario)
add_part(logs results)
add_part(study results Threads::Threads ${NLOPT_LIBRARY})
add_part(plan study)
add_part(live study)
add_part(report study)
add_part(page report pugixml::pugixml)

# The engine's loops are a few turns long, and pairing its stores makes each wait for the slower.
set_source_files_properties(sim/simulate.cpp PROPERTIES COMPILE_OPTIONS "-fno-tree-vectorize;-fno-tree-slp-vectorize"
  SKIP_UNITY_BUILD_INCLUSION ON)
# So are those over a cell's digits.
target_compile_options(io PRIVATE -fno-tree-vectorize -fno-tree-slp-vectorize)
target_include_directories(io SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_include_directories(study SYSTEM PRIVATE ${NLOPT_INCLUDE_DIR})
target_compile_definitions(results PUBLIC INITBENCH_VERSION="${PROJECT_VERSION}")

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/scenarios/profiles/*.json
  ${CMAKE_CURRENT_SOURCE_DIR}/live/initbench_agent/*.py)
list(APPEND embedded results/article/published.json lib/page/chart.css lib/page/page.css lib/page/page.js
  lib/traffic/export_shapes.json)
list(JOIN embedded "," embedded_argument)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/)
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFILES=${embedded_argument}
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/io/embed.cmake
  DEPENDS ${embedded} io/embed.cmake
  VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(io PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
