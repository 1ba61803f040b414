#include "target/core_notes.h"

#include "base/cursor.h"
#include "base/parse.h"
#include "target/register_set.h"

enum {
    NOTE_HEADER_SIZE = 12,
    NOTE_PROCESS_STATUS = 1,
    NOTE_TRC_STATE = 0x74726301,
    ARM_REGISTERS_AT = 72, /* in the process status */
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
