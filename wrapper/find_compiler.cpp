#include "wrapper/find_compiler.h"

#include <fcntl.h>

#include <algorithm>
#include <array>

#include "base/descriptor.h"
#include "base/files.h"
#include "base/text.h"

namespace mlwrap {
namespace {

// Another cache in between would store tuned objects under the plain command's key.
constexpr std::array<std::string_view, 3> kCaches{"mlwrap", "ccache", "sccache"};
constexpr std::array<std::string_view, 2> kRemoteLaunchers{"distcc", "icecc"};

// Lists the scripts on the way to this call. A script named gcc that runs `mlwrap gcc` must not
// be found again.
constexpr const char* kScriptsVariable = "MLWRAP_CALLING_SCRIPTS";

// The name of the file at the end of a chain of links.
std::string final_name(std::string path) {
  for (int hops = 0; hops < 40; ++hops) {
    const std::string target = link_target(path);
    if (target.empty()) break;
    path = absolute_path(target, parent_of(path));
  }
  return std::string(name_of(path));
}

bool is_script(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 1> first{};
  // Shells also run text that lacks a "#!" line.
  return file && read(file.get(), first.data(), first.size()) == 1 && first[0] != '\x7f';
}

std::string identity_of(const Stamp& stamp) {
  return "[" + std::to_string(stamp.device) + ":" + std::to_string(stamp.inode) + "]";
}

Arguments candidates_for(const std::string& name) {
  const char* path = getenv("PATH");
  Arguments candidates = places_on(path != nullptr ? path : "/bin:/usr/bin", name_of(name));
  if (contains(name, "/")) candidates.insert(candidates.begin(), name);
  return candidates;
}

}  // namespace

Result<CompilerCall> find_compiler(Arguments words) {
  while (words.size() > 1 && is_among(kCaches, name_of(words[0])) && !words[1].starts_with('-')) {
    words.erase(words.begin());
  }
  const std::string name = words[0];
  const std::string scripts = environment_value(kScriptsVariable);
  const std::string self = identity_of(stamp_of("/proc/self/exe").value_or(Stamp{}));
  bool passed_over = false;
  for (const std::string& candidate : candidates_for(name)) {
    const auto stamp = stamp_of(candidate);
    if (!stamp || !stamp->regular() || access(candidate.c_str(), X_OK) != 0) {
      if (candidate == name)
        return CompilerCall{Command::of(std::move(words))};  // Let exec say why.
      continue;
    }
    const std::string identity = identity_of(*stamp);
    const std::string real_name = final_name(candidate);
    const bool disguised_cache = is_among(kCaches, real_name) && real_name != name_of(name);
    if (identity == self || disguised_cache || contains(scripts, identity)) {
      passed_over = true;
      continue;
    }
    // GCC looks its own name up on PATH to find its parts, and must not find the link.
    if (passed_over) words[0] = candidate;
    CompilerCall call{.command = {candidate, std::move(words)},
                      .nested = !scripts.empty(),
                      .remote = is_among(kRemoteLaunchers, real_name)};
    if (is_script(candidate)) {
      call.command.environment = {std::string(kScriptsVariable) + "=" + scripts + identity};
    }
    return call;
  }
  return failure(mlwrap::quoted(name) + " is neither a compiler on PATH nor a command of mlwrap");
}

}  // namespace mlwrap
