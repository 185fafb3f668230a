#include "wrapper/tuning/project.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/settings.h"
#include "daemon/client.h"
#include "daemon/lifecycle.h"
#include "predictor/pins.h"
#include "wrapper/tuning/meter.h"

namespace mlwrap::tuning {
namespace {

constexpr uint32_t kIdleSeconds = 600;

bool follows(const CompileRecord& record, const Pins& pins) {
  for (size_t i = 0; i < record.decisions.size(); ++i) {
    const Decision& decision = record.decisions[i];
    const NamedMode* pin = pins.find(record.source, record.facts.functions[i].symbol.name);
    if (pin != nullptr && decision.reason == Reason::remembered &&
        decision.mode.extras == pin->mode.extras)
      continue;
    if (pin == nullptr || decision.reason != Reason::pin || decision.mode != pin->mode)
      return false;
  }
  return true;
}

// Such as the test programs of `configure` and CMake.
bool was_a_probe(const CompileRecord& record) {
  return !file_exists(record.source) || !file_exists(parent_of(record.output));
}

// Makes a source look edited for as long as it lives.
class Touch {
 public:
  explicit Touch(std::string path) : path_(std::move(path)) {
    if (stat(path_.c_str(), &before_) == 0) utimensat(AT_FDCWD, path_.c_str(), nullptr, 0);
    stat(path_.c_str(), &after_);
  }
  Touch(const Touch&) = delete;
  Touch& operator=(const Touch&) = delete;

  // A source that was really written meanwhile keeps its time.
  ~Touch() {
    struct stat now{};
    const std::array times{before_.st_atim, before_.st_mtim};
    if (stat(path_.c_str(), &now) == 0 && now.st_mtim.tv_sec == after_.st_mtim.tv_sec &&
        now.st_mtim.tv_nsec == after_.st_mtim.tv_nsec) {
      utimensat(AT_FDCWD, path_.c_str(), times.data(), 0);
    }
  }

 private:
  std::string path_;
  struct stat before_{};
  struct stat after_{};
};

}  // namespace

Project::~Project() {
  if (!keeps_objects_) {
    for (const auto& [output, unit] : units_) {
      unlink(output.c_str());
      if (unit.needs_newer_source) utimensat(AT_FDCWD, unit.record.source.c_str(), nullptr, 0);
    }
  }
  DaemonClient daemon(state_, std::nullopt);
  while (!daemon.ask<protocol::CacheState>(protocol::TendCache{.trim_to = 0})
              .value_or(protocol::CacheState{.done = true})
              .done) {
  }
  std::ignore = stop_daemon(state_);
}

Result<Finished> Project::build(const Arguments& settings, const Pins* pins) {
  // An earlier run's units are in the log.
  if (log_position_ == 0) {
    if (auto read = read_log(UINT64_MAX); !read) return failure(read.error());
    std::erase_if(units_, [](const auto& entry) { return was_a_probe(entry.second.record); });
  }
  for (auto& [output, unit] : units_)
    unit.current &= pins != nullptr && follows(unit.record, *pins);
  for (;;) {
    std::vector<Unit*> stale;
    for (auto& [output, unit] : units_) {
      if (!unit.current) stale.push_back(&unit);
    }
    auto finished = run_build(settings, stale);
    if (!finished) return finished;
    const bool built = finished->status() == 0;
    const auto ignored = [](const Unit* unit) {
      return !unit->current && unit->needs_newer_source;
    };
    if (built && stale.size() == units_.size() && !stale.empty() &&
        std::ranges::all_of(stale, ignored)) {
      return failure("the build command did not compile " + stale.front()->record.source +
                     " again; make it clean the project first");
    }
    // What it does not make even from a newer source is no longer part of the project.
    std::erase_if(units_, [&](const auto& entry) {
      const Unit& unit = entry.second;
      return was_a_probe(unit.record) || (built && !unit.current && unit.needs_newer_source);
    });
    bool again = false;
    for (auto& [output, unit] : units_) {
      if (!unit.current) again |= !std::exchange(unit.needs_newer_source, true);
    }
    if (!again) return finished;
  }
}

Result<Finished> Project::run_build(const Arguments& settings, const std::vector<Unit*>& stale) {
  std::map<std::string, Touch> touched;
  for (const Unit* unit : stale) {
    unlink(unit->record.output.c_str());
    if (unit->needs_newer_source) touched.try_emplace(unit->record.source, unit->record.source);
  }
  Command command = shell_command(build_script_);
  command.environment = settings;
  command.environment.insert(
      command.environment.end(),
      {"MLWRAP_DIR=" + state_.path(), "MLWRAP_DISABLE=false", "MLWRAP_ONE_SHOT=false",
       "MLWRAP_BUILD_PLUGIN=always", "MLWRAP_PLUGINS=" + plugins_folder(Settings::load())});
  const uint64_t start = unix_us();
  auto finished = run(command, {.outlive_signals = true});
  if (auto read = read_log(start); !read) return failure(read.error());
  return finished;
}

// What was compiled or restored since then is current.
Result<> Project::read_log(uint64_t since_us) {
  DaemonClient daemon(state_, kIdleSeconds);
  const auto note = [&](CompileRecord record) {
    Unit& unit = units_[record.output];
    unit.current = record.unix_us >= since_us;
    unit.record = std::move(record);
  };
  if (auto read = daemon.read_log(log_position_, note); !read) return read;
  for (auto& [output, unit] : units_) {
    if (unit.current) continue;
    auto last = daemon.ask<protocol::Records>(protocol::Explain{output});
    if (last && !last->records.empty()) note(std::move(last->records.front()));
  }
  return {};
}

std::vector<CompileRecord> Project::units() const {
  std::vector<CompileRecord> records;
  for (const auto& [output, unit] : units_) {
    if (unit.current) records.push_back(unit.record);
  }
  return records;
}

}  // namespace mlwrap::tuning
