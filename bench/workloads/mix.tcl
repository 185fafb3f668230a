# Calls, lists, dictionaries and strings, in as many rounds as the first argument says.
proc fib {n} {
    if {$n < 2} { return $n }
    expr {[fib [expr {$n - 1}]] + [fib [expr {$n - 2}]]}
}

proc one_round {round} {
    set words {}
    set counts {}
    set sum 0
    for {set i 0} {$i < 4000} {incr i} {
        lappend words [format w%x [expr {($i * 7919 + $round) % 3001}]]
    }
    foreach word [lsort $words] { dict incr counts $word }
    for {set i 1} {$i < 20000} {incr i} { set sum [expr {$sum + $i / ($i % 7 + 1.0)}] }
    set text [regsub -all {[a-f]+} [string map {w0 x w1 y} [join $words]] {<&>}]
    list [fib 19] [dict size $counts] [string length $text] $sum
}

for {set round 0} {$round < [lindex $argv 0]} {incr round} { puts [one_round $round] }
