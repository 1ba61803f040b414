# Keeps captures whole through `sleep`, `wait_halt` and `reset`, during which OpenOCD's main loop
# does not run. With no capture, each of these is the plain command.

proc trc::wrap_blocking_commands {} {
    trc::wrap_command sleep trc::sleep_collecting
    trc::wrap_command wait_halt trc::wait_halt_collecting
    trc::wrap_command ocd_process_reset trc::reset_collecting
}

# Puts `wrapper` in a command's place. The command itself becomes trc::plain_NAME.
proc trc::wrap_command {name wrapper} {
    if {![exists -command ::trc::plain_$name]} {
        rename ::$name ::trc::plain_$name
        alias ::$name $wrapper
    }
}

proc trc::should_collect_during {duration} {
    expr {$::trc::captures ne "" && !$::trc::is_busy && [string is integer -strict $duration]}
}

# Returns whether `condition` came true within `duration` milliseconds.
proc trc::collect_until {condition duration} {
    set deadline [expr {[trc::now] + $duration}]
    while {![uplevel 1 [list expr $condition]]} {
        if {[trc::now] > $deadline} {
            return 0
        }
        trc::plain_sleep 2
        trc::collect
    }
    return 1
}

proc trc::sleep_collecting {args} {
    if {![trc::should_collect_during $args]} {
        tailcall trc::plain_sleep {*}$args
    }
    trc::collect_until 0 $args
    return
}

proc trc::wait_halt_collecting {args} {
    set duration [expr {$args eq "" ? 5000 : $args}]
    if {![trc::should_collect_during $duration]} {
        tailcall trc::plain_wait_halt {*}$args
    }
    set target [target current]
    trc::collect_until {[catch {$target arp_poll}] || [$target curstate] eq "halted"} $duration
    tailcall trc::plain_wait_halt 1
}

# Many chips lose their trace set-up in a reset. So that the firmware's first bytes are not lost
# with it, `reset run` halts, lets SWO be set up again, and then resumes.
proc trc::reset_collecting {mode} {
    if {$::trc::captures eq "" || $::trc::is_busy} {
        tailcall trc::plain_ocd_process_reset $mode
    }
    trc::collect
    trc::exclusively {
        set must_resume [expr {$mode eq "run" && $::trc::swo_id in $::trc::captures
            && ![catch {trc::plain_ocd_process_reset halt}]}]
        if {!$must_resume} {
            trc::plain_ocd_process_reset $mode
        }
        foreach id [trc::connected_captures] {
            trc::attempt $id [list trc::[dict get [set $id] link]_restart $id]
        }
        if {$must_resume} {
            trc::resume_all
        }
    }
}

proc trc::resume_all {} {
    set current [target current]
    foreach target [target names] {
        if {[$target was_examined] && [$target curstate] eq "halted"} {
            targets $target
            resume
        }
    }
    targets $current
}
