# Grouping, sorting, reducing and printing over items.json.
(group_by(.kind) | map({kind: .[0].kind, count: length, total: (map(.price) | add)})),
(reduce .[].tags[] as $tag ({}; .[$tag] += 1) | to_entries | sort_by(-.value) | .[:20]),
(.[] | select(.note.seen) | .note.text |= (split(" ") | reverse | join("-")))
