// Tells one compile from everything else that GCC's driver can be asked.
#pragma once

#include "base/counters.h"
#include "base/process.h"
#include "integrations/gcc/options.h"

namespace mlwrap::gcc {

// The source, or an option with its value.
struct Argument {
  Effect effect = Effect::none;
  // Empty for the source. The whole word for an option that is not in the table.
  std::string name;
  std::string value;
  // As typed.
  Arguments words{};
};

// One source, to one object or assembly file. Paths are as the user wrote them.
struct Compile {
  std::string source;
  std::string output;
  Language language = Language::other;
  bool suits_plugin = true;
  // The options that choose which compiler proper runs.
  Arguments toolchain;
  // In order, with response files expanded.
  std::vector<Argument> arguments;
  bool to_assembly = false;
  bool link_time_optimised = false;
  bool debug_information = false;
};

// Devices, FIFOs and "-" are for probes and pipelines, and cannot be read or written twice.
bool is_special(const std::string& path);

// "dir/a.d" for "dir/a.o" and ".d".
std::string with_suffix(std::string_view path, std::string_view suffix);

// `arguments` leaves out the compiler's name. The error is the reason to pass the call through.
std::expected<Compile, Counter> parse_command_line(const Arguments& arguments);

}  // namespace mlwrap::gcc
