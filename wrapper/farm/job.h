// What a worker is sent, and what it sends back. To distcc they are a preprocessed source and its
// object, and `mlwrap work` is the compiler.
#pragma once

#include "base/compression.h"
#include "base/files.h"
#include "daemon/protocol.h"
#include "wrapper/mirror/mirror.h"

namespace mlwrap::farm {

// The prefix command has it, and so has a job that this command runs on the caller's own machine.
inline constexpr const char* kAtHomeVariable = "MLWRAP_AT_HOME";

struct Job {
  // It has no options for its outputs, and its environment is all that the compiler is to have.
  Command command;
  std::string source;
  cache::Roots roots;
  bool to_assembly = false;
  // Empty for no dependency file.
  Arguments dependency_options;
  bool with_plugin = false;
  Policy policy = Policy::full;
  uint32_t sample = 0;
  std::string extras;
  // The model, the profile and the pins, at most under the paths "model", "profile" and
  // "modes/NAME". A worker keeps them by their digest, so they are left out at first.
  std::string advice_digest;
  std::vector<cache::SideFile> advice;
  Mirror mirror;

  static auto fields(auto& self) {
    return std::tie(self.command.program, self.command.arguments, self.command.environment,
                    self.source, self.roots, self.to_assembly, self.dependency_options,
                    self.with_plugin, self.policy, self.sample, self.extras, self.advice_digest,
                    self.advice, self.mirror);
  }
};

using protocol::Farming;

struct Yield {
  Farming report = Farming::unfit_worker;
  std::string reason{};
  bool at_home = false;
  std::string output{};
  std::string dependencies{};
  // These four are encoded, and empty if the plugin did not get so far.
  std::string facts{};
  std::string plan{};
  std::string outcome{};
  std::string quoted_paths{};
  // What the compile has read of the worker's own, such as the compiler.
  std::vector<cache::Input> inputs{};
  uint64_t wall_us = 0;

  static auto fields(auto& self) {
    return std::tie(self.report, self.reason, self.at_home, self.output, self.dependencies,
                    self.facts, self.plan, self.outcome, self.quoted_paths, self.inputs,
                    self.wall_us);
  }
};

// Only the same release can read either.
inline std::string letterhead() { return "mlwrap " + protocol::Hello::own().version + "\n"; }

Result<> write_letter(const std::string& path, const auto& message) {
  return replace_file(path, letterhead() + compress(wire::encode(message), kTightCompression));
}

template <class Message>
std::optional<Message> read_letter(const std::string& path) {
  const std::string head = letterhead();
  const std::string bytes = read_file(path).value_or("");
  if (!bytes.starts_with(head)) return std::nullopt;
  return decompress(std::string_view(bytes).substr(head.size()), cache::kMaxResultBytes)
      .and_then(wire::decode<Message>);
}

}  // namespace mlwrap::farm
