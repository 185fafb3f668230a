# Calls, arithmetic, patterns, field splitting and `eval`, on builtins alone, in $1 rounds.
gcd() {
  if [ "$2" -eq 0 ]; then result=$1; else gcd "$2" $(($1 % $2)); fi
}

classify() {
  case $1 in
    *.tar.* | *.tgz) kind=archive ;;
    */[a-m]*.[ch]) kind=source ;;
    *) kind=other ;;
  esac
}

one_round() {
  local i=0 sum=0 archive=0 source=0 other=0 names=
  while [ $i -lt 100 ]; do
    gcd $((i * 7919 + round)) 3600
    sum=$((sum + result))
    for path in "src/lib$i/main.c" "dist/v$round.$i.tar.gz" "doc/page $i.txt"; do
      classify "$path"
      eval "$kind=\$(($kind + 1))"
      name=${path##*/}
    done
    names=${names:+$names:}${name%.*}
    i=$((i + 1))
  done
  local IFS=:
  set -- $names
  printf '%d %d %d %d %d %s\n' "$sum" "$archive" "$source" "$other" $# "${42}"
}

round=0
while [ $round -lt "$1" ]; do
  one_round
  round=$((round + 1))
done
