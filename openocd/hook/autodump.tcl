# trc autodump: a snapshot of the recorder at each halt, with no GDB.

set ::trc::autodump {}
set ::trc::is_stepping 0

proc trc::autodump_command {args} {
    set known [concat $::trc::firmware_options {keep number "" quiet flag 0 core flag 0}]
    set options [trc::parse_options autodump $known $args 1]
    set folder $options(operand)
    if {$folder eq ""} {
        error "autodump needs a folder, or 'off'"
    }
    if {$folder eq "off"} {
        return [trc::stop_autodump]
    }
    set target [trc::current_target]
    set firmware [trc::remember_firmware $options]
    if {![trc::knows_firmware]} {
        error "autodump needs -elf FILE or -range {ADDRESS SIZE}, to find the recorder"
    }
    set words [list dump $folder]
    if {$options(keep) ne ""} {
        lappend words --keep $options(keep)
    }
    foreach flag {quiet core} {
        if {$options($flag)} {
            lappend words --$flag
        }
    }

    # One bridge serves every halt, and so remembers what it has read and shown.
    set bridge [trc::open_bridge $target]
    set start [list {*}$words --start]
    if {[catch {trc::output_of trc::run_on_bridge $bridge $firmware $start} session]} {
        trc::close_bridge $bridge
        error $session
    }
    trc::stop_autodump
    lappend words {*}$session
    set ::trc::autodump [dict create bridge $bridge firmware $firmware folder $folder words $words \
        count 0 trouble ""]
    if {[trc::is_initialised]} {
        trc::watch_halts $target
    } else {
        lappend ::post_init_commands [list trc::watch_halts $target]
    }
}

proc trc::watch_halts {target} {
    trc::chain_event $target step-start {set ::trc::is_stepping 1}
    trc::chain_event $target step-end {set ::trc::is_stepping 0}
    trc::chain_event $target halted [list trc::dump_at_halt $target]
}

# A failure is reported once, and never fails the halt.
proc trc::dump_at_halt {target} {
    upvar #0 ::trc::autodump autodump
    if {$autodump eq "" || [dict get $autodump bridge target] ne $target
            || $::trc::is_stepping || $::trc::is_own_halt || $::in_process_reset} {
        return
    }
    # OpenOCD 0.12 does not tell the reason, and would answer with a page of usage.
    set reason [expr {[exists -command "$target debug_reason"] ? [$target debug_reason] : "halt"}]
    set words [list {*}$autodump(words) --reason $reason]
    catch {lappend words --pc [dict get [$target get_reg pc] pc]}
    if {![catch {trc::run_on_bridge $autodump(bridge) $autodump(firmware) $words} problem]} {
        incr autodump(count)
        set autodump(trouble) ""
    } elseif {$problem ne $autodump(trouble)} {
        trc::say "autodump: $problem"
        set autodump(trouble) $problem
    }
}

proc trc::stop_autodump {} {
    set autodump $::trc::autodump
    set ::trc::autodump {}
    if {$autodump ne ""} {
        trc::close_bridge $autodump(bridge)
    }
}

proc trc::describe_autodump {} {
    upvar #0 ::trc::autodump autodump
    if {$autodump eq ""} {
        return
    }
    set line "autodump: to $autodump(folder); $autodump(count) halts so far"
    if {$autodump(trouble) ne ""} {
        append line "; the last one failed: $autodump(trouble)"
    }
    list $line
}
