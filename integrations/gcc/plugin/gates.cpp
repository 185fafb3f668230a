#include "integrations/gcc/plugin/gates.h"

#include "integrations/gcc/plugin/gcc.h"

namespace mlwrap::plugin {
namespace {

// Below `level`, the option takes `value`.
struct EffortRow {
  Property property;
  uint8_t level;
  int gcc_options::* option;
  int value;
};

constexpr std::array kEfforts{
    EffortRow{Property::regalloc, 2, &gcc_options::x_flag_expensive_optimizations, 0},
    EffortRow{Property::regalloc, 2, &gcc_options::x_flag_lra_remat, 0},
    EffortRow{Property::regalloc, 1, &gcc_options::x_param_ira_max_loops_num, 0},
    EffortRow{Property::regalloc, 1, &gcc_options::x_flag_caller_saves, 0},
    EffortRow{Property::shrinkwrap, 1, &gcc_options::x_flag_shrink_wrap, 0},
};

// These copy branches, and so can turn a select into one.
constexpr std::array kO3LoopOptions{
    &gcc_options::x_flag_peel_loops,           &gcc_options::x_flag_cunroll_grow_size,
    &gcc_options::x_flag_unswitch_loops,       &gcc_options::x_flag_split_loops,
    &gcc_options::x_flag_loop_interchange,     &gcc_options::x_flag_unroll_jam,
    &gcc_options::x_flag_predictive_commoning, &gcc_options::x_flag_version_loops_for_strides,
};

}  // namespace

Gates::Gates() {
  for (const PassRow& row : kPasses) {
    const opt_pass* pass = g->get_passes()->get_pass_by_name(row.name);
    // A target has only some of the passes.
    if (pass == nullptr || !row.holds_for(BUILDING_GCC_MAJOR)) continue;
    const size_t step = step_index(row.property, row.level);
    entry_for(pass) = {&row, step};
    claim_group(pass, step);
  }
}

// A group comes before its members in the allow-list, so those with rows of their own take over.
void Gates::claim_group(const opt_pass* group, size_t step) {
  for (const opt_pass* member = group->sub; member != nullptr; member = member->next) {
    if (member->static_pass_number >= 0) entry_for(member).step = step;
    claim_group(member, step);
  }
}

Gates::Entry& Gates::entry_for(const opt_pass* pass) {
  const auto number = static_cast<size_t>(pass->static_pass_number);
  if (number >= entries_by_number_.size()) entries_by_number_.resize(number + 1);
  return entries_by_number_[number];
}

Gates::Entry Gates::find(const opt_pass* pass) const {
  // A pass with no dump file has a negative number, which is out of range here.
  const auto number = static_cast<size_t>(pass->static_pass_number);
  return number < entries_by_number_.size() &&
                 g->get_passes()->get_pass_for_id(pass->static_pass_number) == pass
             ? entries_by_number_[number]
             : Entry{};
}

const PassRow* Gates::row_of(const opt_pass* pass) const { return find(pass).row; }

std::optional<size_t> Gates::step_of(const opt_pass* pass) const { return find(pass).step; }

bool Gates::set_option(int& option, int value) {
  if (option == value) return false;
  saved_options_.emplace_back(&option, std::exchange(option, value));
  return true;
}

bool Gates::lower_effort(const Mode& mode) {
  bool changed = false;
  for (const EffortRow& row : kEfforts) {
    if (mode[row.property] < row.level)
      changed |= set_option(global_options.*row.option, row.value);
  }
  return changed;
}

bool Gates::raise_effort(GuardSet guards) {
  bool changed =
      flag_vect_cost_model < VECT_COST_MODEL_DYNAMIC && !OPTION_SET_P(flag_vect_cost_model);
  if (changed) saved_cost_model_ = std::exchange(flag_vect_cost_model, VECT_COST_MODEL_DYNAMIC);
#if BUILDING_GCC_MAJOR < 12
  // -ftree-vectorize has no variable that would tell whether it was given.
  const std::span given(save_decoded_options, save_decoded_options_count);
  if (std::ranges::count(given, OPT_ftree_vectorize, &cl_decoded_option::opt_index) == 0 &&
      !OPTION_SET_P(flag_tree_loop_vectorize))
    changed |= set_option(flag_tree_loop_vectorize, 1);
#endif
  if ((guards & bit(Guard::straight_select)) != 0) return changed;
  for (const auto option : kO3LoopOptions) {
    if (global_options_set.*option == 0) changed |= set_option(global_options.*option, 1);
  }
  return changed;
}

void Gates::restore_effort() {
  for (const auto& [option, value] : saved_options_) *option = value;
  saved_options_.clear();
  if (const auto model = std::exchange(saved_cost_model_, std::nullopt))
    flag_vect_cost_model = static_cast<vect_cost_model>(*model);
}

}  // namespace mlwrap::plugin
