add_library(mlwrap_base STATIC
  compression.cpp
  counters.cpp
  digest.cpp
  files.cpp
  installation.cpp
  json_file.cpp
  process.cpp
  process_lock.cpp
  scratch.cpp
  settings.cpp
  state_folder.cpp
  text.cpp)
target_compile_definitions(mlwrap_base PUBLIC MLWRAP_VERSION="${PROJECT_VERSION}")
target_link_libraries(mlwrap_base
  PUBLIC nlohmann_json::nlohmann_json Boost::filesystem
  PRIVATE ${SODIUM_LIBRARY} ${XXHASH_LIBRARY} ${ZSTD_LIBRARY})
