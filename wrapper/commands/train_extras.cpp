// `mlwrap train --goal run`
#include <numeric>
#include <print>
#include <set>

#include "base/json_file.h"
#include "predictor/extras/contest.h"
#include "predictor/generated/families.h"
#include "predictor/generated/tree_file.h"
#include "predictor/heat_contest.h"
#include "predictor/model_store.h"
#include "wrapper/commands/commands.h"

namespace mlwrap::commands {
namespace {

constexpr size_t kLeastInstances = 10;

// The searches' rows, each with the trees that lie beside it.
struct Material {
  std::vector<Program> programs;
  std::deque<Forest> forests;
  std::vector<TreeIndex> indices;

  Result<> read(const std::string& path) {
    auto more = read_rows(path);
    if (!more) return failure(more.error());
    if (more->size() > 1)
      return failure(path + ": holds several programs, but each needs its own trees");
    programs.push_back(std::move(more->front()));
    const std::string trees = path.substr(0, path.rfind(".rows")) + std::string(kTreesSuffix);
    if (!file_exists(trees))
      return failure(trees + ": missing; `mlwrap tune` writes it beside the rows");
    return forests.emplace_back().read(trees).transform(
        [&] { indices.emplace_back(forests.back()); });
  }
};

// One space's instances, with features generated for them.
class Course {
 public:
  Course(const TrainOptions& options, const Material& material, Space space)
      : instances(Instances::of(space, material.programs, material.indices)),
        options_(options),
        dice_(options.seed) {}

  [[nodiscard]] bool has_enough() const { return instances.size() >= kLeastInstances; }
  [[nodiscard]] size_t programs() const {
    return std::set(std::from_range, instances.programs).size();
  }

  Result<> generate() {
    const std::string& file = options_.grammars[index_of(instances.space)];
    auto grammar = file.empty() ? grammar_of(instances.trees) : Grammar::read(file);
    if (!grammar) return failure(grammar.error());
    grammar_ = std::move(*grammar);
    return FeatureSet::generate(grammar_, instances, options_.features, dice_)
        .transform([&](FeatureSet set) { features_ = std::move(set); });
  }

  Result<Chooser> learn() {
    const Classes classes = Classes::of(instances, Syllabus(instances.size(), true));
    return features_->directed(classes, dice_).transform([&](const FeatureSet& set) {
      return set.learn(classes);
    });
  }
  [[nodiscard]] Result<Scores> by_program() const {
    return cross_validate(instances, *features_, instances.programs);
  }
  [[nodiscard]] Result<Scores> by_instance() const {
    return cross_validate(instances, *features_,
                          std::vector(std::from_range, std::views::iota(0UZ, instances.size())));
  }

  const Instances instances;

 private:
  const TrainOptions& options_;
  Dice dice_;
  Grammar grammar_;
  std::optional<FeatureSet> features_;
};

Json to_json(const Score& score) { return {{"gain", score.gain}, {"p", score.p}}; }

std::string cell_of(const Json& score) {
  return std::format("{:+.2f}% (p={:.2g})", 100 * score["gain"].get<double>(),
                     score["p"].get<double>());
}

Result<> add_scores(const Result<Scores>& scores, Json& json) {
  return scores.transform([&](const Scores& all) {
    for (const MethodRow& method : kMethods)
      json[std::string(method.name)] = to_json(all[index_of(method.id)]);
  });
}

Result<> add_contest(Course& course, const Chooser* given, Json& json) {
  const Instances& instances = course.instances;
  json = {{"instances", instances.size()},
          {"functions", instances.function_count()},
          {"programs", course.programs()}};
  if (instances.size() > 0) json["settings"] = instances.gains.front().size();
  if (given != nullptr) {
    if (const auto score = judge(instances, *given); score && instances.size() > 0)
      json["model"] = to_json(*score);
    return {};
  }
  if (!course.has_enough()) return {};
  return course.generate()
      .and_then([&] { return add_scores(course.by_instance(), json["leave_one_out"]); })
      .and_then([&] {
        return course.programs() > 1
                   ? add_scores(course.by_program(), json["leave_one_program_out"])
                   : Result<>();
      });
}

void print_contest(const SpaceRow& space, const Json& json) {
  std::println("{}: {} {} and {} settings; the mean gain of {} functions of {} programs",
               space.name, json["instances"].dump(), space.instances, json.value("settings", 0),
               json["functions"].dump(), json["programs"].dump());
  if (json.contains("model")) std::println("  The model gains {}", cell_of(json["model"]));
  if (json.contains("leave_one_out")) {
    std::println("  {:<26}{:<24}{}", "", "leave one out", "leave one program out");
    for (const MethodRow& method : kMethods) {
      const auto cell = [&](const char* key) {
        return json.contains(key) ? cell_of(json[key][std::string(method.name)]) : "-";
      };
      std::println("  {:<26}{:<24}{}", method.help, cell("leave_one_out"),
                   cell("leave_one_program_out"));
    }
  } else if (!json.contains("model")) {
    std::println("  There are too few to judge by, or they were tried with other orders.");
  }
  std::println();
}

Result<> evaluate_extras(const TrainOptions& options, const Material& material,
                         const Model& model) {
  Json all;
  for (const SpaceRow& space : kSpaces) {
    Course course(options, material, space.id);
    Json& json = all[std::string(space.name)];
    const Chooser* given = options.model.empty() ? nullptr : &model.choosers[index_of(space.id)];
    if (auto held = add_contest(course, given, json); !held) return held;
    if (!options.json) print_contest(space, json);
  }
  if (options.model.empty() && material.programs.size() > 1) {
    const auto heat = run_heat_contest(material.programs, material.indices, options.seed);
    if (!heat) return failure(heat.error());
    all["heat"] = {{"functions", heat->functions},
                   {"hand_written", heat->hand_written},
                   {"with_generated", heat->with_generated},
                   {"p", heat->p}};
    if (!options.json) {
      std::println(
          "The compile-time model's ranking of {} functions by heat scores {:.3f}, and {:.3f} with "
          "generated features (p={:.2g}).",
          heat->functions, heat->hand_written, heat->with_generated, heat->p);
    }
  }
  if (options.json) std::print("{}", to_text(all));
  return {};
}

// Counted instructions flatter both kinds of extras, so only timed rows can confirm a gain.
Result<Chooser> learn_chooser(Course& course, bool timed) {
  auto chooser = course.generate().and_then([&] { return course.learn(); });
  if (!chooser || course.programs() < 2 || !timed) return chooser;
  return course.by_program().transform([&](const Scores& scores) {
    chooser->confirmed = scores[index_of(Method::mutated)].is_significant();
    return *chooser;
  });
}

Result<> learn_extras(const TrainOptions& options, const Material& material, Model model) {
  bool learned = false;
  for (const SpaceRow& space : kSpaces) {
    Course course(options, material, space.id);
    if (!course.has_enough()) {
      std::println("{}: left as it was, as {} {} are too few.", space.name, course.instances.size(),
                   space.instances);
      continue;
    }
    auto chooser = learn_chooser(course, std::ranges::all_of(material.programs, &Program::timed));
    if (!chooser) return failure(chooser.error());
    std::println("{}: a tree of {} nodes from {} {}, {}.", space.name, chooser->nodes.size(),
                 course.instances.size(), space.instances, use_of(*chooser));
    model.choosers[index_of(space.id)] = std::move(*chooser);
    learned = true;
  }
  if (!learned) return failure("there is nothing to learn from: name the rows of more searches");
  model = model.sealed();
  const auto install = [&](const Context& context) {
    return ModelStore::update(context.folder.path(), [&](ModelStore& store) {
      return store.add(model, true, "with new extras");
    });
  };
  const bool current = options.output.empty();
  return (current ? Context::open().and_then(install)
                  : replace_file(options.output, model.to_json()))
      .transform([&] {
        std::println("Model {} is {}.", model.id,
                     current ? "now the current one" : "in " + options.output);
      });
}

}  // namespace

Result<> train_extras(const TrainOptions& options) {
  if (options.rows.empty()) return failure("name the rows from `mlwrap tune`");
  const auto model = Context::open().and_then(
      [&](const Context& context) { return context.model(options.model); });
  if (!model) return failure(model.error());
  Material material;
  for (const std::string& path : options.rows) {
    if (auto read = material.read(path); !read) return read;
  }
  return options.evaluate ? evaluate_extras(options, material, *model)
                          : learn_extras(options, material, *model);
}

}  // namespace mlwrap::commands
