# Copies SOURCES, and all that they include from ROOT, to the folder TO. Its plugin.cpp then includes
# them all, and names their digest, so that a plugin from another source is never taken for theirs.
cmake_minimum_required(VERSION 4.4)

foreach(source IN LISTS SOURCES)
  file(REAL_PATH ${source} source)
  file(REAL_PATH ${ROOT} root)
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${root})
  list(APPEND pending ${source})
  string(APPEND includes "#include \"${source}\"\n")
endforeach()

while(pending)
  list(POP_FRONT pending file)
  if(file IN_LIST copied OR NOT EXISTS ${ROOT}/${file})
    continue()
  endif()
  list(APPEND copied ${file})
  configure_file(${ROOT}/${file} ${TO}/${file} COPYONLY NO_SOURCE_PERMISSIONS)
  file(SHA256 ${ROOT}/${file} own)
  string(SHA256 digest "${digest}${own}")
  file(STRINGS ${ROOT}/${file} headers REGEX "^#include \"")
  list(TRANSFORM headers REPLACE "^#include \"([^\"]*)\".*" "\\1")
  list(APPEND pending ${headers})
endwhile()

file(CONFIGURE OUTPUT ${TO}/plugin.cpp CONTENT "// @digest@\n@includes@" @ONLY)
