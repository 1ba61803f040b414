/* An image of RAM as the machine: raw, HEX or S-records, perhaps in gzip. It has no registers. */
#ifndef TRC_TARGET_IMAGE_FILE_H
#define TRC_TARGET_IMAGE_FILE_H

#include "target/target.h"

#define RAM_IMAGE_MAX_SIZE (64 * MIB)

struct image_run {
    struct memory_range range;
    size_t offset; /* in the image's bytes */
};

struct ram_image {
    const char *path;
    struct bytes bytes;
    ARRAY_OF(struct image_run) runs;
    bool has_addresses; /* else its one run begins at 0 */
    char flaw[200];     /* what was wrong with its packing, or "" */
};

/* False if it is empty or too large, or if the job fails. Free it either way. */
bool ram_image_load(struct job *job, const char *path, struct ram_image *image);
void ram_image_free(struct ram_image *image);

/* Attaches a copy of the image, with its first byte at the address. */
bool target_attach_image(struct target *target, const struct ram_image *image, uint64_t address);

#endif
