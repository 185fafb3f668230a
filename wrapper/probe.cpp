#include "wrapper/probe.h"

#include "base/installation.h"
#include "base/text.h"
#include "base/wire.h"
#include "integrations/gcc/plugin_builder.h"
#include "integrations/gcc/plugin_contract.h"
#include "integrations/gcc/versions.h"
#include "slicer/overlay/format.h"

namespace mlwrap {
namespace {

using Additions = std::initializer_list<std::function<void(Command&)>>;

std::string installed_plugin() { return support_folder() + "/" + kPluginFile; }

void add_tracer(Command& command) { command.preload(preloadable(cache::kTracerFile)); }

class Prober {
 public:
  Prober(const Command& user_command, const gcc::Compile& compile)
      : compiler_(user_command.with(compile.toolchain)), trial_(compiler_) {
    const char* language = compile.language == gcc::Language::cxx ? "c++" : "c";
    trial_.arguments.append_range(compile.family == Family::xl
                                      ? Arguments{"-qversion"}
                                      : Arguments{"-x", language, "-S", "/dev/null", "-o", "-"});
  }

  [[nodiscard]] bool takes(Additions means) const {
    Command trial = trial_;
    for (const auto& add : means) add(trial);
    const auto finished = run(trial);
    return finished && finished->wait_status == 0 && !mentions_our_means(finished->err);
  }

  [[nodiscard]] bool takes_plugin(const std::string& path) const {
    return file_exists(path) && takes({std::bind_back(add_plugin, path)});
  }

  // Gives the plugin, if it fits. The error is whether one may yet come.
  [[nodiscard]] std::expected<std::string, bool> find_plugin(const PluginSupply& supply) const {
    using enum PluginSupply::Build;
    if (takes_plugin(installed_plugin())) return installed_plugin();
    const auto about = gcc::Description::of(compiler_);
    if (!about || !gcc::is_known(about->major) || about->plugin_headers.empty())
      return std::unexpected(false);
    const gcc::PluginBuilder builder(compiler_, *about, supply.folder);
    if (!file_exists(builder.plugin()) && supply.build != never && !builder.failed_lately()) {
      builder.start(supply.build == first);
      if (supply.build == meanwhile) return std::unexpected(true);
    }
    if (takes_plugin(builder.plugin())) return builder.plugin();
    return std::unexpected(false);
  }

 private:
  Command compiler_;
  Command trial_;
};

}  // namespace

PluginSupply PluginSupply::of(const Settings& settings) {
  const std::string& when = settings.text(Setting::build_plugin);
  Build build = when == "always" ? Build::first : Build::never;
  if (when == "auto" && may_skip_passes(settings.policy())) build = Build::meanwhile;
  return {plugins_folder(settings), build};
}

std::string compiler_identity(const Command& user_command, const gcc::Compile& compile,
                              const PluginSupply& supply) {
  const auto stamp = [](const std::string& path) { return stamp_of(path).value_or(Stamp{}); };
  const std::string& program = user_command.program;
  return wire::encode(program, stamp(program), installed_plugin(), stamp(installed_plugin()),
                      supply.folder, stamp(supply.folder), supply.build,
                      compile.language == gcc::Language::cxx, compile.toolchain,
                      environment_value("GCC_EXEC_PREFIX"), environment_value("COMPILER_PATH"));
}

protocol::CompilerSupport probe(const Command& user_command, const gcc::Compile& compile,
                                const PluginSupply& supply) {
  const Prober prober(user_command, compile);
  const bool is_gcc = compile.family == Family::gcc;
  if (is_gcc &&
      prober.takes({std::bind_back(add_plugin, installed_plugin()), add_preload, add_tracer}))
    return {.probed = true, .plugin = installed_plugin(), .preload = true, .tracer = true};
  const auto plugin = is_gcc ? prober.find_plugin(supply) : std::unexpected(false);
  return {.probed = true,
          .plugin = plugin.value_or(""),
          .preload = is_gcc && prober.takes({add_preload}),
          .cheap_flags = is_gcc && !plugin && !plugin.error() && prober.takes({add_cheap_flags}),
          .tracer = prober.takes({add_tracer})};
}

// Ours come first, so that an option of the user's that lacks its value cannot swallow one.
void add_plugin(Command& command, const std::string& plugin) {
  command.arguments.insert(command.arguments.begin() + 1, "-fplugin=" + plugin);
}

void add_cheap_flags(Command& command) {
  command.arguments.insert(command.arguments.begin() + 1, gcc::kCheapFlags.begin(),
                           gcc::kCheapFlags.end());
}

void add_preload(Command& command) {
  command.preload(preloadable(gcc::kHugePagesFile));
  command.environment.push_back(std::string(gcc::kRoomyVariable) + "=1");
}

bool mentions_our_means(std::string_view messages) {
  return contains(messages, kPluginFile) || contains(messages, gcc::kHugePagesFile) ||
         contains(messages, cache::kTracerFile) || contains(messages, slicer::kOverlayFile) ||
         contains(messages, gcc::kCheapFlags[0]) || contains(messages, gcc::kCheapFlags[1]);
}

}  // namespace mlwrap
