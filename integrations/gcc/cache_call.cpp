#include "integrations/gcc/cache_call.h"

#include <sys/ioctl.h>

#include <algorithm>
#include <ranges>

#include "base/files.h"
#include "base/text.h"
#include "base/wire.h"

namespace mlwrap::gcc {
namespace {

using cache::Circumstance;

bool has(const Compile& compile, Effect effect) {
  return std::ranges::find(compile.arguments, effect, &Argument::effect) != compile.arguments.end();
}

bool is_map(Effect effect) {
  return effect == Effect::debug_map || effect == Effect::macro_map || effect == Effect::file_map;
}

std::string old_prefix(const Argument& map) { return map.value.substr(0, map.value.rfind('=')); }

// GCC believes $PWD, which may lead through links, if it is the working folder.
std::string folder_as_named(const std::string& working_folder) {
  std::string named = environment_value("PWD");
  if (named == working_folder || !named.starts_with('/')) return working_folder;
  return same_file(named, ".") ? named : working_folder;
}

// The compiler finds its own headers without any option, so their folders cannot be roots.
bool may_hold_system_headers(const std::string& folder, const std::string& compiler) {
  if (cache::lies_in(folder, "/usr/src") || cache::lies_in(folder, "/usr/local/src")) return false;
  const std::string installation = parent_of(parent_of(compiler));
  return cache::lies_in(folder, "/usr") || cache::lies_in(folder, installation) ||
         cache::lies_in(installation, folder);
}

// Empty if the argument names none.
std::string folder_named_by(const Argument& argument) {
  if (argument.name.empty() || argument.effect == Effect::include_file)
    return parent_of(argument.value);
  if (argument.effect == Effect::include_folder) return argument.value;
  return is_map(argument.effect) ? old_prefix(argument) : "";
}

cache::Roots find_roots(const Compile& compile, const std::string& compiler) {
  const auto moves_system = [](const Argument& argument) {
    return argument.effect == Effect::system_root &&
           (argument.value != "/" || argument.name == "-iprefix");
  };
  if (std::ranges::any_of(compile.arguments, moves_system) || !compile.toolchain.empty()) return {};
  Arguments folders;
  for (const Argument& argument : compile.arguments) {
    std::string folder = folder_named_by(argument);
    if (folder.starts_with('/') && !may_hold_system_headers(folder, compiler))
      folders.push_back(std::move(folder));
  }
  return cache::Roots::outermost(folders);
}

// Only for GCC's plain ways to ask for dependencies. Any other file is restored under its old name.
void find_dependency_file(const Compile& compile, cache::Destinations& destinations) {
  const bool by_driver = has(compile, Effect::dependencies);
  std::string file = by_driver ? with_suffix(compile.output, ".d") : "";
  std::string target = by_driver && has(compile, Effect::output)
                           ? compile.output
                           : with_suffix(name_of(compile.source), ".o");
  int targets = 0;
  for (const auto& [effect, name, value, words] : compile.arguments) {
    if (effect == Effect::dependencies_in && (by_driver || contains(value, ","))) return;
    if (effect == Effect::dependency_file && !by_driver) return;
    if (effect == Effect::preprocessor && contains(value, "-M")) return;
    if (effect == Effect::dependencies_in || effect == Effect::dependency_file) file = value;
    if (effect == Effect::dependency_target) target = value;
    if (effect == Effect::dependency_target && ++targets > 1) return;
  }
  while (target.starts_with("./")) target.erase(0, target.find_first_not_of('/', 1));
  if (file.empty() || file == compile.output || is_special(file) ||
      !cache::needs_no_quoting(target))
    return;
  destinations.dependency_file = std::move(file);
  destinations.dependency_target = std::move(target);
}

// The options for the compiler proper, as the driver expands them.
std::string native_options(const Command& command, const Argument& option) {
  Command query = command;
  query.arguments = {command.arguments[0], option.name + option.value, "-###", "-E", "-x", "c",
                     "/dev/null"};
  const std::string text = run(query).value_or(Finished{}).err;
  return text.substr(std::min(text.find("\n "), text.size()));
}

Arguments words_for_key(const Command& command, const Compile& compile,
                        const CacheCall& described) {
  const bool moves_dependencies = !described.destinations.dependency_file.empty();
  Arguments words{std::string(name_of(command.arguments[0]))};
  for (const Argument& argument : compile.arguments) {
    const auto& [effect, name, value, typed] = argument;
    const bool names_dependencies =
        effect == Effect::dependency_file || effect == Effect::dependency_target;
    if (effect == Effect::output || (moves_dependencies && names_dependencies)) continue;
    if (moves_dependencies && effect == Effect::dependencies_in) {
      words.push_back(name);
    } else if (is_map(effect)) {
      const std::string old = old_prefix(argument);
      words.push_back(name + described.call.roots.abstract(old) + value.substr(old.size()));
    } else if (effect == Effect::native) {
      words.push_back(name + value + native_options(command, argument));
    } else {
      // The separator keeps `-D X` apart from an option whose name is longer.
      const bool is_path = !folder_named_by(argument).empty();
      words.push_back(name + (name.empty() || value.empty() ? "" : "\t") +
                      (is_path ? described.call.roots.abstract(value) : value));
    }
  }
  return words;
}

// Messages are coloured and wrapped to suit it.
std::string describe_terminal() {
  winsize size{};
  if (isatty(STDERR_FILENO) == 0) return "";
  ioctl(STDIN_FILENO, TIOCGWINSZ, &size);
  return wire::encode(environment_value("TERM"), environment_value("COLORTERM"),
                      environment_value("COLUMNS"), size.ws_col);
}

void describe_circumstances(const Compile& compile, CacheCall& described) {
  cache::Call& call = described.call;
  call[Circumstance::folder] = folder_as_named(call.working_folder);
  call[Circumstance::debug_paths] = mapped(compile, Effect::debug_map, call[Circumstance::folder]);
  for (const std::string& root : call.roots.folders) {
    call[Circumstance::roots] += root + '\0';
    call[Circumstance::debug_paths] += '\0' + mapped(compile, Effect::debug_map, root + "/");
    call[Circumstance::macro_paths] += mapped(compile, Effect::macro_map, root + "/") + '\0';
  }
  call[Circumstance::output] = compile.output;
  call[Circumstance::dependency_file] =
      wire::encode(described.destinations.dependency_file, described.destinations.dependency_target,
                   has(compile, Effect::output));
  call[Circumstance::terminal] = describe_terminal();
}

std::set<cache::Dependence> dependence_by_options(const Compile& compile, const cache::Call& call) {
  using enum Circumstance;
  const bool debug = compile.debug_information;
  std::set<cache::Dependence> found;
  if (debug) found.insert({debug_paths});
  // The assembler knows only some of the prefix maps, and other compilers may order them otherwise.
  const bool maps_otherwise =
      compile.language == Language::assembly || compile.family != Family::gcc;
  if (debug && maps_otherwise) found.insert({{folder}, {roots}});
  // They have ways to copy their command line into the object.
  if (compile.family != Family::gcc) found.insert({output});
  if (has(compile, Effect::embeds_place) || compile.link_time_optimised ||
      !compile.toolchain.empty()) {
    found.insert({{folder}, {roots}, {output}});
  }
  // As in -DDATA="/w/a/data".
  for (const std::string& word : call.words) cache::depend_on_roots_in(word, call.roots, found);
  return found;
}

}  // namespace

// The last option that matches counts.
std::string mapped(const Compile& compile, Effect kind, const std::string& path) {
  for (const Argument& map : std::views::reverse(compile.arguments)) {
    if ((map.effect != kind && map.effect != Effect::file_map) || !contains(map.value, "="))
      continue;
    const std::string old = old_prefix(map);
    if (path.starts_with(old)) return map.value.substr(old.size() + 1) + path.substr(old.size());
  }
  return path;
}

CacheCall describe_for_cache(const Command& command, const Compile& compile) {
  CacheCall described;
  cache::Call& call = described.call;
  call.compiler = real_path(command.program);
  call.source = compile.source;
  call.working_folder = working_folder();
  call.roots = find_roots(compile, call.compiler);
  for (char** entry = environ; *entry != nullptr; ++entry)
    call.environment.append(1, '\0').append(*entry);
  described.destinations.output = compile.output;
  described.destinations.output_is_replaced = !compile.to_assembly;
  if (compile.family == Family::gcc) find_dependency_file(compile, described.destinations);
  call.words = words_for_key(command, compile, described);
  describe_circumstances(compile, described);
  described.leads = {.program = command.program,
                     .depends_on = dependence_by_options(compile, call),
                     .quoted_paths = {}};
  return described;
}

}  // namespace mlwrap::gcc
