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
  ROW(statements,        general,    "statements")                                                 \
  ROW(blocks,            general,    "basic blocks")                                               \
  ROW(phis,              general,    "phi nodes that merge values")                                \
  ROW(loads,             general,    "loads from memory")                                          \
  ROW(stores,            general,    "stores to memory")                                           \
  ROW(array_accesses,    general,    "loads and stores with an array index")                       \
  ROW(byte_accesses,     general,    "loads and stores of one byte")                               \
  ROW(global_accesses,   general,    "loads and stores of global variables")                       \
  ROW(pointer_ops,       general,    "additions to pointers")                                      \
  ROW(bit_ops,           general,    "shifts and bitwise operations")                              \
  ROW(products,          general,    "integer multiplications and divisions")                      \
  ROW(float_ops,         general,    "floating-point operations")                                  \
  ROW(vector_ops,        general,    "vector operations")                                          \
  ROW(branches,          general,    "two-way branches")                                           \
  ROW(switch_cases,      general,    "cases of switches, and targets of computed gotos")           \
  ROW(calls,             general,    "calls that stay calls")                                      \
  ROW(indirect_calls,    general,    "calls through pointers")                                     \
  ROW(external_calls,    general,    "calls out of the unit")                                      \
  ROW(builtin_calls,     general,    "calls of functions that the compiler knows, such as memcpy") \
  ROW(text_calls,        general,    "calls given a string literal")                               \
  ROW(fatal_calls,       general,    "calls of cold functions, or of those that never return")     \
  ROW(inlined_calls,     general,    "distinct functions inlined")                                 \
  ROW(parameters,        general,    "parameters")                                                 \
  ROW(returns_nothing,   general,    "1 if the result is void")                                    \
  ROW(memory_percent,    general,    "loads and stores, in percent of the statements")             \
  ROW(branch_percent,    general,    "branches, in percent of the statements")                     \
  ROW(call_percent,      general,    "calls, in percent of the statements")                        \
  ROW(float_percent,     general,    "floating-point operations, in percent of the statements")    \
  ROW(unlikely_percent,  general,    "statements expected in under 1 call in 20, in percent")      \
  ROW(expected_work,     general,    "statements that one call runs, by static branch estimates")  \
  ROW(loops,             loop,       "loops")                                                      \
  ROW(loop_depth,        loop,       "depth of the deepest loop nest")                             \
  ROW(inner_loops,       loop,       "loops with no loop inside")                                  \
  ROW(loop_statements,   loop,       "statements in loops")                                        \
  ROW(nested_statements, loop,       "statements in loops inside loops")                           \
  ROW(loop_loads,        loop,       "loads in loops")                                             \
  ROW(loop_stores,       loop,       "stores in loops")                                            \
  ROW(loop_calls,        loop,       "calls in loops")                                             \
  ROW(loop_float_ops,    loop,       "floating-point operations in loops")                         \
  ROW(loop_matrices,     loop,       "accesses with several array indices in loops")               \
  ROW(loop_percent,      loop,       "statements in loops, in percent")                            \
  ROW(exported,          call_graph, "1 if other units can call it")                               \
  ROW(address_taken,     call_graph, "1 if it can be called through a pointer")                    \
  ROW(declared_inline,   call_graph, "1 if declared inline, or instantiated in many units")        \
  ROW(callers,           call_graph, "call sites in this unit")                                    \
  ROW(loop_callers,      call_graph, "call sites in loops")                                        \
  ROW(recursive,         call_graph, "1 if it calls itself")                                       \
  ROW(runs_once,         call_graph, "1 if only main or static constructors reach it")             \
  ROW(unlikely,          call_graph, "1 if only unlikely paths reach it")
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
