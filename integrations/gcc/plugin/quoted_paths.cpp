#include "integrations/gcc/plugin/quoted_paths.h"

#include <set>

#include "integrations/gcc/plugin/front_end.h"

namespace mlwrap::plugin {
namespace {

std::set<std::string>& seen() {
  static std::set<std::string> paths;
  return paths;
}

const char* note_and_remap(const char* path) {
  seen().insert(path);
  return remap_macro_filename(path);
}

}  // namespace

void watch_quoted_paths() {
  // By then the front end has set its own callback.
  const auto install = [](void*, void*) {
    cpp_get_callbacks(parse_in)->remap_filename = note_and_remap;
  };
  register_callback("mlwrap_gcc", PLUGIN_START_UNIT, install, nullptr);
}

std::optional<QuotedPaths> quoted_paths() {
  tree builtin = builtin_decl_explicit(BUILT_IN_FILE);
  if (cpp_get_callbacks(parse_in)->remap_filename != note_and_remap ||
      (builtin != NULL_TREE && TREE_USED(builtin)) ||
      maybe_get_identifier("source_location") != NULL_TREE) {
    return std::nullopt;
  }
  QuotedPaths quoted;
  for (const std::string& path : seen()) {
    if (IS_ABSOLUTE_PATH(path.c_str())) quoted.paths.push_back(path);
  }
  return quoted;
}

bool was_quoted(const char* path) { return seen().contains(path); }

}  // namespace mlwrap::plugin
