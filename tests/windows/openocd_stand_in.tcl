# As much of OpenOCD as the hook uses, for a bare Jim Tcl: one halted target, whose RAM is the file
# ram.bin, and a TPIU that captures what capture_swo is given.

proc read_whole {path} {
    set file [open $path rb]
    set bytes [$file read]
    $file close
    return $bytes
}

set ram [read_whole ram.bin]
set ram_start 0x20000000
set written {}
set tpiu_options {-dap dap}
set pre_shutdown_commands {}

proc cpu {action args} {
    lassign $args address width more
    switch $action {
        cget {dict get {-endian little -type cortex_m -dap dap -event ""} $address}
        curstate {return halted}
        was_examined {return 1}
        configure {}
        write_memory {set ::written([expr {$address}]) $more}
        read_memory {lmap index [range $more] {cpu_word [expr {$address + 4 * $index}]}}
    }
}

proc cpu_word {address} {
    set offset [expr {$address - $::ram_start}]
    if {[dict exists $::written $address]} {
        return $::written($address)
    }
    if {$offset < 0 || $offset >= [string bytelength $::ram]} {
        return 0
    }
    format 0x%x [unpack $::ram -uintle [expr {8 * $offset}] 32]
}

# As in OpenOCD, the file stays open for appending while the hook reads and empties it.
proc cpu.tpiu {action args} {
    switch $action {
        cget {dict get $::tpiu_options $args}
        configure {set ::tpiu_options [dict merge $::tpiu_options $args]}
        enable {set ::swo_file [open $::tpiu_options(-output) ab]}
        disable {$::swo_file close}
    }
}

proc capture_swo {bytes} {
    $::swo_file puts -nonewline $bytes
    $::swo_file flush
}

proc echo {text} {puts $text}
proc sleep {milliseconds} {after $milliseconds}
proc command {mode} {return exec}
proc target {action} {return cpu}
proc tpiu {action} {return cpu.tpiu}
foreach name {add_help_text add_usage_text ocd_process_reset poll_period reg targets wait_halt} {
    proc $name {args} {}
}
