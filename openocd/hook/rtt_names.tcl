# The names of RTT channels: finding a channel by its name, and knowing SystemView's by its own.

proc trc::parse_channel {option text} {
    if {![regexp {^[A-Za-z_]} $text]} {
        return [trc::parse_number $option $text]
    }
    if {![regexp {^[A-Za-z0-9_. -]+$} $text]} {
        error "$option takes a name of letters, digits and spaces; give that channel's number"
    }
    return $text
}

# A name lies wherever the firmware put it, which may not be readable.
proc trc::rtt_is_named {id index name} {
    upvar #0 $id capture
    set at [expr {$capture(block) + $::trc::rtt_header_size + $index * $::trc::rtt_channel_size}]
    set address [trc::read_words $capture(target) $at 1]
    set size [expr {[string length $name] + 1}]
    expr {$address != 0 && ![catch {trc::read_bytes $capture(target) $address $size} text]
        && $text eq "$name\0"}
}

# The firmware may set a channel up at any time. Until it has, the names are read at every tick.
proc trc::rtt_check_names {id} {
    upvar #0 $id capture
    if {$capture(names_check_at) eq "never" || [trc::now] < $capture(names_check_at)} {
        return
    }
    set is_settled [expr {$capture(wanted_name) eq ""}]
    for {set index 0} {!$is_settled && $index < [lindex $capture(counts) 0]} {incr index} {
        if {[trc::rtt_is_named $id $index $capture(wanted_name)]} {
            set capture(channel) $index
            set is_settled 1
        }
    }
    if {[trc::rtt_channel $id up] eq ""} {
        return
    }
    set is_systemview [trc::rtt_is_named $id $capture(channel) $::trc::systemview_channel]
    if {$is_systemview && $capture(recorder) ne "systemview"} {
        set capture(sent_offset) ""
        trc::request_start $id
    }
    set capture(recorder) [expr {$is_systemview ? "systemview" : "tracerecorder"}]
    set capture(names_check_at) [expr {$is_settled ? "never" : [trc::now] + $::trc::retry_ms}]
}
