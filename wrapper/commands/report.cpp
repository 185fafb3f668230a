#include <format>

#include "base/text.h"
#include "predictor/model_store.h"
#include "report/build.h"
#include "wrapper/commands/commands.h"

namespace mlwrap::commands {
namespace {

struct UnitRow {
  std::string_view name;
  double seconds;
};

constexpr std::array kTimeUnits{UnitRow{"s", 1}, UnitRow{"m", 60}, UnitRow{"min", 60},
                                UnitRow{"h", 3600}, UnitRow{"d", 86400}};

Result<uint64_t> time_before(const std::string& age) {
  const std::string text = lower_case(trimmed(age));
  const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto amount = parse_number<double>(text.substr(0, digits));
  const UnitRow* unit = find_row(kTimeUnits, trimmed(text.substr(digits)));
  if (!amount || unit == nullptr)
    return failure(mlwrap::quoted(age) + " is not a time such as 90s, 15m, 2h or 7d");
  return static_cast<uint64_t>(
      std::max(0.0, static_cast<double>(unix_us()) - (*amount * unit->seconds * 1e6)));
}

}  // namespace

Result<> write_report(const Context& context, const ReportOptions& options,
                      std::optional<uint64_t> start_us) {
  // By its answer, the daemon has written what came before.
  DaemonClient(context.folder, std::nullopt).ask<protocol::Status>(protocol::AskStatus{});
  prefer_huge_pages();
  const report::Timeline timeline(context.folder);
  const auto build =
      start_us ? report::Build::since(timeline, *start_us) : report::Build::last(timeline);
  if (build.calls.empty()) return failure("there is no compile to report on");
  const auto save = [&](const std::string& path, const std::string& text) {
    return replace_file(path, text).transform([&] {
      complain(std::format("{}: a report on {} units", path, build.calls.size()));
    });
  };
  const auto traced =
      options.trace.empty() ? Result<>() : save(options.trace, report::chrome_trace_for(build));
  if (!traced || (options.page.empty() && !options.trace.empty())) return traced;
  return ModelStore::read(context.folder.path()).and_then([&](const ModelStore& store) {
    return save(options.page.empty() ? "mlwrap-report.html" : options.page,
                report::page_for(build, describe_models(store)));
  });
}

Result<> make_report(const ReportOptions& options) {
  std::optional<uint64_t> start_us;
  if (options.all) start_us = 0;
  if (!options.since.empty()) {
    const auto time = time_before(options.since);
    if (!time) return failure("--since: " + time.error());
    start_us = *time;
  }
  return Context::open().and_then(
      [&](const Context& context) { return write_report(context, options, start_us); });
}

}  // namespace mlwrap::commands
