#include "integrations/gcc/farming.h"

#include "base/text.h"

namespace mlwrap::gcc {

Result<Arguments> portable_options(const Compile& compile) {
  if (compile.family != Family::gcc) return failure("the compiler is not GCC");
  if (compile.language == Language::assembly) return failure("it is assembly");
  Arguments options;
  for (const auto& [effect, name, value, words] : compile.arguments) {
    if (effect == Effect::embeds_place || effect == Effect::toolchain || effect == Effect::native ||
        effect == Effect::no_plugin || (effect == Effect::lto_on && compile.link_time_optimised) ||
        (effect == Effect::preprocessor && contains(value, "-M"))) {
      return failure("it has " + quoted(name + value));
    }
    if (!concerns_outputs(effect)) options.append_range(words);
  }
  return options;
}

Result<Arguments> dependency_options(const Compile& compile,
                                     const cache::Destinations& destinations) {
  Arguments options;
  for (const auto& [effect, name, value, words] : compile.arguments) {
    if (effect < Effect::dependencies || effect > Effect::phony_targets) continue;
    if (destinations.dependency_file.empty())
      return failure("it asks for its dependencies in an unusual way");
    if (effect == Effect::phony_targets) options.push_back(name);
    if (effect <= Effect::dependencies_in)
      options.emplace_back(contains(name, "MMD") ? "-MMD" : "-MD");
  }
  if (!options.empty()) options.insert(options.end(), {"-MT", destinations.dependency_target});
  return options;
}

}  // namespace mlwrap::gcc
