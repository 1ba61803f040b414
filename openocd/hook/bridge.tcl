# Runs the program's commands on the target, through `trc bridge`.
# core/cli/openocd/hook_link.h describes what the two say to each other.

# `target` is "" before there is one.
proc trc::open_bridge {target} {
    lassign [pipe] bridge(unread) bridge(requests)
    lassign [pipe] bridge(replies) child_output
    set bridge(target) $target
    set order [expr {$target eq "" ? "little" : [$target cget -endian]}]
    set bridge(pid) [trc::spawn bridge $order $bridge(unread) $child_output]
    $child_output close
    # The reading end stays open here too: a write to a pipe with no reader can kill OpenOCD.
    # On Windows it only fails, and the pipe is so small that an answer would wait for ever.
    if {[trc::is_windows]} {
        $bridge(unread) close
    }
    return $bridge
}

proc trc::close_bridge {bridge} {
    trc::close_pipes $bridge
    trc::await_child $bridge(pid)
}

proc trc::close_pipes {bridge} {
    foreach pipe {requests unread replies} {
        catch {$bridge($pipe) close}
    }
}

# Runs the command `words`, calls `show` with each line of its output, and returns its exit status.
# `firmware` is a dict of `elf` and `range`, for a command that takes them.
proc trc::run_on_bridge {bridge firmware words {show echo}} {
    set range [expr {$firmware(range) eq "" ? "" : [format 0x%lx,%ld {*}$firmware(range)]}]
    set escaped [lmap word [list $firmware(elf) $range {*}$words] {
        string map {% %25 " " %20 \n %0A \r %0D \0 %20} $word
    }]
    trc::write_now $bridge(requests) [join [trc::shield $escaped]]\n
    set request [dict create target $bridge(target) words $words refusal "" cache {} is_read 0]
    while {[$bridge(replies) gets line] >= 0} {
        set space [string first " " "$line "]
        set rest [string byterange $line $space+1 end]
        switch [string range $line 0 $space-1] {
            say {{*}$show $rest}
            busy {sleep 1}
            ask {trc::write_now $bridge(requests) [trc::answer request {*}$rest]\n}
            fail {error [trc::explain_failure $request $firmware $rest]}
            done {return $rest}
        }
    }
    error "the trc program ended unexpectedly"
}

# The hook knows more than the program of why the target could not be read.
proc trc::explain_failure {request firmware error} {
    if {$request(refusal) ne ""} {
        return $request(refusal)
    }
    if {$request(is_read) && $firmware(elf) eq "" && $firmware(range) eq ""} {
        append error "\ntrc: the hook does not know the firmware; give it with -elf FILE"
    }
    return $error
}

# Calls a procedure whose last argument is `show`, and returns what it would have shown.
proc trc::output_of {args} {
    set ::trc::output {}
    {*}$args {lappend ::trc::output}
    join $::trc::output \n
}

# Each question has a procedure trc::answer_NAME, which returns a list of numbers or fails.
proc trc::answer {&request question args} {
    if {[catch {trc::require_halted $request(target)} problem]} {
        set request(refusal) $problem
    } elseif {![catch {trc::answer_$question request {*}$args} numbers]} {
        return [join [list + {*}$numbers]]
    }
    return -
}

proc trc::answer_target {&request} {
    set request(is_read) 1
    set request(cache) [trc::bypassed_cache $request(target)]
    return
}

proc trc::answer_read {&request address count} {
    trc::warn_of_cache $request(cache) [expr {$address + 4 * $count - 1}]
    trc::read_words $request(target) $address $count
}

proc trc::answer_write {&request address value} {
    trc::write_word $request(target) $address $value
}

proc trc::answer_register {&request name} {
    trc::read_register $name
}

proc trc::answer_run {&request milliseconds} {
    trc::run_for $request(target) $milliseconds
}

# For the file that the word with this index names.
proc trc::answer_make_way {&request index} {
    set path [trc::parse_path snapshot [lindex $request(words) $index]]
    if {[catch {trc::check_writable snapshot $path; trc::make_way $path} problem]} {
        set request(refusal) $problem
        error $problem
    }
}
