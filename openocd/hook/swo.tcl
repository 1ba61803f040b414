# trc swo: sets up the TPIU, the ITM and the DWT, and collects what OpenOCD captures.
#
# OpenOCD appends the bytes to a file, which is emptied at each tick. A TCP port would lose the
# first bytes, and it and a pipe would both freeze OpenOCD if their reader stalled.

set ::trc::swo_id ::trc::capture_swo
set ::trc::default_baud 2000000
set ::trc::largest_divisor 8192

# Registers and bits, named as in the Armv7-M architecture manual.
set ::trc::arm {
    ITM_TER 0xE0000E00   ITM_TPR 0xE0000E40   ITM_TCR 0xE0000E80   ITM_LAR 0xE0000FB0
    DWT_CTRL 0xE0001000  DWT_LAR 0xE0001FB0   DEMCR 0xE000EDFC     UNLOCK 0xC5ACCE55
    TRCENA 0x1000000
    ITMENA 0x1   TSENA 0x2   SYNCENA 0x4   TXENA 0x8   BUS_ID_1 0x10000
    CYCCNTENA 0x1   POSTPRESET 0x1E   CYCTAP 0x200   SYNCTAP 0xC00   SYNC_EACH_16M 0x400
    PCSAMPLENA 0x1000   EXCTRCENA 0x10000
}

proc trc::swo_command {args} {
    set settings [trc::parse_options swo [concat $::trc::capture_options {
        clock frequency ""   baud frequency ""   tpiu text ""
        timestamps flag 0    exceptions flag 0   pc-sampling flag 0
    }] $args]
    if {$settings(clock) eq ""} {
        error "swo needs -clock, the trace clock in Hz; on most chips that is the core's clock"
    }
    set settings(baud) [trc::choose_baud $settings(clock) $settings(baud)]
    set settings(tpiu) [trc::choose_tpiu [trc::current_target] $settings(tpiu)]
    if {$settings(start)} {
        set settings [dict merge $settings [trc::find_mailbox $settings(elf)]]
    }
    set settings(decoder_options) {}
    if {$settings(timestamps)} {
        lappend settings(decoder_options) --itm-clock $settings(clock)
    }
    set settings(state) "waiting to enable $settings(tpiu)"
    trc::start_capture [dict merge $settings {
        name swo   link swo   recorder tracerecorder   is_armed 0   check_at 0   advice ""
    }]
    return
}

# The pin runs at the clock over a whole divisor, and a UART stands an error of about 3%.
proc trc::choose_baud {clock baud} {
    if {$baud ne ""} {
        set divisor [expr {($clock + $baud / 2) / $baud}]
        if {$divisor < 1 || $divisor > $::trc::largest_divisor
                || abs($clock / $divisor - $baud) * 100 > 3 * $baud} {
            error "a clock of $clock Hz cannot be divided down to $baud baud;\
                without -baud, the rate is [trc::choose_baud $clock ""]"
        }
        return $baud
    }
    set least [expr {($clock + $::trc::default_baud - 1) / $::trc::default_baud}]
    for {set divisor $least} {$divisor <= $::trc::largest_divisor} {incr divisor} {
        if {$clock % $divisor == 0} {
            return [expr {$clock / $divisor}]
        }
    }
    expr {$clock / $least}
}

# Where a chip has both, as the STM32H7 does, NAME.swo drives the pin and NAME.tpiu the wide port.
proc trc::choose_tpiu {target wanted} {
    set names [tpiu names]
    if {$wanted ne ""} {
        if {$wanted ni $names} {
            error "there is no TPIU '$wanted'; 'tpiu names' lists them"
        }
        return $wanted
    }
    if {[catch {$target cget -dap} dap]} {
        error "$target is no Arm Cortex-M, so it has no SWO; try 'trc rtt'"
    }
    set ours [lmap name $names {
        if {[$name cget -dap] ne $dap} {
            continue
        }
        set name
    }]
    if {$ours ne ""} {
        return [lindex [concat [lsearch -all -inline -glob $ours *.swo] $ours] 0]
    }
    # The STM32H7's target file defines this, and makes its SWO unit only for other drivers.
    if {[using_hla] && [exists -command stm32h7x_dbgmcu_mmw]} {
        error "the hla driver cannot reach an STM32H7's SWO, which is on another access port;\
            use interface/stlink-dap.cfg and target/stm32h7x.cfg in place of the board's file"
    }
    if {[catch {$target cget -ap-num} access_port]} {
        set access_port 0
    }
    tpiu create $target.tpiu -dap $dap -ap-num $access_port
    return $target.tpiu
}

proc trc::find_mailbox {elf} {
    if {$elf eq ""} {
        error "-start needs -elf, to find where the firmware takes its commands"
    }
    set symbols {mailbox tz_host_command_data mailbox_count tz_host_command_bytes_to_read}
    set layout [trc::read_layout $elf [dict values $symbols]]
    foreach {field symbol} $symbols {
        if {![dict exists $layout $symbol]} {
            error "-start: $elf has no $symbol; is it built with TraceRecorder's ITM stream port?"
        }
        set addresses($field) [lindex $layout($symbol) 0]
    }
    return $addresses
}

proc trc::swo_connect {id} {
    upvar #0 $id capture
    # Examining a target can rewrite its ITM, and follows a loss of power.
    trc::chain_event $capture(target) examine-end [list set ${id}(is_armed) 0]
    if {[$capture(target) was_examined]} {
        trc::swo_arm $id
    }
}

proc trc::swo_arm {id} {
    upvar #0 $id capture
    set capture(is_armed) 0
    trc::swo_disconnect $id
    trc::change_word $capture(target) $::trc::arm(DEMCR) $::trc::arm(TRCENA) 0
    $capture(tpiu) configure -protocol uart -formatter 0 -traceclk $capture(clock) \
        -pin-freq $capture(baud) -output $capture(folder)/arriving.part
    set current [target current]
    set failed [catch {$capture(tpiu) enable}]
    # The handlers of some target files leave another target selected.
    targets $current
    if {$failed} {
        error "cannot capture at $capture(baud) baud: it takes an ST-Link, J-Link or CMSIS-DAP\
            probe with SWO, and a -baud that the probe supports"
    }
    trc::set_up_dwt $capture
    trc::set_up_itm $capture
    set capture(is_armed) 1
    set capture(state) "[$capture(tpiu) cget -pin-freq] baud from $capture(tpiu)"
}

proc trc::set_up_itm {capture} {
    set arm $::trc::arm
    set control [expr {$arm(ITMENA) | $arm(SYNCENA) | $arm(TXENA) | $arm(BUS_ID_1)
        | $capture(timestamps) * $arm(TSENA)}]
    trc::write_word $capture(target) $arm(ITM_LAR) $arm(UNLOCK)
    trc::write_word $capture(target) $arm(ITM_TCR) $control
    trc::write_word $capture(target) $arm(ITM_TPR) 0
    trc::write_word $capture(target) $arm(ITM_TER) 0xFFFFFFFF
}

proc trc::set_up_dwt {capture} {
    set arm $::trc::arm
    set ours [expr {$arm(POSTPRESET) | $arm(CYCTAP) | $arm(SYNCTAP) | $arm(EXCTRCENA)}]
    set bits [expr {$arm(CYCCNTENA) | $arm(SYNC_EACH_16M) | $capture(exceptions) * $arm(EXCTRCENA)}]
    if {$capture(pc-sampling)} {
        set bits [expr {$bits | $arm(CYCTAP) | ([trc::sampling_period $capture] - 1) << 1}]
    }
    trc::write_word $capture(target) $arm(DWT_LAR) $arm(UNLOCK)
    # The period may only change while sampling is off.
    trc::change_word $capture(target) $arm(DWT_CTRL) 0 $arm(PCSAMPLENA)
    trc::change_word $capture(target) $arm(DWT_CTRL) $bits $ours
    if {$capture(pc-sampling)} {
        trc::change_word $capture(target) $arm(DWT_CTRL) $arm(PCSAMPLENA) 0
    }
}

# In units of 1024 cycles: the shortest at which samples leave three quarters of the link free.
proc trc::sampling_period {capture} {
    set longest 16
    set sample_bits [expr {10 * (5 + 3 * $capture(timestamps))}]
    set cycles [expr {$sample_bits * $capture(clock) / $capture(baud)}]
    if {$cycles > $longest * 1024} {
        trc::say "swo: even the slowest PC sampling overflows $capture(baud) baud; raise -baud"
    }
    trc::min [expr {(4 * $cycles + 1023) / 1024}] $longest
}

proc trc::swo_collect {id} {
    upvar #0 $id capture
    trc::swo_take_bytes $id
    if {[trc::now] < $capture(check_at) || ![trc::is_reachable $capture(target)]} {
        return
    }
    # OpenOCD has no event for the reset button, or for a watchdog.
    set capture(check_at) [expr {[trc::now] + 100}]
    if {!$capture(is_armed)
            || !([trc::read_word $capture(target) $::trc::arm(ITM_TCR)] & $::trc::arm(ITMENA))
            || [trc::read_word $capture(target) $::trc::arm(ITM_TER)] == 0} {
        trc::swo_restart $id
    }
}

# OpenOCD writes the file on this same thread, so nothing comes between reading and emptying it.
proc trc::swo_take_bytes {id} {
    upvar #0 $id capture
    set path $capture(folder)/arriving.part
    # Windows can give an old `file size` for a file that is open.
    if {[file exists $path] && [set bytes [trc::read_file $path]] ne ""} {
        [open $path wb] close
        trc::deliver $id $bytes
    }
}

proc trc::swo_restart {id} {
    trc::swo_arm $id
    trc::request_start $id
}

proc trc::swo_disconnect {id} {
    upvar #0 $id capture
    # OpenOCD empties the probe's buffer while it sleeps.
    trc::plain_sleep 5
    catch {$capture(tpiu) disable}
    trc::swo_take_bytes $id
}

proc trc::swo_can_send {id} {
    upvar #0 $id capture
    expr {$capture(is_armed) && [trc::read_word $capture(target) $capture(mailbox_count)] == 0}
}

proc trc::swo_send {id bytes} {
    upvar #0 $id capture
    $capture(target) write_memory $capture(mailbox) 8 $bytes
    trc::write_word $capture(target) $capture(mailbox_count) [llength $bytes]
}
