// Finds out what a compiler accepts, by trying it on an empty source.
#pragma once

#include "base/process.h"
#include "base/settings.h"
#include "daemon/protocol.h"
#include "integrations/gcc/command_line.h"

namespace mlwrap {

// Where the plugin for a compiler is kept, and whether to build it if it is not there.
struct PluginSupply {
  enum class Build : uint8_t { never, meanwhile, first };

  std::string folder;
  Build build = Build::never;

  static PluginSupply of(const Settings& settings);
};

// Changes whenever the answer of `probe` might.
std::string compiler_identity(const Command& user_command, const gcc::Compile& compile,
                              const PluginSupply& supply);

protocol::CompilerSupport probe(const Command& user_command, const gcc::Compile& compile,
                                const PluginSupply& supply);

// Each adds one of mlwrap's means to a command.
void add_plugin(Command& command, const std::string& plugin);
void add_preload(Command& command);
void add_cheap_flags(Command& command);

// Whether the compiler's messages speak of one of those means.
bool mentions_our_means(std::string_view messages);

}  // namespace mlwrap
