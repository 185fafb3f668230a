#include "wrapper/xl_job.h"

#include <unordered_set>

#include "base/text.h"
#include "cache/dependency_file.h"

namespace mlwrap {
namespace {

constexpr const char* kPragmasFile = "/levels.h";
constexpr size_t kLongestUnit = size_t{256} << 20;

}  // namespace

const Finished& XlJob::preprocessed(size_t trace_bytes) {
  if (preprocessed_) return *preprocessed_;
  Command command = command_.with({"-E"});
  for (const gcc::Argument& argument : compile_.arguments) {
    if (!gcc::concerns_outputs(argument.effect)) command.arguments.append_range(argument.words);
  }
  if (trace_bytes > 0) preprocessing_.emplace(trace_bytes).attach(command);
  return preprocessed_.emplace(
      run(command, {.most_bytes = kLongestUnit}).value_or(Finished{-1, "", ""}));
}

std::optional<xl::Levels> XlJob::choose_levels(const Means& means, DaemonClient& daemon,
                                               bool& lost_daemon) {
  const auto asked = xl::Optimisation::asked_by(compile_);
  if (!asked) return std::nullopt;
  const Finished& text = preprocessed(means.trace_bytes);
  if (text.wait_status != 0) return std::nullopt;
  const std::string_view name = name_of(command_.program);
  const bool is_cxx = compile_.language == gcc::Language::cxx || name.contains("xlC") ||
                      name.contains("++") ||
                      std::ranges::contains(compile_.arguments, "-+", &gcc::Argument::name);
  const auto survey = xl::Survey::of(text.out, compile_.source, is_cxx, asked->level);
  if (!survey || survey->guards.empty()) return std::nullopt;
  const auto plan = daemon.ask<UnitPlan>(survey->facts);
  lost_daemon = !plan || plan->functions.size() != survey->guards.size();
  if (lost_daemon) return std::nullopt;
  return xl::Levels::choose(*survey, *plan, *asked, !hmod_option_.empty());
}

// Ours come last, where no -qnoinclude or -qhot of the user's undoes them.
Result<Command> XlJob::command_with(const xl::Levels& levels) {
  Command command = command_;
  command.arguments.append_range(levels.options);
  if (levels.pragmas.empty() && !levels.modes) return command;
  const std::string parent = real_path(temporary_folder());
  const std::string& folder =
      folder_.emplace(cache::needs_no_quoting(parent) ? parent : real_path("/tmp")).path();
  if (levels.modes) {
    if (auto written = levels.modes->write(folder); !written) return failure(written.error());
    command.arguments.push_back(hmod_option_);
    (hmod_option_.ends_with('=') ? command.arguments.back() : command.arguments.emplace_back()) +=
        folder;
  }
  if (levels.pragmas.empty()) return command;
  command.arguments.push_back("-qinclude=" + folder + kPragmasFile);
  return replace_file(folder + kPragmasFile, levels.pragmas).transform([&] { return command; });
}

// XL names the file after the object, with .u on AIX and .d on Linux. -MF names it, or its folder.
Result<> XlJob::clean_dependency_files() {
  Arguments candidates;
  Arguments places{parent_of(compile_.output), "."};
  for (const gcc::Argument& argument : compile_.arguments) {
    if (argument.effect == gcc::Effect::dependency_file)
      places.push_back(candidates.emplace_back(argument.value));
  }
  for (const std::string& place : places) {
    for (const std::string& named : {compile_.output, compile_.source}) {
      for (const char* suffix : {".d", ".u"})
        candidates.push_back(place + "/" + with_suffix(name_of(named), suffix));
    }
  }
  const std::string header = folder_->path() + kPragmasFile;
  for (const std::string& path : candidates) {
    const std::string text = gcc::is_special(path) ? "" : read_file(path).value_or("");
    if (!contains(text, header)) continue;
    cleaned_.push_back(path);
    if (auto written = replace_file(real_path(path), cache::without_dependency(text, header));
        !written)
      return written;
  }
  return {};
}

Result<Attempt> XlJob::attempt(const Means& means, DaemonClient& daemon) {
  bool lost_daemon = false;
  auto levels = choose_levels(means, daemon, lost_daemon);
  auto made = (levels ? command_with(*levels) : command_).and_then([&](Command command) {
    const BeforeDying tidy([&] {
      if (folder_) std::ignore = clean_dependency_files();
    });
    return attempt_compile(std::move(command), means, daemon.relay());
  });
  if (!made) return made;
  made->lost_daemon = lost_daemon;
  if (!levels) return made;
  made->outcome = std::move(levels->outcome);
  // Nothing tells which part of XL printed a message.
  made->printed_before_plan = 0;
  if (folder_ && !clean_dependency_files()) return failure("the dependency file");
  return made;
}

void XlJob::sift(std::vector<cache::Event>& events) {
  using cache::Act;
  // XL stamps every object with the time, so that it reads the clock says nothing.
  const bool timeless = std::ranges::contains(events, Act::told_time, &cache::Event::act) &&
                        preprocessed(0).wait_status == 0 &&
                        !xl::shows_the_clock(preprocessed(0).out);
  std::erase_if(events, [&](const cache::Event& event) {
    const auto is_it = [&](const std::string& path) {
      return same_file(path, std::string(event.name));
    };
    return (timeless && event.act == Act::told_time) ||
           (folder_ && cache::lies_in(event.name, folder_->path())) ||
           (event.act == Act::finished && std::ranges::any_of(cleaned_, is_it));
  });
  if (!preprocessing_) return;
  // A file that has changed since the levels were chosen is then listed in both states.
  std::unordered_set<std::string_view> read;
  for (const cache::Event& event : events) {
    if (event.act == Act::read) read.insert(event.name);
  }
  for (const cache::Event& event : preprocessing_->events()) {
    if ((event.act == Act::read || event.act == Act::unsettled) && read.contains(event.name))
      events.push_back(event);
  }
}

}  // namespace mlwrap
