# Every command that is not the hook's own, such as `trc why`: the program runs it on the target.

set ::trc::firmware_options {elf path "" range range ""}
set ::trc::firmware {elf "" range ""}
set ::trc::bridge {}
set ::trc::is_in_command 0

# `options` has `elf` and `range`, which need to be given only once. A range goes with its ELF file.
proc trc::remember_firmware {options} {
    upvar #0 ::trc::firmware firmware
    if {$options(elf) ne "" && $options(elf) ne $firmware(elf)} {
        if {![file isfile $options(elf)]} {
            error "-elf: there is no file $options(elf)"
        }
        set firmware [dict create elf $options(elf) range ""]
    }
    if {$options(range) ne ""} {
        set firmware(range) $options(range)
    }
    return $firmware
}

proc trc::knows_firmware {} {
    expr {$::trc::firmware(elf) ne "" || $::trc::firmware(range) ne ""}
}

# Takes -elf and -range out of the words, and leaves the rest to the program.
proc trc::take_firmware_options {command &words} {
    set ours {}
    set theirs {}
    while {[llength $words] && [lindex $words 0] ne "--"} {
        set words [lassign $words word]
        if {$word in {-elf -range}} {
            lappend ours $word {*}[lrange $words 0 0]
            set words [lrange $words 1 end]
        } else {
            lappend theirs $word
        }
    }
    set words [list {*}$theirs {*}$words]
    trc::remember_firmware [trc::parse_options $command $::trc::firmware_options $ours]
}

proc trc::program_command {name words {show echo}} {
    trc::take_firmware_options $name words
    if {$::trc::is_in_command} {
        error "$name cannot run inside another command, as from an event handler that it set off"
    }
    set bridge [trc::command_bridge]
    set ::trc::is_in_command 1
    set ::trc::has_warned_of_cache 0
    set words [list $name {*}$words]
    set failed [catch {trc::run_on_bridge $bridge $::trc::firmware $words $show} status]
    set ::trc::is_in_command 0
    if {$failed} {
        error $status
    }
    # As an error it ends a script, and gives OpenOCD an exit status of 1.
    if {$status != 0} {
        error "$name failed"
    }
}

# One bridge serves every command, and so remembers the snapshots for --all.
proc trc::command_bridge {} {
    upvar #0 ::trc::bridge bridge
    set target [expr {[target names] eq "" ? "" : [target current]}]
    if {$bridge ne "" && [trc::child_fate $bridge(pid)] ne ""} {
        trc::close_pipes $bridge
        set bridge {}
    }
    if {$bridge ne "" && ($bridge(target) ne $target || $bridge(folder) ne [pwd])} {
        trc::stop_command_bridge
    }
    if {$bridge eq ""} {
        set bridge [dict merge [trc::open_bridge $target] [dict create folder [pwd]]]
    }
    return $bridge
}

proc trc::stop_command_bridge {} {
    set bridge $::trc::bridge
    if {$bridge ne "" && !$::trc::is_in_command} {
        set ::trc::bridge {}
        trc::close_bridge $bridge
    }
}
