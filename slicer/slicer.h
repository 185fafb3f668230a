// Finds the slice of a C unit: the declarations that it needs (docs/slices.md).
#pragma once

#include <memory>

#include "base/result.h"
#include "slicer/overlay.h"
#include "slicer/preprocessor/sources.h"

namespace mlwrap::slicer {

struct Sizes {
  uint64_t passages = 0;
  uint64_t tokens = 0;
};

class Slice {
 public:
  // The error tells what in the unit it cannot vouch for. The shelf must outlive the slice.
  static Result<std::unique_ptr<Slice>> find(Request request, const Shelf& shelf);
  ~Slice();

  // With equal options, units with equal keys compile to the same code.
  [[nodiscard]] std::string key() const;
  // A short fingerprint of each passage in the key.
  [[nodiscard]] std::vector<uint32_t> manifest() const;
  // Names what is new since an earlier manifest. Empty if nothing is.
  [[nodiscard]] std::string changes_since(const std::vector<uint32_t>& manifest) const;

  // The slice, and whatever has not been vetted. Empty if that is all there is.
  [[nodiscard]] std::vector<Page> pages_to_compile() const;
  // These two leave out the files that a compile's messages name, which it has not vetted.
  // The first has only what is unvetted, and what that needs; it is empty if there is none.
  [[nodiscard]] std::vector<Page> pages_to_vet(std::string_view messages) const;
  // For the shelf, once a compile has succeeded.
  [[nodiscard]] std::vector<Hash> newly_vetted(std::string_view messages) const;
  // With an equal key too, a compile says the same again.
  [[nodiscard]] Hash fingerprint_of_named_files(std::string_view messages) const;

  [[nodiscard]] std::vector<Record> new_records() const;
  [[nodiscard]] const std::vector<Lookup>& lookups() const;
  [[nodiscard]] const std::vector<Dependency>& dependencies() const;

  [[nodiscard]] Sizes whole_size() const;
  [[nodiscard]] Sizes needed_size() const;
  [[nodiscard]] Sizes compiled_size() const;
  // The tokens that were taken from records of headers.
  [[nodiscard]] uint64_t tokens_recalled() const;
  // A line for each passage in the key, as in "a.h:12: struct point".
  [[nodiscard]] std::string listing() const;
  // Compares with the output of `gcc -E -P`, token for token.
  [[nodiscard]] Result<> agrees_with(const std::string& preprocessed) const;

 private:
  struct Work;

  explicit Slice(std::unique_ptr<Work> work);

  std::unique_ptr<Work> work_;
};

}  // namespace mlwrap::slicer
