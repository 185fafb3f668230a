#include "integrations/gcc/plugin_builder.h"

#include <csignal>
#include <format>

#include "base/digest.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/process_lock.h"
#include "base/text.h"
#include "base/wire.h"

namespace mlwrap::gcc {
namespace {

// Whatever was missing may have been installed since.
constexpr int64_t kPatienceAfterFailureNs = 3600 * kSecondNs;

// clang-format off
constexpr std::array kBuildOptions{
    "-std=c++20", "-O2", "-w", "-fPIC", "-fno-rtti", "-fno-exceptions", "-fno-access-control",
    "-fvisibility=hidden", "-ffunction-sections", "-shared", "-s", "-static-libstdc++",
    "-static-libgcc", "-Wl,--exclude-libs,ALL,--as-needed,--gc-sections"};
// clang-format on

std::string source_folder() { return data_folder() + "/source"; }

// It includes all others, and names their digest.
std::string main_source() { return source_folder() + "/plugin.cpp"; }

std::string_view after(std::string_view text, std::string_view label) {
  const size_t start = text.find(label);
  if (start == std::string_view::npos) return "";
  text.remove_prefix(start + label.size());
  return trimmed(text.substr(0, text.find('\n')));
}

}  // namespace

std::optional<Description> Description::of(const Command& compiler) {
  const auto ask = [&](const char* option) {
    Command question = compiler;
    question.arguments.emplace_back(option);
    question.environment.emplace_back("LC_ALL=C");
    return run(question).value_or(Finished{});
  };
  const std::string about = ask("-v").err;
  const std::string_view version = after(about, "\ngcc version ");
  const auto major = parse_number<int>(version.substr(0, version.find('.')));
  if (!major) return std::nullopt;
  const std::string headers =
      real_path(std::string(trimmed(ask("-print-file-name=plugin").out)) + "/include");
  return Description{std::string(version), *major, std::string(after(about, "\nTarget: ")),
                     std::string(after(about, "\nConfigured with: ")),
                     file_exists(headers + "/gcc-plugin.h") ? headers : ""};
}

PluginBuilder::PluginBuilder(Command compiler, Description description, std::string folder)
    : compiler_(std::move(compiler)),
      description_(std::move(description)),
      folder_(std::move(folder)) {
  compiler_.program = absolute_path(compiler_.program);
  const auto& [version, major, target, configuration, headers] = description_;
  id_ = std::format("gcc-{}-{}", major,
                    short_id_of(wire::encode(version, target, configuration,
                                             read_file(headers + "/plugin-version.h").value_or(""),
                                             read_file(main_source()).value_or(""))));
}

std::string PluginBuilder::plugin() const { return folder_ + "/" + id_ + "/" + kPluginFile; }

bool PluginBuilder::failed_lately() const {
  const auto stamp = stamp_of(log());
  return stamp && std::abs(file_clock_ns() - stamp->modified_ns) < kPatienceAfterFailureNs;
}

// The plugin runs where the compiler does, so a cross compiler cannot build its own.
Arguments PluginBuilder::host_compilers() const {
  Arguments names{"g++", "c++"};
  std::string sibling(name_of(compiler_.program));
  if (const size_t at = sibling.rfind("gcc"); at != std::string::npos)
    sibling.replace(at, 3, "g++");
  names.push_back(absolute_path(sibling, parent_of(compiler_.program)));
  return names;
}

// A package manager that moves a compiler rewrites the paths in its headers but not in its
// programs, so only the compiler itself can tell how it was configured.
Result<> PluginBuilder::build(const std::string& draft) const {
  const std::string made = draft + "/" + id_;
  const auto ready =
      make_folders(made)
          .and_then([&] { return make_folders(draft + "/integrations/gcc"); })
          .and_then([&] {
            return replace_file(
                draft + "/integrations/gcc/configuration.h",
                std::format("#define MLWRAP_GCC_CONFIGURATION {:?}\n", description_.configuration));
          });
  if (!ready) return ready;
  std::string messages;
  for (const std::string& host : host_compilers()) {
    Command command = Command::of({host}).with(
        {kBuildOptions.begin(), kBuildOptions.end()},
        {std::format("-DMLWRAP_VERSION={:?}", kVersion), "-I", draft, "-I", source_folder(),
         "-isystem", description_.plugin_headers, main_source(), "-o", made + "/" + kPluginFile});
    command.environment = {"MLWRAP_DISABLE=true", "TMPDIR=" + draft};
    const auto finished = run(command);
    if (finished && finished->wait_status == 0) {
      remove_tree(parent_of(plugin()));
      if (rename(made.c_str(), parent_of(plugin()).c_str()) != 0) return system_failure(plugin());
      return {};
    }
    messages += host + ":\n" + (finished ? finished->err : finished.error());
  }
  return failure(messages);
}

Result<> PluginBuilder::stop(const std::string& folder) {
  return end_lock_holder(lock_in(folder), "the plugin's build");
}

void PluginBuilder::start(bool wait) const {
  const Descriptor progress = detach([&] {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGTERM, SIG_DFL);
    if (!make_folders(folder_) || chdir("/") != 0) return;
    const auto lock = take_lock(lock_in(folder_), wait);
    if (!wait) dup2(STDIN_FILENO, STDOUT_FILENO);
    if (!lock || file_exists(plugin()) || failed_lately()) return;
    const std::string draft = folder_ + "/draft";
    const BeforeDying tidy([&] { remove_tree(draft); });
    remove_tree(draft);
    remove_tree(log());
    if (const auto built = build(draft); !built) std::ignore = replace_file(log(), built.error());
    remove_tree(draft);
  });
  char nothing = 0;
  std::ignore = read(progress.get(), &nothing, 1);
}

}  // namespace mlwrap::gcc
