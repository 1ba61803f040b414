/* Reading the image through a cache, since a probe is slow and a dump may be very large. */
#include "decode/coresight/image.h"

#include <stdlib.h>
#include <string.h>

#include "base/id_map.h"
#include "base/system.h"

enum { PAGE_SIZE_BYTES = 512, PAGE_COUNT = 4096 };

/* Memory as one core sees it in some address spaces. */
struct image_page {
    uint64_t address;
    unsigned core, spaces; /* no spaces in an unused page */
    uint8_t bytes[PAGE_SIZE_BYTES];
    bool is_known[PAGE_SIZE_BYTES];
};

enum region_rank { RANK_OTHER_CORE, RANK_PROGRAM, RANK_OWN_DUMP, RANK_COUNT };

bool image_add(struct image *image, const struct image_region *region)
{
    struct job *job = image->trace->job;
    if (!region->length)
        return true;
    if (image->regions.count == IMAGE_MAX_REGIONS)
        return job_fail(job, TRC_BAD_INPUT, "the program image has more than %d parts",
                        IMAGE_MAX_REGIONS);
    struct image_region *added = ARRAY_PUSH(job, &image->regions);
    if (added) {
        *added = *region;
        added->length = MIN(region->length - 1, UINT64_MAX - region->address) + 1;
    }
    return added;
}

bool image_init(struct image *image, struct trace *trace)
{
    *image = (struct image){.trace = trace};
    struct trc_section section;
    for (size_t i = 0; job_ok(trace->job) && target_section(trace->target, i, &section); i++)
        image_add(image, &(struct image_region){section.address, section.length, ALL_SPACES});
    return job_ok(trace->job);
}

void image_free(struct image *image)
{
    free(image->regions.items);
    free(image->pages);
}

static size_t read_dump(struct job *job, const char *path, uint64_t offset, uint8_t *bytes,
                        size_t length)
{
    struct system_file *file = NULL;
    bool at_end = false;
    int error = system_open(path, &file);
    if (!error)
        error = system_seek(file, offset);
    if (!error)
        error = system_read(file, bytes, &length, JOB_POLL_MS, &at_end);
    system_close(file);
    if (error)
        job_fail(job, TRC_IO_FAILED, "cannot read %s: %s", path, system_error_text(error).text);
    return error ? 0 : length;
}

static void paint(struct image *image, struct image_page *page, const struct image_region *region)
{
    uint64_t first = MAX(page->address, region->address);
    uint64_t last =
        MIN(page->address + (PAGE_SIZE_BYTES - 1), region->address + (region->length - 1));
    if (first > last || !(region->spaces & page->spaces))
        return;
    size_t at = (size_t)(first - page->address);
    size_t length = (size_t)(last - first) + 1;
    if (region->path)
        length =
            read_dump(image->trace->job, region->path,
                      region->file_offset + (first - region->address), page->bytes + at, length);
    else
        length = target_read_program(image->trace->target, first, page->bytes + at, length);
    memset(page->is_known + at, true, length);
}

static const struct image_page *find_page(struct image *image, unsigned core, unsigned spaces,
                                          uint64_t address)
{
    struct image_page *page =
        &image->pages[(address / PAGE_SIZE_BYTES + hash_number(core << 8 | spaces)) % PAGE_COUNT];
    if (LIKELY(page->address == address && page->core == core && page->spaces == spaces))
        return page;

    *page = (struct image_page){address, core, spaces};
    for (enum region_rank rank = 0; rank < RANK_COUNT; rank++) {
        for (size_t i = 0; i < image->regions.count; i++) {
            const struct image_region *region = &image->regions.items[i];
            if (rank == (!region->path          ? RANK_PROGRAM
                         : region->core == core ? RANK_OWN_DUMP
                                                : RANK_OTHER_CORE))
                paint(image, page, region);
        }
    }
    return page;
}

size_t image_read(struct image *image, unsigned core, unsigned spaces, uint64_t address,
                  uint8_t *bytes, size_t length)
{
    if (!image->pages)
        image->pages = job_alloc(image->trace->job, PAGE_COUNT, sizeof *image->pages);
    size_t count = 0;
    while (count < length && job_ok(image->trace->job)) {
        size_t at = (size_t)((address + count) % PAGE_SIZE_BYTES);
        const struct image_page *page = find_page(image, core, spaces, address + count - at);
        for (; at < PAGE_SIZE_BYTES && count < length; at++) {
            if (!page->is_known[at])
                return count;
            bytes[count++] = page->bytes[at];
        }
    }
    return count;
}
