add_library(mlwrap_xl STATIC function_scan.cpp levels.cpp source_tokens.cpp survey.cpp)
target_link_libraries(mlwrap_xl PUBLIC mlwrap_gcc mlwrap_predictor)
