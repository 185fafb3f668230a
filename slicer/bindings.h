// Works out, passage by passage, what each name means where it is used.
//
// A passage's *fingerprint* is equal only if GCC is sure to say the same about it. It covers the
// passage's wording, the meaning of each name in it, and each structure that it could look into.
// Structures that it cannot reach are left out, since whether they are complete by then differs
// with the order of includes:
//
//   struct a { struct b *next; struct c *other; };
//   static inline int f(struct a *p) { return p->next->size; }     reaches a and b, but not c
#pragma once

#include "slicer/names.h"
#include "slicer/request.h"
#include "slicer/unit.h"

namespace mlwrap::slicer {

class Bindings {
 public:
  Bindings(const Unit& unit, const Names& names, const Request& request);

  // One for each passage.
  [[nodiscard]] const std::vector<Hash>& fingerprints() const { return fingerprints_; }
  [[nodiscard]] bool is_essential(size_t passage) const { return essential_[passage]; }
  // Whether GCC may look at types for it that it neither names nor reaches.
  [[nodiscard]] bool needs_whole_types(size_t passage) const { return careful_[passage]; }
  // The tags that must be complete for it.
  [[nodiscard]] std::span<const Name> reached_by(size_t passage) const {
    return reaches_[passage].in(reached_);
  }
  // The passages that declare a name, or define a tag, anywhere in the unit.
  void for_each_declaration(Name name, const auto& visit) const {
    for (uint32_t at = bindings_[name].last_link; at != 0; at = links_[at].previous)
      visit(links_[at].passage);
  }
  // The first passage that declares it at file scope. Past the last if there is none.
  [[nodiscard]] size_t introduction_of(Name name) const {
    return bindings_[name].introduction - 1U;
  }
  [[nodiscard]] bool is_union(Name tag) const {
    return (bindings_[tag].roles & Mention::kUnion) != 0;
  }

 private:
  struct Binding {
    // Zero for a name that is not declared, and a tag that is not complete.
    Hash meaning = 0;
    // Of what may have declared it out of sight, as inside a function.
    Hash outer = 0;
    // The tags that a use of it yields.
    Range yields;
    uint32_t last_yield = 0;
    uint32_t last_link = 0;
    // These two count passages from one.
    uint32_t introduction = 0;
    uint32_t definition = 0;
    // Those that its declarations gave it.
    uint32_t roles = 0;
    // The last passages that named it or reached it, and that looked into it.
    uint32_t touched_by = 0;
    uint32_t entered_by = 0;
  };

  struct Link {
    uint32_t passage = 0;
    uint32_t previous = 0;
  };

  struct Yield {
    Name tag = 0;
    bool whole = false;
  };

  void bind(const Passage& passage);
  void read_head(const Mention& mention);
  Range gather_yields(std::span<const Mention> mentions, size_t first_reached);
  void declare(const Mention& mention, Hash meaning, Range yields);
  void read_body(const Mention& mention);
  [[nodiscard]] bool converts_with_care(const Passage& passage, size_t first_reached) const;
  void reach_parameters(Name function);
  void link(Name name);
  void reach(Name tag);
  void follow(Name name);
  void mark_watchers();

  const Unit& unit_;
  const Names& names_;
  const Request& request_;
  std::vector<Binding> bindings_;
  std::vector<Link> links_;
  std::vector<Yield> yields_;
  std::vector<Name> reached_;
  std::vector<Range> reaches_;
  std::vector<Hash> fingerprints_;
  std::vector<bool> essential_;
  std::vector<bool> careful_;
  std::vector<Name> pending_;
  // The present passage, counted from one.
  uint32_t current_ = 0;
  Hash sum_ = 0;
  size_t steps_ = 0;
};

}  // namespace mlwrap::slicer
