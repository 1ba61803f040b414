# This computer: messages, files and the trc program.

proc trc::say {text} {
    echo "trc: $text"
}

# What to say of a caught error. OpenOCD's own commands log theirs, and leave no text.
proc trc::reason {error} {
    set error [string trim $error]
    expr {$error eq "" ? "an OpenOCD command failed; its log says why" : $error}
}

proc trc::now {} {
    clock milliseconds
}

proc trc::read_file {path} {
    set file [open $path rb]
    set bytes [$file read]
    $file close
    return $bytes
}

# Whether a path is taken by a device or a pipe, such as /dev/null.
proc trc::is_special {path} {
    expr {[string match /dev/* $path] && ![string match /dev/shm/* $path]
        || [file exists $path] && ![file isfile $path] && ![file isdirectory $path]}
}

proc trc::check_writable {option path} {
    if {[file isdirectory $path]} {
        error "$option needs a file, but $path is a folder"
    }
    set folder [file dirname $path]
    if {![file isdirectory $folder]} {
        error "$option: there is no folder $folder"
    }
    if {![file writable $folder] && ![trc::is_special $path]} {
        error "$option: cannot write in $folder"
    }
}

# Renames an existing file to PATH.N, so that a configuration can be run again.
proc trc::make_way {path} {
    if {![file exists $path] || [trc::is_special $path]} {
        return
    }
    for {set n 1} {[file exists $path.$n]} {incr n} {}
    file rename $path $path.$n
    trc::say "the old $path is now $path.$n"
}

proc trc::make_temporary_folder {} {
    set parent [env TMPDIR [env TEMP /tmp]]
    if {[catch {file tempfile $parent/trc-XXXXXX} folder]} {
        error "cannot write in $parent; set TMPDIR to another folder"
    }
    file delete $folder
    file mkdir $folder
    if {[file type $folder] ne "directory" || ![trc::is_windows] && ![file owned $folder]} {
        error "somebody else has made $folder"
    }
    return $folder
}

proc trc::remove_folder {folder} {
    foreach name [readdir -nocomplain $folder] {
        catch {file delete $folder/$name}
    }
    catch {file delete $folder}
}

proc trc::is_windows {} {
    expr {$::tcl_platform(platform) eq "windows"}
}

# The program of the installed tree that holds this file, or of the checkout's build folder.
proc trc::program {} {
    set name [expr {[trc::is_windows] ? "trc.exe" : "trc"}]
    foreach folder {../../../bin ../build/bin} {
        if {[file isfile $::trc::home/$folder/$name]} {
            return [file normalize $::trc::home/$folder/$name]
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

# "" while the child runs, "finished" after it did, and otherwise what went wrong.
proc trc::child_fate {pid} {
    lassign [wait -nohang $pid] kind waited detail
    switch $kind {
        CHILDSTATUS {expr {$detail == 0 ? "finished" : "ended with status $detail"}}
        CHILDKILLED {return "was killed by $detail"}
        default {expr {$waited == -1 && ![trc::is_windows] ? "ended" : ""}}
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
            if {![catch {kill SIGKILL $pid}]} {
                wait $pid
            }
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
    if {[catch {exec [trc::program] layout {*}[trc::shield [list $elf {*}$symbols]] 2>@1} text]} {
        error [regsub {^trc: } [lindex [split $text \n] 0] ""]
    }
    set layout {ram {}}
    foreach {name address size} $text {
        if {$name eq "ram"} {
            lappend layout(ram) [list $address $size]
        } else {
            set layout($name) [list $address $size]
        }
    }
    return $layout
}
