add_library(mlwrap_client STATIC advice_cache.cpp client.cpp lifecycle.cpp protocol.cpp retraining.cpp)
target_link_libraries(mlwrap_client PUBLIC mlwrap_remote mlwrap_report mlwrap_slicer)

add_library(mlwrap_daemon STATIC
  cache_store.cpp
  cache_visit.cpp
  compile_log.cpp
  compile_talk.cpp
  conversation.cpp
  database.cpp
  lull.cpp
  prefix_advice.cpp
  prefix_visit.cpp
  probes.cpp
  remote_line.cpp
  server.cpp
  services.cpp
  shared_cache.cpp
  slice_advice.cpp
  uploads.cpp)
target_link_libraries(mlwrap_daemon PUBLIC mlwrap_client PRIVATE ${LMDB_LIBRARY} ${XXHASH_LIBRARY} Threads::Threads)

add_executable(mlwrapd main.cpp)
target_link_libraries(mlwrapd PRIVATE mlwrap_daemon mlwrap_quick_start)
set_target_properties(mlwrapd PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${MLWRAP_SUPPORT_DIR})

# Asio pairs its own `operator new` for coroutine frames with `free`, which GCC takes for a mismatch.
set_source_files_properties(server.cpp PROPERTIES COMPILE_OPTIONS -Wno-mismatched-new-delete)
