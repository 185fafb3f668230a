#include "wrapper/probe.h"

#include "base/installation.h"
#include "base/text.h"
#include "base/wire.h"
#include "integrations/gcc/plugin_contract.h"
#include "slicer/overlay/format.h"

namespace mlwrap {
namespace {

std::string plugin_path() { return support_folder() + "/" + gcc::kPluginFile; }

void add_tracer(Command& command) { command.preload(support_folder() + "/" + cache::kTracerFile); }

bool accepts(const Command& user_command, const gcc::Compile& compile,
             std::initializer_list<void (*)(Command&)> means) {
  Command trial = user_command;
  trial.arguments.resize(1);
  trial.arguments.insert(trial.arguments.end(), compile.toolchain.begin(), compile.toolchain.end());
  const char* language = compile.language == gcc::Language::cxx ? "c++" : "c";
  trial.arguments.insert(trial.arguments.end(), {"-x", language, "-S", "/dev/null", "-o", "-"});
  for (const auto add : means) add(trial);
  const auto finished = run(trial);
  return finished && finished->wait_status == 0 && !mentions_our_means(finished->err);
}

}  // namespace

std::string compiler_identity(const Command& user_command, const gcc::Compile& compile) {
  const std::string& program = user_command.program;
  return wire::encode(program, stamp_of(program).value_or(Stamp{}), plugin_path(),
                      stamp_of(plugin_path()).value_or(Stamp{}),
                      compile.language == gcc::Language::cxx, compile.toolchain,
                      environment_value("GCC_EXEC_PREFIX"), environment_value("COMPILER_PATH"));
}

protocol::CompilerSupport probe(const Command& user_command, const gcc::Compile& compile) {
  const auto takes = [&](std::initializer_list<void (*)(Command&)> means) {
    return accepts(user_command, compile, means);
  };
  const bool all = takes({add_plugin, add_preload, add_tracer});
  protocol::CompilerSupport support{.probed = true};
  support.plugin = all || (file_exists(plugin_path()) && takes({add_plugin}));
  support.cheap_flags = !support.plugin && takes({add_cheap_flags});
  support.preload = all || takes({add_preload});
  support.tracer = all || takes({add_tracer});
  return support;
}

// Ours come first, so that an option of the user's that lacks its value cannot swallow one.
void add_plugin(Command& command) {
  command.arguments.insert(command.arguments.begin() + 1, "-fplugin=" + plugin_path());
}

void add_cheap_flags(Command& command) {
  command.arguments.insert(command.arguments.begin() + 1, gcc::kCheapFlags.begin(),
                           gcc::kCheapFlags.end());
}

void add_preload(Command& command) {
  command.preload(support_folder() + "/" + gcc::kHugePagesFile);
}

bool mentions_our_means(std::string_view messages) {
  return contains(messages, gcc::kPluginFile) || contains(messages, gcc::kHugePagesFile) ||
         contains(messages, cache::kTracerFile) || contains(messages, slicer::kOverlayFile) ||
         contains(messages, gcc::kCheapFlags[0]) || contains(messages, gcc::kCheapFlags[1]);
}

}  // namespace mlwrap
