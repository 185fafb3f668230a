// One hot function's part in the search for extras: what to try next, and what has been found.
#pragma once

#include <optional>

#include "predictor/extras/speedups.h"
#include "predictor/unit.h"

namespace mlwrap {

struct Quest {
  struct Measured {
    Extras extras;
    float speedup = 1;

    static auto fields(auto& self) { return std::tie(self.extras, self.speedup); }
  };

  // As in a `Subject`.
  std::string name;
  std::string symbol;
  float noise = 0;
  // With every pass.
  float plain_cost = 0;
  GuardSet guards = 0;
  std::vector<LoopOutcome> loops{};
  // Those of them that took a factor when all were offered one.
  std::vector<LoopOutcome> unrollable{};
  std::vector<Measured> loop_trials{};
  std::vector<float> by_order{};
  // Its unit takes no modes.
  bool given_up = false;

  // Loops and orders take turns, so that a search that is cut short has seen some of each.
  [[nodiscard]] std::optional<Extras> next(size_t most_orders) const;
  // `outcome` is null if the program went wrong.
  void book(const Extras& extras, float speedup, const FunctionOutcome* outcome);

  // Leaves out the loops that still have factors to try.
  [[nodiscard]] Speedups speedups() const;
  // The few extras that are worth timing, the likeliest first.
  [[nodiscard]] std::vector<Extras> finalists() const;

  static auto fields(auto& self) {
    return std::tie(self.name, self.symbol, self.noise, self.plain_cost, self.guards, self.loops,
                    self.unrollable, self.loop_trials, self.by_order, self.given_up);
  }

 private:
  [[nodiscard]] bool allows(const Extras& extras) const;
  [[nodiscard]] std::optional<float> speedup_with(const Extras& extras) const;
  [[nodiscard]] uint8_t own_factor(uint32_t loop) const;
  [[nodiscard]] std::vector<uint8_t> factors_to_try(const LoopOutcome& loop) const;
  [[nodiscard]] std::optional<Extras> next_for_loops() const;
};

}  // namespace mlwrap
