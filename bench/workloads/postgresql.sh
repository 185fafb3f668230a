#!/usr/bin/env bash
# Runs a PostgreSQL build in the current (scratch) folder.
# Usage: postgresql.sh pgbench|single|check, with the variables that harness/project.py describes.
#
# PostgreSQL refuses to run as root, and root's files are often closed to others. So all that it
# needs is copied here, and root hands the folder to `nobody`.
set -euo pipefail

unprivileged=()
if ((EUID == 0)); then
  unprivileged=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
fi

hand_over_folder() {
  if ((EUID == 0)); then chown -R nobody: .; fi
}

create_cluster() {
  cp -a "$TREE/installed/usr/local/pgsql" .
  hand_over_folder
  export LD_LIBRARY_PATH=$PWD/pgsql/lib PGDATA=$PWD/data PGHOST=$PWD PGUSER=bench
  "${unprivileged[@]}" pgsql/bin/initdb --no-sync --auth=trust --username=bench >/dev/null
  printf '%s\n' "fsync = off" "listen_addresses = ''" "unix_socket_directories = '$PWD'" \
    >>data/postgresql.conf
}

run_pgbench() {
  create_cluster
  # A child rather than pg_ctl's daemon, so that a profiler follows it and it ends with us.
  "${unprivileged[@]}" pgsql/bin/postgres &
  server=$!
  trap 'kill -INT "$server"; wait "$server"' EXIT
  for _ in {1..300}; do
    if pgsql/bin/pg_isready --quiet --dbname=postgres; then break; fi
    sleep 0.1
  done
  local pgbench=("${unprivileged[@]}" pgsql/bin/pgbench)
  "${pgbench[@]}" --initialize --quiet --scale=5 postgres
  "${pgbench[@]}" --random-seed=1 --transactions="$N" postgres
  "${pgbench[@]}" --random-seed=1 --transactions=$((N * 4)) --select-only postgres
}

# With no other processes and no clients, the instruction count repeats.
run_single_user() {
  create_cluster
  local backend=(pgsql/bin/postgres --single -c exit_on_error=on postgres) counter
  read -ra counter <<<"$COUNT"
  "${unprivileged[@]}" "${backend[@]}" >/dev/null <<'SQL'
CREATE TABLE branches (id int PRIMARY KEY, balance int, filler char(88));
CREATE TABLE tellers (id int PRIMARY KEY, branch int, balance int, filler char(84));
CREATE TABLE accounts (id int PRIMARY KEY, branch int, balance int, filler char(84));
CREATE TABLE history (teller int, branch int, account int, delta int, at timestamp);
INSERT INTO branches VALUES (1, 0, '');
INSERT INTO tellers SELECT id, 1, 0, '' FROM generate_series(1, 10) id;
INSERT INTO accounts SELECT id, 1, 0, '' FROM generate_series(1, 10000) id;
VACUUM ANALYZE;
SQL
  "${unprivileged[@]}" "${counter[@]}" "${backend[@]}" <"$INPUTS/transactions.sql"
}

run_regression_tests() {
  cp -aL "$TREE/." tree # The build's links to generated headers are absolute.
  hand_over_folder
  "${unprivileged[@]}" make -C tree check CC=gcc \
    abs_top_builddir="$PWD/tree" abs_top_srcdir="$PWD/tree" ||
    {
      cat tree/src/test/regress/regression.diffs
      return 1
    }
}

case ${1:-} in
  pgbench) run_pgbench ;;
  single) run_single_user ;;
  check) run_regression_tests ;;
  *)
    echo "usage: $0 pgbench|single|check" >&2
    exit 2
    ;;
esac
