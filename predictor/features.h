// What the compiler measures in each function, with all that it inlines (docs/model.md).
// Standard headers only, since the compiler plugin uses this.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>

#include "base/table.h"

namespace mlwrap {

// No feature may depend on -g: debug statements and unused declarations are never counted.
// clang-format off
#define MLWRAP_FEATURES(ROW)                                                                       \
  ROW(statements,         general,    "statements")                                                \
  ROW(blocks,             general,    "basic blocks")                                              \
  ROW(longest_block,      general,    "statements in the longest block")                           \
  ROW(phis,               general,    "phi nodes that merge values")                               \
  ROW(loads,              general,    "loads from memory")                                         \
  ROW(stores,             general,    "stores to memory")                                          \
  ROW(array_accesses,     general,    "loads and stores with an array index")                      \
  ROW(byte_accesses,      general,    "loads and stores of one byte")                              \
  ROW(global_accesses,    general,    "loads and stores of global variables")                      \
  ROW(local_accesses,     general,    "loads and stores of local variables that are in memory")    \
  ROW(constant_stores,    general,    "stores of constants")                                       \
  ROW(pointer_ops,        general,    "additions to pointers")                                     \
  ROW(bit_ops,            general,    "shifts and bitwise operations")                             \
  ROW(mixing_ops,         general,    "rotations and exclusive ors, as in hashes")                 \
  ROW(products,           general,    "integer multiplications and divisions")                     \
  ROW(float_ops,          general,    "floating-point operations")                                 \
  ROW(vector_ops,         general,    "vector operations")                                         \
  ROW(branches,           general,    "two-way branches")                                          \
  ROW(switch_cases,       general,    "cases of switches, and targets of computed gotos")          \
  ROW(calls,              general,    "calls that stay calls")                                     \
  ROW(indirect_calls,     general,    "calls through pointers")                                    \
  ROW(external_calls,     general,    "calls out of the unit")                                     \
  ROW(builtin_calls,      general,    "calls of functions that the compiler knows, such as memcpy") \
  ROW(inlined_calls,      general,    "distinct functions inlined")                                \
  ROW(forced_inlines,     general,    "those of them that are marked always_inline")               \
  ROW(parameters,         general,    "parameters")                                                \
  ROW(returns_nothing,    general,    "1 if the result is void")                                   \
  ROW(memory_percent,     general,    "loads and stores, in percent of the statements")            \
  ROW(branch_percent,     general,    "branches, in percent of the statements")                    \
  ROW(call_percent,       general,    "calls, in percent of the statements")                       \
  ROW(bit_percent,        general,    "shifts and bitwise operations, in percent of the statements") \
  ROW(float_percent,      general,    "floating-point operations, in percent of the statements")   \
  ROW(expected_work,      general,    "statements that one call runs, by static branch estimates") \
  ROW(text_calls,         error_path, "calls given a string literal")                              \
  ROW(text_percent,       error_path, "the same, in percent of the calls")                         \
  ROW(fatal_calls,        error_path, "calls of cold functions, or of those that never return")    \
  ROW(error_calls,        error_path, "calls of functions that are named after errors")            \
  ROW(landing_pads,       error_path, "blocks that an exception leads to")                         \
  ROW(unlikely_percent,   error_path, "statements expected in under 1 call in 20, in percent")     \
  ROW(loops,              loop,       "loops")                                                     \
  ROW(loop_depth,         loop,       "depth of the deepest loop nest")                            \
  ROW(inner_loops,        loop,       "loops with no loop inside")                                 \
  ROW(loop_statements,    loop,       "statements in loops")                                       \
  ROW(nested_statements,  loop,       "statements in loops inside loops")                          \
  ROW(loop_loads,         loop,       "loads in loops")                                            \
  ROW(loop_stores,        loop,       "stores in loops")                                           \
  ROW(loop_calls,         loop,       "calls in loops")                                            \
  ROW(loop_bit_ops,       loop,       "shifts and bitwise operations in loops")                    \
  ROW(loop_float_ops,     loop,       "floating-point operations in loops")                        \
  ROW(loop_matrices,      loop,       "accesses with several array indices in loops")              \
  ROW(loop_cases,         loop,       "cases of switches in loops, as in interpreters")            \
  ROW(loop_percent,       loop,       "statements in loops, in percent")                           \
  ROW(named_setup,        name,       "1 if named after setting up")                               \
  ROW(named_teardown,     name,       "1 if named after tearing down")                             \
  ROW(named_error,        name,       "1 if named after errors")                                   \
  ROW(named_report,       name,       "1 if named after reports and debugging")                    \
  ROW(named_check,        name,       "1 if named after checking")                                 \
  ROW(named_memory,       name,       "1 if named after allocation")                               \
  ROW(named_access,       name,       "1 if named like an accessor")                               \
  ROW(named_transfer,     name,       "1 if named after moving data")                              \
  ROW(named_container,    name,       "1 if named after work on containers")                       \
  ROW(named_compute,      name,       "1 if named after computing")                                \
  ROW(named_interpret,    name,       "1 if named after interpreting and scanning")                \
  ROW(named_system,       name,       "1 if named after files and other things of the system")     \
  ROW(setup_calls,        name,       "calls of functions named after setting up or tearing down") \
  ROW(report_calls,       name,       "calls of functions named after reports and debugging")      \
  ROW(memory_calls,       name,       "calls of functions named after allocation")                 \
  ROW(system_calls,       name,       "calls of functions named after things of the system")       \
  ROW(exported,           call_graph, "1 if other units can call it")                              \
  ROW(address_taken,      call_graph, "1 if it can be called through a pointer")                   \
  ROW(declared_inline,    call_graph, "1 if declared inline, or instantiated in many units")       \
  ROW(callers,            call_graph, "call sites in this unit")                                   \
  ROW(loop_callers,       call_graph, "call sites in loops")                                       \
  ROW(recursive,          call_graph, "1 if it calls itself")                                      \
  ROW(runs_once,          call_graph, "1 if only main or static constructors reach it")            \
  ROW(unlikely,           call_graph, "1 if only unlikely paths reach it")                         \
  ROW(reach,              call_graph, "its calls, if each entry to the unit is called 100 times")  \
  ROW(busy_reach,         call_graph, "those that pass no function whose name says seldom busy")   \
  ROW(caller_depth,       call_graph, "the most loops around a chain of calls to it")              \
  ROW(callee_work,        call_graph, "statements that one call runs in callees of the unit")      \
  ROW(relative_work,      call_graph, "runs of its average statement, in percent of the unit's")   \
  ROW(unit_functions,     unit,       "functions in the unit")                                     \
  ROW(unit_loop_percent,  unit,       "the unit's statements in loops, in percent")                \
  ROW(unit_bit_percent,   unit,       "its shifts and bitwise operations, in percent")             \
  ROW(unit_call_percent,  unit,       "its calls, in percent")                                     \
  ROW(unit_text_percent,  unit,       "its calls given a string literal, in percent of its calls") \
  ROW(unit_quiet_percent, unit,       "its statements in functions named seldom busy, in percent") \
  ROW(level,              unit,       "the optimisation level")
// clang-format on

#define MLWRAP_ID(id, ...) id,
enum class Feature : uint8_t { MLWRAP_FEATURES(MLWRAP_ID) count };
#undef MLWRAP_ID

struct FeatureRow {
  Feature id;
  std::string_view name;
  std::string_view group;
  std::string_view help;
};

#define MLWRAP_ROW(id, group, help) FeatureRow{Feature::id, #id, #group, help},
inline constexpr std::array kFeatures{MLWRAP_FEATURES(MLWRAP_ROW)};
#undef MLWRAP_ROW

struct Features {
  std::array<uint32_t, kFeatures.size()> values{};

  uint32_t& operator[](Feature feature) { return values[index_of(feature)]; }
  uint32_t operator[](Feature feature) const { return values[index_of(feature)]; }
  static auto fields(auto& self) { return std::tie(self.values); }
};

}  // namespace mlwrap
