add_library(mlwrap_predictor STATIC
  bisect.cpp
  boosting.cpp
  classifiers.cpp
  decide.cpp
  estimate.cpp
  evaluate.cpp
  hmod.cpp
  lessons.cpp
  logistic.cpp
  model.cpp
  model_file.cpp
  model_store.cpp
  names.cpp
  perf_data.cpp
  pins.cpp
  profile.cpp
  refine.cpp
  regression.cpp
  rows.cpp
  scorer.cpp
  search.cpp
  train.cpp)
target_link_libraries(mlwrap_predictor PUBLIC mlwrap_base PRIVATE Eigen3::Eigen)
