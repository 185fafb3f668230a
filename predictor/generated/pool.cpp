#include "predictor/generated/pool.h"

#include "base/text.h"

namespace mlwrap {
namespace {

constexpr size_t kMostBarrenDraws = 2000;

size_t hash_of(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

}  // namespace

Result<bool> Pool::offer(Result<Sentence> sentence) {
  if (!sentence) return failure(sentence.error());
  if (!texts_.insert(hash_of(sentence->text)).second) return false;
  auto feature = Expression::parse(sentence->text);
  if (!feature)
    return failure(grammar_->path() + ": it gives " + mlwrap::quoted(sentence->text) +
                   ", which is no feature: " + feature.error());
  std::vector<float> values = values_of(*feature, trees_);
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()),
                               values.size() * sizeof(float));
  if (std::ranges::adjacent_find(values, std::not_equal_to()) == values.end() ||
      !columns_.insert(hash_of(bytes)).second) {
    return false;
  }
  features_.push_back(
      std::make_shared<Generated>(std::move(*sentence), std::move(*feature), std::move(values)));
  return true;
}

Result<> Pool::fill(size_t count, Dice& dice) {
  for (size_t barren = 0; size() < count && barren < kMostBarrenDraws;) {
    const auto kept = offer(grammar_->generate(dice));
    if (!kept) return failure(kept.error());
    barren = *kept ? 0 : barren + 1;
  }
  return {};
}

Result<> Pool::breed(size_t parent, size_t draws, Dice& dice) {
  for (size_t draw = 0; draw < draws; ++draw) {
    const auto kept = offer(grammar_->mutate(features_[parent]->sentence, dice));
    if (!kept) return failure(kept.error());
  }
  return {};
}

}  // namespace mlwrap
