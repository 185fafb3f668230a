#include "wrapper/farm/dispatch.h"

#include "base/digest.h"
#include "base/installation.h"
#include "base/scratch.h"
#include "base/text.h"
#include "cache/observations.h"
#include "cache/restore.h"
#include "integrations/gcc/farming.h"
#include "predictor/pins.h"

namespace mlwrap::farm {

Result<Job> Dispatch::job_for(const Means& means) const {
  if (opening.stays_here || opening.remembered)
    return failure("the workers' results for it have been of no use lately");
  if (means.trace_bytes < kTraceBytes || means.trees || means.cheap_flags)
    return failure("the settings, the limits or the compiler do not allow it");
  auto options = gcc::portable_options(compile);
  auto for_dependencies = gcc::dependency_options(compile, destinations);
  if (!options || !for_dependencies)
    return failure(options.error_or(for_dependencies.error_or("")));
  Job job;
  job.command = command.with(*options);
  job.source = begin.source;
  job.roots = begin.call.roots;
  job.to_assembly = compile.to_assembly;
  job.dependency_options = std::move(*for_dependencies);
  job.with_plugin = !means.plugin.empty();
  job.policy = begin.policy;
  job.sample = begin.sample;
  job.extras = begin.extras;
  return job;
}

// A run of the preprocessor alone shows which files and variables the compile needs.
Result<> Dispatch::scout(const std::vector<slicer::Page>& pages, Job& job, Attempt& attempt) const {
  const slicer::Overlay overlay(pages);
  auto made = attempt_compile(
      job.command.with(job.command.options(), {"-M", "-fpch-preprocess"}),
      {.trace_bytes = kTraceBytes, .overlay = pages.empty() ? nullptr : &overlay}, daemon.relay());
  if (!made || made->finished.status() != 0 || made->strayed_from_slice)
    return failure("it could not be preprocessed");
  attempt.trace = std::move(made->trace);
  attempt.sliced = made->sliced;
  std::vector<cache::Event> events = attempt.trace->events();
  const auto observed = cache::observe(events, begin.call);
  if (!observed || observed->ran_a_script) return failure("its inputs could not be followed");

  const std::string& folder = begin.call[cache::Circumstance::folder];
  job.command.environment = {"PWD=" + folder};
  Arguments variables{"PATH", "SOURCE_DATE_EPOCH"};
  for (const cache::Observation& input : observed->inputs) {
    if (input.kind == cache::InputKind::variable) variables.push_back(input.name);
    if (input.stamp.mode != 0 && input.name.ends_with(".gch"))
      return failure("it has a precompiled header");
  }
  for (const std::string& name : variables) {
    if (const std::string_view value = begin.call.variable(name); !value.empty())
      job.command.environment.push_back(std::string(name).append(value));
  }
  // GCC names its working folder by $PWD if the two are one.
  for (const std::string_view name : {std::string_view("."), std::string_view(folder)})
    events.push_back({cache::Act::found, name, stamp_of(".").value_or(Stamp{}), true});
  return Mirror::of(events, pages).transform([&](Mirror mirror) {
    job.mirror = std::move(mirror);
  });
}

std::vector<cache::SideFile> Dispatch::advice() const {
  std::vector<cache::SideFile> files;
  const auto add = [&](std::string name, const std::string& path) {
    if (auto bytes = read_file(path)) files.push_back({std::move(name), std::move(*bytes)});
  };
  add("model", opening.model_file);
  add("profile", begin.profile);
  for (const std::string& path : Pins::files_in(begin.modes).value_or(Arguments()))
    add(std::string("modes/").append(name_of(path)), path);
  return files;
}

Yield Dispatch::send(const Job& job) const {
  const Scratch scratch;
  const std::string job_path = scratch.path() + "/job.i";
  const std::string yield_path = scratch.path() + "/yield.o";
  if (auto written = write_letter(job_path, job); !written) return {.reason = written.error()};
  Command launch = Command::of(std::ranges::to<Arguments>(words_of(prefix)));
  launch.arguments.insert(launch.arguments.end(),
                          {"mlwrap", "work", "-c", job_path, "-o", yield_path});
  launch.environment = {"PATH=" + parent_of(own_program()) + ":" + environment_value("PATH"),
                        std::string(kAtHomeVariable) + "=1"};
  const Finished finished = run(launch).value_or(Finished{});
  return read_letter<Yield>(yield_path)
      .value_or(Yield{.reason = "no worker with this version of mlwrap answered: " +
                                mlwrap::quoted(trimmed(finished.err))});
}

Result<> Dispatch::accept(Yield& yield, Attempt& attempt) const {
  const auto vouched = daemon.ask<protocol::Done>(protocol::Vouch{std::move(yield.inputs)});
  if (!vouched) return daemon.as_failure();
  if (vouched->miss) return failure("the worker has another " + vouched->miss.detail);
  if (!yield.facts.empty()) {
    const auto plan = daemon.exchange({UnitFacts::kKind, yield.facts});
    if (!plan || plan->body != yield.plan) return failure("the worker chose other modes");
  }
  attempt.outcome = wire::decode<UnitOutcome>(yield.outcome);
  attempt.quoted_paths = wire::decode<Arguments>(yield.quoted_paths);
  attempt.wall_us = yield.wall_us;
  attempt.ran_elsewhere = !yield.at_home;
  cache::Outputs& outputs = attempt.outputs.emplace();
  outputs.main = std::move(yield.output);
  outputs.dependencies = std::move(yield.dependencies);
  outputs.dependency_target = destinations.dependency_target;
  outputs.roots = begin.call.roots;
  if (!cache::restore(outputs, outputs.roots, destinations))
    return failure("an output is a link, or cannot be written");
  return {};
}

std::expected<Attempt, Yield> Dispatch::attempt(const Means& means,
                                                const std::vector<slicer::Page>& pages) const {
  Attempt attempt;
  auto job = job_for(means);
  const auto ready = job ? scout(pages, *job, attempt) : failure(job.error());
  if (!ready) return std::unexpected(Yield{Farming::untried, ready.error()});
  std::vector<cache::SideFile> files = advice();
  if (!files.empty()) job->advice_digest = digest_of(wire::encode(files));
  Yield yield = send(*job);
  if (yield.report == Farming::lacks_advice) {
    job->advice = std::move(files);
    yield = send(*job);
  }
  if (yield.report != Farming::done) return std::unexpected(std::move(yield));
  if (auto taken = accept(yield, attempt); !taken)
    return std::unexpected(Yield{.reason = taken.error()});
  return attempt;
}

}  // namespace mlwrap::farm
