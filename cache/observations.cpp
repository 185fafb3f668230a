#include "cache/observations.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>
#include <unordered_set>

#include "base/files.h"
#include "base/installation.h"
#include "base/text.h"

namespace mlwrap::cache {
namespace {

// The C library and the loader read these where the tracer cannot see it.
constexpr std::array kAlwaysConsulted{"LANG",        "LANGUAGE",        "LC_ALL",    "LC_CTYPE",
                                      "LC_MESSAGES", "LD_LIBRARY_PATH", "LD_PRELOAD"};

// These differ between builds, and either have no effect or have one that is followed otherwise:
// in the programs that are found, the working folder, or the terminal.
constexpr std::array<std::string_view, 12> kHarmlessVariables{
    "FAKEROOTKEY", "COLORTERM", "COLUMNS", "HOME", "MAKEFLAGS", "PATH",
    "PWD",         "TEMP",      "TERM",    "TMP",  "TMPDIR",    kTraceVariable};

// Seeds for names, the terminal of a shell, and what -march=native asks, which is in the key.
constexpr std::array<std::string_view, 7> kHarmlessFiles{
    "/dev/null",     "/dev/urandom",   "/dev/tty",     ".",
    "/proc/cpuinfo", "/proc/self/exe", "/proc/self/fd"};

// Shells make these up.
constexpr std::array<std::string_view, 5> kClockVariables{"EPOCHREALTIME", "EPOCHSECONDS", "RANDOM",
                                                          "SECONDS", "SRANDOM"};

constexpr const char* kSystemPreloads = "/etc/ld.so.preload";

constexpr size_t kLargestScript = size_t{1} << 20;

// What these hold differs from one process to the next.
bool is_virtual(std::string_view path) {
  return lies_in(path, "/proc") || lies_in(path, "/sys") ||
         (lies_in(path, "/dev") && !lies_in(path, "/dev/shm"));
}

class Observer {
 public:
  explicit Observer(const Call& call) : call_(call) {}

  std::expected<Observed, Cause> run(const std::vector<Event>& events) {
    for (const Event& event : events) {
      if (event.act == Act::wrote) outputs_.insert(event.name);
    }
    observed_.inputs.reserve(events.size());
    places_.reserve(events.size());
    add(InputKind::presence, ".",
        {.mode = S_IFDIR});  // It may be a searched folder by another name.
    add(InputKind::presence, kSystemPreloads, stamp_of(kSystemPreloads).value_or(Stamp{}));
    for (const char* name : kAlwaysConsulted) add(InputKind::variable, name);
    for (const Event& event : events) {
      if (const Cause cause = take(event)) return std::unexpected(cause);
    }
    return std::move(observed_);
  }

 private:
  Cause take(const Event& event) {
    const std::string_view name = event.name;
    if (event.act == Act::told_time) return {Counter::uses_clock};
    if (event.act == Act::consulted) {
      if (!is_among(kHarmlessVariables, name)) add(InputKind::variable, name);
      return {};
    }
    if (is_among(kHarmlessFiles, name) || is_own_library(name)) return {};
    if (is_routine_check(event)) return {};
    // That is how Clang asks for the real path of a file that it has just opened.
    if (event.act == Act::followed && name.starts_with("/proc/self/fd/")) {
      if (last_read_.starts_with('/')) add(InputKind::shortcut, last_read_);
      return {};
    }
    last_read_ = event.act == Act::read ? name : "";
    if (event.act == Act::strayed || is_virtual(name))
      return {Counter::untraceable, std::string(name)};
    if (outputs_.contains(name)) return take_on_output(event);
    switch (event.act) {
      case Act::unsettled:
        return {Counter::input_unstable, std::string(name)};
      case Act::searched:
        add(InputKind::program, name);
        return {};
      case Act::resolved:
        add(InputKind::shortcut, name);
        // GCC may go on to read it by its real path, which the link may no longer lead to.
        if (event.stamp.regular()) add(InputKind::contents, name, event.stamp);
        return {};
      case Act::listed:
        add(InputKind::listing, name, event.stamp);
        return {};
      case Act::followed:
        add(InputKind::link, name);
        return {};
      case Act::removed:
        if (event.stamp.mode != 0) return {Counter::untraceable, std::string(name)};
        [[fallthrough]];
      case Act::found:
      case Act::missed:
        add(InputKind::presence, name, event.stamp);
        return {};
      default:
        if (!event.stamp.regular()) return {Counter::untraceable, std::string(name)};
        add(InputKind::contents, name, event.stamp);
        if (event.act == Act::loaded) add_rivals_of_library(name);
        return event.act == Act::interpreted ? add_variables_of_script(std::string(name)) : Cause{};
    }
  }

  // A compiler looks at the working and temporary folders in any case. That says nothing of the
  // result, unless an option names them too.
  [[nodiscard]] bool is_routine_check(const Event& event) const {
    const auto is_it = [&](std::string_view entry) {
      return !entry.empty() && entry.substr(1) == event.name;
    };
    const auto names_it = [&](const std::string& word) {
      return !contains(word, "=") && call_.roots.concrete(word).ends_with(event.name);
    };
    return (event.act == Act::found || event.act == Act::missed) &&
           std::ranges::any_of(routine_folders_, is_it) &&
           std::ranges::none_of(call_.words, names_it);
  }

  Cause take_on_output(const Event& event) {
    const std::string path(event.name);
    const bool reads = event.act == Act::read || event.act == Act::interpreted;
    if ((reads && !observed_.written.contains(path)) ||
        (event.act == Act::wrote && !event.stamp.regular())) {
      return {Counter::untraceable, path};
    }
    if (event.act == Act::wrote) observed_.written[path].reset();
    if (event.act == Act::finished) observed_.written[path] = event.stamp;
    return {};
  }

  // The loader searches before the tracer is there to see it.
  void add_rivals_of_library(std::string_view library) {
    add(InputKind::library_search, library);
    const std::string_view folders = call_.variable("LD_LIBRARY_PATH");
    if (folders.size() <= 1) return;
    for (const std::string& rival : places_on(folders.substr(1), name_of(library))) {
      add(InputKind::presence, rival, stamp_of(rival).value_or(Stamp{}));
    }
  }

  // An interpreter copies the whole environment, so any word of the script may name a variable.
  Cause add_variables_of_script(const std::string& path) {
    observed_.ran_a_script = true;
    add(InputKind::variable, "PATH");
    const std::string text = read_file(path, kLargestScript).value_or("");
    const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    for (auto end = text.begin(); end != text.end();) {
      const auto start = std::find_if(end, text.end(), in_word);
      end = std::find_if_not(start, text.end(), in_word);
      const std::string word(start, end);
      const bool expanded = start != text.begin() && (start[-1] == '$' || start[-1] == '{');
      if (is_among(kClockVariables, word)) return {Counter::uses_clock, path};
      if (word != "_" && (expanded || word != lower_case(word))) add(InputKind::variable, word);
    }
    return {};
  }

  // A file that was seen in two states is listed twice, and one of them will not check out.
  void add(InputKind kind, std::string_view name, Stamp stamp = {}) {
    if (kind == InputKind::presence) stamp = {.mode = stamp.mode & S_IFMT};
    std::vector<Observation>& inputs = observed_.inputs;
    const auto [last, fresh] =
        places_.try_emplace(std::hash<std::string_view>()(name) + index_of(kind));
    if (!fresh && Observation::fields(inputs[last->second]) == std::tie(kind, name, stamp)) return;
    last->second = inputs.size();
    inputs.push_back({kind, std::string(name), stamp});
  }

  const Call& call_;
  const std::array<std::string_view, 4> routine_folders_{
      call_.variable("PWD"), call_.variable("TMPDIR"), call_.variable("TMP"),
      call_.variable("TEMP")};
  Observed observed_;
  std::string_view last_read_;
  // All that is written at any time in the compile.
  std::unordered_set<std::string_view> outputs_;
  // The last input with each hash. A collision only lists an input again.
  std::unordered_map<size_t, size_t> places_;
};

}  // namespace

std::expected<Observed, Cause> observe(const std::vector<Event>& events, const Call& call) {
  return Observer(call).run(events);
}

}  // namespace mlwrap::cache
