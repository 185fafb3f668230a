add_library(mlwrap_report STATIC build.cpp chrome_trace.cpp page.cpp timeline.cpp)
target_link_libraries(mlwrap_report PUBLIC mlwrap_cache mlwrap_predictor)
