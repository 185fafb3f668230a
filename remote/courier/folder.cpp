// file:///FOLDER, as on NFS.
#include "base/files.h"
#include "cache/layout.h"
#include "remote/courier/store.h"
#include "remote/courier/url.h"

namespace mlwrap::remote {
namespace {

class FolderStore : public Store {
 public:
  explicit FolderStore(const Address& address) : folder_(Url(address.url)[CURLUPART_PATH]) {
    while (folder_.ends_with('/')) folder_.pop_back();
  }

  Result<> get(std::span<Item> items) override {
    if (!nearest()) return system_failure(parent_of(folder_));
    for (Item& item : items)
      item.bytes = read_file(cache::entry_path(folder_, item.name), kMostValueBytes).value_or("");
    return {};
  }

  // Whoever may use the folder may use what is in it.
  Result<> put(std::span<Item> items) override {
    const auto folder = nearest();
    if (!folder) return system_failure(parent_of(folder_));
    umask(~folder->mode & ACCESSPERMS);
    for (const Item& item : items) {
      const std::string path = cache::entry_path(folder_, item.name);
      auto done =
          make_folders(parent_of(path)).and_then([&] { return replace_file(path, item.bytes); });
      if (!done) return done;
    }
    return {};
  }

 private:
  // If not even its parent is there, the file system is probably not mounted.
  [[nodiscard]] std::optional<Stamp> nearest() const {
    return stamp_of(folder_).or_else([&] { return stamp_of(parent_of(folder_)); });
  }

  std::string folder_;
};

}  // namespace

std::unique_ptr<Store> folder_store(const Address& address) {
  return std::make_unique<FolderStore>(address);
}

}  // namespace mlwrap::remote
