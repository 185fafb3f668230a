// The part of precompiled includes in one C++ compile that has missed (docs/cxx.md).
#pragma once

#include "base/scratch.h"
#include "integrations/gcc/prefixes.h"
#include "wrapper/attempt.h"

namespace mlwrap {

class PrefixJob {
 public:
  // What the job works with. All must outlive it.
  struct Call {
    const Command& command;
    const gcc::Compile& compile;
    const protocol::Begin& begin;
    const cache::Destinations& destinations;
    const StateFolder& folder;
    DaemonClient& daemon;
    Counters& counters;
  };

  explicit PrefixJob(const Call& call) : call_(call) {}

  // Precompiles the includes first, if the daemon says so. Nothing if the unit is to be compiled
  // without them. `setting` is auto, always or never.
  std::optional<Attempt> attempt(const Means& means, const std::string& setting);

  // For a result that was made with them: makes its trace look like that of a plain compile.
  void amend(std::vector<cache::Event>& events, cache::Leads& leads) const;

  // `result` is the run whose result stands, if one does.
  [[nodiscard]] protocol::PrefixReport report(const Attempt* result) const;

  // If the daemon has asked for it, leaves a process behind that precompiles them after the build.
  void make_later(const Means& means) const;

 private:
  Result<> prepare(const Means& means, const std::string& setting);
  [[nodiscard]] std::vector<std::string> keys() const;
  void consult(const Means& means, const std::string& setting);
  void make(const Means& means);
  [[nodiscard]] Arguments projects_own(const std::vector<cache::Event>& events) const;
  [[nodiscard]] std::string objection_to(const Attempt& made,
                                         const std::vector<cache::Event>& events) const;
  Result<Attempt> run_with(const std::string& path, std::string text, const Arguments& options,
                           const Means& means);
  bool write_dependencies();
  [[nodiscard]] std::vector<float> shares(const Attempt& result) const;
  void keep(const protocol::KeepPrefix& made);
  void drop_own(std::vector<cache::Event>& events) const;

  const Call call_;
  gcc::PrefixOptions options_;
  Arguments dependency_options_;
  std::string source_;
  Stamp source_stamp_;
  std::vector<gcc::Cut> cuts_;
  protocol::PrefixAdvice advice_;
  std::optional<Scratch> scratch_;
  size_t runs_ = 0;
  bool made_ = false;
  std::optional<Stamp> dependencies_written_;
};

}  // namespace mlwrap
