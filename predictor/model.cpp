#include "predictor/model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/digest.h"
#include "base/json_file.h"
#include "base/text.h"

namespace mlwrap {
namespace {

constexpr int kFormatVersion = 1;
constexpr const char* kFormatKey = "mlwrap_model";

// Each pass has a cost of starting up, which all together is like this many statements.
constexpr double kFixedWork = 8;

constexpr std::string_view kShippedModel =
#include "predictor/default_model.inc"
    ;

Json feature_names() {
  Json names = Json::array();
  for (const FeatureRow& row : kFeatures) names.push_back(row.name);
  return names;
}

// Returns the key of a part whose shape or range is wrong, or nothing.
std::string misshapen_part(const Model& model) {
  const auto positive = [](double value) { return value > 0; };
  const auto fits = [](const auto& row) { return row.size() == kFeatures.size() + 1; };
  if (model.centres.size() != kFeatures.size()) return "centres";
  if (model.scales.size() != kFeatures.size() || !std::ranges::all_of(model.scales, positive)) {
    return "scales";
  }
  if (model.class_shares.empty()) return "class_shares";
  if (model.classifier.weights.size() != model.class_shares.size() ||
      !std::ranges::all_of(model.classifier.weights, fits)) {
    return "weights";
  }
  if (model.unseen_run_time_worth < 0) return "unseen_run_time_worth";
  return model.run_time_worth >= 0 ? "" : "run_time_worth";
}

}  // namespace

Result<Model> Model::parse(const std::string& path, std::string text) {
  const auto file = JsonFile::parse(path, std::move(text));
  if (!file) return failure(file.error());
  const Json& root = file->root();
  if (root.value(kFormatKey, Json()) != kFormatVersion) {
    return file->failure_near(kFormatKey, "not a model in a format that this mlwrap knows");
  }
  if (root.value("features", Json()) != feature_names()) {
    return file->failure_near(
        "features", "the model has another feature list than this mlwrap; train it again");
  }
  Model model;
  std::string key;
  try {
    root.at(key = "centres").get_to(model.centres);
    root.at(key = "scales").get_to(model.scales);
    root.at(key = "class_shares").get_to(model.class_shares);
    root.at(key = "weights").get_to(model.classifier.weights);
    root.at(key = "run_time_worth").get_to(model.run_time_worth);
    root.at(key = "unseen_run_time_worth").get_to(model.unseen_run_time_worth);
    const Json& costs = root.at(key = "property_costs");
    for (const PropertyRow& row : kProperties) {
      model.property_costs[index_of(row.id)] = costs.value(std::string(row.name), 0.0);
    }
    key = misshapen_part(model);
  } catch (const Json::exception&) {
    return file->failure_near(key,
                              mlwrap::quoted(key) + " is missing, or holds other than numbers");
  }
  if (!key.empty())
    return file->failure_near(key, mlwrap::quoted(key) + " has a wrong size or value");
  model.id = short_id_of(root.dump());
  return model;
}

const Model& Model::shipped() {
  static const Model model = parse("the shipped model", std::string(kShippedModel)).value();
  return model;
}

std::string Model::to_json() const {
  Json costs = Json::object();
  for (const PropertyRow& row : kProperties) {
    costs[std::string(row.name)] = property_costs[index_of(row.id)];
  }
  return to_text({{kFormatKey, kFormatVersion},
                  {"features", feature_names()},
                  {"centres", centres},
                  {"scales", scales},
                  {"class_shares", class_shares},
                  {"weights", classifier.weights},
                  {"run_time_worth", run_time_worth},
                  {"unseen_run_time_worth", unseen_run_time_worth},
                  {"property_costs", costs}});
}

std::vector<double> Model::inputs_for(const Features& features) const {
  std::vector<double> inputs(kFeatures.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    inputs[i] = (std::log1p(features.values[i]) - centres[i]) / scales[i];
  }
  return inputs;
}

double Model::expected_share(const Features& features) const {
  const std::vector<double> chances = classifier.probabilities(inputs_for(features));
  return std::inner_product(chances.begin(), chances.end(), class_shares.begin(), 0.0);
}

Tier best_tier(const Features& features, double expected_share, double run_time_worth) {
  if (!std::isfinite(expected_share)) return Tier::full;
  return std::ranges::min(kTiers, {},
                          [&](const TierRow& tier) {
                            return (run_time_worth * expected_share * tier.slowdown) +
                                   (compile_work(features) * tier.compile_cost);
                          })
      .id;
}

double Model::microseconds_saved(const Mode& applied, const FunctionOutcome& outcome) const {
  if (!outcome.refused_a_pass) return 0;
  double skipped = 0;
  for (const PropertyRow& row : kProperties) {
    skipped += property_costs[index_of(row.id)] * (row.max - applied[row.id]) / row.max;
  }
  return std::max(skipped, 0.0) * outcome.mandatory_us;
}

double compile_work(const Features& features) { return features[Feature::statements] + kFixedWork; }

}  // namespace mlwrap
