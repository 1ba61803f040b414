# trc rtt: reads an RTT channel straight from the target's memory.
#
# OpenOCD's own `rtt` gives up if the control block is not there yet, takes 1 KiB a poll, and has
# only a TCP port for output, whose reader can freeze it. It stays free for other channels.
#
# A control block is 16 bytes of id, the counts of up and of down channels, and then six words for
# each channel: name, buffer, size, write offset, read offset, flags.

set ::trc::rtt_id "SEGGER RTT\0"
set ::trc::rtt_header_size 24
set ::trc::rtt_channel_size 24
set ::trc::rtt_most_channels 256
set ::trc::rtt_largest_buffer 16777216
# So that GDB is served between the reads of a slow probe.
set ::trc::rtt_bytes_per_tick 16384
set ::trc::rtt_readers 0
set ::trc::systemview_channel SysView

proc trc::rtt_command {args} {
    set known [concat $::trc::capture_options {range range "" channel channel ""}]
    set settings [trc::parse_options rtt $known $args]
    set settings(wanted_name) ""
    if {$settings(channel) eq ""} {
        if {$settings(start) || [lindex $settings(command) 0] ni {"" console text}} {
            set settings(wanted_name) $::trc::systemview_channel
        }
        # TraceRecorder streams on channel 1 unless it is configured otherwise.
        set settings(channel) $settings(start)
    }
    set settings(name) "rtt $settings(channel)"
    if {![string is integer -strict $settings(channel)]} {
        set settings(wanted_name) $settings(channel)
        set settings(channel) $::trc::rtt_most_channels
    }
    set settings(ranges) [trc::rtt_ranges $settings(elf) $settings(range)]
    trc::start_capture [dict merge $settings {
        link rtt   block ""   unsearched ""   search_at 0   sent_offset ""   decoder_options ""
        recorder tracerecorder   names_check_at 0   cache_check_at 0
        state "waiting for the control block"
        advice "no RTT control block was found; check -elf or -range, and that the firmware has run"
    }]
    return
}

# Where the control block may be: a list of {ADDRESS SIZE}.
proc trc::rtt_ranges {elf range} {
    if {$range ne ""} {
        return [list $range]
    }
    if {$elf eq ""} {
        error "rtt needs -elf FILE or -range {ADDRESS SIZE}, to find the control block"
    }
    set layout [trc::read_layout $elf _SEGGER_RTT]
    if {[dict exists $layout _SEGGER_RTT]} {
        return [list [list [lindex $layout(_SEGGER_RTT) 0] $::trc::rtt_header_size]]
    }
    return $layout(ram)
}

# OpenOCD runs Tcl's timers only when its main loop wakes, by default ten times a second.
proc trc::rtt_connect {id} {
    if {[incr ::trc::rtt_readers] == 1} {
        poll_period $::trc::tick_ms
    }
}

proc trc::rtt_restart {id} {
    upvar #0 $id capture
    set capture [dict merge $capture {
        block ""   unsearched ""   search_at 0   sent_offset ""   names_check_at 0
        state "waiting for the control block"
    }]
    trc::request_start $id
}

proc trc::rtt_disconnect {id} {
    upvar #0 $id capture
    if {[incr ::trc::rtt_readers -1] == 0} {
        poll_period 100
    }
    if {$capture(trouble) eq ""} {
        trc::rtt_collect $id $::trc::rtt_largest_buffer
    }
}

proc trc::rtt_collect {id {most ""}} {
    upvar #0 $id capture
    if {![trc::is_reachable $capture(target)]} {
        return
    }
    trc::rtt_watch_cache $id
    if {$capture(block) eq "" && ![trc::rtt_search $id]} {
        return
    }
    set capture(counts) [trc::rtt_channel_counts $capture(target) $capture(block)]
    if {$capture(counts) eq ""} {
        trc::rtt_restart $id
        return
    }
    trc::rtt_check_names $id
    trc::rtt_notice_restart $id
    set channel [trc::rtt_channel $id up]
    if {$channel eq ""} {
        set capture(state) "waiting for the firmware to set up the channel"
        set capture(advice) "the firmware has not set up this channel"
        return
    }
    set capture(state) [format "control block at 0x%08x" $capture(block)]
    set capture(advice) "printf uses channel 0; TraceRecorder and SystemView may need -start"
    trc::rtt_drain $id $channel [expr {$most eq "" ? $::trc::rtt_bytes_per_tick : $most}]
}

# The firmware may switch the cache on at any time, and it can hide the control block itself.
proc trc::rtt_watch_cache {id} {
    upvar #0 $id capture
    if {[trc::now] < $capture(cache_check_at)} {
        return
    }
    set capture(cache_check_at) [expr {[trc::now] + $::trc::retry_ms}]
    set cache [trc::bypassed_cache $capture(target)]
    foreach range [expr {$capture(block) eq "" ? $capture(ranges) : [list "$capture(block) 1"]}] {
        trc::warn_of_cache $cache [expr {[lindex $range 0] + [lindex $range 1] - 1}]
    }
}

# Searches the next stretch of the ranges, and rests after each pass over them.
proc trc::rtt_search {id} {
    upvar #0 $id capture
    if {$capture(unsearched) eq ""} {
        if {[trc::now] < $capture(search_at)} {
            return 0
        }
        set capture(unsearched) $capture(ranges)
    }
    set capture(unsearched) [lassign $capture(unsearched) range]
    if {$range eq ""} {
        return 0
    }
    lassign $range address size
    set length [trc::min $size $::trc::rtt_bytes_per_tick]
    if {$length < $size} {
        set rest [list [expr {$address + $length}] [expr {$size - $length}]]
        set capture(unsearched) [linsert $capture(unsearched) 0 $rest]
    }
    set capture(search_at) [expr {[trc::now] + $length / 256}]
    set capture(block) [trc::rtt_find_block $capture(target) $address $length]
    expr {$capture(block) ne ""}
}

proc trc::rtt_find_block {target address size} {
    set first_word [unpack $::trc::rtt_id [trc::byte_order $target] 0 32]
    set end [expr {$address + $size}]
    set at [expr {($address + 3) & ~3}]
    foreach word [trc::read_words $target $at [expr {($end - $at + 3) / 4}]] {
        if {$word == $first_word && [trc::rtt_channel_counts $target $at] ne ""} {
            return $at
        }
        incr at 4
    }
}

# Returns {UP DOWN}, or "" if there is no control block at the address.
proc trc::rtt_channel_counts {target address} {
    set header [trc::read_bytes $target $address $::trc::rtt_header_size]
    set counts [lmap bit {128 160} {unpack $header [trc::byte_order $target] $bit 32}]
    lassign $counts up down
    if {[string byterange $header 0 10] eq $::trc::rtt_id
            && $up > 0 && $down >= 0 && $up + $down <= $::trc::rtt_most_channels} {
        return $counts
    }
}

# Returns the capture's `up` or `down` channel as a dict, or "" if it is not set up.
proc trc::rtt_channel {id direction} {
    upvar #0 $id capture
    lassign $capture(counts) up down
    if {$capture(channel) >= [set $direction]} {
        return
    }
    set index [expr {$capture(channel) + ($direction eq "down" ? $up : 0)}]
    set address [expr {$capture(block) + $::trc::rtt_header_size
        + $index * $::trc::rtt_channel_size}]
    lassign [trc::read_words $capture(target) [expr {$address + 4}] 4] buffer size written read
    if {$buffer == 0 || $size > $::trc::rtt_largest_buffer || $written >= $size || $read >= $size} {
        return
    }
    dict create buffer $buffer size $size written $written read $read \
        written_at [expr {$address + 12}] read_at [expr {$address + 16}]
}

proc trc::rtt_drain {id channel most} {
    upvar #0 $id capture
    set read $channel(read)
    set bytes ""
    while {$read != $channel(written) && $most > 0} {
        set end [expr {$channel(written) > $read ? $channel(written) : $channel(size)}]
        set count [trc::min [expr {$end - $read}] $most]
        append bytes [trc::read_bytes $capture(target) [expr {$channel(buffer) + $read}] $count]
        set read [expr {($read + $count) % $channel(size)}]
        incr most -$count
    }
    if {$bytes ne ""} {
        trc::write_word $capture(target) $channel(read_at) $read
        trc::deliver $id $bytes
    }
}

# A reset that OpenOCD did not cause can be over between two ticks. It shows in the down channel,
# whose write offset only the host moves.
proc trc::rtt_notice_restart {id} {
    upvar #0 $id capture
    if {$capture(sent_offset) eq ""} {
        return
    }
    set channel [trc::rtt_channel $id down]
    if {$channel eq "" || $channel(written) != $capture(sent_offset)} {
        set capture(sent_offset) ""
        trc::request_start $id
    }
}

proc trc::rtt_can_send {id} {
    upvar #0 $id capture
    if {$capture(block) eq "" || $capture(names_check_at) eq "0"} {
        return 0
    }
    set channel [trc::rtt_channel $id down]
    expr {$channel ne "" && $channel(written) == $channel(read)
        && $channel(size) > [llength [trc::protocol_part $id start]]}
}

proc trc::rtt_send {id bytes} {
    upvar #0 $id capture
    set channel [trc::rtt_channel $id down]
    set written $channel(written)
    foreach byte $bytes {
        $capture(target) write_memory [expr {$channel(buffer) + $written}] 8 [list $byte]
        set written [expr {($written + 1) % $channel(size)}]
    }
    trc::write_word $capture(target) $channel(written_at) $written
    set capture(sent_offset) $written
}
