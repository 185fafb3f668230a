# The shipped model is compiled in, so that it can be neither lost nor mismatched.
file(READ default_model.json model)
file(CONFIGURE OUTPUT default_model.inc CONTENT "R\"json(@model@)json\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS default_model.json)

add_library(mlwrap_predictor STATIC
  decide.cpp
  hmod.cpp
  logistic.cpp
  model.cpp
  names.cpp
  perf_data.cpp
  pins.cpp
  profile.cpp
  train.cpp)
target_include_directories(mlwrap_predictor PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(mlwrap_predictor PUBLIC mlwrap_base PRIVATE Eigen3::Eigen)
