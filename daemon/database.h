// A thin layer over LMDB that adds checksums and survives damage. Only the daemon uses it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

struct MDB_env;
struct MDB_txn;

namespace mlwrap {

// One ordered map. Changes gather in one transaction until `commit`; reads see them at once.
// Trouble is never reported: a lost write is simply absent, and so is a damaged value. A file that
// LMDB cannot use is renamed to NAME.damaged and started afresh.
class Database {
 public:
  explicit Database(std::string path);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  std::optional<std::string> get(std::string_view key);
  void put(std::string_view key, std::string_view value);
  void erase(std::string_view key);

  // Visits the keys that have the prefix in order, starting at `from` if given, until `visit`
  // returns false. The value is absent if damaged. `visit` must not use the database.
  using Visit = std::function<bool(std::string_view key, std::optional<std::string_view> value)>;
  void scan(std::string_view prefix, const Visit& visit, std::string_view from = {});

  // The changes then survive a crash of the daemon. They reach the disk when it exits.
  void commit();

  // How often changes have been lost.
  [[nodiscard]] uint64_t losses() const { return losses_; }

  // LMDB trusts its file, and can crash on a damaged one. Call this from the handler of a fatal
  // signal: if LMDB was at work, its file is set aside for the next daemon's sake.
  static void on_crash();

 private:
  class Access;

  bool open();
  void close();
  // Returns whether the LMDB call succeeded, and recovers if it did not.
  bool check(int status);

  std::string path_;
  std::string damaged_path_;
  MDB_env* environment_ = nullptr;
  MDB_txn* transaction_ = nullptr;
  unsigned table_ = 0;
  uint64_t losses_ = 0;
};

// Sorts as the number does.
std::string ordered_key(uint64_t number);
uint64_t number_in_key(std::string_view key);

}  // namespace mlwrap
