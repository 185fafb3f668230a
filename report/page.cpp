#include <boost/algorithm/string/replace.hpp>
#include <format>
#include <map>
#include <ranges>

#include "base/text.h"
#include "predictor/names.h"
#include "report/build.h"

namespace mlwrap::report {
namespace {

constexpr char kMarkup[] = {
#embed "page/page.html" suffix(, 0)
};
constexpr char kStyle[] = {
#embed "page/page.css" suffix(, 0)
};
constexpr char kScript[] = {
#embed "page/page.js" suffix(, 0)
};

// No name can then end the element that holds it.
std::string as_data(const Json& value) {
  return boost::replace_all_copy(to_line(value), "<", "\\u003c");
}

template <class Table, class Member>
Json column_of(const Table& table, Member member) {
  Json list = Json::array();
  for (const auto& row : table) list.push_back(row.*member);
  return list;
}

Json header_totals(const Build& build) {
  std::map<std::string_view, std::pair<uint64_t, uint64_t>> totals;
  for (const TimedCall& call : build.calls) {
    for (const auto& [path, us] : call.headers) {
      auto& [total_us, units] = totals[path];
      total_us += us;
      ++units;
    }
  }
  Json list = Json::array();
  for (const auto& [path, total] : totals) list.push_back({path, total.first, total.second});
  return list;
}

// A large build has a million functions, so they are columns, and their modes are numbered.
Json functions_of(const TimedCall& call,
                  std::map<std::tuple<std::string_view, Reason, GuardSet>, size_t>& kinds) {
  Json::array_t flat;
  flat.reserve(3 * call.functions.size());
  for (const auto& [symbol, mode, reason, guards, us] : call.functions) {
    flat.emplace_back(display_name(symbol));
    flat.emplace_back(kinds.try_emplace({mode, reason, guards}, kinds.size()).first->second);
    flat.emplace_back(us);
  }
  return flat;
}

}  // namespace

std::string page_for(const Build& build, const Json& models) {
  const uint64_t start_us = build.calls.front().start_us;
  std::map<std::tuple<std::string_view, Reason, GuardSet>, size_t> kinds;
  std::string units;
  for (const auto& [call, lane] : std::views::zip(build.calls, build.lanes)) {
    const std::string_view miss = call.miss ? kCounters[index_of(call.miss.reason)].help : "";
    units += units.empty() ? '[' : ',';
    units += as_data(
        Json::array({call.source, call.output, call.start_us - start_us, lane, call.fate, miss,
                     call.miss.detail, call.part_us, call.saved_us, functions_of(call, kinds)}));
  }
  Json modes = Json::array();
  for (const auto& [kind, number] : kinds) {
    const auto& [mode, reason, guards] = kind;
    modes[number] = {mode, kReasons[index_of(reason)].help, guard_names(guards)};
  }
  const Json about{{"root", build.root()},
                   {"started", local_time(start_us)},
                   {"fates", column_of(kFates, &LabelRow<Fate>::name)},
                   {"parts", column_of(kParts, &LabelRow<Part>::name)},
                   {"modes", std::move(modes)},
                   {"headers", header_totals(build)},
                   {"models", models}};
  return std::format(kMarkup, kStyle, as_data(about), units, kScript);
}

}  // namespace mlwrap::report
