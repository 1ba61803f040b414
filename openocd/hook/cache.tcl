# A Cortex-M7's data cache, which may hold newer values than the RAM that a debugger reads.
#
# A read goes through the cache only if the access port marks it as cacheable. The target files of
# the STM32F7, the STM32H7 and the SAM V7 ask for that, but the hla driver cannot do it.

# Registers and bits, named as in the Cortex-M7's manual and the debug interface's.
set ::trc::m7 {
    CPUID 0xE000ED00   CCR 0xE000ED14   DTCMCR 0xE000EF94   PART 0xC27   DC 0x10000
    DTCM 0x20000000    PERIPHERALS 0x40000000   EXTERNAL_RAM 0x60000000   SYSTEM 0xE0000000
    CSW_CACHEABLE 0x08000000
}
set ::trc::has_warned_of_cache 0

# "" when reads see what the core sees. Otherwise a dict: `ranges` has the START and END of the
# memory that may be cached, and `warning` says what to do.
proc trc::bypassed_cache {target} {
    set m7 $::trc::m7
    if {[$target cget -type] ni {cortex_m hla_target}
            || ([trc::read_word $target $m7(CPUID)] >> 4 & 0xFFF) != $m7(PART)
            || !([trc::read_word $target $m7(CCR)] & $m7(DC))} {
        return
    }
    set remedy [trc::cache_remedy $target]
    if {$remedy eq ""} {
        return
    }
    # Tightly coupled memory is never cached.
    set control [trc::read_word $target $m7(DTCMCR)]
    set dtcm_end [expr {$m7(DTCM) + ($control & 1 ? 512 << ($control >> 3 & 15) : 0)}]
    dict create ranges [list $dtcm_end $m7(PERIPHERALS) $m7(EXTERNAL_RAM) $m7(SYSTEM)] \
        warning "reads bypass this Cortex-M7's data cache, so they may give old values; $remedy"
}

proc trc::cache_remedy {target} {
    if {[using_hla]} {
        return "use interface/stlink-dap.cfg in place of the hla driver"
    }
    set dap [$target cget -dap]
    set bit $::trc::m7(CSW_CACHEABLE)
    if {[regexp {csw (0x[0-9a-f]+)} [$dap apcsw] -> control] && !($control & $bit)} {
        return "add '$dap apcsw $bit $bit' to OpenOCD's configuration"
    }
}

# Warns once if the address may be in `cache`, which is what trc::bypassed_cache returned.
proc trc::warn_of_cache {cache address} {
    if {$cache eq "" || $::trc::has_warned_of_cache} {
        return
    }
    foreach {start end} $cache(ranges) {
        if {$address >= $start && $address < $end} {
            trc::say "warning: $cache(warning)"
            set ::trc::has_warned_of_cache 1
        }
    }
}

# For the GDB plugin: nothing, or a line of ranges and a line of warning.
proc trc::describe_bypassed_cache {} {
    set cache [trc::bypassed_cache [target current]]
    if {$cache ne ""} {
        return $cache(ranges)\n$cache(warning)
    }
}
