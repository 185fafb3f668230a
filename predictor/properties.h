// The heuristic properties: what a mode can say about a function (docs/modes.md).
// Standard headers only, since the compiler plugin uses this.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/table.h"

namespace mlwrap {

// Every property counts up from 0, and its largest value, the default, is the plain compiler's
// behaviour. The columns `bare`, `lean` and `rich` are the built-in modes. Rows are in the order
// in which the compiler first reaches them.
// clang-format off
#define MLWRAP_PROPERTIES(ROW)                                                                     \
  /*  id          name                  stage   max bare lean rich */                              \
  ROW(latewarn,   "LATEWARN.ENABLED",   gimple, 1,  0,   0,   0,   "look for warnings in optimised code") \
  ROW(unroll,     "UNROLL.ENABLED",     gimple, 1,  0,   0,   1,   "unroll loops")                 \
  ROW(scals,      "SCALS.MAXPASS",      gimple, 3,  0,   0,   1,   "rounds of constant, copy and phi propagation") \
  ROW(forwprop,   "FORWPROP.MAXPASS",   gimple, 3,  0,   1,   1,   "runs of forward propagation and simplification") \
  ROW(alias,      "ALIAS.ENABLED",      gimple, 1,  0,   0,   0,   "points-to analysis after inlining") \
  ROW(fre,        "FRE.MAXPASS",        gimple, 2,  0,   0,   1,   "runs of full redundancy elimination") \
  ROW(thread,     "THREAD.MAXPASS",     gimple, 4,  0,   0,   1,   "runs of backward jump threading") \
  ROW(vrp,        "VRP.MAXPASS",        gimple, 2,  0,   0,   0,   "runs of value range propagation") \
  ROW(dse,        "DSE.MAXPASS",        gimple, 3,  0,   0,   1,   "runs of dead store elimination") \
  ROW(dce,        "DCE.MAXPASS",        gimple, 3,  0,   1,   1,   "extra rounds of dead code elimination") \
  ROW(idioms,     "IDIOMS.ENABLED",     gimple, 1,  0,   1,   1,   "byte swaps, merged stores, widening and maths idioms") \
  ROW(phiopt,     "PHIOPT.MAXPASS",     gimple, 3,  0,   0,   1,   "runs that turn branches into straight code") \
  ROW(header,     "LOOPHEADER.ENABLED", gimple, 1,  0,   1,   1,   "move a loop's test to its end") \
  ROW(sra,        "SRA.ENABLED",        gimple, 1,  0,   1,   1,   "split structures into scalars") \
  ROW(dom,        "DOM.MAXPASS",        gimple, 2,  0,   0,   1,   "runs of the dominator optimiser") \
  ROW(paths,      "PATHS.ENABLED",      gimple, 1,  0,   0,   0,   "isolate and duplicate paths")  \
  ROW(reassoc,    "REASSOC.MAXPASS",    gimple, 2,  0,   0,   1,   "runs of reassociation")        \
  ROW(lim,        "LIM.MAXPASS",        gimple, 2,  0,   1,   1,   "runs of loop-invariant motion") \
  ROW(pre,        "PRE.ENABLED",        gimple, 1,  0,   0,   0,   "partial redundancy elimination") \
  ROW(sink,       "SINK.MAXPASS",       gimple, 2,  0,   0,   1,   "runs that move code to where it is used") \
  ROW(loops,      "LOOPS.ENABLED",      gimple, 1,  0,   0,   1,   "the loop optimiser, with every loop pass inside it") \
  ROW(loopnest,   "LOOPNEST.ENABLED",   gimple, 1,  0,   0,   1,   "unswitch, split, distribute and interchange loops") \
  ROW(vect,       "VECT.ENABLED",       gimple, 1,  0,   0,   1,   "vectorise loops")              \
  ROW(slp,        "SLP.ENABLED",        gimple, 1,  0,   0,   1,   "vectorise straight code")      \
  ROW(ivopts,     "IVOPTS.ENABLED",     gimple, 1,  0,   0,   1,   "choose induction variables")   \
  ROW(slsr,       "SLSR.ENABLED",       gimple, 1,  0,   0,   0,   "strength reduction in straight code") \
  ROW(strlen,     "STRLEN.ENABLED",     gimple, 1,  0,   0,   0,   "track the lengths of strings") \
  ROW(summary,    "SUMMARY.ENABLED",    gimple, 1,  0,   0,   0,   "summarise side effects again, for callers") \
  ROW(cse,        "CSE.MAXPASS",        rtl,    2,  0,   1,   1,   "runs of common subexpression elimination") \
  ROW(fwprop,     "FWPROP.MAXPASS",     rtl,    2,  0,   0,   1,   "runs that fold values into addresses") \
  ROW(cprop,      "CPROP.MAXPASS",      rtl,    3,  0,   0,   1,   "runs of global copy propagation") \
  ROW(gcse,       "GCSE.ENABLED",       rtl,    1,  0,   0,   0,   "global common subexpression elimination") \
  ROW(ifcvt,      "IFCVT.MAXPASS",      rtl,    3,  0,   0,   1,   "runs of if-conversion")        \
  ROW(invariant,  "INVARIANT.ENABLED",  rtl,    1,  0,   0,   1,   "move invariant instructions out of loops") \
  ROW(stv,        "STV.ENABLED",        rtl,    1,  0,   0,   0,   "move scalar work into vector registers") \
  ROW(rtldse,     "RTLDSE.MAXPASS",     rtl,    2,  0,   0,   1,   "runs of dead store elimination on instructions") \
  ROW(rtldce,     "RTLDCE.ENABLED",     rtl,    1,  0,   0,   0,   "extra dead instruction elimination") \
  ROW(extension,  "EXTENSION.ENABLED",  rtl,    1,  0,   0,   0,   "drop sign and zero extensions that nothing reads") \
  ROW(combine,    "COMBINE.ENABLED",    rtl,    1,  0,   1,   1,   "combine instructions")         \
  ROW(latecombine, "LATECOMBINE.MAXPASS", rtl,  2,  0,   0,   1,   "runs that fold an instruction into all of its users") \
  ROW(layout,     "LAYOUT.ENABLED",     rtl,    1,  0,   1,   1,   "order blocks, and split off cold ones") \
  ROW(regalloc,   "REGALLOC.LEVEL",     rtl,    2,  0,   2,   2,   "effort of register allocation") \
  ROW(postreload, "POSTRELOAD.ENABLED", rtl,    1,  0,   0,   1,   "clean up after register allocation") \
  ROW(shrinkwrap, "SHRINKWRAP.ENABLED", rtl,    1,  0,   1,   1,   "set up the frame only on paths that need it") \
  ROW(crossjump,  "CROSSJUMP.ENABLED",  rtl,    1,  0,   0,   0,   "merge equal tails of blocks")  \
  ROW(peephole,   "PEEPHOLE.ENABLED",   rtl,    1,  0,   0,   1,   "the target's peephole patterns") \
  ROW(offsets,    "OFFSETS.ENABLED",    rtl,    1,  0,   0,   0,   "fold added constants into addresses") \
  ROW(sched,      "SCHED.ENABLED",      rtl,    1,  0,   0,   0,   "schedule instructions")
// clang-format on

#define MLWRAP_ID(id, ...) id,
enum class Property : uint8_t { MLWRAP_PROPERTIES(MLWRAP_ID) count };
#undef MLWRAP_ID

enum class Stage : uint8_t { gimple, rtl };

struct PropertyRow {
  Property id;
  std::string_view name;
  Stage stage;
  uint8_t max;
  uint8_t bare;
  uint8_t lean;
  uint8_t rich;
  std::string_view help;
};

#define MLWRAP_ROW(id, name, stage, ...) PropertyRow{Property::id, name, Stage::stage, __VA_ARGS__},
inline constexpr std::array kProperties{MLWRAP_PROPERTIES(MLWRAP_ROW)};
#undef MLWRAP_ROW

}  // namespace mlwrap
