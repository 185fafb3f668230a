#include "slicer/preprocessor/file.h"

#include <cstring>
#include <ranges>
#include <unordered_map>

namespace mlwrap::slicer {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
// A record is written anew once so large a part of its passages was missing.
constexpr size_t kMissingPart = 16;

size_t padded(size_t bytes) { return (bytes + 7) / 8 * 8; }

// A record is the file's hash, and then each list of its contents after its length.
class Recorder {
 public:
  Recorder(const Contents& old, const Unit& unit, const Names& names)
      : unit_(unit),
        names_(names),
        memos_(std::from_range, old.memos),
        recorded_(std::from_range, old.names),
        spellings_(std::from_range, old.spellings),
        consulted_(std::from_range, old.consulted),
        mentions_(std::from_range, old.mentions),
        members_(std::from_range, old.members),
        stencils_(std::from_range, old.stencils) {
    for (size_t i = 0; i < recorded_.size(); ++i) numbers_[recorded_[i].hash] = i + 1;
  }

  void add(Memo memo, const std::vector<Stencil>& stencils) {
    memo.stencils = copy(memo.stencils, stencils, stencils_, [&](Stencil one) {
      one.name = number(one.name);
      return one;
    });
    memo.consulted =
        copy(memo.consulted, unit_.macros, consulted_, [&](Name one) { return number(one); });
    memo.mentions = copy(memo.mentions, unit_.mentions, mentions_,
                         [&](Mention one) { return Mention{number(one.name), one.roles}; });
    memo.members = copy(memo.members, unit_.members, members_,
                        [&](Member one) { return Member{number(one.name), number(one.type)}; });
    memos_.push_back(memo);
  }

  std::string finish(const File& file) {
    std::ranges::stable_sort(memos_, {}, &Memo::from);
    const Contents contents{file.contents.text,
                            file.contents.segments,
                            memos_,
                            recorded_,
                            spellings_,
                            consulted_,
                            mentions_,
                            members_,
                            stencils_};
    std::string record;
    const auto put = [&](const void* bytes, size_t size) {
      record.append(static_cast<const char*>(bytes), size).resize(padded(record.size()));
    };
    const auto put_list = [&](auto list) {
      const uint64_t size = list.size();
      put(&size, sizeof size);
      put(list.data(), list.size_bytes());
    };
    put(&file.hash, sizeof file.hash);
    std::apply([&](auto... lists) { (put_list(lists), ...); }, Contents::fields(contents));
    return record;
  }

 private:
  template <class T>
  static Range copy(Range range, const std::vector<T>& from, std::vector<T>& to,
                    const auto& renumber) {
    const size_t begin = to.size();
    for (const T& item : range.in(from)) to.push_back(renumber(item));
    return Range::since(begin, to);
  }

  Name number(Name name) {
    if (name == 0) return 0;
    const Symbol& symbol = names_[name];
    const auto [found, fresh] = numbers_.try_emplace(symbol.hash, recorded_.size() + 1);
    if (fresh) {
      recorded_.push_back(
          {symbol.hash, static_cast<uint32_t>(spellings_.size()), symbol.size, symbol.is_tag});
      spellings_.append(symbol.text());
    }
    return found->second;
  }

  const Unit& unit_;
  const Names& names_;
  std::vector<Memo> memos_;
  std::vector<RecordedName> recorded_;
  std::string spellings_;
  std::vector<Name> consulted_;
  std::vector<Mention> mentions_;
  std::vector<Member> members_;
  std::vector<Stencil> stencils_;
  std::unordered_map<Hash, Name> numbers_;
};

}  // namespace

File::File(const Stamp& stamp, std::string bytes, const Dialect& dialect)
    : stamp(stamp), hash(hash_of(bytes)), own_text_(std::move(bytes)) {
  if (own_text_.starts_with(kByteOrderMark)) own_text_.erase(0, kByteOrderMark.size());
  if (!own_text_.ends_with('\n')) own_text_ += '\n';
  own_segments_ = outline(own_text_, dialect);
  contents.text = {own_text_.data(), own_text_.size() + 1};
  contents.segments = own_segments_;
}

File::File(const Stamp& stamp, std::string_view record) : stamp(stamp) {
  const auto* at = reinterpret_cast<const uint64_t*>(record.data());
  hash = *at++;
  const auto take_list = [&]<class T>(std::span<const T>& list) {
    list = {reinterpret_cast<const T*>(at + 1), *at};
    at += 1 + (padded(list.size_bytes()) / sizeof *at);
  };
  std::apply([&](auto&... lists) { (take_list(lists), ...); }, Contents::fields(contents));
}

const Segment* File::guard() const {
  auto real = contents.segments |
              std::views::filter([](const Segment& one) { return one.kind != Directive::null; });
  if (real.empty() || real.front().kind != Directive::ifndef) return nullptr;
  return &contents.segments[real.front().next] == &real.back() ? &real.front() : nullptr;
}

void File::number_names(Names& names) {
  if (!numbers.empty()) return;
  numbers.reserve(contents.names.size() + 1);
  numbers.push_back(0);
  for (const RecordedName& name : contents.names) names.expect(name.hash);
  for (const RecordedName& name : contents.names) {
    numbers.push_back(
        names.intern({contents.spellings.data() + name.offset, name.size}, name.hash, name.is_tag));
  }
}

std::string File::better_record(const Unit& unit, const Names& names) const {
  if (own_text_.empty() && new_memos.size() * kMissingPart <= contents.memos.size()) return "";
  Recorder recorder(contents, unit, names);
  for (const Memo& memo : new_memos) recorder.add(memo, new_stencils);
  return recorder.finish(*this);
}

}  // namespace mlwrap::slicer
