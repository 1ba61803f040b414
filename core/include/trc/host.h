/**
 * @file What the library asks of the program that it runs in.
 *
 * The library never touches the standard streams, the terminal, signals or a debug probe. Every
 * callback may be null, and is called on the thread that called the library.
 *
 * A callback reports through `*status`, which is TRC_CANCELLED on entry. One that is cut short, as
 * by an exception in a ctypes callback, thus cancels the command without having to do anything.
 */
#ifndef TRC_HOST_H
#define TRC_HOST_H

#include <stddef.h>
#include <stdint.h>

#include "trc/status.h"
#include "trc/types.h"

enum trc_channel {
    TRC_RESULTS = 0, /**< Standard output. */
    TRC_MESSAGES = 1 /**< Standard error: warnings and progress. */
};

enum trc_style {
    TRC_STYLE_TITLE = 0,
    TRC_STYLE_QUIET = 1,
    TRC_STYLE_CONTEXT = 2, /**< Tasks, interrupts and functions. */
    TRC_STYLE_OBJECT = 3,
    TRC_STYLE_ADDRESS = 4,
    TRC_STYLE_FILE = 5,
    TRC_STYLE_NOTICE = 6,
    TRC_STYLE_PROBLEM = 7,
    TRC_STYLE_COUNT = 8
};

/** Where output goes. The library zeroes it and sets `size`; the host fills in what it knows. */
struct trc_display {
    size_t size;
    int results_on_terminal;
    int messages_on_terminal; /**< Progress is shown only then. */
    int colour;
    int unicode;
    int columns, rows; /**< 0 when unknown. */
    /** The escape sequence that starts each style, or null for the library's own. */
    const char *styles[TRC_STYLE_COUNT];
};

/** A place in the firmware. Its strings must stay valid until the next callback. */
struct trc_symbol {
    size_t size;
    const char *name; /**< The function or variable, or null. */
    const char *file; /**< Its source file, or null. */
    uint64_t address; /**< Where `name` starts, without the Thumb bit. */
    uint64_t length;  /**< Its size in bytes, or 0 when unknown. */
    uint32_t line;
};

/** A part of the firmware's address space. */
struct trc_section {
    size_t size;
    uint64_t address, length;
    int writable;
};

/** One frame of a call stack. */
struct trc_frame {
    size_t size;
    uint64_t address;       /**< Of the instruction that it is at: for a caller, within the call. */
    uint64_t registers[32]; /**< By their DWARF numbers. On Arm, sp is 13 and lr is 14. */
    uint32_t known;         /**< A bit for each of `registers` that has a value. */
};

struct trc_host {
    size_t size; /**< sizeof(struct trc_host), so that the structure can grow. */
    void *user;  /**< The first argument of every callback. */

    /** Shows text. TRC_CLOSED ends the command quietly; TRC_IO_FAILED ends it with an error. */
    void (*write)(void *user, int channel, const char *text, size_t length, int *status);
    /** Called about every 50 ms during long work. TRC_DONE lets the work go on. */
    void (*poll)(void *user, int *status);
    void (*describe_display)(void *user, struct trc_display *display, int *status);

    /**
     * Reads the SOURCE `-`. `*length` is the room on entry and the bytes read on return: 0 when
     * nothing came within `timeout_ms`. TRC_CLOSED is the end of the input.
     */
    void (*read_input)(void *user, void *bytes, size_t *length, int timeout_ms, int *status);

    /** Hands the terminal to a full-screen view, or takes it back and restores it. */
    void (*full_screen)(void *user, int on, int *status);
    /** Gives a key that was pressed in a full-screen view, or 0. It does not wait. */
    void (*read_key)(void *user, int *key, int *status);

    /** Reads the target. A host that sets this makes the target the default SOURCE. */
    void (*read_memory)(void *user, uint64_t address, void *bytes, size_t length, int *status);
    /** Writes a 32-bit device register. Only `trc etb` does so. */
    void (*write_register)(void *user, uint64_t address, uint32_t value, int *status);
    /** Gives the target's pointer size in bytes and its byte order. */
    void (*describe_target)(void *user, int *pointer_size, int *big_endian, int *status);

    /** These three answer TRC_NOT_FOUND when they have nothing to give. */
    void (*symbol_named)(void *user, const char *name, struct trc_symbol *symbol, int *status);
    void (*symbol_at)(void *user, uint64_t address, struct trc_symbol *symbol, int *status);
    void (*section)(void *user, size_t index, struct trc_section *section, int *status);

    /**
     * Gives a register of the halted processor, or TRC_NOT_FOUND. A Cortex-M's are "r0" to "r12",
     * "sp", "lr", "pc", "xpsr", "msp", "psp", "control", "primask", "basepri" and "faultmask".
     * With TrustZone there are "msp_ns", "psp_ns" and "control_ns" too, and the same with "_s".
     */
    void (*processor_register)(void *user, const char *name, uint64_t *value, int *status);

    /**
     * Gives a function that the code at an address belongs to. At depth 0 it is the innermost, with
     * the address's line. Each further one is that into which the last was inlined, with the line
     * of that call. TRC_NOT_FOUND follows the outermost.
     */
    void (*scope_at)(void *user, uint64_t address, size_t depth, struct trc_symbol *scope,
                     int *status);
    /**
     * Replaces a frame's registers by its caller's, with the address that it returns to in the link
     * register, or answers TRC_NOT_FOUND. It may read the target, and must not write to it.
     */
    void (*unwind)(void *user, struct trc_frame *frame, int *status);
    /** Gives an argument of the frame's function, counted from 0, or TRC_NOT_FOUND. */
    void (*frame_argument)(void *user, const struct trc_frame *frame, size_t index, uint64_t *value,
                           int *status);
    /** Gives the path of the firmware's ELF file, valid until the next callback, or TRC_NOT_FOUND.
     */
    void (*program_path)(void *user, const char **path, int *status);

    /**
     * Lets the target run for about this long, halts it, and says how long it ran. TRC_CLOSED means
     * that something else halted it first, such as a breakpoint or Ctrl-C. Only `trc why --looks`
     * calls this.
     */
    void (*run_target)(void *user, uint32_t milliseconds, uint32_t *ran_ms, int *status);

    /**
     * These five give variables and types, or TRC_NOT_FOUND. The first gives the name and address
     * of each data symbol of the linker's, by index from 0, and the second its debug info.
     */
    void (*data_symbol)(void *user, size_t index, struct trc_symbol *symbol, int *status);
    void (*describe_variable)(void *user, const char *symbol, uint64_t address,
                              struct trc_variable *variable, int *status);
    /** Gives the structure with this tag, from a source file that has its members. */
    void (*record_named)(void *user, const char *tag, uint64_t *type, int *status);
    void (*describe_type)(void *user, uint64_t type, struct trc_type *described, int *status);
    void (*type_member)(void *user, uint64_t type, size_t index, struct trc_member *member,
                        int *status);
};

#endif
