#include "slicer/preprocessor/pragmas.h"

#include "base/table.h"
#include "slicer/request.h"

namespace mlwrap::slicer {
namespace {

struct PragmaRow {
  std::string_view name;
  PragmaEffect effect;
};

constexpr auto kPragmas = [] {
  using enum PragmaEffect;
  return std::to_array<PragmaRow>({
      {"GCC diagnostic", diagnostics},
      {"pack", packing},
      {"GCC visibility", visibility},
      {"once", once},
      {"GCC system_header", system_header},
      {"weak", naming},
      {"message", local},
      {"GCC warning", local},
      {"GCC unroll", local},
      {"GCC ivdep", local},
      {"GCC novector", local},
      // These change macros, or make the text that follows depend on more than its tokens.
      {"push_macro", unsupported},
      {"pop_macro", unsupported},
      {"redefine_extname", unsupported},
      {"GCC target", unsupported},
      {"GCC optimize", unsupported},
      {"GCC reset_options", unsupported},
      {"GCC poison", unsupported},
      {"GCC dependency", unsupported},
      {"GCC pch_preprocess", unsupported},
      {"GCC aarch64", unsupported},
      {"GCC arm", unsupported},
      {"riscv", unsupported},
  });
}();

}  // namespace

PragmaEffect Pragmas::apply(std::span<const Token> tokens, const Names& names) {
  using enum PragmaEffect;
  if (tokens.empty()) return local;
  std::string name(names[tokens[0].name].text());
  if (name == "GCC" && tokens.size() > 1) name.append(" ").append(names[tokens[1].name].text());
  const PragmaRow* row = find_row(kPragmas, name);
  const PragmaEffect effect = row != nullptr ? row->effect : lasting;
  if (effect == unsupported) throw Unsupported{"#pragma " + name};
  if (effect < diagnostics || effect > lasting) return effect;

  Hash text = 0;
  for (const Token& token : tokens) text = mix(text, names[token.name].hash);
  std::vector<Hash>& stack = stacks_[index_of(effect) - index_of(diagnostics)];
  // In `pack(push, 1)` too, it is the third.
  const Name action = tokens.size() > 2 && effect != lasting ? tokens[2].name : 0;
  if (action == word("pop")) {
    if (stack.size() == 1 || tokens.size() > 4) throw Unsupported{"an unusual #pragma " + name};
    stack.pop_back();
  } else {
    if (action == word("push")) stack.push_back(stack.back());
    stack.back() = mix(stack.back(), text);
  }
  may_add_warnings_ |=
      effect == diagnostics && (action == word("warning") || action == word("error"));
  if (effect == visibility && action == word("push")) {
    hiding_.push_back(tokens.size() < 5 || tokens[4].name != word("default"));
  }
  hiding_.resize(stacks_[index_of(visibility) - index_of(diagnostics)].size());
  state_ = 0;
  for (const auto& one : stacks_) state_ = (state_ * 3) + one.back();
  return effect;
}

}  // namespace mlwrap::slicer
