#include <format>

#include "predictor/extras/orders.h"
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

// Each loop has one multiplication, and neither can be vectorised.
constexpr const char* kLoops = R"(
unsigned mix(const unsigned* values, int count) {
  unsigned sum = 1;
  for (int i = 0; i < count; i++) sum = (sum ^ values[i]) * 40503;
  for (int i = 0; i < count; i++) sum = (sum + values[count - 1 - i]) * 69069;
  return sum;
}
)";

constexpr const char* kMain = R"(
int printf(const char*, ...);
unsigned mix(const unsigned*, int), values[40] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5};
int main(void) { for (int n = 0; n < 40; n++) printf("%u ", mix(values, n)); }
)";

class ExtrasTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("a.c", kLoops);
    write("main.c", kMain);
    set("MLWRAP_SAMPLE", "0");
  }

  void compile_in(const std::string& hmod, const std::string& flags = "-O2") {
    write("modes/default.hmod", hmod);
    ok("MLWRAP_MODES=modes mlwrap gcc -fchecking -c a.c " + flags);
  }
  int copies_of(const std::string& constant) {
    return std::stoi(ok("objdump -d a.o | grep -c 'imul.*" + constant + "'"));
  }
  std::vector<int> factors() {
    std::vector<int> all;
    for (const Json& loop : function("a.c", "mix")["loops"]) all.push_back(loop["factor"]);
    return all;
  }
  void expect_plain_results() {
    EXPECT_EQ(ok("gcc main.c a.o -o ours; ./ours"), ok("gcc main.c a.c -o plain; ./plain"));
  }
  // It unrolls the loop with an exclusive or, and gives functions with two loops an order.
  void write_model(bool confirmed) {
    ok("mlwrap model export own.model shipped");
    Json model = Json::parse(read("own.model"));
    model["unrolling"] = {
        {"confirmed", confirmed},
        {"tree", {{"if", "count(xor)"}, {"at_most", 0}, {"then", "gcc"}, {"else", "8"}}}};
    model["phase_order"] = {{"confirmed", confirmed},
                            {"tree",
                             {{"if", "count(block[header])"},
                              {"at_most", 1},
                              {"then", "gcc"},
                              {"else", "forwprop,dce"}}}};
    write("own.model", model.dump());
    set("MLWRAP_MODEL", path("own.model"));
  }
};

TEST_F(ExtrasTest, EveryFactorUnrollsAsFarAsGccCanAndComputesTheSame) {
  for (const int factor : {0, 1, 2, 3, 4, 7, 8, 16}) {
    compile_in(std::format("UNROLL.FACTOR={}", factor));
    const int expected = std::max<int>(std::bit_floor<unsigned>(factor), 1);
    EXPECT_THAT(factors(), testing::ElementsAre(expected, expected));
    EXPECT_GE(copies_of("0x9e37"), expected);
    EXPECT_LE(copies_of("0x9e37"), 2 * expected);
    expect_plain_results();
  }
  EXPECT_EQ(count("tuned"), 8);
  compile_in("UNROLL.FACTOR=4", "-O1");
  EXPECT_THAT(factors(), testing::ElementsAre(4, 4));
}

TEST_F(ExtrasTest, LookingAtLoopsChangesNoCodeWhereGccsUnrollerIsOff) {
  write("a.c", read("a.c") + R"(int strcmp(const char*, const char*);
    int find(int count, char** words) {
      for (int i = 1; i < count; i++) if (!strcmp(words[i], "-a") || !strcmp(words[i], "-b")) return i;
      return 0;
    })");
  set("MLWRAP_POLICY", "full");
  set("MLWRAP_SLICE", "never");
  for (const char* flags : {"-O1", "-Os", "-O2", "-O2 -fno-unroll-loops"}) {
    expect_as_plain(std::string("$W gcc -S a.c ") + flags);
    expect_as_plain(std::string("MLWRAP_TREES=../trees $W gcc -S a.c ") + flags);
  }
  EXPECT_EQ(count("functions"), 16);
}

TEST_F(ExtrasTest, LoopWithAConstantCountTakesAnyFactor) {
  write("a.c",
        "unsigned mix(const unsigned* v, int n) { for (int i = 0; i < 35; i++) n = (n ^ v[i]) * "
        "40503u; return n; }");
  compile_in("UNROLL.FACTOR=7");
  EXPECT_EQ(copies_of("0x9e37"), 7);
  expect_plain_results();
}

TEST_F(ExtrasTest, OneLoopHasAFactorOfItsOwnWithOrWithoutDebugInformation) {
  compile_in("UNROLL.FACTOR=1");
  const Json second = function("a.c", "mix")["loops"][1];
  EXPECT_EQ(second["line"], 5);
  for (const char* flags : {"-O2", "-O2 -g"}) {
    compile_in(std::format("UNROLL.FACTOR.{}=4", second["number"].dump()), flags);
    EXPECT_EQ(copies_of("0x9e37"), 1);
    EXPECT_GE(copies_of("0x10dcd"), 4);
  }
  EXPECT_THAT(ok("mlwrap explain a.c"), HasSubstr("pinned; UNROLL.FACTOR."));
}

TEST_F(ExtrasTest, LoopLevelVectorisesOnlyItsOwnFunction) {
  write("a.c",
        "void add(int* a, int* b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }\n"
        "void sub(int* a, int* b, int n) { for (int i = 0; i < n; i++) a[i] -= b[i]; }\n"
        "void xor(int* a, int* b, int n) { for (int i = 0; i < n; i++) a[i] ^= b[i]; }");
  write("modes/modes.json", R"({"keen": "sub"})");
  write("modes/keen.hmod", "LOOPS.LEVEL=3");
  compile_in("");
  EXPECT_EQ(ok("objdump -d a.o | grep -oE 'paddd|psubd|pxor' | uniq"), "psubd\n");
  compile_in("", "-O2 -fvect-cost-model=very-cheap");
  EXPECT_THAT(ok("objdump -d a.o"), Not(HasSubstr("psubd"))) << "the user's options win";
}

// Only as at -O3 does GCC see that the copy could overflow.
constexpr const char* kWarnsAtLevel3 = R"(
char small[4];
void copy(const char* from, int n) { for (int i = 0; i < n; i++) small[i] = from[i]; }
)";

TEST_F(ExtrasTest, RetryThatExtrasCausedDoesNotOutliveThem) {
  write("a.c", std::string(kLoops) + kWarnsAtLevel3);
  SKIP_FOR_ANOTHER_COMPILER_IF(
      sh("gcc -O2 -fpeel-loops -ftree-loop-vectorize -fvect-cost-model=dynamic -c a.c")
          .err.empty());
  for (const char* flags : {"-O2", "-O2 -DAGAIN"}) compile_in("LOOPS.LEVEL=3", flags);
  EXPECT_EQ(count("retries"), 1);
  compile_in("UNROLL.FACTOR=4");
  EXPECT_THAT(factors(), testing::ElementsAre(4, 4));
  EXPECT_EQ(count("hits"), 0);
}

TEST_F(ExtrasTest, NewTreesRecompileOnlyWhatAsksThemAndPinsBeatThem) {
  write("modes/modes.json", R"({"asking": "mix"})");
  write("modes/asking.hmod", "UNROLL.FACTOR=learned\nUNROLL.FACTOR.2=4\nUNROLL.FACTOR.99=4");
  const auto build = [&] {
    ok("MLWRAP_MODEL= MLWRAP_MODES=modes mlwrap gcc -O2 -c a.c; MLWRAP_MODEL= mlwrap gcc -O2 -c "
       "main.c");
  };
  build();
  write_model(false);
  ok("mlwrap model import own.model");
  build();
  EXPECT_EQ(function("a.c", "mix")["extras"], "UNROLL.FACTOR.1=8 UNROLL.FACTOR.2=4");
  EXPECT_EQ(count("hits"), 1);
}

TEST_F(ExtrasTest, OrderReplacesGccsOwnRunsOfItsPasses) {
  compile_in("PHASES.ORDER=forwprop,dce");
  const Json times = function("a.c", "mix")["property_us"];
  EXPECT_EQ(times["FORWPROP.MAXPASS"], 0);
  // Until GCC 12, that also has a run of cddce, which is no phase.
  EXPECT_EQ(times["DCE.MAXPASS"] == 0, std::stoi(ok("gcc -dumpversion")) > 12);
  EXPECT_GT(times["PRE.ENABLED"], 0) << "the order's time is booked where it runs";
  EXPECT_GT(times["VRP.MAXPASS"], 0);
  expect_plain_results();
}

TEST_F(ExtrasTest, PhasesOfAnOrderChangeTheCode) {
  write("a.c",
        "unsigned mix(const unsigned* v, int n) { unsigned sum = 1;"
        "for (int i = 1; i < n; i++) sum = (sum ^ v[i]) * v[i - 1] + 3; return sum; }");
  const auto code_in = [&](const std::string& order) {
    compile_in("PHASES.ORDER=" + order, "-O2 -fno-predictive-commoning");
    expect_plain_results();
    return ok("objdump -d a.o");
  };
  EXPECT_NE(code_in("dce"), code_in("pre,dce"));
}

// A loop, a merge and a partial redundancy, and nothing that a guard keeps passes for.
constexpr const char* kBody = R"((const unsigned* v, int n, unsigned k, unsigned* result) {
  unsigned sum = note(k);
  do {
    if (v[n] & 1) sum += k * 3 + v[0];
    sum ^= k * 3 + v[0];
  } while (n--);
  *result = sum;
}
)";

TEST_F(ExtrasTest, EveryOrderPassesGccsChecksAndComputesTheSame) {
  std::string unit = "unsigned note(unsigned);\n";
  std::string calls;
  Json index;
  for (const auto& [number, order] : std::views::enumerate(all_orders())) {
    const std::string name = std::format("f{}", number);
    unit += "void " + name + kBody;
    calls += name + ",";
    index[name] = name;
    write("modes/" + name + ".hmod", "PHASES.ORDER=" + format_order(order));
  }
  write("modes/modes.json", index.dump());
  write("a.c",
        unit + "void (*const all[])(const unsigned*, int, unsigned, unsigned*) = {" + calls + "};");
  write("main.c",
        std::string("unsigned note(unsigned x) { return x + 7; }\nvoid plain") + kBody + R"(
    extern void (*const all[])(const unsigned*, int, unsigned, unsigned*);
    int main(void) {
      const unsigned v[] = {3, 2, 7, 9, 4};
      for (int f = 0; f < 1956; f++)
        for (unsigned k = 0, ours, right; k < 5; k++) {
          all[f](v, k, k, &ours);
          plain(v, k, k, &right);
          if (ours != right) return 1;
        }
    })");
  ok("MLWRAP_MODES=modes mlwrap gcc -O2 -fchecking -fno-ipa-icf -c a.c; gcc main.c a.o; ./a.out");
  EXPECT_EQ(count("retries"), 0);
  const Json functions = explain("a.c")["functions"];
  ASSERT_EQ(functions.size(), 1956);
  for (const Json& one : functions) {
    const size_t number = std::stoul(one["name"].get<std::string>().substr(1));
    ASSERT_EQ(one["extras"], "PHASES.ORDER=" + format_order(all_orders()[number]));
  }
}

TEST_F(ExtrasTest, GuardsTakeExtrasAway) {
  const std::string all = "UNROLL.FACTOR=4\nPHASES.ORDER=dce\nLOOPS.LEVEL=3";
  const auto left = [&](const std::string& flags) {
    compile_in(all, flags);
    return function("a.c", "mix")["extras"];
  };
  EXPECT_EQ(left("-O2 -Wall -Werror"), "UNROLL.FACTOR=4");
  EXPECT_EQ(left("-O2 -fsanitize=undefined"), "");
  EXPECT_EQ(left("-Os"), "");
  ok("gcc -Os -fchecking -c a.c -o plain.o; cmp a.o plain.o");
  set("MLWRAP_POLICY", "exact");
  compile_in(all);
  ok("gcc -O2 -fchecking -c a.c -o plain.o; cmp a.o plain.o");
}

TEST_F(ExtrasTest, ModelChoosesForHotFunctionsOnlyIfItsGainIsConfirmed) {
  write("hot.txt", "mix\n");
  ok("mlwrap profile import -o profile hot.txt");
  const auto extras = [&](const std::string& settings, const std::string& flags = "") {
    ok(settings + " mlwrap gcc -O2 -c a.c " + flags);
    return function("a.c", "mix")["extras"];
  };
  const std::string chosen = "PHASES.ORDER=forwprop,dce UNROLL.FACTOR.1=8";
  write_model(false);
  EXPECT_EQ(extras("MLWRAP_PROFILE=profile"), "");
  EXPECT_EQ(extras("MLWRAP_EXTRAS=always"), "");
  EXPECT_EQ(extras("MLWRAP_PROFILE=profile MLWRAP_EXTRAS=always"), chosen);
  write_model(true);
  EXPECT_EQ(extras("MLWRAP_PROFILE=profile MLWRAP_EXTRAS=never"), "");
  EXPECT_EQ(extras("MLWRAP_PROFILE=profile", "-fno-unroll-loops"), "PHASES.ORDER=forwprop,dce");
  EXPECT_EQ(extras("MLWRAP_PROFILE=profile"), chosen);
  EXPECT_THAT(factors(), testing::ElementsAre(8, 1));
  EXPECT_GT(function("a.c", "mix")["asking_us"], 0);
  expect_plain_results();
  EXPECT_EQ(count("hits"), 0);
  EXPECT_EQ(extras("MLWRAP_PROFILE=profile"), chosen);
  EXPECT_EQ(count("hits"), 1);

  ok("mlwrap explain a.c --export modes; MLWRAP_MODEL= MLWRAP_MODES=modes mlwrap gcc -O2 -c a.c -o "
     "again.o; cmp a.o again.o");
  EXPECT_THAT(
      ok("mlwrap model show"),
      HasSubstr("unrolling, used by default:\n  if count(xor) <= 0\n    gcc\n  else\n    8\n"));
}

TEST_F(ExtrasTest, DumpHasTheSameTreesWithDebugInformationAndChangesNoCode) {
  const std::string trees =
      ok("mlwrap features dump -- gcc -O2 -c a.c; gcc -O2 -c a.c -o plain.o; cmp a.o plain.o");
  EXPECT_EQ(ok("mlwrap features dump -- gcc -O2 -g -c a.c"), trees);
  ok("mlwrap features dump -o a.trees -- sh -c 'mlwrap gcc -O2 -c a.c'");
  EXPECT_EQ(read("a.trees"), trees) << "a stored result does not keep them back";
  EXPECT_EQ(ok("mlwrap features evaluate a.trees -f 'sum(statements: assign[2: mult_expr[2: "
               "integer_cst[value=40503]]"
               "[1: ssa_name[link: assign[2: bit_xor_expr]]]])' -f 'max(phis: phi)' -f "
               "'count(edge[back][link: block])' | tail -1"),
            "\"mix\",1,2,4\n");
  EXPECT_EQ(ok("mlwrap features evaluate a.trees --loops -f 'count(mult[1: reg[link: insn[1: *[1: "
               "set[2: xor]]]]])' "
               "-f 'value(counted)' | tail -2 | sort"),
            "\"mix\",1,1,1\n\"mix\",2,0,1\n");
  EXPECT_THAT(sh("mlwrap features evaluate a.trees -f 'count(asign)'").err,
              HasSubstr("no tree has the word 'asign'"));
  EXPECT_THAT(sh("mlwrap features dump -- true").err, HasSubstr("no function was compiled"));
  EXPECT_THAT(sh("echo x >b.c; mlwrap features dump -- gcc -c b.c").err, HasSubstr("b.c:1"));
}

TEST_F(ExtrasTest, EditedGrammarGivesFeaturesThatEvaluate) {
  write("a.c", std::string(kLoops) + kUnit);
  ok("mlwrap features dump -o a.trees -- gcc -O2 -c a.c; mlwrap features grammar a.trees >grammar");
  EXPECT_EQ(ok("mlwrap features generate a.trees --grammar grammar -n 9"),
            ok("mlwrap features generate a.trees -n 9"));
  ok("sed -i '/^{feature}.*count(/d' grammar; mlwrap features generate a.trees --grammar grammar "
     "-n 9 >list");
  EXPECT_THAT(read("list"), Not(HasSubstr("count(")));
  EXPECT_EQ(
      ok("mlwrap features evaluate a.trees --from list | tail -n +2 | awk -F, '{ print NF }'"),
      "10\n10\n10\n");
  EXPECT_THAT(sh("echo 'count(' >>list; mlwrap features evaluate a.trees --from list").err,
              HasSubstr("list:10: column 7"));
}

TEST_F(ExtrasTest, TunePinsWhatIsFasterAndItsRowsTrainAChooser) {
  std::string unit =
      "void add(char* a, const char* b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }\n";
  unit += kWarnsAtLevel3;
  std::string calls = "void copy(const char*, int); for (int j = 0; j < 9999; j++) copy(a, 4);";
  for (int i = 0; i < 10; ++i) {
    unit += std::format(
        "int f{}(char* a, int n) {{ int s = 0; while (n--) s = s * {} ^ a[n]; return s; }}\n", i,
        37 + (2 * i));
    calls += std::format("int f{0}(char*, int); sum += f{0}(a, 9999);", i);
  }
  write("a.c", unit);
  write("main.c",
        "int printf(const char*, ...); void add(char*, const char*, int); char a[9999], b[9999] = "
        "{1, 2};\n"
        "int main(void) { unsigned sum = 0; for (int i = 0; i < 500; i++) add(a, b, 9999);"
        "for (int i = 0; i < 4; i++) {" +
            calls + "} printf(\"%u\", sum); }");
  write("Makefile", "app: main.o a.o; gcc $^ -o $@\n%.o: %.c; mlwrap gcc -O2 -fwrapv -c $<\n");
  const std::string tune = "mlwrap tune --build make --run ./app --goal run --orders 2 ";
  EXPECT_THAT(ok(tune + "--pairs 0 --budget 1"), HasSubstr("The budget ran out"));
  EXPECT_THAT(ok(tune + "--pairs 6"),
              testing::ContainsRegex("add +[0-9.]+x +[0-9]{3} +[0-9]{2}  LOOPS.LEVEL=3"));
  ok("objdump -d app | grep paddb");

  const std::string train = "mlwrap train --goal run mlwrap-tune/training.rows ";
  const Json contest = Json::parse(ok(train + "--evaluate --json --features 20"));
  EXPECT_GE(contest["unrolling"]["instances"], 11);
  EXPECT_GT(contest["unrolling"]["leave_one_out"]["oracle"]["gain"], 0.1);
  EXPECT_EQ(contest["phase_order"]["settings"], 2);
  EXPECT_THAT(ok(train + "--features 20"), HasSubstr("no clock has confirmed"));
  compile_in("UNROLL.FACTOR=learned");
  EXPECT_EQ(function("a.c", "f0")["loops"][0]["factor"], 16);
}

}  // namespace
}  // namespace mlwrap
