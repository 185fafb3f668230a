#include "predictor/lessons.h"

#include <cmath>

namespace mlwrap {
namespace {

constexpr double kChangesPenalty = 30;
constexpr double kGainPenalty = 200;
constexpr double kTimePenalty = 100;

constexpr size_t kMostSamples = 2500;
// What one program's profile is worth, in functions.
constexpr double kProfileWeight = 20;
// So that no giant function decides.
constexpr uint32_t kLongestWeighedUs = 20'000;
// A loss of this share counts twice.
constexpr double kGraveLoss = 0.2;

std::vector<Sample> normalised(std::vector<Sample> samples) {
  // Targets that are all but 0 say that the amount is small, not that each of them is precious.
  constexpr double kLeastTarget = 1e-4;
  double sum = 0;
  for (const Sample& sample : samples) sum += sample.weight * (sample.target + kLeastTarget);
  for (Sample& sample : samples) sample.weight *= static_cast<double>(samples.size()) / sum;
  return samples;
}

}  // namespace

// Small losses are the noise of register allocation. Large ones count more than their size, since
// the budget holds for the worst program too.
double gain_from(double loss) {
  const double beyond_noise = std::clamp(loss - kRunTolerance, 0.0, 1.0);
  return beyond_noise * (1 + (beyond_noise / kGraveLoss));
}

std::vector<double> heats_of(const Program& program) {
  double all_work = 0;
  double all_shares = 0;
  for (const Row& row : program.rows) {
    if (row.share < 0) continue;
    all_work += compile_work(row.features);
    all_shares += row.share;
  }
  std::vector<double> heats;
  for (const Row& row : program.rows) {
    const double work = compile_work(row.features) / all_work;
    const bool known = row.share >= 0 && all_shares > 0;
    heats.push_back(known ? row.share / all_shares / work : -1);
  }
  return heats;
}

Inputs inputs_of(const Row& row, const Scaling& scaling) {
  Inputs inputs = scaling.inputs_for(row.features);
  inputs.append_range(row.generated);
  return inputs;
}

Lessons::Lessons(Programs programs, const Scaling& scaling) {
  for (const Program& program : programs) {
    auto& functions = functions_.emplace_back();
    for (const auto& [row, heat] : std::views::zip(program.rows, heats_of(program))) {
      functions.push_back({&row, inputs_of(row, scaling), heat});
    }
  }
}

std::vector<Sample> Lessons::heat(size_t divisor, size_t remainder) const {
  std::vector<Sample> samples;
  for (size_t p = 0; p < functions_.size(); ++p) {
    if (divisor > 1 && functions_.size() >= divisor && p % divisor == remainder) continue;
    const size_t first = samples.size();
    double all_work = 0;
    for (const auto& [row, inputs, heat] : functions_[p]) {
      if (heat < 0) continue;
      samples.push_back({&inputs, heat, compile_work(row->features)});
      all_work += samples.back().weight;
    }
    for (Sample& sample : std::span(samples).subspan(first))
      sample.weight *= kProfileWeight / all_work;
  }
  return samples;
}

std::vector<const Lessons::Function*> Lessons::some_that_ran(size_t step) const {
  std::vector<const Function*> ran;
  for (const Function& function : std::views::join(functions_)) {
    const Row& row = *function.row;
    if (row.mandatory_us > 0 && !row.effects.empty() && row.effects[step] != Effect::not_run) {
      ran.push_back(&function);
    }
  }
  return ran | std::views::stride(1 + (ran.size() / kMostSamples)) | std::ranges::to<std::vector>();
}

std::vector<Sample> Lessons::changes(size_t step) const {
  std::vector<Sample> samples;
  for (const Function* function : some_that_ran(step)) {
    samples.push_back(
        {&function->inputs, function->row->effects[step] == Effect::changed ? 1.0 : 0.0});
  }
  return samples;
}

std::vector<Sample> Lessons::gain(size_t step) const {
  std::vector<Sample> samples;
  for (const auto& [row, inputs, heat] : std::views::join(functions_)) {
    // The search does not try what a guard keeps.
    if (!row->finding || row->effects[step] != Effect::changed ||
        kSteps[step].runs_in(with_guards({}, row->guards))) {
      continue;
    }
    samples.push_back({&inputs, gain_from(row->finding->losses[step])});
  }
  return normalised(std::move(samples));
}

std::vector<Sample> Lessons::time(size_t step) const {
  std::vector<Sample> samples;
  for (const Function* function : some_that_ran(step)) {
    const Row& row = *function->row;
    samples.push_back({&function->inputs, 1.0 * row.step_us[step] / row.mandatory_us,
                       1.0 * std::min(row.mandatory_us, kLongestWeighedUs)});
  }
  return normalised(std::move(samples));
}

void Lessons::teach(StepModel& model, size_t step) const {
  fit_weights(model.changes, Link::odds, changes(step), kChangesPenalty);
  fit_weights(model.gain, Link::mean, gain(step), kGainPenalty);
  fit_weights(model.time, Link::mean, time(step), kTimePenalty);
}

float Lessons::usual_time(size_t step) const {
  double step_us = 0;
  double mandatory_us = 1;
  for (const Function& function : std::views::join(functions_)) {
    step_us += function.row->step_us[step];
    mandatory_us += function.row->mandatory_us;
  }
  return static_cast<float>(step_us / mandatory_us);
}

}  // namespace mlwrap
