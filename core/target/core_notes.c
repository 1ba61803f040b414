#include "target/core_notes.h"

#include <inttypes.h>

#include "base/cursor.h"
#include "base/parse.h"
#include "target/cortex_m/processor.h"

#define NOTE_TARGET_DESCRIPTION 0xFF000000U

enum {
    NOTE_HEADER_SIZE = 12,
    NOTE_PROCESS_STATUS = 1,
    NOTE_TRC_STATE = 0x74726301,
    SIGNAL_AT = 12, /* these are in the process status */
    PROCESS_AT = 24,
    ARM_REGISTERS_AT = 72,
    PROCESS_STATUS_SIZE = 148,
    SIGNAL_TRAP = 5,
    LARGEST_NOTE = 1024,
    MOST_NOTES = 4096
};

bool core_registers_find(const struct core_registers *registers, const char *name, uint64_t *value)
{
    for (size_t i = 0; i < registers->count; i++) {
        if (!strcmp(registers->items[i].name, name)) {
            *value = registers->items[i].value;
            return true;
        }
    }
    return false;
}

static void add_register(struct core_registers *registers, const char *name, uint64_t value)
{
    uint64_t earlier;
    if (registers->count == CORE_MAX_REGISTERS || strlen(name) >= REGISTER_NAME_ROOM ||
        core_registers_find(registers, name, &earlier))
        return;
    memcpy(registers->items[registers->count].name, name, strlen(name) + 1);
    registers->items[registers->count++].value = value;
}

static void read_arm_status(struct cursor body, struct core_registers *registers)
{
    cursor_seek(&body, ARM_REGISTERS_AT);
    for (size_t i = 0; i < ARM_REGISTER_COUNT && cursor_left(&body) >= 4; i++)
        add_register(registers, arm_register_names[i], cursor_u32(&body));
}

/* Lines of NAME=0xVALUE. */
static void read_own_note(char *text, struct core_registers *registers)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        char *next = text + length + (text[length] != '\0');
        text[length] = '\0';
        char *equals = strchr(text, '=');
        uint64_t value;
        if (equals && parse_number(equals + 1, &value)) {
            *equals = '\0';
            add_register(registers, text, value);
        }
        text = next;
    }
}

static uint64_t padded(uint32_t size)
{
    return ((uint64_t)size + 3) & ~(uint64_t)3;
}

void core_notes_read(const struct elf_file *elf, const struct elf_segment *segment,
                     struct core_registers *registers)
{
    uint64_t at = 0;
    for (unsigned i = 0; i < MOST_NOTES && at + NOTE_HEADER_SIZE <= segment->length; i++) {
        uint8_t note[LARGEST_NOTE + 1];
        size_t length = (size_t)MIN(segment->length - at, LARGEST_NOTE);
        if (!elf_file_read(elf, segment->offset + at, note, length))
            return;
        struct cursor cursor = cursor_over(note, length, elf->big_endian);
        uint32_t owner_size = cursor_u32(&cursor), body_size = cursor_u32(&cursor);
        uint32_t type = cursor_u32(&cursor);
        const uint8_t *owner = cursor_take(&cursor, padded(owner_size));
        size_t body_at = cursor.at;
        at += NOTE_HEADER_SIZE + padded(owner_size) + padded(body_size);
        if (!owner || !cursor_take(&cursor, body_size))
            continue;
        note[body_at + body_size] = '\0';
        if (type == NOTE_PROCESS_STATUS && elf->machine == ELF_MACHINE_ARM &&
            owner_size == sizeof "CORE" && !memcmp(owner, "CORE", owner_size))
            read_arm_status(cursor_over(note + body_at, body_size, elf->big_endian), registers);
        else if (type == NOTE_TRC_STATE && owner_size == sizeof "trc" &&
                 !memcmp(owner, "trc", owner_size))
            read_own_note((char *)note + body_at, registers);
    }
}

void elf_write_number(struct writer *out, uint64_t value, size_t size, bool big_endian)
{
    for (size_t i = 0; i < size; i++)
        write_char(out, (char)(value >> 8 * (big_endian ? size - 1 - i : i)));
}

static void write_padded(struct writer *out, const char *bytes, size_t length)
{
    write_bytes(out, bytes, length);
    write_repeated(out, 0, (size_t)padded((uint32_t)length) - length);
}

static void begin_note(struct writer *out, const char *owner, uint32_t type, size_t length,
                       bool big_endian)
{
    elf_write_number(out, strlen(owner) + 1, 4, big_endian);
    elf_write_number(out, length, 4, big_endian);
    elf_write_number(out, type, 4, big_endian);
    write_padded(out, owner, strlen(owner) + 1);
}

static void write_status(struct writer *out, const struct register_set *registers, bool big_endian)
{
    begin_note(out, "CORE", NOTE_PROCESS_STATUS, PROCESS_STATUS_SIZE, big_endian);
    write_repeated(out, 0, SIGNAL_AT);
    elf_write_number(out, SIGNAL_TRAP, 2, big_endian);
    write_repeated(out, 0, PROCESS_AT - SIGNAL_AT - 2);
    elf_write_number(out, 1, 4, big_endian);
    write_repeated(out, 0, ARM_REGISTERS_AT - PROCESS_AT - 4);
    for (size_t i = 0; i <= ARM_PC; i++)
        elf_write_number(out, registers->values[i], 4, big_endian);
    elf_write_number(out, registers->status, 4, big_endian);
    write_repeated(out, 0, PROCESS_STATUS_SIZE - ARM_REGISTERS_AT - 4 * ARM_REGISTER_COUNT);
}

/* Without this, GDB takes the processor for an A-profile one. It keeps xPSR as number 25. */
static void write_description(struct writer *out, bool big_endian)
{
    char text[LARGEST_NOTE] = "<target><architecture>arm</architecture>"
                              "<feature name=\"org.gnu.gdb.arm.m-profile\">";
    size_t length = strlen(text);
    for (size_t i = 0; i <= ARM_PC; i++)
        length += (size_t)snprintf(text + length, sizeof text - length,
                                   "<reg name=\"%s\" bitsize=\"32\"%s/>", arm_register_names[i],
                                   i == ARM_SP   ? " type=\"data_ptr\""
                                   : i == ARM_PC ? " type=\"code_ptr\""
                                                 : "");
    snprintf(text + length, sizeof text - length,
             "<reg name=\"xpsr\" bitsize=\"32\" regnum=\"25\"/></feature></target>");
    begin_note(out, "GDB", NOTE_TARGET_DESCRIPTION, strlen(text) + 1, big_endian);
    write_padded(out, text, strlen(text) + 1);
}

static void write_own_note(struct target *target, struct writer *out)
{
    static const char *const names[] = {"msp",        "psp",       "control", "primask",
                                        "basepri",    "faultmask", "msp_ns",  "psp_ns",
                                        "control_ns", "msp_s",     "psp_s",   "control_s"};
    char text[COUNT_OF(names) * sizeof "control_ns=0x00000000\n"];
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint64_t value;
        if (target_register(target, names[i], &value))
            length += (size_t)snprintf(text + length, sizeof text - length, "%s=0x%" PRIx32 "\n",
                                       names[i], (uint32_t)value);
    }
    begin_note(out, "trc", NOTE_TRC_STATE, length, target->big_endian);
    write_padded(out, text, length);
}

void core_notes_write(struct target *target, struct writer *out)
{
    struct register_set registers;
    if (!processor_read_registers(target, &registers)) {
        job_fail(target->job, TRC_BAD_INPUT,
                 "%s is not a Cortex-M, or does not show xPSR; try GDB's gcore", target->name);
        return;
    }
    write_status(out, &registers, target->big_endian);
    write_description(out, target->big_endian);
    write_own_note(target, out);
}
