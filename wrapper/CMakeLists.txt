add_library(mlwrap_wrapper STATIC
  attempt.cpp
  commands/bisect.cpp
  commands/cache.cpp
  commands/cli.cpp
  commands/config.cpp
  commands/context.cpp
  commands/daemon.cpp
  commands/doctor.cpp
  commands/evaluate.cpp
  commands/explain.cpp
  commands/features.cpp
  commands/model.cpp
  commands/profile.cpp
  commands/remote.cpp
  commands/report.cpp
  commands/run.cpp
  commands/self_description.cpp
  commands/slice.cpp
  commands/stats.cpp
  commands/train.cpp
  commands/train_extras.cpp
  commands/tune.cpp
  commands/tune_extras.cpp
  compile_job.cpp
  farm/dispatch.cpp
  farm/worker.cpp
  find_compiler.cpp
  link_job.cpp
  mirror/mirror.cpp
  one_shot.cpp
  opening.cpp
  pipeline.cpp
  prefix_job.cpp
  probe.cpp
  slicing/finder.cpp
  slicing/slice_job.cpp
  tuning/lab.cpp
  tuning/meter.cpp
  tuning/project.cpp
  xl_job.cpp)
target_link_libraries(mlwrap_wrapper
  PUBLIC mlwrap_client mlwrap_programs mlwrap_xl
  PRIVATE CLI11::CLI11)

add_compiler_module(mlwrap_mirror mlwrap_mirror mirror/hooks.cpp)
target_compile_options(mlwrap_mirror PRIVATE -fno-threadsafe-statics)

add_executable(mlwrap main.cpp)
target_link_libraries(mlwrap PRIVATE mlwrap_wrapper mlwrap_quick_start)
set_target_properties(mlwrap PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
