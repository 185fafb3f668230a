#include "slicer/bindings.h"

#include <utility>

namespace mlwrap::slicer {
namespace {

constexpr uint32_t kTagKinds = Mention::kStruct | Mention::kUnion | Mention::kEnum;
// For a tag's binding: even a pointer to it needs the definition.
constexpr uint32_t kAlwaysComplete = Mention::kComplete | Mention::kEnum;

// Each passage may reach every structure and member before it.
constexpr size_t kStepsForAnyUnit = 10'000'000;
constexpr size_t kStepsForAMention = 100;

}  // namespace

Bindings::Bindings(const Unit& unit, const Names& names, const Request& request)
    : unit_(unit),
      names_(names),
      request_(request),
      bindings_(names.size()),
      links_(1),
      essential_(unit.passages.size()),
      careful_(unit.passages.size()) {
  reaches_.reserve(unit.passages.size());
  fingerprints_.reserve(unit.passages.size());
  reached_.reserve(unit.mentions.size());
  for (const Passage& passage : unit.passages) {
    ++current_;
    const size_t first_reached = reached_.size();
    bind(passage);
    if (steps_ > kStepsForAnyUnit + (kStepsForAMention * unit.mentions.size()))
      throw Unsupported{"structures that are too entangled"};
    reaches_.push_back(Range::since(first_reached, reached_));
    fingerprints_.push_back(mix(sum_, request.setup, passage.gist.wording, passage.context));
  }
  mark_watchers();
}

void Bindings::bind(const Passage& passage) {
  const auto mentions = passage.mentions.in(unit_.mentions);
  const size_t first_reached = reached_.size();
  bool misread = false;
  for (const Mention& mention : mentions) {
    Binding& binding = bindings_[mention.name];
    if (!mention.has(kTagKinds)) binding.touched_by = current_;
    misread |= mention.has(Mention::kTakenForType) &&
               ((binding.roles | mention.roles) & Mention::kTypedef) == 0;
  }
  essential_[current_ - 1] = misread || passage.essential_here || passage.in_main_file ||
                             (passage.gist.traits & Gist::kEssential) != 0;

  sum_ = 0;
  for (const Mention& mention : mentions) {
    if (mention.has(Mention::kOperand)) follow(mention.name);
  }
  const Range yields = gather_yields(mentions, first_reached);
  for (const Mention& mention : mentions) {
    if (mention.has(Mention::kHead)) read_head(mention);
  }
  const Hash meaning = mix(sum_, passage.gist.head, passage.context);
  for (Mention mention : mentions) {
    if (misread && mention.has(Mention::kHead) && !mention.has(kTagKinds))
      mention.roles |= Mention::kDeclared;
    if (mention.has(Mention::kDeclared)) declare(mention, meaning, yields);
  }
  const bool measures = (passage.gist.traits & Gist::kMeasuresPointees) != 0;
  for (const Mention& mention : mentions) {
    if (mention.has(Mention::kBody | Mention::kOuter | Mention::kCalled) || measures)
      read_body(mention);
  }
  if (!converts_with_care(passage, first_reached)) return;
  careful_[current_ - 1] = true;
  for (const Mention& mention : mentions) {
    if (mention.has(Mention::kCalled)) reach_parameters(mention.name);
  }
}

// Where `void *` becomes a typed pointer unasked, GCC may compare that type's size with an
// allocation's, or its alignment with a packed member's.
bool Bindings::converts_with_care(const Passage& passage, size_t first_reached) const {
  if (request_.checks_allocations) return true;
  if (!request_.checks_packed_members || (passage.gist.traits & Gist::kCastsToVoid) == 0)
    return false;
  return std::any_of(reached_.begin() + first_reached, reached_.end(), [&](Name tag) {
    const uint32_t definition = bindings_[tag].definition;
    if (definition == 0) return false;
    const Passage& holder = unit_.passages[definition - 1];
    return holder.packed_here || (holder.gist.traits & Gist::kPacks) != 0;
  });
}

void Bindings::reach_parameters(Name function) {
  const uint32_t declaration = bindings_[function].introduction;
  if (declaration == 0) return;
  for (const Mention& mention : unit_.passages[declaration - 1].mentions.in(unit_.mentions)) {
    if (mention.has(Mention::kHead) && mention.has(kTagKinds | Mention::kTakenForType))
      follow(mention.name);
  }
}

// What its expressions reach counts too, since one may be the operand of `typeof`.
Range Bindings::gather_yields(std::span<const Mention> mentions, size_t first_reached) {
  const size_t first = yields_.size();
  const auto add = [&](Name tag, bool whole) {
    uint32_t& place = bindings_[tag].last_yield;
    if (place < first || place >= yields_.size() || yields_[place].tag != tag) {
      place = yields_.size();
      yields_.push_back({tag, false});
    }
    yields_[place].whole |= whole;
  };
  for (size_t i = first_reached; i < reached_.size(); ++i) add(reached_[i], true);
  for (const Mention& mention : mentions) {
    if (!mention.has(Mention::kYielded)) continue;
    const bool whole = mention.has(Mention::kYieldedWhole);
    if (mention.has(kTagKinds)) {
      add(mention.name, whole);
      continue;
    }
    const Range inherited = bindings_[mention.name].yields;
    for (size_t i = inherited.begin; i < inherited.begin + inherited.size; ++i) {
      add(yields_[i].tag, whole && yields_[i].whole);
    }
  }
  return Range::since(first, yields_);
}

void Bindings::read_head(const Mention& mention) {
  Binding& binding = bindings_[mention.name];
  if (!mention.has(kTagKinds)) {
    if (binding.meaning != 0) sum_ = mix(sum_, binding.meaning);
    if (mention.has(Mention::kDeclared) && binding.outer != 0) sum_ = mix(sum_, binding.outer);
    for (const Yield& yield : binding.yields.in(yields_)) {
      const bool always = (bindings_[yield.tag].roles & kAlwaysComplete) != 0;
      if (always || (yield.whole && mention.has(Mention::kComplete))) reach(yield.tag);
    }
    return;
  }
  // A tag that is new inside a list of parameters belongs to that list.
  const uint32_t kind = binding.roles & kTagKinds;
  if (!mention.has(Mention::kDeclared) || (kind & ~mention.roles) != 0)
    sum_ = mix(sum_, kind != 0 ? kind : binding.outer);
  // One that is new inside an expression may be the file's.
  if (kind == 0 && mention.has(Mention::kOperand) && !mention.has(Mention::kDeclared)) {
    essential_[current_ - 1] = true;
    binding.outer = mix(binding.outer, unit_.passages[current_ - 1].gist.head);
  }
  if (mention.has(kAlwaysComplete | Mention::kDefined) || (binding.roles & kAlwaysComplete) != 0)
    reach(mention.name);
}

void Bindings::declare(const Mention& mention, Hash meaning, Range yields) {
  Binding& binding = bindings_[mention.name];
  const bool first = binding.introduction == 0;
  if (first) binding.introduction = current_;
  if (!mention.has(kTagKinds)) {
    binding.roles |= mention.roles;
  } else {
    const uint32_t traits = unit_.passages[current_ - 1].gist.traits;
    const bool marked = mention.has(Mention::kDefined) && (traits & Gist::kMarksTypes) != 0;
    binding.roles |= (mention.roles & kTagKinds) | (marked ? Mention::kComplete : 0);
    if (first && mention.has(Mention::kEnum)) link(mention.name);
    if (!mention.has(Mention::kDefined)) return;
    // What is not understood may define a local type of the same name.
    if (binding.definition == 0 || (traits & Gist::kNotUnderstood) == 0)
      binding.definition = current_;
  }
  // Its own functions may look into it.
  binding.entered_by = 0;
  binding.meaning = meaning;
  if (yields.size > 0 || mention.has(kTagKinds)) binding.yields = yields;
  link(mention.name);
}

void Bindings::read_body(const Mention& mention) {
  Binding& binding = bindings_[mention.name];
  follow(mention.name);
  if (mention.has(kTagKinds)) {
    sum_ = mix(sum_, binding.roles & kTagKinds);
    return;
  }
  if (binding.meaning != 0) sum_ = mix(sum_, binding.meaning);
  const bool only_called = mention.has(Mention::kCalled) && !mention.has(Mention::kNotCalled);
  if (mention.has(Mention::kOuter) || (only_called && binding.meaning == 0)) {
    sum_ = mix(sum_, binding.outer);
    binding.outer = mix(binding.outer, unit_.passages[current_ - 1].gist.wording);
    link(mention.name);
  }
}

void Bindings::link(Name name) {
  links_.push_back({current_ - 1, bindings_[name].last_link});
  bindings_[name].last_link = links_.size() - 1;
}

void Bindings::reach(Name tag) {
  Binding& binding = bindings_[tag];
  if (std::exchange(binding.touched_by, current_) == current_) return;
  reached_.push_back(tag);
  sum_ = mix(sum_, binding.meaning);
}

// Reaches all that a use of the name yields, and what each member that the passage names yields.
void Bindings::follow(Name name) {
  for (pending_.assign(1, name); !pending_.empty();) {
    const Name next = pending_.back();
    pending_.pop_back();
    Binding& binding = bindings_[next];
    if (std::exchange(binding.entered_by, current_) == current_) continue;
    steps_ += 1 + binding.yields.size;
    for (const Yield& yield : binding.yields.in(yields_)) {
      if (bindings_[yield.tag].entered_by != current_) pending_.push_back(yield.tag);
    }
    if (!names_[next].is_tag) continue;
    reach(next);
    if (binding.definition == 0) continue;
    const auto members = unit_.passages[binding.definition - 1].members.in(unit_.members);
    steps_ += members.size();
    for (const auto [member, type] : members) {
      const bool named = member == 0 || bindings_[member].touched_by == current_;
      if (named && bindings_[type].entered_by != current_) pending_.push_back(type);
    }
  }
}

// GCC reports a static that nothing uses or defines, and compiles a variable otherwise if anything
// takes its address. So its users stay; of a function's, one caller is enough.
void Bindings::mark_watchers() {
  std::vector<bool> watched(bindings_.size());
  for (size_t name = 0; name < bindings_.size(); ++name) {
    const uint32_t roles = bindings_[name].roles;
    watched[name] = (roles & Mention::kWatched) != 0 ||
                    (roles & (Mention::kPromised | Mention::kDefined)) == Mention::kPromised;
  }
  for (size_t i = 0; i < unit_.passages.size(); ++i) {
    for (const Mention& mention : unit_.passages[i].mentions.in(unit_.mentions)) {
      if (!watched[mention.name] || mention.roles == Mention::kMember ||
          i < introduction_of(mention.name))
        continue;
      essential_[i] = true;
      const bool calls = mention.roles == (Mention::kBody | Mention::kCalled);
      if (calls && (bindings_[mention.name].roles & Mention::kDefined) != 0)
        watched[mention.name] = false;
    }
  }
}

}  // namespace mlwrap::slicer
