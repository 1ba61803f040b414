# -start: asks the recorder to stream, until the header of a stream is seen.
#
# Start-up code may wipe a command before the recorder reads it, and a recorder that is already
# streaming ignores "start". So when nothing comes of it, "stop" and "start" are sent, and again.

set ::trc::recorder_protocols {
    tracerecorder {
        start {1 1 0 0 0 0 0xFD 0xFF}   stop {1 0 0 0 0 0 0xFE 0xFF}   headers {"\0FSP" "PSF\0"}
    }
    systemview {start 1   stop 2   headers {"\0\0\0\0\0\0\0\0\0\0\n"}}
}
# Time alone could pass in one stall of OpenOCD, with the header waiting in the probe.
set ::trc::header_wait_ms 500
set ::trc::header_wait_ticks 4
set ::trc::start_attempts 10

# The `start`, `stop` or `headers` of the capture's recorder.
proc trc::protocol_part {id part} {
    upvar #0 $id capture
    dict get $::trc::recorder_protocols $capture(recorder) $part
}

proc trc::request_start {id} {
    upvar #0 $id capture
    set capture(wants_header) $capture(start)
    set capture(unsent) [expr {$capture(start) ? "start" : ""}]
    set capture(attempts) 0
    set capture(last_bytes) ""
}

proc trc::watch_for_header {id bytes} {
    upvar #0 $id capture
    if {!$capture(wants_header)} {
        return
    }
    set recent $capture(last_bytes)$bytes
    set capture(last_bytes) [string byterange $recent end-9 end]
    foreach header [trc::protocol_part $id headers] {
        if {[string first $header $recent] < 0} {
            continue
        }
        set capture(wants_header) 0
        # After a "stop", its "start" must still follow.
        if {$capture(attempts) == 0 || "stop" in $capture(unsent)} {
            set capture(unsent) ""
        }
    }
}

proc trc::pursue_start {id} {
    upvar #0 $id capture
    if {!$capture(wants_header) && $capture(unsent) eq ""} {
        return
    }
    if {[$capture(target) curstate] ne "running" || ![trc::$capture(link)_can_send $id]} {
        trc::restart_header_wait $id
        return
    }
    if {$capture(unsent) eq ""} {
        if {[incr capture(waited_ticks)] <= $::trc::header_wait_ticks
                || [trc::now] - $capture(sent_at) < $::trc::header_wait_ms} {
            return
        }
        if {[incr capture(attempts)] > $::trc::start_attempts} {
            trc::say "$capture(name): the firmware takes the start command, but no stream begins"
            set capture(wants_header) 0
            return
        }
        set capture(unsent) {stop start}
    }
    trc::$capture(link)_send $id [trc::protocol_part $id [lindex $capture(unsent) 0]]
    set capture(unsent) [lrange $capture(unsent) 1 end]
    trc::restart_header_wait $id
}

proc trc::restart_header_wait {id} {
    upvar #0 $id capture
    set capture(sent_at) [trc::now]
    set capture(waited_ticks) 0
}
