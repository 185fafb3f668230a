# Word counts, sums by year and substitutions over text.txt.
{
  split($1, date, "-")
  total[date[1]] += $3 * 1.5
  for (i = 4; i <= NF; i++) if (seen[$i]++ == 0) distinct++
  if ($2 ~ /^[a-m]+@.*[st]\./) addresses++
  replaced += gsub(/[aeiou][aeiou]+/, "<&>")
  if (NR % 100 == 0) print toupper(substr($0, 12, 40))
}

END {
  for (year = 2000; year <= 2030; year++) printf "%d %.1f\n", year, total[year]
  print distinct, addresses, replaced
}
