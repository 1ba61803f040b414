# A capture's decoder, `trc relay`, and the spool that feeds it.
#
# The spool is a row of files, 1.part, 2.part and so on, which the decoder deletes as it reads them.
# Each starts with the count of bytes that were dropped before it. The decoder keeps the count of
# those that it has read in the file `progress`. Both counts are 20 decimal digits. Its standard
# input is a pipe that carries nothing, and closes when the capture or OpenOCD ends.

set ::trc::smallest_spool 1024
set ::trc::largest_part 1048576
set ::trc::stall_ms 2000
set ::trc::start_ms 30000

proc trc::start_decoder {id} {
    upvar #0 $id capture
    set capture [dict merge $capture {
        pid "" part "" parts 0 part_room 0 spooled 0 decoded 0 gap 0 dropped 0
        fate "" is_stalled 0 moved_at 0 watch_at 0
    }]
    if {$capture(spool) < $::trc::smallest_spool} {
        error "-spool must be at least 1K"
    }
    set capture(part_size) [trc::min [expr {$capture(spool) / 8}] $::trc::largest_part]
    set words $capture(command)
    set capture(is_decoding) [expr {[llength $words] > 0}]
    if {$capture(is_decoding)} {
        if {$capture(elf) ne "" && "--elf" ni $words} {
            lappend words --default --elf $capture(elf)
        }
        foreach {option value} $capture(decoder_options) {
            if {$option ni $words} {
                lappend words --default $option $value
            }
        }
        trc::make_way $capture(output)
    }
    lassign [pipe] input capture(lifeline)
    set words [list $capture(folder) $capture(output) {*}$words]
    set capture(pid) [trc::spawn relay $words $input stdout]
    $input close
    trc::await_decoder_start $id
}

# So that a mistake in -command is an error of the command that made it. A decoder that writes to a
# pipe does not start until that has a reader, so it gets less time.
proc trc::await_decoder_start {id} {
    upvar #0 $id capture
    set patience [expr {[trc::is_special $capture(output)] ? $::trc::stall_ms : $::trc::start_ms}]
    set deadline [expr {[trc::now] + $patience}]
    while {![file exists $capture(folder)/progress] && [trc::now] < $deadline} {
        set capture(fate) [trc::child_fate $capture(pid)]
        if {$capture(fate) eq ""} {
            after 1
        } elseif {[file exists $capture(folder)/error]} {
            error [trc::read_file $capture(folder)/error]
        } else {
            error "the decoder $capture(fate)"
        }
    }
}

proc trc::stop_decoder {id} {
    upvar #0 $id capture
    if {![exists capture(lifeline)]} {
        return
    }
    if {$capture(is_decoding) && $capture(gap) > 0} {
        catch {trc::start_part $id}
    }
    trc::close_part $id
    $capture(lifeline) close
    if {$capture(fate) eq "" && $capture(pid) ne ""} {
        set fate [trc::await_child $capture(pid) [list trc::backlog $id]]
        if {$fate ni {finished ended}} {
            trc::say "$capture(name): the decoder $fate"
        }
    }
}

# The bytes in the spool that the decoder has yet to read.
proc trc::backlog {id} {
    upvar #0 $id capture
    if {![catch {scan [trc::read_file $capture(folder)/progress] %ld} decoded]
            && [string is integer -strict $decoded] && $decoded > $capture(decoded)} {
        set capture(decoded) $decoded
        set capture(moved_at) [trc::now]
    }
    expr {$capture(spooled) - $capture(decoded)}
}

proc trc::feed_decoder {id bytes} {
    upvar #0 $id capture
    if {$capture(is_decoding) && [catch {trc::spool $id $bytes} problem]} {
        trc::say "$capture(name): decoding ends here: cannot write in $capture(folder): $problem"
        set capture(is_decoding) 0
        trc::close_part $id
    }
}

proc trc::spool {id bytes} {
    upvar #0 $id capture
    if {[trc::backlog $id] == 0} {
        set capture(moved_at) [trc::now]
    }
    set length [string bytelength $bytes]
    for {set at 0} {$at < $length} {incr at $count} {
        if {$capture(part_room) == 0 && ![trc::try_next_part $id]} {
            trc::drop $id [expr {$length - $at}]
            return
        }
        set count [trc::min [expr {$length - $at}] $capture(part_room)]
        trc::write_now $capture(part) [string byterange $bytes $at [expr {$at + $count - 1}]]
        incr capture(part_room) -$count
        incr capture(spooled) $count
    }
}

# The new part must fit beside the one that is being read. After a gap the spool must first drain
# by half, so that a slow decoder gets long stretches and not crumbs.
proc trc::try_next_part {id} {
    upvar #0 $id capture
    set needed [expr {$capture(gap) > 0 ? $capture(spool) / 2 : 2 * $capture(part_size)}]
    if {$capture(spool) - [trc::backlog $id] <= $needed} {
        return 0
    }
    trc::start_part $id
    return 1
}

proc trc::start_part {id} {
    upvar #0 $id capture
    trc::close_part $id
    set capture(part) [open $capture(folder)/[incr capture(parts)].part wb]
    trc::write_now $capture(part) [format %020ld $capture(gap)]
    set capture(part_room) $capture(part_size)
    set capture(gap) 0
}

proc trc::close_part {id} {
    upvar #0 $id capture
    if {$capture(part) ne ""} {
        catch {$capture(part) close}
        set capture(part) ""
    }
}

proc trc::drop {id count} {
    upvar #0 $id capture
    if {$capture(dropped) == 0} {
        trc::say "$capture(name): the spool is full, so the decoder loses bytes until it catches up"
    }
    incr capture(gap) $count
    incr capture(dropped) $count
}

proc trc::watch_decoder {id} {
    upvar #0 $id capture
    if {!$capture(is_decoding) || [trc::now] < $capture(watch_at)} {
        return
    }
    set capture(watch_at) [expr {[trc::now] + 50}]
    set capture(fate) [trc::child_fate $capture(pid)]
    if {$capture(fate) ne ""} {
        trc::bury_decoder $id
        return
    }
    set is_stalled [expr {[trc::backlog $id] > 0
        && [trc::now] - $capture(moved_at) > $::trc::stall_ms}]
    if {$is_stalled != $capture(is_stalled)} {
        set news [expr {$is_stalled ? "has stopped reading; its bytes are kept" : "reads again"}]
        trc::say "$capture(name): the decoder (pid $capture(pid)) $news"
        set capture(is_stalled) $is_stalled
    }
    # A gap is reported even if no byte follows it.
    if {$capture(gap) > 0} {
        catch {trc::try_next_part $id}
    }
}

proc trc::bury_decoder {id} {
    upvar #0 $id capture
    set capture(is_decoding) 0
    trc::close_part $id
    foreach name [readdir -nocomplain $capture(folder)] {
        if {[string match {[0-9]*.part} $name]} {
            catch {file delete $capture(folder)/$name}
        }
    }
    trc::say "$capture(name): the decoder $capture(fate); 'trc $capture(link)' starts another"
}

proc trc::describe_decoder {id} {
    upvar #0 $id capture
    set parts {}
    if {$capture(fate) ne ""} {
        lappend parts "the decoder $capture(fate)"
    } elseif {$capture(is_decoding)} {
        set backlog [trc::backlog $id]
        set state [expr {$backlog == 0 ? "is up to date" : "is $backlog bytes behind"}]
        if {$capture(is_stalled) && $backlog > 0} {
            set state "has stopped reading, and $state"
        }
        lappend parts "the decoder (pid $capture(pid)) $state"
    }
    if {$capture(dropped) > 0} {
        lappend parts "$capture(dropped) bytes lost"
    }
    return $parts
}
