/* Puts the files named by CAPTURE_FILES into flash, as `captures` of board.h. */

    .macro embed files:vararg
    .irp file, \files
    .pushsection .rodata.capture_bytes
    .balign 4
1:  .incbin "\file"
2:  .popsection
    .word 1b, 2b - 1b
    .endr
    .endm

    .section .rodata.captures
    .balign 4
    .global captures, capture_count
captures:
#ifdef CAPTURE_FILES
    embed CAPTURE_FILES
#endif
capture_count:
    .word (capture_count - captures) / 8
