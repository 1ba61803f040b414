# This computer: messages and files.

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
    # Above every number in use, so that the numbers stay in order when old files are deleted.
    set n 1
    foreach name [readdir [file dirname $path]] {
        if {[regexp {^(.*)\.([1-9][0-9]{0,8})$} $name -> stem number]
                && $stem eq [file tail $path] && $number >= $n} {
            set n [expr {$number + 1}]
        }
    }
    file rename $path $path.$n
    trc::say "the old $path is now $path.$n"
}

# Jim cannot make a folder that only its owner may read.
proc trc::make_spool_folder {} {
    set parent [trc::with_slashes [env TMPDIR [env TEMP /tmp]]]
    return $parent/[trc::ask spool $parent]
}

proc trc::remove_folder {folder} {
    foreach name [readdir -nocomplain $folder] {
        catch {file delete $folder/$name}
    }
    catch {file delete $folder}
}
