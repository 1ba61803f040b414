# The target: its memory and its events.

set ::trc::is_own_halt 0

proc trc::is_initialised {} {
    expr {[command mode] eq "exec"}
}

proc trc::current_target {} {
    if {[target names] eq ""} {
        error "there is no target yet; put this command after the target's configuration"
    }
    target current
}

# Straight after `init`, later releases do not yet know whether a target runs.
proc trc::learn_state {target} {
    if {[$target was_examined] && [$target curstate] eq "unknown"} {
        catch {$target arp_poll}
    }
}

proc trc::require_halted {target} {
    if {$target eq "" || ![trc::is_initialised]} {
        error "this needs the target; put 'init' and 'halt' before it"
    }
    trc::learn_state $target
    if {[$target curstate] ne "halted"} {
        error "the target is not halted, so it may change while it is read; 'halt' first"
    }
}

# Lets the current target run for a while. Returns for how many milliseconds it ran, and whether
# nothing else halted it first.
proc trc::run_for {target milliseconds} {
    # Event handlers run in the frame of the command that sets them off, and expect their globals.
    uplevel #0 resume
    set began_at [trc::now]
    while {[$target curstate] ne "halted" && [trc::now] < $began_at + $milliseconds} {
        uplevel #0 [list sleep 1]
        uplevel #0 [list $target arp_poll]
    }
    set outcome [list [expr {[trc::now] - $began_at}] [expr {[$target curstate] ne "halted"}]]
    set ::trc::is_own_halt 1
    set failed [catch {uplevel #0 halt} problem]
    set ::trc::is_own_halt 0
    if {$failed} {
        error $problem
    }
    return $outcome
}

proc trc::is_reachable {target} {
    expr {[$target was_examined] && [$target curstate] ni {unknown reset}}
}

proc trc::read_word {target address} {
    expr {[trc::read_words $target $address 1] + 0}
}

proc trc::write_word {target address value} {
    $target write_memory $address 32 [list $value]
}

proc trc::change_word {target address set_bits clear_bits} {
    set old [trc::read_word $target $address]
    trc::write_word $target $address [expr {$old & ~$clear_bits | $set_bits}]
}

# Of the current target. Unlike `get_reg`, `reg` reads one that OpenOCD has not yet fetched.
proc trc::read_register {name} {
    # OpenOCD 0.12 has its own spelling.
    foreach spelling [lsort -unique [list $name [string map {xpsr xPSR} $name]]] {
        if {![catch {reg $spelling} line] && [regexp {: (0x[0-9a-f]+)} $line -> value]} {
            return $value
        }
    }
    error "there is no register $name"
}

proc trc::read_words {target address count} {
    # Later releases take quadratic time over one long read_memory.
    set most 1024
    set words {}
    for {} {$count > 0} {incr count -$most; incr address [expr {4 * $most}]} {
        if {[catch {$target read_memory $address 32 [trc::min $count $most]} more]} {
            error [format "cannot read the target's memory at 0x%08x" $address]
        }
        lappend words {*}$more
    }
    return $words
}

# Returns memory as a string of bytes. It is read in whole words, which probes do fastest.
proc trc::read_bytes {target address length} {
    set order [trc::byte_order $target]
    set skipped [expr {$address & 3}]
    set bytes ""
    set bit -32
    set count [expr {($skipped + $length + 3) / 4}]
    foreach word [trc::read_words $target [expr {$address - $skipped}] $count] {
        pack bytes $word $order 32 [incr bit 32]
    }
    string byterange $bytes $skipped [expr {$skipped + $length - 1}]
}

# As `pack` and `unpack` spell it.
proc trc::byte_order {target} {
    expr {[$target cget -endian] eq "big" ? "-intbe" : "-intle"}
}

# Runs `script` before whatever handles a target's event already, which may resume the target or
# shut down. Call it only after `init`, which installs the default handlers.
proc trc::chain_event {target event script} {
    set old [$target cget -event $event]
    if {[string first $script $old] < 0} {
        $target configure -event $event $script\n$old
    }
}
