#include "wrapper/commands/self_description.h"

#include <format>
#include <ranges>

#include "base/installation.h"
#include "base/settings.h"
#include "base/text.h"

namespace mlwrap {
namespace {

constexpr const char* kOpening = R"(.SH NAME
mlwrap \- compiler wrapper and cache that also makes the misses fast
.SH SYNOPSIS
.B mlwrap
.I compiler arguments
.br
.B mlwrap run \-\-
.I build
.br
.B mlwrap
.I command options
.SH DESCRIPTION
For each compile, mlwrap restores a stored result, or else runs the compiler on only the
declarations that the unit uses, and with only the passes that each function needs.
Under a name that does not start with mlwrap, it stands in for the next compiler of that name on PATH.
It does not speed up links.
)";

constexpr const char* kClosing = R"(.SH EXIT STATUS
A command exits with 0, with 1 on failure, or with 2 on wrong usage.
A compiler call exits as the compiler does, and
.B run
as the build does.
.SH SEE ALSO
The whole manual is
.I share/doc/mlwrap/docs/manual.md
in the installation.
)";

std::string as_roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) escaped += c == '-' ? "\\-" : (c == '\\' ? "\\e" : std::string(1, c));
  return escaped;
}

std::string entry_for(std::string_view term, std::string_view meaning) {
  return std::format(".TP\n\\fB{}\\fR\n{}\n", as_roff(term), as_roff(meaning));
}

std::vector<const CLI::App*> visible_commands(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

std::vector<const CLI::Option*> visible_options(const CLI::App& app) {
  return app.get_options([](const CLI::Option* option) { return !option->get_group().empty(); });
}

std::string options_of(const CLI::App& app) {
  std::string text;
  for (const CLI::Option* option : visible_options(app)) {
    if (option == app.get_help_ptr()) continue;
    const bool takes_a_value = option->nonpositional() && option->get_items_expected_max() > 0;
    const std::string& usual = option->get_default_str();
    text +=
        entry_for(option->get_name(true, true) + (takes_a_value ? " VALUE" : ""),
                  option->get_description() + (usual.empty() ? "" : " (default: " + usual + ")"));
  }
  return text;
}

std::string sections_for(const CLI::App& app, const std::string& path) {
  std::string text;
  for (const CLI::App* command : visible_commands(app)) {
    const std::string name = path + " " + command->get_name();
    text += std::format(".SS \"{}\"\n{}.\n", name, as_roff(command->get_description()));
    if (const std::string footer = command->get_footer(); !footer.empty())
      text += as_roff(footer) + "\n";
    text += options_of(*command) + sections_for(*command, name);
  }
  return text;
}

}  // namespace

std::string man_page_for(const CLI::App& app) {
  std::string text =
      std::format(".TH MLWRAP 1 \"\" \"mlwrap {}\"\n{}.SH OPTIONS\n{}.SH COMMANDS\n{}", kVersion,
                  kOpening, options_of(app), sections_for(app, "mlwrap"));
  text += ".SH ENVIRONMENT\nEach can also be saved, as in \\fBmlwrap config policy=fast\\fR.\n";
  for (const SettingRow& row : kSettings) {
    text +=
        entry_for("MLWRAP_" + upper_case(row.name),
                  std::string(row.help) +
                      (row.fallback.empty() ? "" : std::format(" (default: {})", row.fallback)));
  }
  return text + kClosing;
}

Arguments completions_for(const CLI::App& app, const Arguments& words) {
  if (words.empty()) return {};
  const CLI::App* command = &app;
  for (const std::string& word : words | std::views::take(words.size() - 1)) {
    const auto named =
        command->get_subcommands([&](const CLI::App* one) { return one->get_name() == word; });
    if (word == "--" || (named.empty() && command == &app)) return {};
    if (!named.empty()) command = named.front();
  }
  Arguments found;
  const auto offer = [&](std::string_view word) {
    if (word.starts_with(words.back())) found.emplace_back(word);
  };
  if (words.back().starts_with('-')) {
    for (const CLI::Option* option : visible_options(*command)) {
      for (const std::string& name : option->get_lnames()) offer("--" + name);
    }
    return found;
  }
  for (const CLI::App* next : visible_commands(*command)) offer(next->get_name());
  if (command->get_name() == "config") {
    for (const SettingRow& row : kSettings) offer(row.name);
  }
  return found;
}

}  // namespace mlwrap
