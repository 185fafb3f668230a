#include "integrations/gcc/plugin/ledger.h"

#include <utility>

namespace mlwrap::plugin {
namespace {

// These steps make passes that always run work harder, so no clock can time them on their own.
struct EffortCost {
  size_t step;
  uint32_t percent_of_mandatory;
};

constexpr std::array kEffortCosts{
    EffortCost{step_index(Property::regalloc, 1), 1},
    EffortCost{step_index(Property::regalloc, 2), 3},
    EffortCost{step_index(Property::shrinkwrap, 1), 2},
};

}  // namespace

uint64_t Stopwatch::lap_us() {
  timespec now{};
  clock_gettime(clock_, &now);
  const uint64_t before_us =
      std::exchange(last_us_, (now.tv_sec * 1'000'000) + (now.tv_nsec / 1000));
  return last_us_ - before_us;
}

// What is trained on must not count the time spent waiting for a core. That clock takes a system
// call to read, so other functions make do with the wall's.
Ledger::Ledger(FunctionOutcome& outcome, bool watched)
    : outcome_(outcome), stopwatch_(watched ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC) {
  if (watched) outcome_.traces.resize(kStepCount);
  stopwatch_.lap_us();
}

void Ledger::charge() {
  (running_ ? outcome_.step_us[*running_] : outcome_.mandatory_us) += stopwatch_.lap_us();
}

void Ledger::turn_to(std::optional<size_t> step) {
  if (step == running_) return;
  charge();
  if (!outcome_.traces.empty()) {
    const Fingerprint now = take_fingerprint();
    if (running_) {
      StepTrace& trace = outcome_.traces[*running_];
      const bool changed =
          now.hash != before_.hash || acts_through_others(kSteps[*running_].property);
      trace.effect = std::max(trace.effect, changed ? Effect::changed : Effect::none);
      trace.load += before_.size;
    }
    // Most of the mandatory time is spent on the last form that the code takes.
    outcome_.mandatory_load = now.size;
    before_ = now;
    stopwatch_.lap_us();
  }
  running_ = step;
}

void Ledger::close(const Mode& mode) {
  charge();
  const uint64_t mandatory_us = outcome_.mandatory_us;
  for (const auto& [step, percent] : kEffortCosts) {
    if (!kSteps[step].runs_in(mode)) continue;
    outcome_.step_us[step] = mandatory_us * percent / 100;
    outcome_.mandatory_us -= outcome_.step_us[step];
    if (!outcome_.traces.empty()) outcome_.traces[step] = {Effect::changed, before_.size};
  }
}

}  // namespace mlwrap::plugin
