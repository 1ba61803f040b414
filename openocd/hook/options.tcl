# The options of a command, and numbers as people write them.

# Returns a dict with a value for each option in `known`, which has rows of NAME TYPE DEFAULT.
# A type other than `flag` names one of the parse_ procedures below. With `operands` 1, one word
# that is no option may be given, and is returned as `operand`.
proc trc::parse_options {command known words {operands 0}} {
    set types {}
    set values {operand ""}
    foreach {name type default} $known {
        set types(-$name) $type
        set values($name) $default
    }
    while {[llength $words]} {
        set words [lassign $words word]
        if {![string match -* $word] && [incr operands -1] >= 0} {
            set values(operand) [trc::parse_path $command $word]
            continue
        }
        if {![dict exists $types $word]} {
            error "$command does not take '$word'; see 'trc help'"
        }
        set name [string range $word 1 end]
        if {$types($word) eq "flag"} {
            set values($name) 1
        } elseif {![llength $words]} {
            error "$word needs a value"
        } else {
            set words [lassign $words text]
            set values($name) [trc::parse_$types($word) $word $text]
        }
    }
    return $values
}

proc trc::parse_text {option text} {
    return $text
}

# `open` would run a name that starts with | as a command, and - starts an option.
proc trc::parse_path {option text} {
    regsub {^[|-]} $text {./&}
}

proc trc::parse_number {option text} {
    trc::parse_scaled $option $text "" {"" 1} "a whole number"
}

proc trc::parse_size {option text} {
    set units {"" 1 k 1024 m 1048576 g 1073741824}
    trc::parse_scaled $option $text {i?b} $units "a size, such as 65536 or 64K"
}

proc trc::parse_frequency {option text} {
    set example "a frequency, such as 168000000 or 168MHz"
    set units {"" 1 k 1000 m 1000000 g 1000000000}
    set hertz [trc::parse_scaled $option $text {hz|baud} $units $example]
    if {$hertz == 0 || $hertz > 0xFFFFFFFF} {
        error "$option needs $example, not '$text'"
    }
    return $hertz
}

proc trc::parse_range {option text} {
    if {[llength $text] != 2} {
        error "$option needs an address and a size, such as {0x20000000 128K}, not '$text'"
    }
    set range [list [trc::parse_number $option [lindex $text 0]] \
        [trc::parse_size $option [lindex $text 1]]]
    if {[lindex $range 1] == 0} {
        error "$option has a size of 0"
    }
    return $range
}

# A whole number, hexadecimal or decimal, with one of `units` and then perhaps `suffix`.
proc trc::parse_scaled {option text suffix units example} {
    set plain [string tolower [string map {_ "" " " ""} $text]]
    if {[regexp {^0x[0-9a-f]{1,15}$} $plain]} {
        return [expr {$plain + 0}]
    }
    if {$suffix ne ""} {
        regsub "($suffix)\$" $plain "" plain
    }
    if {[regexp {^([0-9]+(\.[0-9]+)?(e[0-9])?)([a-z]?)$} $plain -> digits -> -> unit]
            && [dict exists $units $unit]} {
        set value [expr {[scan $digits %f] * $units($unit)}]
        if {$value < 1e15 && abs($value - round($value)) < 1e-3} {
            return [expr {round($value)}]
        }
    }
    error "$option needs $example, not '$text'"
}

proc trc::min {a b} {
    expr {$a < $b ? $a : $b}
}
