# trc's commands for OpenOCD. Source this file, then see `trc help`.
#
# It is written for the Jim Tcl of OpenOCD 0.12 and later. Nothing here waits for the decoder:
# bytes reach it through files, so that OpenOCD goes on whatever happens to it.

# GDB sources this file before each capture, and must not disturb one that is running.
if {[exists -command trc]} {
    return
}

proc trc::is_windows {} {
    expr {$::tcl_platform(platform) eq "windows"}
}

# Jim's `file` takes only / for a separator.
proc trc::with_slashes {path} {
    string map [expr {[trc::is_windows] ? {\\ /} : {}}] $path
}

# On Windows, Jim 0.81 has no `file normalize`.
set ::trc::home [file dirname [expr {[trc::is_windows]
    ? [file join [pwd] [trc::with_slashes [info script]]] : [file normalize [info script]]}]]

apply {{} {
    foreach part [readdir $::trc::home/hook] {
        if {[string match *.tcl $part]} {
            source $::trc::home/hook/$part
        }
    }
}}

set ::trc::help {
trc swo -clock HZ ?-baud HZ? ?-timestamps? ?-exceptions? ?-pc-sampling? ?-tpiu NAME?
trc rtt -elf FILE | -range {ADDRESS SIZE} ?-channel N?
    Decode a live stream. Both also take:
    -command {WORDS}  what to run on the stream (default: console; {} for nothing)
    -output FILE      where its output goes (default: OpenOCD's)
    -save FILE        keep the raw bytes
    -spool SIZE       how far the decoder may fall behind (default: 256M)
    -elf FILE         the firmware, for its symbols
    -start            send TraceRecorder its start command
trc snapshot -elf FILE | -range {ADDRESS SIZE} ?FILE?
    Show the recorder of the halted target, and save it to FILE.
trc autodump FOLDER -elf FILE | -range {ADDRESS SIZE} ?-keep N? ?-quiet?
    Save a snapshot each time the target halts.
trc status
trc stop ?swo | rtt | autodump?
}

proc trc {{name help} args} {
    if {$name ni {swo rtt snapshot autodump status stop help}} {
        return -code error "trc: there is no command '$name'; see 'trc help'"
    }
    if {[catch {trc::${name}_command {*}$args} result]} {
        return -code error "trc: [trc::reason $result]"
    }
    return $result
}

proc trc::help_command {args} {
    string trim $::trc::help
}

proc trc::status_command {args} {
    trc::parse_options status {} $args
    set lines [concat [trc::describe_captures] [trc::describe_autodump]]
    if {$lines eq ""} {
        return "trc: nothing is running"
    }
    join $lines \n
}

proc trc::stop_command {args} {
    set what [dict get [trc::parse_options stop {} $args 1] operand]
    if {$what ni {"" swo rtt autodump}} {
        error "stop takes swo, rtt or autodump, not '$what'"
    }
    if {$what in {"" autodump}} {
        trc::stop_autodump
    }
    trc::stop_captures $what*
}

add_help_text trc "decode SWO, RTT and TraceRecorder snapshots; see 'trc help'"
add_usage_text trc "('swo'|'rtt'|'snapshot'|'autodump'|'status'|'stop'|'help') \[option ...\]"
lappend ::pre_shutdown_commands {trc stop}
lappend ::_telnet_autocomplete_skip trc::*
return
