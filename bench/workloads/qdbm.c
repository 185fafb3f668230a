// Random puts, gets, deletes and a scan, on a hash table and a B+ tree, in argv[1] rounds.
#include <depot.h>
#include <stdio.h>
#include <stdlib.h>
#include <villa.h>

enum { kOperationsPerRound = 5000, kKeys = 10000 };

static void require(int succeeded) {
  if (succeeded) return;
  fprintf(stderr, "%s\n", dperrmsg(dpecode));
  exit(1);
}

// Frees what a lookup returned, and gives its size.
static size_t consume(char* found, const int* size) {
  if (found == NULL) return 0;
  free(found);
  return *size;
}

// Returns the number of bytes read.
static size_t operate(DEPOT* table, VILLA* tree) {
  static char filler[100];
  char key[16];
  const int length = snprintf(key, sizeof key, "key%ld", random() % kKeys);
  int size = 1 + random() % sizeof filler;
  switch (random() % 5) {
    case 0:
      require(dpout(table, key, length) || dpecode == DP_ENOITEM);
      require(vlout(tree, key, length) || dpecode == DP_ENOITEM);
      return 0;
    case 1:
    case 2:
      require(dpput(table, key, length, filler, size, DP_DOVER));
      require(vlput(tree, key, length, filler, size, VL_DOVER));
      return 0;
    default: {
      const size_t bytes = consume(dpget(table, key, length, 0, -1, &size), &size);
      return bytes + consume(vlget(tree, key, length, &size), &size);
    }
  }
}

static size_t scan(DEPOT* table, VILLA* tree) {
  size_t bytes = 0;
  int size;
  require(dpiterinit(table));
  for (char* key; (key = dpiternext(table, &size)) != NULL;) bytes += consume(key, &size);
  for (int more = vlcurfirst(tree); more; more = vlcurnext(tree)) {
    bytes += consume(vlcurval(tree, &size), &size);
  }
  return bytes;
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  DEPOT* table = dpopen("table", DP_OWRITER | DP_OCREAT, kKeys);
  VILLA* tree = vlopen("tree", VL_OWRITER | VL_OCREAT, VL_CMPLEX);
  require(table != NULL && tree != NULL);
  for (int round = atoi(argv[1]); round > 0; --round) {
    size_t bytes = 0;
    require(vltranbegin(tree));
    for (int i = 0; i < kOperationsPerRound; ++i) bytes += operate(table, tree);
    require(vltrancommit(tree));
    printf("%zu %zu\n", bytes, scan(table, tree));
  }
  require(dpclose(table) && vlclose(tree));
}
