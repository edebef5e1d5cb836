# What the build and the tests need, from conda-forge.
name: initbench
channels: [conda-forge]
dependencies:
  - catch2
  - cli11
  - cmake
  - cxx-compiler
  - fmt
  - howardhinnant_date
  - icu
  - libboost-devel
  - ninja
  - nlohmann_json
  - nlopt
  - pugixml
  - python
  - simdjson
  - xxhash
  - zlib
