/* Memory that the virtual probe's board and QEMU's mps2-an385 both have. */
MEMORY
{
    CODE (rx)     : ORIGIN = 0x00000000, LENGTH = 256K
    RECORDER (rw) : ORIGIN = 0x20000000, LENGTH = 224K
    RAM (rw)      : ORIGIN = 0x20038000, LENGTH = 32K
}

ENTRY(Reset_Handler)

SECTIONS
{
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) . = ALIGN(4); } > CODE

    /* A capture goes back to the address where it was recorded, and survives a reset. */
    .noinit (DEFINED(recorder_address) ? recorder_address : ORIGIN(RECORDER)) (NOLOAD) :
        { KEEP(*(.noinit)) } > RECORDER

    .data : { data_start = .; *(.data*) . = ALIGN(4); data_end = .; } > RAM AT > CODE
    .bss (NOLOAD) : { bss_start = .; *(.bss*) . = ALIGN(4); bss_end = .; } > RAM

    data_image = LOADADDR(.data);
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
