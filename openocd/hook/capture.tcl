# A capture: bytes that a link (swo.tcl or rtt.tcl) collects, on their way to -save and the decoder.
#
# Each capture is a global array, and its `id` is the array's name. A link LINK provides:
#   trc::LINK_connect id     once OpenOCD is initialised
#   trc::LINK_collect id     passes what has arrived to trc::deliver, and mends the link if need be
#   trc::LINK_restart id     after a reset, before the firmware runs
#   trc::LINK_disconnect id
#   trc::LINK_send id bytes  and trc::LINK_can_send id, for -start

set ::trc::capture_options {
    command text console   output path ""   save path ""
    spool size 268435456   elf path ""      start flag 0
}
set ::trc::tick_ms 5
set ::trc::retry_ms 1000
set ::trc::captures {}
set ::trc::timer ""
set ::trc::is_busy 0

# `settings` holds the options, `name`, `link`, `state` (for trc status), `advice` (for a capture
# that stays empty, where the link knows more than the decoder) and the link's own fields.
proc trc::start_capture {settings} {
    set id ::trc::capture_[string map {" " _} $settings(name)]
    set settings(target) [trc::current_target]
    trc::check_capture_files $id $settings
    trc::stop_captures $settings(name)

    upvar #0 $id capture
    set capture [dict merge $settings {
        received 0   save_file ""   is_connected 0   retry_at 0   trouble ""   reported ""
        report_silence_at 0
    }]
    set capture(folder) [trc::make_spool_folder]
    lappend ::trc::captures $id
    if {[catch {trc::open_capture $id} problem]} {
        trc::close_capture $id
        error $problem
    }
    if {![trc::knows_firmware] && [file isfile $settings(elf)]} {
        trc::remember_firmware [dict create elf $settings(elf) range ""]
    }
}

proc trc::check_capture_files {id settings} {
    if {[trc::is_special $settings(save)]} {
        error "-save needs an ordinary file: a full pipe or device would hold OpenOCD up"
    }
    set taken [list $settings(elf)]
    foreach other $::trc::captures {
        if {$other ne $id} {
            lappend taken [dict get [set $other] save] [dict get [set $other] output]
        }
    }
    foreach option {save output} {
        set path $settings($option)
        if {$path eq ""} {
            continue
        }
        trc::check_writable -$option $path
        if {$path in $taken && ![trc::is_special $path]} {
            error "-$option: $path is in use; choose another file"
        }
        lappend taken $path
    }
}

proc trc::open_capture {id} {
    upvar #0 $id capture
    trc::start_decoder $id
    if {$capture(save) ne ""} {
        trc::make_way $capture(save)
        set capture(save_file) [open $capture(save) ab]
    }
    trc::request_start $id
    if {[trc::is_initialised]} {
        trc::connect_capture $id
    } else {
        lappend ::post_init_commands [list trc::connect_capture_after_init $id]
    }
}

# An error here would end OpenOCD, which is of use even without the capture.
proc trc::connect_capture_after_init {id} {
    upvar #0 $id capture
    if {$id ni $::trc::captures || $capture(is_connected)} {
        return
    }
    if {[catch {trc::connect_capture $id} problem]} {
        trc::say "$capture(name): [trc::reason $problem]"
        trc::close_capture $id
    }
}

proc trc::connect_capture {id} {
    upvar #0 $id capture
    trc::wrap_blocking_commands
    trc::learn_state $capture(target)
    trc::$capture(link)_connect $id
    set capture(is_connected) 1
    if {$::trc::timer eq ""} {
        trc::tick
    }
}

proc trc::stop_captures {pattern} {
    foreach id $::trc::captures {
        upvar #0 $id capture
        if {[string match $pattern $capture(name)]} {
            if {$capture(is_connected)} {
                trc::attempt $id [list trc::$capture(link)_disconnect $id]
            }
            if {$capture(is_connected) && $capture(received) == 0 && $capture(advice) ne ""} {
                trc::say "$capture(name): nothing was received; $capture(advice)"
            }
            trc::close_capture $id
        }
    }
}

proc trc::close_capture {id} {
    upvar #0 $id capture
    set ::trc::captures [lsearch -all -inline -not -exact $::trc::captures $id]
    if {$capture(save_file) ne ""} {
        $capture(save_file) close
    }
    trc::stop_decoder $id
    trc::remove_folder $capture(folder)
    if {$::trc::captures eq "" && $::trc::timer ne ""} {
        after cancel $::trc::timer
        set ::trc::timer ""
    }
}

proc trc::deliver {id bytes} {
    upvar #0 $id capture
    incr capture(received) [string bytelength $bytes]
    if {$capture(save_file) ne "" && [catch {trc::write_now $capture(save_file) $bytes} problem]} {
        trc::say "$capture(name): no longer saving to $capture(save): $problem"
        catch {$capture(save_file) close}
        set capture(save_file) ""
    }
    trc::feed_decoder $id $bytes
    trc::watch_for_header $id $bytes
}

proc trc::write_now {file bytes} {
    $file puts -nonewline $bytes
    $file flush
}

# Runs one of a link's steps. A failure is reported once, and the link then rests for a while.
proc trc::attempt {id script} {
    upvar #0 $id capture
    if {![catch {uplevel 1 $script} problem]} {
        set capture(trouble) ""
        return
    }
    set problem [trc::reason $problem]
    if {$problem ne $capture(reported)} {
        trc::say "$capture(name): $problem"
        set capture(reported) $problem
    }
    set capture(trouble) $problem
    set capture(retry_at) [expr {[trc::now] + $::trc::retry_ms}]
}

proc trc::connected_captures {} {
    lmap id $::trc::captures {
        if {![dict get [set $id] is_connected]} {
            continue
        }
        set id
    }
}

# Event handlers may sleep, and so get here in the middle of a reset or of this very procedure.
proc trc::exclusively {script} {
    if {$::trc::is_busy} {
        return
    }
    set ::trc::is_busy 1
    set failed [catch {uplevel 1 $script} result]
    set ::trc::is_busy 0
    if {$failed} {
        return -code error $result
    }
    return $result
}

proc trc::collect {} {
    trc::exclusively {
        foreach id [trc::connected_captures] {
            upvar #0 $id capture
            if {[trc::now] >= $capture(retry_at)} {
                trc::attempt $id {
                    trc::$capture(link)_collect $id
                    trc::pursue_start $id
                }
            }
            trc::watch_target $id
            trc::watch_decoder $id
        }
    }
}

# A reset makes a target unreachable too, but only for a moment.
proc trc::watch_target {id} {
    upvar #0 $id capture
    if {[trc::is_reachable $capture(target)]} {
        set capture(report_silence_at) [expr {[trc::now] + $::trc::retry_ms}]
    } elseif {$capture(report_silence_at) ne "" && [trc::now] > $capture(report_silence_at)} {
        trc::say "$capture(name): the target does not answer; the capture goes on when it does"
        set capture(report_silence_at) ""
    }
}

proc trc::tick {} {
    set ::trc::timer [after $::trc::tick_ms trc::tick]
    trc::collect
}

proc trc::describe_captures {} {
    lmap id $::trc::captures {
        upvar #0 $id capture
        set state [expr {$capture(trouble) ne "" ? $capture(trouble) : $capture(state)}]
        if {$capture(is_connected) && ![trc::is_reachable $capture(target)]} {
            set state "the target does not answer"
        }
        set parts [list $state "$capture(received) bytes received"]
        if {$capture(save_file) ne ""} {
            lappend parts "saving to $capture(save)"
        }
        string cat "$capture(name): " [join [concat $parts [trc::describe_decoder $id]] "; "]
    }
}
