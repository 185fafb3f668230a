#include "remote/courier/runner.h"

#include <map>
#include <ranges>

#include "base/files.h"
#include "remote/courier/url.h"
#include "remote/seal.h"

namespace mlwrap::remote {
namespace {

// That leaves room for the conditions of the others in its parcel.
constexpr size_t kMostEntryBytes = kMostValueBytes * 2 / 3;

}  // namespace

Runner::Runner(const Address& address) : address_(address) {
  if (!Url(address.url).is_valid()) return;
  if (address.url.starts_with("file:")) {
    store_ = folder_store(address);
  } else {
    store_ = address.url.starts_with("redis:") ? redis_store(address) : http_store(address);
  }
}

Result<std::vector<Receipt>> Runner::run(std::vector<Errand>& errands) {
  if (!store_) return failure("its URL is malformed; in a password, write / as %2F and @ as %40");
  return writes(errands.front().task) ? write(errands) : read(errands);
}

Result<std::vector<Receipt>> Runner::read(const std::vector<Errand>& errands) {
  std::vector<Item> items;
  items.reserve(errands.size());
  for (const Errand& errand : errands) items.push_back({name_for(address_.key, errand.label)});
  if (auto got = store_->get(items); !got) return failure(got.error());
  std::vector<Receipt> receipts(errands.size());
  for (auto [errand, item, receipt] : std::views::zip(errands, items, receipts)) {
    if (item.bytes.empty()) continue;
    const auto value = unseal(address_.key, errand.label, item.bytes);
    const bool sound = value && (errand.task == Task::get || open_parcel(*value));
    receipt = sound ? Receipt{Fate::done, std::string(*value)} : Receipt{Fate::rejected};
    item = {};
  }
  return receipts;
}

Item Runner::sealed(const std::string& label, std::string_view value) const {
  return {name_for(address_.key, label), seal(address_.key, label, value)};
}

// Of two machines that add to one parcel at once, one loses its entry, which costs a later miss.
Result<std::vector<Receipt>> Runner::write(std::vector<Errand>& errands) {
  if (address_.read_only) return failure("it is set read-only");
  std::vector<Receipt> receipts(errands.size());
  std::vector<Item> items;
  std::vector<Errand> uploads;
  for (auto [errand, receipt] : std::views::zip(errands, receipts)) {
    if (errand.task == Task::upload) {
      errand.copy.file = read_file(errand.value, kMostEntryBytes).value_or("");
      if (!errand.copy.is_safe()) continue;
      uploads.push_back(
          {.task = Task::upload, .label = errand.label, .copy = std::move(errand.copy)});
    } else {
      items.push_back(sealed(errand.label, errand.value));
    }
    receipt.fate = Fate::done;
  }
  const auto old = read(uploads);
  if (!old) return old;
  std::map<std::string, Parcel> parcels;
  for (auto [upload, found] : std::views::zip(uploads, *old)) {
    const auto [place, fresh] = parcels.try_emplace(upload.label);
    Parcel& parcel = place->second;
    if (fresh) parcel = wire::decode<Parcel>(found.value).value_or(Parcel());
    if (!parcel.empty() && parcel.front().name != upload.copy.name)
      items.push_back(sealed(parcel.front().name, wire::encode(Parcel{parcel.front()})));
    add_copy(parcel, std::move(upload.copy));
  }
  for (const auto& [label, parcel] : parcels) items.push_back(sealed(label, wire::encode(parcel)));
  if (auto written = store_->put(items); !written) return failure(written.error());
  for (auto [errand, receipt] : std::views::zip(errands, receipts)) {
    const auto item = std::ranges::find(items, name_for(address_.key, errand.label), &Item::name);
    if (item != items.end() && item->refused)
      receipt = {Fate::rejected, "it takes no value of that size"};
  }
  return receipts;
}

}  // namespace mlwrap::remote
