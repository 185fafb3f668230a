// Random puts, gets, deletes and a scan, in argv[1] rounds.
#include <lmdb.h>
#include <stdio.h>
#include <stdlib.h>

enum { kOperationsPerRound = 10000, kKeys = 50000 };

static void require(int status) {
  if (status == MDB_SUCCESS || status == MDB_NOTFOUND) return;
  fprintf(stderr, "%s\n", mdb_strerror(status));
  exit(1);
}

// Returns the number of bytes read.
static size_t operate(MDB_txn* txn, MDB_dbi table) {
  static char filler[200];
  char name[16];
  MDB_val key = {snprintf(name, sizeof name, "key%ld", random() % kKeys), name};
  MDB_val value = {random() % sizeof filler, filler};
  switch (random() % 5) {
    case 0:
      require(mdb_del(txn, table, &key, NULL));
      return 0;
    case 1:
    case 2:
      require(mdb_put(txn, table, &key, &value, 0));
      return 0;
    default:
      return mdb_get(txn, table, &key, &value) == MDB_SUCCESS ? value.mv_size : 0;
  }
}

static size_t scan(MDB_txn* txn, MDB_dbi table) {
  MDB_cursor* cursor;
  MDB_val key, value;
  size_t bytes = 0;
  require(mdb_cursor_open(txn, table, &cursor));
  while (mdb_cursor_get(cursor, &key, &value, MDB_NEXT) == MDB_SUCCESS) bytes += value.mv_size;
  mdb_cursor_close(cursor);
  return bytes;
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  MDB_env* env;
  require(mdb_env_create(&env));
  require(mdb_env_set_mapsize(env, 256 << 20));
  require(mdb_env_open(env, ".", MDB_NOSYNC | MDB_WRITEMAP, 0600));
  for (int round = atoi(argv[1]); round > 0; --round) {
    MDB_txn* txn;
    MDB_dbi table;
    size_t bytes = 0;
    require(mdb_txn_begin(env, NULL, 0, &txn));
    require(mdb_dbi_open(txn, NULL, 0, &table));
    for (int i = 0; i < kOperationsPerRound; ++i) bytes += operate(txn, table);
    printf("%zu %zu\n", bytes, scan(txn, table));
    require(mdb_txn_commit(txn));
  }
  mdb_env_close(env);
}
