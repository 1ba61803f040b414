/* The headers of an ELF file, read without elfutils: enough to tell what it is, and for a core. */
#ifndef TRC_TARGET_ELF_FILE_H
#define TRC_TARGET_ELF_FILE_H

#include "base/job.h"
#include "base/system.h"

enum {
    ELF_TYPE_CORE = 4,
    ELF_MACHINE_ARM = 40,
    ELF_SEGMENT_LOAD = 1,
    ELF_SEGMENT_NOTE = 4,
    ELF_SEGMENT_WRITABLE = 2
};

struct elf_file {
    struct system_file *file;
    uint64_t size;
    bool is_cut;      /* it ends within its header, so nothing below is known */
    size_t word_size; /* 4 or 8 */
    bool big_endian;
    unsigned type, machine;
    uint64_t segments_at, sections_at;
    unsigned segment_header_size, segment_count, section_count, names_section;
};

struct elf_segment {
    uint32_t type, flags;
    uint64_t offset, address;
    uint64_t length; /* only as much as the file holds */
};

/* False if the path is not that of an ELF file that can be read. Close it either way. */
bool elf_file_open(struct job *job, struct elf_file *elf, const char *path);
void elf_file_close(struct elf_file *elf);

/* The header alone, of a file of `size` bytes that begins with those at `start`. */
bool elf_file_parse_header(struct elf_file *elf, const uint8_t *start, uint64_t size);

bool elf_file_read(const struct elf_file *elf, uint64_t offset, void *bytes, size_t length);

/* False when the file ends before the segment's header does. */
bool elf_file_segment(const struct elf_file *elf, unsigned index, struct elf_segment *segment);

#endif
