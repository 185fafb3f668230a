#include "daemon/database.h"

#include <lmdb.h>
#include <unistd.h>
#include <xxhash.h>

#include <atomic>
#include <boost/endian/conversion.hpp>
#include <cerrno>
#include <cstdio>
#include <utility>

namespace mlwrap {
namespace {

// A full map refuses even deletes, so the map is far larger than any quota. It is only address
// space, but `ulimit -v` may allow less.
constexpr size_t kLargestMap = size_t{1} << 36;
constexpr size_t kSmallestMap = size_t{1} << 28;
constexpr size_t kChecksumBytes = sizeof(uint64_t);

// The database whose pages are being touched, for the crash handler.
std::atomic<const Database*>& at_work() {
  static std::atomic<const Database*> database;
  return database;
}

MDB_val to_value(std::string_view bytes) { return {bytes.size(), const_cast<char*>(bytes.data())}; }

std::string_view to_view(const MDB_val& value) {
  return {static_cast<const char*>(value.mv_data), value.mv_size};
}

// Covers the key too, so that a value under a damaged key is not believed.
std::string checksum(std::string_view key, std::string_view value) {
  return ordered_key(
      XXH3_64bits_withSeed(value.data(), value.size(), XXH3_64bits(key.data(), key.size())));
}

std::optional<std::string_view> verified(std::string_view key, std::string_view stored) {
  if (stored.size() < kChecksumBytes) return std::nullopt;
  const std::string_view value = stored.substr(kChecksumBytes);
  return stored.starts_with(checksum(key, value)) ? std::optional(value) : std::nullopt;
}

bool means_damage(int status) { return status < 0 && status != MDB_TXN_FULL; }

}  // namespace

// Holds for the span of one operation. False if there is no transaction to be had.
class Database::Access {
 public:
  explicit Access(Database& database) : database_(database) {
    at_work() = &database;
    // The second try follows the setting aside of a damaged file.
    for (int tries = 0; tries < 2 && !*this; ++tries) {
      if (database.environment_ == nullptr && !database.open()) continue;
      if (database.check(
              mdb_txn_begin(database.environment_, nullptr, 0, &database.transaction_))) {
        database.check(mdb_dbi_open(database.transaction_, nullptr, 0, &database.table_));
      }
    }
  }
  Access(const Access&) = delete;
  Access& operator=(const Access&) = delete;
  ~Access() { at_work() = nullptr; }

  explicit operator bool() const { return database_.transaction_ != nullptr; }

 private:
  Database& database_;
};

Database::Database(std::string path) : path_(std::move(path)), damaged_path_(path_ + ".damaged") {}

Database::~Database() {
  commit();
  if (environment_ != nullptr) mdb_env_sync(environment_, 1);
  close();
}

bool Database::open() {
  int status = ENOMEM;
  for (size_t map = kLargestMap; status == ENOMEM && map >= kSmallestMap; map /= 4) {
    close();
    if (mdb_env_create(&environment_) != 0) return false;
    mdb_env_set_mapsize(environment_, map);
    // The daemon's own lock already keeps everyone else out.
    status = mdb_env_open(environment_, path_.c_str(),
                          MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOSYNC | MDB_NORDAHEAD, 0600);
  }
  return check(status);
}

void Database::close() {
  if (transaction_ != nullptr) mdb_txn_abort(transaction_);
  if (environment_ != nullptr) mdb_env_close(environment_);
  transaction_ = nullptr;
  environment_ = nullptr;
}

bool Database::check(int status) {
  if (status == MDB_SUCCESS || status == MDB_NOTFOUND) return status == MDB_SUCCESS;
  close();
  ++losses_;
  if (means_damage(status)) std::rename(path_.c_str(), damaged_path_.c_str());
  return false;
}

void Database::on_crash() {
  if (const Database* database = at_work()) {
    std::rename(database->path_.c_str(), database->damaged_path_.c_str());
  }
}

std::optional<std::string> Database::get(std::string_view key) {
  const Access access(*this);
  MDB_val name = to_value(key);
  MDB_val stored{};
  if (!access || !check(mdb_get(transaction_, table_, &name, &stored))) return std::nullopt;
  const auto value = verified(key, to_view(stored));
  return value ? std::optional(std::string(*value)) : std::nullopt;
}

void Database::put(std::string_view key, std::string_view value) {
  const std::string bytes = checksum(key, value).append(value);
  const Access access(*this);
  MDB_val name = to_value(key);
  MDB_val stored = to_value(bytes);
  if (access) check(mdb_put(transaction_, table_, &name, &stored, 0));
}

void Database::erase(std::string_view key) {
  const Access access(*this);
  MDB_val name = to_value(key);
  if (access) check(mdb_del(transaction_, table_, &name, nullptr));
}

void Database::scan(std::string_view prefix, const Visit& visit, std::string_view from) {
  const Access access(*this);
  MDB_cursor* cursor = nullptr;
  if (!access || !check(mdb_cursor_open(transaction_, table_, &cursor))) return;
  MDB_val name = to_value(from.empty() ? prefix : from);
  MDB_val stored{};
  int status = mdb_cursor_get(cursor, &name, &stored, MDB_SET_RANGE);
  while (status == MDB_SUCCESS && to_view(name).starts_with(prefix) &&
         visit(to_view(name), verified(to_view(name), to_view(stored)))) {
    status = mdb_cursor_get(cursor, &name, &stored, MDB_NEXT);
  }
  mdb_cursor_close(cursor);
  check(status);
}

void Database::commit() {
  if (transaction_ == nullptr) return;
  const Access access(*this);
  check(mdb_txn_commit(std::exchange(transaction_, nullptr)));
}

std::string ordered_key(uint64_t number) {
  std::string key(sizeof number, '\0');
  boost::endian::store_big_u64(reinterpret_cast<unsigned char*>(key.data()), number);
  return key;
}

uint64_t number_in_key(std::string_view key) {
  if (key.size() < sizeof(uint64_t)) return 0;
  return boost::endian::load_big_u64(
      reinterpret_cast<const unsigned char*>(&key[key.size() - sizeof(uint64_t)]));
}

}  // namespace mlwrap
