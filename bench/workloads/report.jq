# Grouping, sorting, reducing and printing over items.json.
(group_by(.kind) | map({kind: .[0].kind, count: length, total: (map(.price) | add)})),
([.[].tags[]] | (unique | length), (reduce .[] as $tag (0; . + ($tag | length)))),
(.[] | select(.note.seen) | .note.text |= (split(" ") | reverse | join("-")))
