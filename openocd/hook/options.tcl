# The options of the hook's own commands.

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
    regsub {^[|-]} [trc::with_slashes $text] {./&}
}

# The program reads numbers, so that they mean here what they mean to every other command.
proc trc::parse_number {option text} {
    trc::ask number whole $option $text
}

proc trc::parse_size {option text} {
    trc::ask number size $option $text
}

proc trc::parse_frequency {option text} {
    trc::ask number frequency $option $text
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

proc trc::min {a b} {
    expr {$a < $b ? $a : $b}
}
