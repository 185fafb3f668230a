#include "wrapper/farm/worker.h"

#include "base/digest.h"
#include "base/scratch.h"
#include "base/text.h"
#include "cache/confirm.h"
#include "cache/observations.h"
#include "daemon/advice_cache.h"
#include "integrations/gcc/farming.h"
#include "wrapper/attempt.h"
#include "wrapper/farm/job.h"
#include "wrapper/probe.h"

namespace mlwrap::farm {
namespace {

constexpr size_t kMostKeptAdvice = 64;

// Updates of the C library come to each machine in their own time, and change no object.
constexpr std::array kSystemLibraries{"ld-linux*", "libc.so*", "libdl.so*", "libm.so*",
                                      "libpthread.so*"};

using Step = std::expected<void, Yield>;

auto decline(std::string reason, Farming report = Farming::unfit_worker) {
  return std::unexpected(Yield{report, std::move(reason)});
}

class Worker {
 public:
  Worker(const Job& job, const Settings& settings, const StateFolder& state)
      : job_(job),
        state_(state),
        memory_(state.path() + "/worker"),
        supply_{settings.text(Setting::plugins).empty() ? state.path() + "/plugins"
                                                        : plugins_folder(settings),
                PluginSupply::Build::meanwhile} {}

  Yield run() {
    if (const auto made = make_folders(memory_); !made) return decline(made.error()).error();
    const Step done =
        find_means().and_then([&] { return load_advice(); }).and_then([&] { return compile(); });
    return done.error_or(std::move(yield_));
  }

 private:
  // The job's options are judged again here, since distccd cannot see them.
  Step find_means() {
    const Command whole = job_.command.with(job_.command.options(), {"-c"});
    const auto compile = gcc::parse_command_line(whole.options());
    if (!family_named(name_of(whole.program)) || !compile || !gcc::portable_options(*compile))
      return decline("it is no compile that a worker takes", Farming::unfit_unit);
    const std::string memo =
        memory_ + "/support-" + short_id_of(compiler_identity(whole, *compile, supply_));
    auto support = wire::decode<protocol::CompilerSupport>(read_file(memo).value_or(""));
    if (!support) {
      support = probe(whole, *compile, supply_);
      if (!support->plugin.empty()) std::ignore = replace_file(memo, wire::encode(*support));
    }
    if (!support->tracer) return decline("the worker lacks " + whole.program);
    if (job_.with_plugin && support->plugin.empty()) return decline("the worker has no plugin");
    means_ = {.plugin = job_.with_plugin ? support->plugin : "",
              .preload = support->preload,
              .trace_bytes = kTraceBytes};
    return {};
  }

  Step load_advice() {
    const std::string all = memory_ + "/advice";
    const std::string folder = all + "/" + to_hex(job_.advice_digest);
    if (!job_.advice_digest.empty() && !file_exists(folder)) {
      if (job_.advice.empty()) return decline("", Farming::lacks_advice);
      if (names_in_folder(all).value_or(Arguments()).size() >= kMostKeptAdvice) remove_tree(all);
      const Scratch draft(all);
      for (const auto& [name, bytes] : job_.advice) {
        const std::string path = draft.path() + "/" + name;
        if (contains(name, "../") || !make_folders(parent_of(path)) || !replace_file(path, bytes))
          return decline("the worker cannot keep " + mlwrap::quoted(name));
      }
      rename(draft.path().c_str(), folder.c_str());
    }
    const auto if_there = [&](const char* name) {
      return file_exists(folder + name) && !job_.advice_digest.empty() ? folder + name : "";
    };
    protocol::Begin request;
    request.policy = job_.policy;
    request.sample = job_.sample;
    request.extras = job_.extras;
    request.model = if_there("/model");
    request.profile = if_there("/profile");
    request.modes = if_there("/modes");
    auto advice = AdviceCache(memory_).load(request);
    if (!advice) return decline(advice.error());
    advice_ = std::move(*advice);
    return {};
  }

  // In the daemon's place.
  std::optional<Frame> answer(const Frame& message) {
    if (const auto question = message.as<Question>())
      return Frame::of(Answer{choose_extras(advice_.model->choosers, question->trees)});
    return message.as<UnitFacts>().transform([&](const UnitFacts& facts) {
      const std::vector<Decision> decisions = decide(job_.source, facts, advice_);
      Frame plan = Frame::of(plan_of(decisions, origin_of(decisions, advice_)));
      yield_.facts = message.body;
      yield_.plan = plan.body;
      return plan;
    });
  }

  Step compile() {
    const Scratch scratch(state_);
    const std::string mirror = scratch.path() + "/mirror";
    const std::string output = scratch.path() + "/output";
    const std::string dependencies = scratch.path() + "/dependencies";
    Command command = job_.command.with(job_.command.options(), job_.dependency_options);
    command.arguments.insert(command.arguments.end(),
                             {job_.to_assembly ? "-S" : "-c", "-o", output});
    if (!job_.dependency_options.empty())
      command.arguments.insert(command.arguments.end(), {"-MF", dependencies});
    command.environment.push_back("TMPDIR=" + scratch.path());
    cache::Call call;
    call.working_folder = scratch.path() + "/here";
    call.roots = job_.roots;
    for (const std::string& entry : command.environment)
      call.environment.append(1, '\0').append(entry);

    clearenv();
    if (!make_folders(call.working_folder) || chdir(call.working_folder.c_str()) != 0)
      return decline("the worker has no room");
    const auto pages = job_.mirror.set_up(mirror, command);
    if (!pages) return decline(pages.error());
    const slicer::Overlay overlay(*pages);
    if (!pages->empty()) means_.overlay = &overlay;
    const auto attempt = attempt_compile(command, means_, std::bind_front(&Worker::answer, this));
    if (!attempt) return decline(attempt.error());
    const Finished& finished = attempt->finished;
    if (finished.status() != 0 || !finished.out.empty() || !finished.err.empty())
      return decline("it failed there, or printed messages", Farming::noisy_unit);
    if (reason_to_retry(*attempt)) return decline("the worker's compiler read other files");

    yield_.report = Farming::done;
    yield_.output = read_file(output).value_or("");
    yield_.dependencies = read_file(dependencies).value_or("");
    if (attempt->outcome) yield_.outcome = wire::encode(*attempt->outcome);
    if (attempt->quoted_paths) yield_.quoted_paths = wire::encode(*attempt->quoted_paths);
    yield_.wall_us = attempt->wall_us;
    unlink(output.c_str());
    unlink(dependencies.c_str());
    return list_inputs(attempt->trace->events(), mirror, call);
  }

  Step list_inputs(std::vector<cache::Event> events, const std::string& mirror,
                   const cache::Call& call) {
    if (events.empty() || yield_.output.empty()) return decline("it could not be followed there");
    std::erase_if(events, [&](const cache::Event& event) {
      return cache::lies_in(event.name, mirror) ||
             (event.act == cache::Act::loaded &&
              matches_any(kSystemLibraries, std::string(name_of(event.name))));
    });
    const auto observed = cache::observe(events, call);
    if (!observed)
      return decline(std::string(kCounters[index_of(observed.error().reason)].help),
                     Farming::unfit_unit);
    if (observed->ran_a_script ||
        std::ranges::any_of(std::views::keys(observed->written), file_exists))
      return decline("it writes other files, or runs a script", Farming::unfit_unit);
    const auto slot_file = [&](uint16_t slot) { return memory_ + "/hash-" + std::to_string(slot); };
    cache::FileHashes hashes(
        {.get = [&](uint16_t slot) { return read_file(slot_file(slot)).value_or(""); },
         .put =
             [&](uint16_t slot, const std::string& value) {
               std::ignore = replace_file(slot_file(slot), value);
             }});
    cache::Absences absences;
    cache::Inspector inspector(call, hashes, absences);
    auto inputs = cache::confirm(observed->inputs, call, inspector);
    if (!inputs) return decline(inputs.error().detail + " could not be followed there");
    yield_.inputs = std::move(*inputs);
    return {};
  }

  const Job& job_;
  const StateFolder& state_;
  // What it keeps from one job to the next.
  const std::string memory_;
  const PluginSupply supply_;
  Means means_;
  Advice advice_;
  Yield yield_;
};

Yield yield_of(const std::string& job_path) {
  const auto job = read_letter<Job>(job_path);
  if (!job || job->command.arguments.empty())
    return decline("the worker has another version of mlwrap").error();
  const Settings settings = Settings::load();
  // The user of distccd has no home.
  const auto state = StateFolder::open(settings).or_else([](const std::string&) {
    return StateFolder::open(temporary_folder() + "/mlwrap-" + std::to_string(geteuid()));
  });
  return state ? Worker(*job, settings, *state).run() : decline(state.error()).error();
}

}  // namespace

Result<> work(const std::string& job_path, const std::string& yield_path) {
  const bool at_home = !environment_value(kAtHomeVariable).empty();
  const std::string destination = absolute_path(yield_path);
  Yield yield = yield_of(job_path);
  yield.at_home = at_home;
  return write_letter(destination, yield);
}

}  // namespace mlwrap::farm
