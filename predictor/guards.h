// Guards: the ways in which programs lean on the optimiser, and the passes that each one keeps
// whatever the mode (docs/guards.md). The plugin detects them.
// Standard headers only, since the compiler plugin uses this.
#pragma once

#include <initializer_list>

#include "predictor/mode.h"

namespace mlwrap {

// Stored as bits: append, and never renumber.
enum class Guard : uint8_t {
  instrumented,
  feedback,
  size,
  fatal_warnings,
  fatal_frame_limit,
  error_call,
  constant_test,
  constant_branch,
  link_assertion,
  helper_call,
  string_call,
  floating_point,
  tail_call,
  tail_call_scope,
  recursion,
  select,
  straight_select,
  assembly,
  assembly_memory,
  intrinsic,
  unusual_frame,
  loop_pragma,
  section,
  signed_hash,
  count
};

using GuardSet = uint32_t;
static_assert(index_of(Guard::count) <= 32);

constexpr GuardSet bit(Guard guard) { return GuardSet{1} << index_of(guard); }

inline Mode keeping(std::initializer_list<Property> properties, Mode mode = {}) {
  for (const Property property : properties) mode[property] = kFullMode[property];
  return mode;
}

inline const Mode kWholeGimple = [] {
  Mode mode;
  for (const PropertyRow& row : kProperties)
    mode[row.id] = row.stage == Stage::gimple ? row.max : 0;
  return mode;
}();

inline const Mode kOneRoundOnMemory = [] {
  Mode mode;
  for (const Property id : {Property::forwprop, Property::fre, Property::dse, Property::dce})
    mode[id] = 1;
  return mode;
}();

struct GuardRow {
  Guard id;
  std::string_view name;
  Mode keeps;
  std::string_view help;
};

#define MLWRAP_ROW(id, keeps, help) \
  GuardRow { Guard::id, #id, keeps, help }
inline const std::array kGuards{
    MLWRAP_ROW(instrumented, kFullMode, "sanitizers, coverage, hardening or traps are on"),
    MLWRAP_ROW(feedback, kFullMode, "the unit is built with the compiler's own profile"),
    MLWRAP_ROW(size, kFullMode, "optimised for size, so it may have to fit"),
    MLWRAP_ROW(fatal_warnings, kWholeGimple, "a warning from the optimiser would be an error"),
    MLWRAP_ROW(fatal_frame_limit, kFullMode,
               "a large frame would be an error, and it may have one"),
    MLWRAP_ROW(error_call, kWholeGimple, "calls a function marked `error` or `warning`"),
    MLWRAP_ROW(constant_test, kWholeGimple,
               "has an unresolved __builtin_constant_p or object size"),
    MLWRAP_ROW(constant_branch, kWholeGimple, "has a branch that constants alone decide"),
    MLWRAP_ROW(link_assertion, kWholeGimple, "may name a symbol that is meant never to be linked"),
    MLWRAP_ROW(helper_call, kWholeGimple,
               "may need a maths or runtime library only if unoptimised"),
    MLWRAP_ROW(string_call,
               keeping({Property::alias, Property::forwprop, Property::strlen}, kOneRoundOnMemory),
               "may need a string function only if unoptimised"),
    MLWRAP_ROW(floating_point, kFullMode, "its rounding depends on the optimiser"),
    MLWRAP_ROW(tail_call, kWholeGimple, "has a tail call, with work that may vanish after it"),
    MLWRAP_ROW(tail_call_scope, keeping({Property::alias, Property::sra}, kOneRoundOnMemory),
               "has a tail call, while a local that is in memory is in scope"),
    MLWRAP_ROW(recursion, kWholeGimple,
               "ends in a recursive call, so its stack may have to stay flat"),
    MLWRAP_ROW(select, keeping({Property::phiopt, Property::ifcvt}),
               "has a select that can be made branch-free"),
    MLWRAP_ROW(straight_select, kFullMode,
               "has a select and calls nothing, like constant-time code"),
    MLWRAP_ROW(assembly, kWholeGimple, "has inline assembly"),
    MLWRAP_ROW(assembly_memory,
               keeping({Property::cse, Property::fwprop, Property::cprop, Property::combine,
                        Property::latecombine},
                       kWholeGimple),
               "has inline assembly with an operand in memory or an immediate"),
    MLWRAP_ROW(intrinsic, kFullMode, "calls a builtin that may need constant operands"),
    MLWRAP_ROW(unusual_frame, kFullMode,
               "uses setjmp, a non-local goto or a frame of its own making"),
    MLWRAP_ROW(loop_pragma, kFullMode, "has a loop with an unroll or simd pragma"),
    MLWRAP_ROW(section, kWholeGimple, "lies in a named section, whose references may be checked"),
    MLWRAP_ROW(signed_hash, kWholeGimple,
               "multiplies a signed value on each turn of a loop, so it may overflow"),
};
#undef MLWRAP_ROW

inline std::vector<std::string_view> guard_names(GuardSet guards) {
  std::vector<std::string_view> names;
  for (const GuardRow& row : kGuards) {
    if ((guards & bit(row.id)) != 0) names.push_back(row.name);
  }
  return names;
}

// Under these, a loop is neither unrolled nor vectorised otherwise than by the plain compiler.
inline constexpr GuardSet kAgainstLoopExtras =
    bit(Guard::instrumented) | bit(Guard::feedback) | bit(Guard::size) |
    bit(Guard::fatal_frame_limit) | bit(Guard::floating_point) | bit(Guard::assembly) |
    bit(Guard::assembly_memory) | bit(Guard::unusual_frame) | bit(Guard::loop_pragma);

// Under these, more passes on GIMPLE could change what is constant, or what is an error.
inline constexpr GuardSet kAgainstO3Loops = kAgainstLoopExtras | bit(Guard::fatal_warnings) |
                                            bit(Guard::error_call) | bit(Guard::constant_test) |
                                            bit(Guard::link_assertion) | bit(Guard::intrinsic);

inline Mode with_guards(Mode mode, GuardSet guards) {
  Mode kept;
  for (const GuardRow& row : kGuards) {
    if ((guards & bit(row.id)) != 0) kept |= row.keeps;
  }
  Extras& extras = mode.extras;
  // An order would replace passes that a guard keeps.
  if (kept[Property::scals] + kept[Property::forwprop] + kept[Property::dce] + kept[Property::pre] >
      0) {
    extras.order.clear();
    extras.learned_order = false;
  }
  if ((guards & kAgainstLoopExtras) != 0) {
    extras.factor = kOwnFactor;
    extras.loop_factors.clear();
    extras.learned_factors = false;
  }
  if ((guards & kAgainstO3Loops) != 0) extras.loops_as_at_o3 = false;
  return mode |= kept;
}

}  // namespace mlwrap
