#include "wrapper/prefix_job.h"

#include <csignal>
#include <format>

#include "base/digest.h"
#include "base/process_lock.h"
#include "base/text.h"
#include "cache/dependency_file.h"
#include "cache/layout.h"
#include "cache/restore.h"
#include "integrations/gcc/farming.h"
#include "wrapper/mirror/mirror.h"

namespace mlwrap {
namespace {

using cache::Act;

// Earlier ones forget what `#pragma GCC diagnostic` has said in a precompiled header.
constexpr std::string_view kVersionCheck =
    "#if __GNUC__ < 15\n#include <mlwrap-needs-gcc-15>\n#endif\n";
// GCC reads this in place of a precompiled header that it will not load.
constexpr std::string_view kIgnored = "mlwrap-prefix-was-ignored";
// Of the time in which the front end reads headers, this much is spent on templates that the unit
// instantiates, and on listing its dependencies again.
constexpr float kUnsavedShare = 0.25;

bool is_read_by_parser(const cache::Event& event) {
  return event.by_front_end && event.act == Act::read && !cache::is_front_end(name_of(event.name));
}

}  // namespace

Result<> PrefixJob::prepare(const Means& means, const std::string& setting) {
  if (setting == "never" || call_.begin.policy == Policy::exact)
    return failure("the settings forbid it");
  if (means.plugin.empty() || means.trace_bytes < kTraceBytes)
    return failure("it needs the plugin, the cache, and no limit on memory");
  auto options = gcc::prefix_options(call_.compile);
  auto for_dependencies = gcc::dependency_options(call_.compile, call_.destinations);
  if (!options || !for_dependencies)
    return failure(options.error_or(for_dependencies.error_or("")));
  options_ = std::move(*options);
  dependency_options_ = std::move(*for_dependencies);
  source_stamp_ = stamp_of(call_.compile.source).value_or(Stamp{});
  if (!source_stamp_.settles_soon()) return failure("the source has only just changed");
  source_ = read_file(call_.compile.source).value_or("");

  cuts_ = gcc::leading_includes(source_);
  if (cuts_.empty()) return failure("it does not start with an #include");
  return {};
}

// The paths are not abstracted, since a precompiled header holds them.
std::vector<std::string> PrefixJob::keys() const {
  const cache::Call& call = call_.begin.call;
  Arguments words = options_.family;
  std::ranges::copy_if(call.words, std::back_inserter(words),
                       [](const std::string& word) { return contains(word, "=native"); });
  std::string key = wire::encode(
      call.compiler, call.words[0], words, call.working_folder, call[cache::Circumstance::folder],
      call.roots, is_among(dependency_options_, "-MD"), is_among(dependency_options_, "-MMD"));
  std::vector<std::string> keys;
  keys.reserve(cuts_.size());
  for (const gcc::Cut& cut : cuts_) {
    key = keys.emplace_back(digest_of(
        wire::encode(key, cut.directives, cut.looks_beside ? parent_of(call.source) : "")));
  }
  return keys;
}

// The compiler finds the text at the path, and so looks for headers beside that.
Result<Attempt> PrefixJob::run_with(const std::string& path, std::string text,
                                    const Arguments& options, const Means& means) {
  Command command = call_.command.with(options_.common, options);
  command.arguments.push_back(path);
  const std::string dependencies = scratch_->path() + "/dependencies";
  remove_tree(dependencies);
  if (!dependency_options_.empty()) {
    command.arguments.append_range(dependency_options_);
    command.arguments.insert(command.arguments.end(), {"-MF", dependencies});
  }
  const Mirror mirror{{{.modified_ns = source_stamp_.modified_ns, .text = std::move(text)}},
                      {{path, 0}}};
  return mirror.set_up(std::format("{}/{}", scratch_->path(), ++runs_), command)
      .and_then([&](auto&&) { return attempt_compile(command, means, call_.daemon.relay()); });
}

void PrefixJob::drop_own(std::vector<cache::Event>& events) const {
  std::erase_if(events, [&](const cache::Event& event) {
    return cache::lies_in(event.name, scratch_->path()) || contains(event.name, gcc::kPrefixName);
  });
}

std::string PrefixJob::objection_to(const Attempt& made,
                                    const std::vector<cache::Event>& events) const {
  if (contains(made.finished.err, "mlwrap-needs-gcc-15")) return "that needs GCC 15 or later";
  if (made.finished.status() != 0 || !made.finished.err.empty() || !made.outcome)
    return "they have messages, or cannot stand alone";
  if (!made.remarks.against_prefix.empty()) return made.remarks.against_prefix;
  for (const cache::Event& event : events) {
    if (event.name.ends_with(".gch") && event.act != Act::missed)
      return "the project has its own precompiled header";
    if (!is_read_by_parser(event)) continue;
    const std::string path(event.name);
    if (event.stamp == source_stamp_) return "they include the source";
    if (gcc::has_unkept_pragma(read_file(path).value_or("")))
      return path + " has a pragma that would be lost";
  }
  return "";
}

// Where a plain compile would look for a precompiled header, which GCC does not while it makes one.
Arguments PrefixJob::projects_own(const std::vector<cache::Event>& events) const {
  Arguments paths;
  for (const cache::Event& event : events) {
    const auto names_it = [&](const std::string& word) {
      return word.ends_with(name_of(event.name));
    };
    if (event.by_front_end && (event.act == Act::read || event.act == Act::missed) &&
        (event.name.ends_with(cuts_[0].header) ||
         std::ranges::any_of(options_.forced_includes, names_it)))
      paths.push_back(std::string(event.name) + ".gch");
  }
  return paths;
}

void PrefixJob::make(const Means& means) {
  const std::string& source = call_.compile.source;
  const std::string text =
      gcc::as_header(std::span(cuts_).first(advice_.to_make)).append(kVersionCheck);
  protocol::KeepPrefix made{.length = advice_.to_make, .path = scratch_->path() + "/made"};
  Arguments options = options_.forced_includes;
  options.insert(options.end(), {"-o", made.path, "-x", "c++-header"});
  const std::string beside = source.substr(0, source.size() - name_of(source).size());
  const auto attempt = run_with(beside + std::string(gcc::kPrefixName), text, options, means);
  if (!attempt) return;
  std::vector<cache::Event> events = attempt->trace->events();
  drop_own(events);
  const Arguments rivals = projects_own(events);
  for (const std::string& path : rivals) {
    const Stamp stamp = stamp_of(path).value_or(Stamp{});
    events.push_back({stamp.mode != 0 ? Act::found : Act::missed, path, stamp});
  }
  made.prefix.refusal = objection_to(*attempt, events);
  auto harvest =
      cache::harvest(events, cache::Outputs{}, call_.begin.call,
                     {.program = {}, .depends_on = {}, .quoted_paths = attempt->quoted_paths});
  if (events.empty() || !harvest) {
    made.prefix.refusal = "their inputs cannot be followed, or they use the clock";
  } else {
    made.observations = std::move(harvest->observations);
    made.prefix.depends_on = std::move(harvest->depends_on);
  }
  made.prefix.dependencies =
      cache::Rule::parse(read_file(scratch_->path() + "/dependencies").value_or("")).names;
  made.prefix.making_us = attempt->wall_us;
  keep(made);
  made_ = advice_.ready == made.length;
  if (made_) call_.counters.add(Counter::precompiles);
  call_.counters.add(Counter::compile_us, attempt->wall_us);
}

void PrefixJob::keep(const protocol::KeepPrefix& made) {
  advice_ = call_.daemon.ask<protocol::PrefixAdvice>(made).value_or(protocol::PrefixAdvice{});
}

// GCC lists a header again for each way in which it is reached, so if the unit includes more, only
// its preprocessor can tell the whole list.
bool PrefixJob::write_dependencies() {
  const std::string draft = scratch_->path() + "/dependencies";
  auto text = read_file(draft);
  if (!text) return true;
  cache::Rule rule = cache::Rule::parse(*text);
  const Arguments& known = advice_.prefix.dependencies;
  std::erase_if(rule.names, [](const std::string& name) {
    return contains(name, gcc::kPrefixName) || name.ends_with("/stdc-predef.h");
  });
  if (rule.names.size() == 1 && !known.empty()) {
    rule.names.insert(rule.names.end(), known.begin() + 1, known.end());
    rule.phony_targets = is_among(dependency_options_, "-MP");
    text = rule.text();
  } else {
    Command listing = call_.command.with(options_.common, options_.forced_includes);
    listing.arguments.append_range(dependency_options_);
    listing.arguments.insert(listing.arguments.end(),
                             {is_among(dependency_options_, "-MD") ? "-M" : "-MM", "-MF", draft,
                              "-x", "c++", call_.compile.source});
    const auto finished = run(listing);
    text = finished && finished->status() == 0 ? read_file(draft) : failure("");
  }
  const std::string& path = call_.destinations.dependency_file;
  if (!text || !cache::write_as_compiler(path, *text)) return false;
  dependencies_written_ = stamp_of(path);
  return true;
}

// Learns what is precompiled, and makes what the daemon asks for.
void PrefixJob::consult(const Means& means, const std::string& setting) {
  if (const auto ready = prepare(means, setting); !ready) {
    advice_.note = ready.error();
    return;
  }
  advice_ = call_.daemon
                .ask<protocol::PrefixAdvice>(protocol::AskAboutPrefix{keys(), setting == "always"})
                .value_or(protocol::PrefixAdvice{});
  if (advice_.to_make > 0 || advice_.ready > 0) scratch_.emplace(call_.folder);
  if (advice_.to_make > 0) make(means);
}

// The process keeps the caller's environment, limits and sandbox, but none of its descriptors.
void PrefixJob::make_later(const Means& means) const {
  if (!advice_.make_later) return;
  detach([&] {
    const auto folder = StateFolder::open(call_.folder.path());
    if (!folder) return;
    DaemonClient daemon(*folder, std::nullopt);
    const auto turn = daemon.ask<protocol::Turn>(protocol::AwaitLull{call_.begin, keys().back()});
    if (!turn || !turn->granted) return;
    signal(SIGTERM, SIG_DFL);
    const auto lock = take_lock(folder->short_path(StateFolder::kPrecompiler));
    if (!lock) return;
    yield_to_all(true);
    Counters counters(*folder);
    PrefixJob(
        {call_.command, call_.compile, call_.begin, call_.destinations, *folder, daemon, counters})
        .consult(means, "always");
  });
}

std::optional<Attempt> PrefixJob::attempt(const Means& means, const std::string& setting) {
  consult(means, setting);
  if (advice_.ready == 0) return std::nullopt;

  const std::string header = scratch_->path() + "/" + std::string(gcc::kPrefixName);
  const std::string file =
      cache::entry_path(call_.folder.path() + "/" + StateFolder::kEntries, advice_.file);
  if (!replace_file(header, std::format("#include <{}>\n", kIgnored)) ||
      symlink(file.c_str(), (header + ".gch").c_str()) != 0)
    return std::nullopt;
  const gcc::Compile& compile = call_.compile;
  auto attempt = run_with(
      compile.source, gcc::without(source_, std::span(cuts_).first(advice_.ready)),
      {"-include", header, compile.to_assembly ? "-S" : "-c", "-o", compile.output, "-x", "c++"},
      means);
  if (!attempt) return std::nullopt;
  if (contains(attempt->finished.err, kIgnored)) {
    call_.counters.add(Counter::precompiles_ignored);
    if (file_exists(file))
      keep({.length = advice_.ready, .prefix = {.refusal = "GCC would not load them"}});
    return std::nullopt;
  }
  attempt->precompiled = true;
  attempt->doubts_prefix = attempt->finished.status() != 0 ||
                           !attempt->remarks.against_prefix.empty() ||
                           gcc::tells_of_includes(attempt->finished.err) || !write_dependencies();
  return std::move(*attempt);
}

void PrefixJob::amend(std::vector<cache::Event>& events, cache::Leads& leads) const {
  drop_own(events);
  events.push_back({Act::read, call_.compile.source, source_stamp_});
  if (dependencies_written_) {
    for (const Act act : {Act::wrote, Act::finished})
      events.push_back({act, call_.destinations.dependency_file, *dependencies_written_});
  }
  leads.depends_on.insert_range(advice_.prefix.depends_on);
}

// A run of includes ends where the parser first reads the header that the next directive names.
// If it was read before, it adds nothing.
std::vector<float> PrefixJob::shares(const Attempt& result) const {
  std::vector<cache::Event> reads =
      result.trace ? result.trace->events() : std::vector<cache::Event>();
  std::erase_if(reads, [](const cache::Event& event) {
    return !is_read_by_parser(event) || event.name.ends_with(".gch");
  });
  std::vector<float> bytes_before{0};
  for (const cache::Event& event : reads)
    bytes_before.push_back(bytes_before.back() + static_cast<float>(event.stamp.size));
  std::vector<float> shares(cuts_.size());
  size_t end = reads.size();
  for (size_t i = cuts_.size(); i-- > 0;) {
    const float bytes = bytes_before[end] - static_cast<float>(source_.size());
    shares[i] = (1 - kUnsavedShare) * std::max(bytes, 0.0F) / (bytes_before.back() + 1);
    const std::string name = "/" + cuts_[i].header;
    const auto first = std::ranges::find_if(reads, [&](const cache::Event& event) {
      return event.name.ends_with(name) || event.name == cuts_[i].header;
    });
    end = std::min<size_t>(end, first - reads.begin());
  }
  return shares;
}

protocol::PrefixReport PrefixJob::report(const Attempt* result) const {
  protocol::PrefixReport report;
  report.used = result != nullptr && result->precompiled;
  report.spoiled = result == nullptr || result->finished.status() != 0 ||
                   !result->remarks.against_prefix.empty() ||
                   gcc::tells_of_includes(result->finished.err) ||
                   (advice_.ready > 0 && !report.used);

  if (result != nullptr && result->finished.status() == 0) report.shares = shares(*result);
  if (report.used) {
    report.note = std::format("the first {} of {} were {}", advice_.ready, cuts_.size(),
                              made_ ? "precompiled now" : "loaded precompiled");
  } else {
    report.note = "not precompiled, as " +
                  (advice_.ready > 0 ? "a compile with them could not be trusted" : advice_.note);
  }
  return report;
}

}  // namespace mlwrap
