#include "predictor/classifiers.h"

#include <format>

#include "base/files.h"

namespace mlwrap {
namespace {

constexpr double kPenalty = 10;

std::vector<Example> examples_for(Property property, Programs programs, const Scaling& scaling) {
  std::vector<Example> examples;
  for (const Row& row : all_rows(programs)) {
    if (!row.finding) continue;
    const Inputs inputs = scaling.inputs_for(row.features);
    examples.push_back({{inputs.begin(), inputs.end()}, row.finding->best[property]});
  }
  return examples;
}

uint8_t value_from(const Logistic& classifier, const std::vector<double>& inputs) {
  const std::vector<double> chances = classifier.probabilities(inputs);
  size_t value = chances.size() - 1;
  for (double needed = chances[value]; value > 0 && needed <= 0.5;) needed += chances[--value];
  return value;
}

}  // namespace

std::vector<Logistic> fit_classifiers(Programs programs, const Scaling& scaling) {
  std::vector<Logistic> classifiers;
  classifiers.reserve(kProperties.size());
  for (const PropertyRow& row : kProperties) {
    classifiers.push_back(
        Logistic::fit(examples_for(row.id, programs, scaling), row.max + 1, kPenalty));
  }
  return classifiers;
}

std::vector<Mode> classify_each_by_the_others(Programs programs, const Scaling& scaling) {
  std::vector<Mode> modes;
  for (const PropertyRow& row : kProperties) {
    const std::vector<Example> examples = examples_for(row.id, programs, scaling);
    const auto fits = Logistic::fit_without_each(examples, row.max + 1, kPenalty);
    modes.resize(fits.size());
    for (size_t i = 0; i < fits.size(); ++i) {
      modes[i][row.id] = value_from(fits[i], examples[i].inputs);
    }
  }
  return modes;
}

Mode classify(const std::vector<Logistic>& classifiers, const Inputs& inputs) {
  const std::vector<double> widened(inputs.begin(), inputs.end());
  Mode mode;
  for (size_t p = 0; p < classifiers.size(); ++p) {
    mode.values[p] = value_from(classifiers[p], widened);
  }
  return mode;
}

Result<> write_hpredict(const Model& model, const std::string& folder) {
  Result<> written = make_folders(folder);
  for (size_t p = 0; written && p < model.classifiers.size(); ++p) {
    const PropertyRow& property = kProperties[p];
    std::string text = std::format(
        "mlwrap-hpredict 1\n# {}: {}\n# feature, centre, scale, and the weight for each "
        "value from 0 to {}\n",
        property.name, property.help, property.max);
    for (size_t i = 0; i <= kFeatures.size(); ++i) {
      text += i < kFeatures.size() ? std::format("{:<20}{:9.4f}{:9.4f}", kFeatures[i].name,
                                                 model.scaling.centres[i], model.scaling.scales[i])
                                   : std::format("{:<20}{:>9}{:>9}", "bias", "-", "-");
      for (const auto& weights : model.classifiers[p].weights) {
        text += std::format("{:9.4f}", weights[i]);
      }
      text += '\n';
    }
    written = replace_file(std::format("{}/{}.txt", folder, property.name), text);
  }
  return written;
}

}  // namespace mlwrap
