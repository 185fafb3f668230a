// Tells one compile from everything else that GCC's driver can be asked.
#pragma once

#include <span>

#include "base/compiler_names.h"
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

// How a compiler whose driver is like GCC's is to be read.
struct Syntax {
  Family family = Family::gcc;
  std::span<const OptionRow> options = kOptions;
  // Options that start so may be in any letter case; their rows are in lower case.
  std::string_view caseless_prefix{};
  // Names a response file, as @ does. In either kind, a line may then be a comment.
  std::string_view file_option{};
};

// One source, to one object or assembly file. Paths are as the user wrote them.
struct Compile {
  Family family = Family::gcc;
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

// `arguments` leaves out the compiler's name. The error is the reason to pass the call through.
std::expected<Compile, Counter> parse_command_line(const Arguments& arguments,
                                                   const Syntax& syntax = {});

// Nothing unless it is a link with -flto that makes a whole program or library. It has no source.
std::optional<Compile> parse_optimising_link(const Arguments& arguments);

}  // namespace mlwrap::gcc
