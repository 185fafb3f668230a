#include "tests/fuzz/targets.h"

#include "base/json_file.h"
#include "base/scratch.h"
#include "base/state_folder.h"
#include "base/text.h"
#include "cache/dependency_file.h"
#include "daemon/protocol.h"
#include "integrations/gcc/cache_call.h"
#include "integrations/gcc/farming.h"
#include "integrations/gcc/prefixes.h"
#include "integrations/gcc/response_files.h"
#include "integrations/gcc/slicing.h"
#include "predictor/generated/expression.h"
#include "predictor/generated/grammar.h"
#include "predictor/generated/tree_file.h"
#include "predictor/hmod.h"
#include "predictor/model.h"
#include "predictor/profile.h"
#include "predictor/rows.h"
#include "remote/parcel.h"
#include "slicer/slicer.h"

namespace mlwrap::fuzz {
namespace {

const std::string& room() {
  static const Scratch scratch;
  return scratch.path();
}

std::string as_file(const std::string& bytes) {
  std::string path = room() + "/input.c";
  std::ignore = replace_file(path, bytes);
  return path;
}

std::string stored(const std::string& name) {
  return read_file(SOURCE_FOLDER "/tests/formats/version-1/" + name).value();
}

constexpr const char* kEntry = "ee5da96cc7425bb3824221976ffad7acf23368c0b6a50b8dcda9325a";

std::string stored_entry() { return stored(std::string("state/cache-1/ee/") + kEntry); }

template <cache::Part Part>
std::string stored_part() {
  return cache::part_of(stored_entry(), kEntry, Part).value();
}

// What is accepted must read the same once it is written again.
template <class T>
bool decodes(const std::string& bytes) {
  const auto value = wire::decode<T>(bytes);
  if (value && wire::encode(wire::decode<T>(wire::encode(*value)).value()) != wire::encode(*value))
    abort();
  return value.has_value();
}

bool command_line(const std::string& bytes) {
  // The compiler is asked about -march=native, and @ reads a file.
  if (contains(bytes, "native") || contains(bytes, "@")) return false;
  const auto words = std::ranges::to<Arguments>(split(bytes.c_str(), ' '));
  std::ignore = gcc::parse_optimising_link(words);
  const auto compile = gcc::parse_command_line(words);
  if (!compile) return false;
  const auto described = gcc::describe_for_cache(Command::of({"gcc"}).with(words), *compile);
  std::ignore = gcc::slice_options(*compile);
  std::ignore = gcc::prefix_options(*compile);
  std::ignore = gcc::portable_options(*compile);
  std::ignore = gcc::dependency_options(*compile, described.destinations);
  return true;
}

bool dependency_file(const std::string& bytes) {
  std::ignore = cache::without_dependency(bytes, "/w/a.h");
  return cache::move_dependencies(bytes, {{"/w"}}, {{"/w"}}, "a.o") == bytes;
}

bool hmod(const std::string& bytes) {
  const auto mode = parse_hmod("", bytes);
  if (mode && parse_hmod("", format_hmod(*mode)) != mode) abort();
  return mode.has_value();
}

bool logged_compile(const std::string& bytes) {
  const auto record = wire::decode<CompileRecord>(bytes);
  if (!record || !record->consistent()) return false;
  const Advice advice{.policy = Policy::balanced,
                      .model = {std::shared_ptr<void>(), &Model::shipped()},
                      .profile = {},
                      .pins = {}};
  for (size_t i = 0; i < decide(record->source, record->facts, advice).size(); ++i)
    std::ignore = format_hmod(record->applied_mode(i));
  return true;
}

bool leading_includes(const std::string& bytes) {
  const auto cuts = gcc::leading_includes(bytes);
  if (std::ranges::count(gcc::without(bytes, cuts), '\n') != std::ranges::count(bytes, '\n'))
    abort();
  std::ignore = gcc::has_unkept_pragma(bytes);
  return !cuts.empty();
}

bool slice(const std::string& bytes) {
  static const StateFolder folder = StateFolder::open(room()).value();
  static const slicer::Shelf shelf(folder);
  slicer::Request request;
  request.source = as_file(bytes);
  request.facts.predefined = "#define __STDC_VERSION__ 201710L\n";
  request.facts.builtins = {"__LINE__", "__COUNTER__", "__has_include", "_Pragma"};
  request.abstract_path = request.quote_path = std::identity();
  request.ask = [](const Arguments& questions) { return Arguments(questions.size(), "1"); };
  const auto found = slicer::Slice::find(std::move(request), shelf);
  if (!found) return false;
  const slicer::Slice& one = **found;
  return !wire::encode(one.key(), one.listing(), one.pages_to_compile().size(),
                       one.pages_to_vet("").size(), one.new_records())
              .empty();
}

constexpr const char* kSource = R"(// A note.
#define CAT(a, ...) a##__VA_ARGS__ __VA_OPT__(+ 1)
#define TEXT(x) #x
#if defined(CAT) && (3 << 1) / 2 > 'a' - 97 && !__has_include("none.h")
typedef struct point { int x : 3, y[2]; union { char c; } u; } point;
#else
#include "none.h"
#endif
#pragma pack(push, 1)
enum { A = __LINE__, B };
static inline int __attribute__((unused)) f(point* p, int (*g)(void)) { return p->x + g(); }
const char* CAT(na, me) = TEXT("a\n") /* b */ ; _Pragma("GCC diagnostic push")
)";

// clang-format off
constexpr auto kTargets = std::to_array<Target>({
    {"command_line", command_line, [] -> std::string {
       return "-O2 -g -I /w/include -DX=1 -Wp,-MMD,a.d -MP -ffile-prefix-map=/w=. -x c++ -c /w/a.c -o a.o"; }},
    {"response_file", [](const std::string& bytes) {
       return !contains(bytes, "@") && gcc::expand_response_files({"@" + as_file(bytes)}, "").has_value(); },
     [] -> std::string { return "-DA='b c' \"-I d\\\"\"\r\n-c a.c\n"; }},
    {"dependency_file", dependency_file,
     [] -> std::string { return "a.o: /w/a.c /w/a.h b\\ c.h\n/w/a.h:\nb\\ c.h:\n"; }},
    {"hmod", hmod, [] -> std::string {
       return "DCE.MAXPASS=1 # a\nUNROLL.FACTOR=4\nUNROLL.FACTOR.2=8\nPHASES.ORDER=ccp,pre\n"; }},
    {"profile", [](const std::string& bytes) { return Profile::parse("", bytes).has_value(); },
     [] { return stored("profile"); }},
    {"model", [](const std::string& bytes) { return Model::parse("", bytes).has_value(); },
     [] { return stored("model.json"); }},
    {"rows", [](const std::string& bytes) { return parse_rows("", bytes).has_value(); },
     [] { return stored("training.rows"); }},
    {"trees", [](const std::string& bytes) { return parse_trees("", bytes, [](const CodeTree&) {}).has_value(); },
     [] { return stored("sum.trees"); }},
    {"feature", [](const std::string& bytes) { return Expression::parse(bytes).has_value(); },
     [] -> std::string { return "count(*[child: *[next: plus_expr[2: integer_cst]][link: *]] | mem_ref)"; }},
    {"grammar", [](const std::string& bytes) { return Grammar::parse("", bytes).has_value(); },
     [] -> std::string { return "depth 6\n{feature} ::= 9 count({term})\n{term} ::= 3 mem_ref\n{term} ::= 1 *[child: {term}]\n"; }},
    {"begin", decodes<protocol::Begin>, [] { return wire::encode(protocol::Begin{}); }},
    {"finish", decodes<protocol::Finish>, [] { return wire::encode(protocol::Finish{}); }},
    {"conditions", decodes<cache::Conditions>, stored_part<cache::Part::conditions>},
    {"outputs", decodes<cache::Outputs>, stored_part<cache::Part::outputs>},
    {"record", logged_compile, stored_part<cache::Part::record>},
    {"parcel", [](const std::string& bytes) { return remote::open_parcel(bytes).has_value(); },
     [] { return wire::encode(remote::Parcel{{kEntry, stored_entry()}}); }},
    {"leading_includes", leading_includes, [] { return std::string("#include <a.h>\n") + kSource; }},
    {"slicer", slice, [] { return std::string(kSource); }},
});
// clang-format on

}  // namespace

std::span<const Target> targets() { return kTargets; }

}  // namespace mlwrap::fuzz
