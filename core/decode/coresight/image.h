/* The memory that the traced code ran from: a snapshot's dumps, and the program's sections. */
#ifndef TRC_DECODE_CORESIGHT_IMAGE_H
#define TRC_DECODE_CORESIGHT_IMAGE_H

#include "decode/trace.h"

enum { IMAGE_MAX_REGIONS = 4096 };

/* Address spaces are bits, as OpenCSD numbers them. */
enum { ALL_SPACES = 0xFF };

struct image_region {
    uint64_t address, length;
    unsigned spaces;
    const char *path; /* null for a section of the program */
    uint64_t file_offset;
    unsigned core; /* whose dump it is */
};

struct image {
    struct trace *trace;
    ARRAY_OF(struct image_region) regions;
    struct image_page *pages;
    bool has_warned; /* that the image is missing, or some of it */
};

/* Starts with the sections of the trace's program, if it has one. */
bool image_init(struct image *image, struct trace *trace);
void image_free(struct image *image);

/* The region's path must outlive the image. */
bool image_add(struct image *image, const struct image_region *region);

/*
 * Returns how many bytes there are from `address` on, up to `length`. A core's own dumps come
 * first, then the program, then the dumps of other cores, which in most systems share its memory.
 */
size_t image_read(struct image *image, unsigned core, unsigned spaces, uint64_t address,
                  uint8_t *bytes, size_t length);

#endif
