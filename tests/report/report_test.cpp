#include <random>

#include "report/build.h"
#include "tests/support/projects.h"

namespace mlwrap {
namespace {

class ReportTest : public ProjectSandbox {
 protected:
  // Runs tests/report/browse.py on a page. Gives what the browser showed.
  Json browse(const std::string& page, const std::string& filter) {
    return Json::parse(
        ok("/usr/bin/python3 $SOURCE/tests/report/browse.py " + page + " " + filter));
  }

  static report::TimedCall call_at(uint64_t start_us, uint64_t us, const std::string& name) {
    report::TimedCall call;
    call.start_us = start_us;
    call.source = call.output = "/project/" + name;
    call.part_us[0] = us;
    return call;
  }
};

TEST_F(ReportTest, PageShowsTheBuildInABrowserAndNamesStayText) {
  const std::string odd = "<img src=x onerror=alert(1)>&amp;{}\xff.c";
  write("<script>/" + odd,
        "#include <stdio.h>\nvoid f(void) __asm__(\"\\\"</script><b>\\\"\"); void f(void) { "
        "puts(\"\"); }");
  ok("mlwrap run -- make; echo >>a.c; echo 'int more;' >>a.c; rm main.o; mlwrap run -- sh -c "
     "'make; gcc -O2 -c \"<script>\"/*.c'; mlwrap report");
  const Json shown = browse("mlwrap-report.html", "a.c");
  EXPECT_EQ(shown["errors"], Json::array());
  EXPECT_EQ(shown["foreign_elements"], 0);
  EXPECT_GT(shown["colours_on_timeline"], 3);
  const auto text = [&](const char* id) { return shown["text"][id].get<std::string>(); };
  EXPECT_THAT(text("figures"), HasSubstr("Units\n3\nHits\n1\nMisses\n2"));
  EXPECT_THAT(text("legend"), testing::ContainsRegex("cache.*front end.*passes"));
  EXPECT_THAT(text("units"), HasSubstr("<script>/<img src=x onerror=alert(1)>&amp;{}"));
  EXPECT_THAT(text("headers"), HasSubstr("/usr/include/stdio.h"));
  EXPECT_THAT(text("functions"), HasSubstr("</script><b>"));
  EXPECT_THAT(text("functions"), HasSubstr("total a.c bare"));
  EXPECT_THAT(text("misses"), HasSubstr("the source changed"));
  EXPECT_THAT(text("models"), HasSubstr("current shipped"));
  EXPECT_EQ(shown["functions_of_first_match"], 2);
  EXPECT_TRUE(shown["zooms"]);
}

TEST_F(ReportTest, TraceHasEachCallWithItsPartsInside) {
  ok("mlwrap run -- make -j2; make clean; mlwrap run --report last.html -- make; mlwrap report "
     "--since 1H --trace all.json; test ! -e mlwrap-report.html");
  std::map<std::string, int> calls;
  int64_t unexplained = 0;
  const Json trace = Json::parse(read("all.json"));
  for (const Json& event : trace["traceEvents"]) {
    ++calls[event["cat"]];
    unexplained += event["dur"].get<int64_t>() * (event["cat"] == "part" ? -1 : 1);
  }
  EXPECT_EQ(calls["compiled"], 2);
  EXPECT_EQ(calls["hit"], 2);
  EXPECT_EQ(unexplained, 0);
  EXPECT_THAT(sh("mlwrap report --since soon").err, HasSubstr("is not a time"));
  EXPECT_THAT(sh("MLWRAP_DIR=../empty mlwrap report").err, HasSubstr("no compile"));
}

TEST_F(ReportTest, TimelineSurvivesDamageAndKeepsToItsQuota) {
  const StateFolder folder = StateFolder::open(path("state")).value();
  report::Timeline timeline(folder, 4000);
  for (int i = 0; i < 500; ++i) {
    // Each has a daemon of its own, as in a one-shot job.
    report::Timeline(folder, 4000).append(call_at(i, 1, std::to_string(i)));
    if (i == 490) ok("truncate -s -3 state/timeline-1");
  }
  const auto calls = report::Build::since(timeline, 0).calls;
  EXPECT_EQ(calls.back().start_us, 499);
  EXPECT_EQ(calls.size(), 499 - calls.front().start_us) << "only the torn one is missing";
  EXPECT_LT(std::stoi(ok("cat state/timeline-1* | wc -c")), 8200);
}

TEST_F(ReportTest, LastBuildStartsAfterAPauseAndItsLanesNeverOverlap) {
  const StateFolder folder = StateFolder::open(path("state")).value();
  report::Timeline timeline(folder);
  timeline.append(call_at(0, 1, "earlier"));
  std::mt19937 random(1);
  for (uint64_t end = 1; end <= 300; ++end) {
    const uint64_t us = 1 + (random() % 8);
    timeline.append(call_at(1'000'000'000 + end - us, us, std::to_string(end)));
  }
  const auto build = report::Build::last(timeline);
  ASSERT_EQ(build.calls.size(), 300);
  std::map<uint32_t, uint64_t> free_from;
  for (size_t i = 0; i < 300; ++i)
    EXPECT_LE(std::exchange(free_from[build.lanes[i]], build.calls[i].end_us()),
              build.calls[i].start_us);
  EXPECT_LE(free_from.size(), 8);
}

}  // namespace
}  // namespace mlwrap
