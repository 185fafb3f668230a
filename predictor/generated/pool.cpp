#include "predictor/generated/pool.h"

#include "base/text.h"

namespace mlwrap {
namespace {

constexpr size_t kMostBarrenDraws = 2000;
constexpr size_t kLargestBatch = 1000;

size_t hash_of(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

}  // namespace

Result<> Pool::offer(size_t draws, const std::function<Result<Sentence>()>& draw) {
  std::vector<Sentence> sentences;
  std::vector<Expression> features;
  for (size_t i = 0; i < draws; ++i) {
    auto sentence = draw();
    if (!sentence) return failure(sentence.error());
    if (!texts_.insert(hash_of(sentence->text)).second) continue;
    auto feature = Expression::parse(sentence->text);
    if (!feature) {
      return failure(grammar_->path() + ": it gives " + mlwrap::quoted(sentence->text) +
                     ", which is no feature: " + feature.error());
    }
    sentences.push_back(std::move(*sentence));
    features.push_back(std::move(*feature));
  }
  auto columns = values_of(features, trees_);
  for (auto&& [sentence, feature, values] : std::views::zip(sentences, features, columns)) {
    const std::string_view bytes(reinterpret_cast<const char*>(values.data()),
                                 values.size() * sizeof(float));
    if (std::ranges::adjacent_find(values, std::not_equal_to()) != values.end() &&
        columns_.insert(hash_of(bytes)).second)
      features_.push_back(
          std::make_shared<Generated>(std::move(sentence), std::move(feature), std::move(values)));
  }
  return {};
}

Result<> Pool::fill(size_t count, Dice& dice) {
  for (size_t barren = 0; size() < count && barren < kMostBarrenDraws;) {
    const size_t before = size();
    const size_t draws = std::min(count - before, kLargestBatch);
    if (auto drawn = offer(draws, [&] { return grammar_->generate(dice); }); !drawn) return drawn;
    barren = size() > before ? 0 : barren + draws;
  }
  return {};
}

Result<> Pool::breed(size_t parent, size_t draws, Dice& dice) {
  return offer(draws, [&] { return grammar_->mutate(features_[parent]->sentence, dice); });
}

}  // namespace mlwrap
