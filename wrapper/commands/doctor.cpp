#include <sys/statvfs.h>
#include <sys/utsname.h>

#include <print>

#include "base/installation.h"
#include "base/json_file.h"
#include "base/text.h"
#include "daemon/lifecycle.h"
#include "integrations/gcc/plugin_builder.h"
#include "integrations/gcc/versions.h"
#include "predictor/pins.h"
#include "predictor/profile.h"
#include "remote/courier.h"
#include "wrapper/commands/commands.h"
#include "wrapper/find_compiler.h"
#include "wrapper/probe.h"
#include "wrapper/tuning/meter.h"

namespace mlwrap::commands {
namespace {

constexpr uint64_t kLeastFreeBytes = uint64_t{200} << 20;

// A `note` is about something that compiles can do without.
enum class Health : uint8_t { ok, note, fault };
constexpr std::array kHealthNames{"ok", "note", "fault"};

// As one word of a shell's.
std::string for_shell(const std::string& word) {
  if (cache::needs_no_quoting(word)) return word;
  std::string text = "'";
  for (const char c : word) text += c == '\'' ? R"('\'')" : std::string(1, c);
  return text + "'";
}

std::string installing(const std::string& debian, const std::string& red_hat) {
  return file_exists("/etc/redhat-release") ? "sudo dnf install " + red_hat
                                            : "sudo apt-get install " + debian;
}

std::string installing_headers(const gcc::Description& about) {
  utsname host{};
  uname(&host);
  const bool cross = !about.target.starts_with(host.machine);
  return installing(
      for_shell(std::format("gcc-{}-plugin-dev{}", about.major, cross ? "-" + about.target : "")),
      "gcc-plugin-devel");
}

class Doctor {
 public:
  explicit Doctor(bool json) : json_(json) {}

  int examine(const Arguments& compilers) {
    check_settings();
    const auto folder = StateFolder::open(settings_);
    const bool usable = check_folder(folder);
    const OneShot one_shot(settings_);
    if (usable) check_daemon(*folder);
    if (!settings_.text(Setting::remote).empty()) check_remote();
    for (const std::string& compiler : compilers) check_compiler(compiler, usable);
    if (usable) check_tools(folder->path() + "/doctor");
    if (json_) std::print("{}", to_text(findings_));
    return healthy_ ? 0 : 1;
  }

 private:
  void say(Health health, const std::string& subject, const std::string& finding,
           const std::string& fix = "") {
    healthy_ &= health != Health::fault;
    findings_.push_back({{"subject", subject},
                         {"status", kHealthNames[index_of(health)]},
                         {"finding", finding},
                         {"fix", fix}});
    if (json_) return;
    std::println("{:<6}{}: {}", kHealthNames[index_of(health)], subject, finding);
    if (!fix.empty()) std::println("      To mend it: {}", fix);
    std::fflush(stdout);
  }

  [[nodiscard]] std::string removing(Setting id) const {
    const std::string& origin = settings_[id].origin;
    if (origin.starts_with("MLWRAP_")) return "unset " + origin;
    return std::format("mlwrap config {}{}=", origin == user_settings_path() ? "" : "--project ",
                       kSettings[index_of(id)].name);
  }

  void check_settings() {
    if (const Result<>& status = settings_.status(); !status) {
      const std::string culprit = status.error().substr(0, status.error().find(':'));
      return say(
          Health::fault, "settings", status.error(),
          (culprit.starts_with("MLWRAP_") ? "unset " : "${EDITOR:-vi} ") + for_shell(culprit));
    }
    const auto check_file = [&](Setting id, auto read) {
      const std::string error =
          settings_.text(id).empty() ? "" : read(settings_.text(id)).error_or("");
      if (!error.empty()) say(Health::fault, "settings", error, removing(id));
    };
    check_file(Setting::profile, [](const std::string& path) {
      return read_file(path).and_then(std::bind_front(Profile::parse, path));
    });
    check_file(Setting::modes, Pins::read);
    check_file(Setting::model, Model::read);
    if (settings_.enabled(Setting::disable))
      say(Health::fault, "settings", "mlwrap is disabled", removing(Setting::disable));
    if (healthy_)
      say(Health::ok, "settings",
          std::format("policy {} ({})", settings_.text(Setting::policy),
                      settings_[Setting::policy].origin));
  }

  bool check_folder(const Result<StateFolder>& folder) {
    const std::string moving = settings_[Setting::dir].origin == "MLWRAP_DIR"
                                   ? "unset MLWRAP_DIR"
                                   : "export MLWRAP_DIR=\"$(mktemp -d)\"";
    struct statvfs disk{};
    if (!folder) {
      say(Health::fault, "folder", folder.error(), moving);
    } else if (access(folder->path().c_str(), R_OK | W_OK | X_OK) != 0 ||
               fstatvfs(folder->descriptor(), &disk) != 0) {
      const bool forbidden = errno == EACCES;
      say(Health::fault, "folder", system_failure(folder->path()).error(),
          forbidden ? "chmod -R u+rwX " + for_shell(folder->path()) : moving);
    } else {
      const uint64_t free = disk.f_bavail * disk.f_frsize;
      const bool roomy = free >= kLeastFreeBytes;
      say(roomy ? Health::ok : Health::fault, "folder",
          std::format("{}, with {:.1f} GiB free", folder->path(),
                      static_cast<double>(free) / (1 << 30)),
          roomy ? "" : "mlwrap cache clear");
      return true;
    }
    return false;
  }

  void check_daemon(const StateFolder& folder) {
    DaemonClient daemon(folder, settings_.number(Setting::idle_seconds));
    if (daemon.ask<protocol::Status>(protocol::AskStatus{}))
      return say(Health::ok, "daemon",
                 std::format("answers, as process {}", daemon_pid(folder).value_or(0)));
    const std::string program = support_folder() + "/" + kDaemonFile;
    if (access(program.c_str(), X_OK) != 0)
      return say(Health::fault, "daemon", system_failure(program).error(),
                 "install mlwrap again, with bin/, lib/ and share/ side by side");
    say(Health::fault, "daemon", daemon.as_failure().error(), "mlwrap daemon stop");
  }

  void check_remote() {
    using remote::Task;
    const remote::Address address = remote::Address::of(settings_);
    remote::Courier courier(address);
    const std::string shown = settings_.shown(Setting::remote);
    auto done = courier.run({{Task::get, "probe"}});
    const Stopwatch watch;
    if (done) done = courier.run({{address.read_only ? Task::get : Task::put, "probe"}});
    if (!done) {
      return say(Health::fault, "remote", shown + ": " + done.error(), removing(Setting::remote));
    }
    say(Health::ok, "remote",
        std::format("{} is {} in {:.1f} ms; entries are {}signed", shown,
                    address.read_only ? "read" : "written",
                    static_cast<double>(watch.elapsed_us()) / 1000,
                    address.key.empty() ? "not " : ""));
  }

  void check_compiler(const std::string& name, bool may_build) {
    const auto call = find_compiler(std::ranges::to<Arguments>(
        file_exists(name) ? std::vector<std::string_view>{name} : words_of(name)));
    if (!call || access(call->command.program.c_str(), X_OK) != 0)
      return say(Health::fault, name, "there is no such compiler",
                 installing("gcc g++", "gcc gcc-c++"));
    gcc::Compile compile;
    compile.family = call->family();
    const auto about =
        compile.family == Family::gcc ? gcc::Description::of(call->command) : std::nullopt;
    const PluginSupply supply{plugins_folder(settings_)};
    const auto support = probe(call->command, compile, supply);
    if (!support.tracer)
      return say(Health::fault, name, "it fails on an empty source",
                 for_shell(call->command.program) + " -x c -S /dev/null -o -");
    say(Health::ok, name, call->command.program + (about ? ", GCC " + about->version : ""));

    const std::string subject = name + "'s plugin";
    if (!support.plugin.empty()) return say(Health::ok, subject, support.plugin);
    if (compile.family == Family::xl) return;
    if (!about || !gcc::is_known(about->major)) {
      return say(Health::note, subject,
                 std::format("there is none but for GCC {} to {}, so it is only cached",
                             gcc::kOldestKnown, gcc::kNewestKnown));
    }
    if (about->plugin_headers.empty())
      return say(Health::fault, subject, "the compiler's plugin headers are not installed",
                 installing_headers(*about));
    if (settings_.text(Setting::build_plugin) == "never")
      return say(Health::note, subject, "the settings forbid building it",
                 removing(Setting::build_plugin));
    if (!may_build) return;
    const gcc::PluginBuilder builder(call->command, *about, supply.folder);
    if (isatty(STDERR_FILENO) != 0) complain("building the plugin for " + name);
    remove_tree(builder.log());
    builder.start(true);
    if (!probe(call->command, compile, supply).plugin.empty())
      return say(Health::ok, subject, "built as " + builder.plugin());
    say(Health::fault, subject,
        file_exists(builder.plugin()) ? builder.plugin() + " does not load"
                                      : "it could not be built; see " + builder.log(),
        installing("g++ libgmp-dev libmpc-dev", "gcc-c++ libstdc++-static gmp-devel libmpc-devel") +
            " && rm -rf " + for_shell(parent_of(builder.plugin())) + " && mlwrap doctor");
  }

  void check_tools(const std::string& scratch) {
    const auto check = [&](const std::string& tool, tuning::Measure measure,
                           const std::string& need, const std::string& package) {
      const auto able = tuning::check_tools(measure, scratch);
      remove_tree(scratch);
      if (able) return say(Health::ok, tool, "works, for " + need);
      const bool missing =
          run(Command::of({tool, "--version"})).value_or(Finished{}).wait_status != 0;
      say(Health::note, tool,
          (missing ? "not installed" : able.error()) + "; it is needed only for " + need,
          missing || tool != "perf" ? installing(package, tool)
                                    : "sudo sysctl kernel.perf_event_paranoid=2");
    };
    check("perf", tuning::Measure::time, "`profile record` and `tune`", "linux-perf");
    check("valgrind", tuning::Measure::instructions, "`tune`", "valgrind");
  }

  bool json_;
  bool healthy_ = true;
  Json findings_ = Json::array();
  Settings settings_ = Settings::load(absolute_path("any.c"));
};

}  // namespace

Result<int> doctor(DoctorOptions options) {
  std::erase_if(options.compilers, [](const std::string& name) { return trimmed(name).empty(); });
  if (options.compilers.empty()) {
    const std::string c(trimmed(environment_value("CC")));
    const std::string cxx(trimmed(environment_value("CXX")));
    options.compilers = {c.empty() ? "gcc" : c};
    if (!cxx.empty()) options.compilers.push_back(cxx);
  }
  return Doctor(options.json).examine(options.compilers);
}

}  // namespace mlwrap::commands
