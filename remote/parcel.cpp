#include "remote/parcel.h"

#include <format>

#include "base/files.h"
#include "cache/layout.h"

namespace mlwrap::remote {
namespace {

// Each takes the place of the output's suffix.
constexpr std::array kSideSuffixes{".ci", ".d", ".dwo", ".gcno", ".su"};

// A hit needs the call's output to be the one that the entry is bound to.
bool lies_beside_output(const cache::SideFile& side, const cache::Conditions& conditions) {
  const auto bound =
      std::ranges::find(conditions.bindings, cache::Dependence{cache::Circumstance::output},
                        &cache::Binding::dependence);
  return bound != conditions.bindings.end() &&
         std::ranges::any_of(kSideSuffixes, [&](const char* suffix) {
           return side.path == with_suffix(bound->value, suffix);
         });
}

// The daemon decodes these two parts, and checks each input on its one thread. Real units stay far
// below the limits.
bool is_modest(const Copy& copy) {
  constexpr size_t kMostConditionsBytes = size_t{4} << 20;
  constexpr size_t kMostRecordBytes = size_t{16} << 20;
  constexpr size_t kMostPaths = 50'000;
  const std::string bytes =
      cache::part_of(copy.file, copy.name, cache::Part::conditions).value_or("");
  if (bytes.size() > kMostConditionsBytes ||
      cache::part_of(copy.file, copy.name, cache::Part::record).value_or("").size() >
          kMostRecordBytes)
    return false;
  size_t paths = 0;
  for (const cache::Input& input :
       wire::decode<cache::Conditions>(bytes).value_or(cache::Conditions{}).inputs)
    paths += cache::names_a_list(input.kind) ? input.name.size() : 1;
  return paths <= kMostPaths;
}

template <class T>
std::optional<T> decode_part(const Copy& copy, cache::Part part) {
  return wire::decode<T>(cache::part_of(copy.file, copy.name, part).value_or(""));
}

}  // namespace

std::string Bookmark::label() const { return std::format("trail/{}/{}", trail, page); }

std::optional<cache::Conditions> Copy::conditions() const {
  return decode_part<cache::Conditions>(*this, cache::Part::conditions);
}

std::optional<cache::SliceLink> Copy::link() const {
  return partner.empty() ? std::nullopt
                         : decode_part<cache::SliceLink>(*this, cache::Part::outputs);
}

// The same bytes might pass for either kind of entry, so both readings are checked.
bool Copy::is_safe() const {
  const std::string bytes = cache::part_of(file, name, cache::Part::outputs).value_or("");
  const auto as_link = wire::decode<cache::SliceLink>(bytes);
  if (as_link && !cache::is_entry_name(as_link->entry)) return false;
  const auto outputs = wire::decode<cache::Outputs>(bytes);
  if (!outputs || outputs->side_files.empty()) return outputs || as_link;
  const auto bound = conditions();
  return bound && std::ranges::all_of(outputs->side_files, [&](const cache::SideFile& side) {
           return lies_beside_output(side, *bound);
         });
}

std::optional<Parcel> open_parcel(std::string_view bytes) {
  size_t count = 0;
  if (!wire::Reader(bytes).get(count) || count == 0 || count > kMostCopies) return std::nullopt;
  auto parcel = wire::decode<Parcel>(bytes);
  const bool sound = parcel && std::ranges::all_of(*parcel, cache::is_entry_name, &Copy::name) &&
                     std::ranges::all_of(*parcel, is_modest) && parcel->front().is_safe();
  return sound ? std::move(parcel) : std::nullopt;
}

void add_copy(Parcel& parcel, Copy copy) {
  std::erase_if(parcel, [&](const Copy& old) { return old.name == copy.name; });
  for (Copy& old : parcel) old.file.resize(cache::head_of(old.file).size());
  parcel.insert(parcel.begin(), std::move(copy));
  parcel.resize(std::min(parcel.size(), kMostCopies));
}

}  // namespace mlwrap::remote
