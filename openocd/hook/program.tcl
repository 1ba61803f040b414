# The trc program, and its tools that run as OpenOCD's children.

set ::trc::last_wait_answers {}

# The program of the installed tree that holds this file, or of the checkout's build folder.
proc trc::program {} {
    set name [expr {[trc::is_windows] ? "trc.exe" : "trc"}]
    foreach folder {../../../bin ../build/bin} {
        if {[file isfile $::trc::home/$folder/$name]} {
            return $::trc::home/$folder/$name
        }
    }
    error "there is no bin/$name beside this hook; source the file that 'trc path openocd' names"
}

# `exec` takes a word that starts with <, > or | for a redirection, so each word is given a prefix
# that the program removes.
proc trc::shield {words} {
    lmap word $words {string cat : $word}
}

# Starts a tool of the program, and returns its process id.
proc trc::spawn {tool words input output} {
    exec [trc::program] $tool {*}[trc::shield $words] <@$input >@$output 2>@stderr &
}

# Runs a tool of the program to its end, and returns what it printed.
proc trc::ask {tool args} {
    if {[catch {exec [trc::program] $tool {*}[trc::shield $args] 2>@1} text]} {
        error [regsub {^trc: } [lindex [split $text \n] 0] ""]
    }
    return $text
}

# "" while the child runs, "finished" after it did, and otherwise what went wrong.
proc trc::child_fate {pid} {
    lassign [trc::reap $pid] kind waited detail
    switch $kind {
        CHILDSTATUS {expr {$detail == 0 ? "finished" : "ended with status $detail"}}
        CHILDKILLED {return "was killed by $detail"}
        default {expr {$waited == -1 && ![trc::is_windows] ? "ended" : ""}}
    }
}

# The answer of `wait -nohang` once the child has ended, and until then "". Jim 0.82 and 0.83 give
# an uninitialised status for a child that still runs. So an answer holds only if the next one
# says that there is no such child any more. On Windows a running child is no such child.
proc trc::reap {pid} {
    upvar #0 ::trc::last_wait_answers answers
    if {[trc::is_windows]} {
        return [wait -nohang $pid]
    }
    loop question 0 2 {
        set answer [wait -nohang $pid]
        if {[lindex $answer 1] == -1} {
            if {[dict exists $answers $pid]} {
                set answer $answers($pid)
                dict unset answers $pid
            }
            return $answer
        }
        set answers($pid) $answer
    }
}

# Waits for a child that was told to end, and returns its fate. It is killed when the result of
# `progress` stays the same for 3 s, or after 10 s in all.
proc trc::await_child {pid {progress list}} {
    set began_at [trc::now]
    set moved_at $began_at
    set seen [{*}$progress]
    catch {kill SIGCONT $pid}
    while {[set fate [trc::child_fate $pid]] eq ""} {
        if {[set latest [{*}$progress]] ne $seen} {
            set seen $latest
            set moved_at [trc::now]
        }
        if {[trc::now] > $moved_at + 3000 || [trc::now] > $began_at + 10000} {
            if {[catch {kill SIGKILL $pid}]} {
                return "did not finish"
            }
            wait $pid
            return "did not finish, and was killed"
        }
        # Unlike Tcl's `after`, this keeps GDB and any other capture alive.
        sleep 2
    }
    return $fate
}

# Returns a dict: `ram` lists the writable sections as {ADDRESS SIZE}, and each of `symbols` that
# the ELF file has gives its {ADDRESS SIZE}.
proc trc::read_layout {elf symbols} {
    set layout {ram {}}
    foreach {name address size} [trc::ask layout $elf {*}$symbols] {
        if {$name eq "ram"} {
            lappend layout(ram) [list $address $size]
        } else {
            set layout($name) [list $address $size]
        }
    }
    return $layout
}
