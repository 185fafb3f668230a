// The model as JSON (docs/formats/model.md).
#include <cmath>

#include "base/digest.h"
#include "base/files.h"
#include "base/text.h"
#include "predictor/extras/chooser_file.h"
#include "predictor/model.h"
#include "predictor/vocabulary.h"

namespace mlwrap {
namespace {

constexpr int kModelVersion = 1;
constexpr const char* kModelKey = "mlwrap_model";

// Compiled in, so that it can be neither lost nor mismatched.
constexpr char kShippedModel[] = {
#embed "default_model.json" suffix(, 0)
};

// More digits would only make the file larger.
constexpr int kDecimals = 4;

Json scorer_to_json(const Scorer& scorer) {
  Json json{{"bias", rounded(scorer.bias, kDecimals)}};
  if (!scorer.weights.empty()) json["weights"] = rounded(scorer.weights, kDecimals);
  for (const Tree& tree : scorer.trees) {
    json["trees"].push_back(Json::array(
        {tree.inputs, rounded(tree.thresholds, kDecimals), rounded(tree.leaves, kDecimals)}));
  }
  return json;
}

// Reads one part after another, and knows which it was at when something was wrong.
class ModelReader {
 public:
  Model read(const Json& root) {
    Model model;
    Scaling& scaling = model.scaling;
    const auto positive = [](float value) { return value > 0; };
    require(part(root, "centres").get_to(scaling.centres).size() == kFeatures.size());
    require(part(root, "scales").get_to(scaling.scales).size() == kFeatures.size() &&
            std::ranges::all_of(scaling.scales, positive));
    require(part(root, "largest").get_to(scaling.largest).size() == kFeatures.size());
    require(part(root, "run_time_worth").get_to(model.run_time_worth) >= 0);
    require(part(root, "unseen_run_time_worth").get_to(model.unseen_run_time_worth) >= 0);
    for (const Json& member : part(root, "heat")) model.heat.push_back(scorer(member));
    require(!model.heat.empty());
    for (size_t s = 0; s < kStepCount; ++s) {
      const Json& step = part(part(root, "steps"), kSteps[s].name());
      model.steps[s] = {scorer(step.at("changes")), scorer(step.at("gain")), step.at("least_gain"),
                        scorer(step.at("time")), step.at("usual_time")};
    }
    for (const SpaceRow& space : kSpaces) {
      const std::string name(space.name);
      if (root.contains(name))
        model.choosers[index_of(space.id)] = chooser_from_json(space.id, part(root, name));
    }
    if (!root.contains("classifiers")) return model;
    for (const PropertyRow& row : kProperties) {
      auto& weights = model.classifiers.emplace_back().weights;
      part(root["classifiers"], std::string(row.name)).get_to(weights);
      require(weights.size() == row.max + 1U && std::ranges::all_of(weights, [](const auto& one) {
                return one.size() == kFeatures.size() + 1;
              }));
    }
    return model;
  }

  [[nodiscard]] const std::string& key() const { return key_; }

 private:
  const Json& part(const Json& parent, std::string key) { return parent.at(key_ = std::move(key)); }

  static void require(bool holds) {
    if (!holds) throw std::out_of_range("misshapen");
  }

  static Scorer scorer(const Json& json) {
    Scorer scorer{json.at("bias"), json.value("weights", std::vector<float>()), {}};
    for (const Json& tree : json.value("trees", Json::array())) {
      scorer.trees.push_back({tree.at(0), tree.at(1), tree.at(2)});
    }
    require(scorer.fits(kFeatures.size()));
    return scorer;
  }

  std::string key_;
};

}  // namespace

Result<Model> Model::parse(const std::string& path, std::string text) {
  const auto file = JsonFile::parse(path, std::move(text));
  if (!file) return failure(file.error());
  const Json& root = file->root();
  if (root.value(kModelKey, Json()) != kModelVersion) {
    return file->failure_near(kModelKey, "not a model in a format that this mlwrap knows");
  }
  if (root.value("features", Json()) != feature_names()) {
    return file->failure_near(
        "features", "the model has another feature list than this mlwrap; train it again");
  }
  ModelReader reader;
  try {
    Model model = reader.read(root);
    model.id = short_id_of(root.dump());
    std::string choosers;
    for (const SpaceRow& space : kSpaces) choosers += root.value(space.name, Json()).dump();
    model.choosers_id = short_id_of(choosers);
    return model;
  } catch (const std::invalid_argument& error) {
    return file->failure_near(reader.key(), mlwrap::quoted(reader.key()) + ": " + error.what());
  } catch (const std::exception&) {
    return file->failure_near(
        reader.key(), mlwrap::quoted(reader.key()) + " is missing, or has a wrong size or value");
  }
}

Result<Model> Model::read(const std::string& path) {
  return read_file(path).and_then([&](std::string text) { return parse(path, std::move(text)); });
}

const Model& Model::shipped() {
  static const Model model = parse("the shipped model", kShippedModel).value();
  return model;
}

std::string Model::to_json() const {
  Json root{{kModelKey, kModelVersion},
            {"features", feature_names()},
            {"centres", rounded(scaling.centres, kDecimals)},
            {"scales", rounded(scaling.scales, kDecimals)},
            {"largest", scaling.largest},
            {"run_time_worth", rounded(run_time_worth, kDecimals)},
            {"unseen_run_time_worth", rounded(unseen_run_time_worth, kDecimals)}};
  for (const Scorer& member : heat) root["heat"].push_back(scorer_to_json(member));
  for (size_t s = 0; s < kStepCount; ++s) {
    root["steps"][kSteps[s].name()] = {{"changes", scorer_to_json(steps[s].changes)},
                                       {"gain", scorer_to_json(steps[s].gain)},
                                       {"least_gain", rounded(steps[s].least_gain, 2 * kDecimals)},
                                       {"time", scorer_to_json(steps[s].time)},
                                       {"usual_time", rounded(steps[s].usual_time, kDecimals)}};
  }
  for (size_t p = 0; p < classifiers.size(); ++p) {
    for (const auto& weights : classifiers[p].weights) {
      root["classifiers"][std::string(kProperties[p].name)].push_back(rounded(weights, kDecimals));
    }
  }
  for (const SpaceRow& space : kSpaces) {
    const Chooser& chooser = choosers[index_of(space.id)];
    if (chooser.ever_chooses()) root[std::string(space.name)] = chooser_to_json(space.id, chooser);
  }
  return to_table_text(root);
}

Model Model::sealed() const { return parse("the new model", to_json()).value(); }

}  // namespace mlwrap
