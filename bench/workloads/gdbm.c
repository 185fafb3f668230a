// Random stores, fetches, deletes and a scan, in argv[1] rounds; then a reorganisation.
#include <gdbm.h>
#include <stdio.h>
#include <stdlib.h>

enum { kOperationsPerRound = 10000, kKeys = 20000 };

static void require(int succeeded) {
  if (succeeded) return;
  fprintf(stderr, "%s\n", gdbm_strerror(gdbm_errno));
  exit(1);
}

// Returns the number of bytes read.
static size_t operate(GDBM_FILE db) {
  static char filler[200];
  char name[16];
  const datum key = {name, snprintf(name, sizeof name, "key%ld", random() % kKeys)};
  datum value = {filler, 1 + random() % sizeof filler};
  switch (random() % 5) {
    case 0:
      require(gdbm_delete(db, key) == 0 || gdbm_errno == GDBM_ITEM_NOT_FOUND);
      return 0;
    case 1:
    case 2:
      require(gdbm_store(db, key, value, GDBM_REPLACE) == 0);
      return 0;
    default:
      value = gdbm_fetch(db, key);
      if (value.dptr == NULL) return 0;
      free(value.dptr);
      return value.dsize;
  }
}

static size_t scan(GDBM_FILE db) {
  size_t bytes = 0;
  for (datum key = gdbm_firstkey(db); key.dptr != NULL;) {
    const datum next = gdbm_nextkey(db, key);
    bytes += key.dsize;
    free(key.dptr);
    key = next;
  }
  return bytes;
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  GDBM_FILE db = gdbm_open("db", 4096, GDBM_NEWDB, 0600, NULL);
  require(db != NULL);
  for (int round = atoi(argv[1]); round > 0; --round) {
    size_t bytes = 0;
    for (int i = 0; i < kOperationsPerRound; ++i) bytes += operate(db);
    printf("%zu %zu\n", bytes, scan(db));
  }
  require(gdbm_reorganize(db) == 0);
  printf("%zu\n", scan(db));
  require(gdbm_close(db) == 0);
}
