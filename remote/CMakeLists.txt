add_library(mlwrap_remote STATIC address.cpp courier.cpp parcel.cpp seal.cpp)
target_link_libraries(mlwrap_remote PUBLIC mlwrap_cache Threads::Threads)

# It is dynamic, so that it resolves names as the system does and gets the system's fixes to TLS.
find_library(CURL_LIBRARY curl REQUIRED)
find_library(HIREDIS_LIBRARY libhiredis.a REQUIRED)
add_executable(mlwrap-courier
  courier/folder.cpp courier/http.cpp courier/main.cpp courier/redis.cpp courier/runner.cpp)
target_link_libraries(mlwrap-courier PRIVATE mlwrap_remote ${CURL_LIBRARY} ${HIREDIS_LIBRARY})
target_link_options(mlwrap-courier PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(mlwrap-courier PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${MLWRAP_SUPPORT_DIR})
