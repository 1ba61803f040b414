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

set ::trc::own_commands {swo rtt autodump status stop help}
set ::trc::help {
trc swo -clock HZ ?-baud HZ? ?-timestamps? ?-exceptions? ?-pc-sampling? ?-tpiu NAME?
trc rtt -elf FILE | -range {ADDRESS SIZE} ?-channel N|NAME?
    Decode a live stream. Both also take:
    -command {WORDS}  what to run on the stream (default: console; {} for nothing)
    -output FILE      where its output goes (default: OpenOCD's)
    -save FILE        keep the raw bytes
    -spool SIZE       how far the decoder may fall behind (default: 256M)
    -elf FILE         the firmware, for its symbols
    -start            send TraceRecorder or SystemView its start command
trc autodump FOLDER -elf FILE | -range {ADDRESS SIZE} ?-keep N? ?-quiet? ?-core?
    Save a snapshot each time the target halts, and with -core a core file too.
trc status
trc stop ?swo | rtt | autodump?
trc COMMAND ?-elf FILE? ?-range {ADDRESS SIZE}? ?WORD...?
    Run one of the commands below on the halted target, or on a SOURCE. -elf and -range need to
    be given only once. 'trc help COMMAND' lists a command's other options.
}

proc trc {{name help} args} {
    set command [list trc::program_command $name $args]
    if {$name in $::trc::own_commands} {
        set command [list trc::${name}_command {*}$args]
    }
    if {[catch $command result]} {
        return -code error "trc: [trc::reason $result]"
    }
    return $result
}

proc trc::help_command {args} {
    set own [string trim $::trc::help]
    if {[lindex $args 0] in $::trc::own_commands} {
        return $own
    }
    set text [trc::output_of trc::program_command help $args]
    if {[llength $args]} {
        return $text
    }
    return $own\n\n[string range $text [string first Commands: $text] end]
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
    if {$what eq ""} {
        trc::stop_command_bridge
    }
    if {$what in {"" autodump}} {
        trc::stop_autodump
    }
    trc::stop_captures $what*
}

add_help_text trc "decode SWO and RTT, and tell why the target is stuck; see 'trc help'"
add_usage_text trc "command \[option ...\]"
lappend ::pre_shutdown_commands {trc stop}
lappend ::_telnet_autocomplete_skip trc::*
return
