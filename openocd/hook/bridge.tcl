# Runs the program's commands on the target's memory, through `trc bridge`.
# core/cli/openocd/bridge_tool.c describes what the two say to each other.

proc trc::open_bridge {target} {
    # The reading end stays open here too: a write to a pipe with no reader can kill OpenOCD.
    lassign [pipe] bridge(unread) bridge(requests)
    lassign [pipe] bridge(replies) child_output
    set bridge(target) $target
    set bridge(pid) [trc::spawn bridge [$target cget -endian] $bridge(unread) $child_output]
    $child_output close
    return $bridge
}

proc trc::close_bridge {bridge} {
    foreach pipe {requests unread replies} {
        $bridge($pipe) close
    }
    trc::await_child $bridge(pid)
}

# Calls `show` with each line of output, and returns its last result.
proc trc::run_on_bridge {bridge words {show echo}} {
    set result ""
    trc::write_now $bridge(requests) [join $words \0]\0\0
    while {[$bridge(replies) gets line] >= 0} {
        set space [string first " " "$line "]
        set rest [string byterange $line $space+1 end]
        switch [string range $line 0 $space-1] {
            read {trc::write_now $bridge(requests) [trc::answer_read $bridge(target) {*}$rest]}
            say {set result [$show $rest]}
            fail {error $rest}
            done {return $result}
        }
    }
    error "the trc program ended unexpectedly"
}

proc trc::answer_read {target address length} {
    if {[catch {trc::read_bytes $target $address $length} bytes]} {
        return -
    }
    return +$bytes
}
