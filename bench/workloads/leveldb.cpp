// Random puts, gets, deletes and a scan, in argv[1] rounds.
//
// Background compaction would make the instruction count vary. So each round fits the write
// buffer, and is then compacted while this thread waits.
#include <leveldb/db.h>
#include <leveldb/filter_policy.h>

#include <cstdlib>
#include <iostream>
#include <memory>
#include <random>
#include <string>

namespace {

constexpr int kOperationsPerRound = 30000;
constexpr int kKeys = 40000;

void require(const leveldb::Status& status) {
  if (status.ok() || status.IsNotFound()) return;
  std::cerr << status.ToString() << '\n';
  std::exit(1);
}

// Returns the number of bytes read.
std::size_t operate(leveldb::DB& db, std::minstd_rand& random) {
  const std::string key = "key" + std::to_string(random() % kKeys);
  std::string value;
  switch (random() % 5) {
    case 0:
      require(db.Delete({}, key));
      break;
    case 1:
    case 2:
      require(db.Put({}, key, std::string(random() % 100, 'v')));
      break;
    default:
      require(db.Get({}, key, &value));
  }
  return value.size();
}

std::size_t scan(leveldb::DB& db) {
  const std::unique_ptr<leveldb::Iterator> entry(db.NewIterator({}));
  std::size_t bytes = 0;
  for (entry->SeekToFirst(); entry->Valid(); entry->Next()) bytes += entry->value().size();
  return bytes;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::unique_ptr<const leveldb::FilterPolicy> filter(leveldb::NewBloomFilterPolicy(10));
  leveldb::Options options;
  options.create_if_missing = true;
  options.write_buffer_size = 64 << 20;
  options.filter_policy = filter.get();
  leveldb::DB* opened = nullptr;
  require(leveldb::DB::Open(options, "db", &opened));
  const std::unique_ptr<leveldb::DB> db(opened);

  std::minstd_rand random;
  for (int round = std::atoi(argv[1]); round > 0; --round) {
    std::size_t bytes = 0;
    for (int i = 0; i < kOperationsPerRound; ++i) bytes += operate(*db, random);
    db->CompactRange(nullptr, nullptr);
    std::cout << bytes << ' ' << scan(*db) << '\n';
  }
}
