#include "cache/harvest.h"

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "base/wire.h"
#include "cache/dependency_file.h"
#include "cache/observations.h"

namespace mlwrap::cache {
namespace {

// A program that was not traced, such as a static one, leaves a gap at one of the two ends.
bool is_complete(const Observed& observed, const Call& call, const Destinations& destinations) {
  const auto is_source = [&](const Observation& input) {
    return input.kind == InputKind::contents && input.name == call.source;
  };
  return std::ranges::any_of(observed.inputs, is_source) &&
         observed.written.contains(destinations.output);
}

// Another program may have written to the same path meanwhile.
bool is_as_left(const std::string& path, const Stamp& left) {
  const Stamp now = stamp_of(path).value_or(Stamp{});
  return std::tie(now.inode, now.size, now.modified_ns) ==
         std::tie(left.inode, left.size, left.modified_ns);
}

std::expected<Outputs, Cause> read_outputs(const Observed& observed,
                                           const Destinations& destinations) {
  Outputs outputs;
  size_t room = kMaxResultBytes;
  for (const auto& [path, left] : observed.written) {
    const bool expected = path == destinations.output || path == destinations.dependency_file;
    if (!expected && !file_exists(path)) continue;
    auto bytes = read_file(path, room);
    if (left && !is_as_left(path, *left))
      return std::unexpected(Cause{Counter::output_contested, path});
    if (!bytes) return std::unexpected(Cause{Counter::too_large, path});
    room -= bytes->size();
    if (path == destinations.output) {
      outputs.main = std::move(*bytes);
    } else if (path == destinations.dependency_file && !bytes->empty()) {
      outputs.dependencies = std::move(*bytes);
    } else {
      outputs.side_files.push_back({path, std::move(*bytes)});
    }
  }
  return outputs;
}

// An input that spells a root out, as in `#include "/w/a/x.h"`, means that checkout from any other.
void search_inputs(const Observed& observed, const Call& call, std::set<Dependence>& found) {
  for (const Observation& input : observed.inputs) {
    if (input.kind == InputKind::variable) {
      depend_on_roots_in(call.variable(input.name), call.roots, found);
    }
    const bool projects_own = !input.name.starts_with('/') || call.roots.number_of(input.name);
    if (input.kind == InputKind::contents && projects_own) {
      depend_on_roots_in(read_file(input.name).value_or(call[Circumstance::roots]), call.roots,
                         found);
    }
  }
}

// Without the compiler's word for it, __FILE__ may have stood for any input.
void depend_on_quoted_paths(const Observed& observed, const Roots& roots, Leads& leads) {
  const auto add = [&](const std::string& path) {
    if (const auto root = roots.number_of(path)) {
      leads.depends_on.insert({Circumstance::macro_paths, static_cast<uint8_t>(*root)});
    }
  };
  if (leads.quoted_paths) {
    std::ranges::for_each(*leads.quoted_paths, add);
  } else {
    std::ranges::for_each(observed.inputs, add, &Observation::name);
  }
}

// The options tell where paths are likely to end up. The outputs are searched all the same.
void find_circumstances(const Observed& observed, const Outputs& outputs, const Call& call,
                        Leads& leads) {
  using enum Circumstance;
  std::set<Dependence>& found = leads.depends_on;
  const std::string messages = outputs.out + outputs.err;
  if (!messages.empty()) found.insert({terminal});
  if (contains(messages, name_of(call[output]))) found.insert({output});
  if (observed.ran_a_script) found.insert({{folder}, {roots}, {output}, {dependency_file}});
  if (!outputs.side_files.empty()) found.insert({{output}, {dependency_file}});
  if (outputs.dependencies != move_dependencies(outputs.dependencies, call.roots, call.roots,
                                                outputs.dependency_target) &&
      !outputs.dependencies.empty()) {
    found.insert({{dependency_file}, {roots}});
  }

  std::vector<std::string_view> texts{outputs.main, messages};
  for (const SideFile& side : outputs.side_files)
    texts.insert(texts.end(), {side.path, side.bytes});
  for (const std::string_view text : texts) {
    depend_on_roots_in(text, call.roots, found);
    if (contains(text, call[folder]) || contains(text, call.working_folder)) found.insert({folder});
  }
  depend_on_quoted_paths(observed, call.roots, leads);
  if (!call.roots.folders.empty() && !found.contains({roots})) search_inputs(observed, call, found);
}

Harvest bundle(Observed observed, const Outputs& outputs, const Call& call, Leads& leads) {
  find_circumstances(observed, outputs, call, leads);
  return {.observations = std::move(observed.inputs),
          .depends_on = {leads.depends_on.begin(), leads.depends_on.end()},
          .outputs = wire::encode(outputs)};
}

}  // namespace

void depend_on_roots_in(std::string_view text, const Roots& roots, std::set<Dependence>& found) {
  for (size_t i = 0; i < roots.folders.size(); ++i) {
    if (contains(text, roots.folders[i]))
      found.insert({Circumstance::roots, static_cast<uint8_t>(i)});
  }
}

std::expected<Harvest, Cause> harvest(std::vector<Event> events, const Finished& finished,
                                      const Call& call, const Destinations& destinations,
                                      Leads leads) {
  // Clang makes the output's path absolute.
  const std::array spellings{absolute_path(destinations.output, call.working_folder),
                             absolute_path(destinations.output, call[Circumstance::folder])};
  for (Event& event : events) {
    if (is_among(spellings, event.name)) event.name = destinations.output;
  }
  auto observed = observe(events, call);
  if (!observed) return std::unexpected(observed.error());
  if (!is_complete(*observed, call, destinations)) {
    return std::unexpected(Cause{Counter::untraceable,
                                 events.empty()
                                     ? "it asked for too many files, or takes no preloaded library"
                                     : "a part of the compiler takes no preloaded library"});
  }
  // It may be a static launcher, which the tracer does not see.
  observed->inputs.push_back(
      {InputKind::contents, leads.program, stamp_of(leads.program).value_or(Stamp{})});
  auto outputs = read_outputs(*observed, destinations);
  if (!outputs) return std::unexpected(outputs.error());
  outputs->dependency_target = destinations.dependency_target;
  outputs->roots = call.roots;
  outputs->out = finished.out;
  outputs->err = finished.err;
  return bundle(std::move(*observed), *outputs, call, leads);
}

std::expected<Harvest, Cause> harvest(const std::vector<Event>& events, const Outputs& outputs,
                                      const Call& call, Leads leads) {
  return observe(events, call).transform([&](Observed observed) {
    return bundle(std::move(observed), outputs, call, leads);
  });
}

}  // namespace mlwrap::cache
