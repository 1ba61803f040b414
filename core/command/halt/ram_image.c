#include "command/halt/ram_image.h"

#include "base/system.h"
#include "kernel/kernel.h"
#include "target/image_file.h"

#define BANK_ALIGNMENT (64 * KIB)

enum { MOST_GUESSES = 16 };

/* A kernel's lists point into one another, so at a wrong address they do not hold together. */
static bool fits_at(struct target *target, const struct ram_image *image, uint64_t address)
{
    struct kernel_state kernel = {0};
    bool fits = target_attach_image(target, image, address) && kernel_read(target, &kernel) &&
                kernel.tasks.count > (kernel.damage.count ? 1 : 0);
    kernel_state_free(&kernel);
    return fits;
}

/* An image begins where a bank of RAM does, or a section. */
static bool guess_address(struct target *target, const struct ram_image *image)
{
    struct trc_section section;
    uint64_t tried = UINT64_MAX;
    for (size_t i = 0, count = 0; count < MOST_GUESSES && target_section(target, i, &section);
         i++) {
        if (!section.writable)
            continue;
        uint64_t bank = section.address - section.address % BANK_ALIGNMENT;
        if ((bank != tried && fits_at(target, image, bank)) ||
            (bank != section.address && fits_at(target, image, section.address)))
            return true;
        tried = bank;
        count++;
    }
    return false;
}

static bool place(struct invocation *invocation, const struct ram_image *image, bool is_required)
{
    struct target *target = invocation->trace->target;
    uint64_t own = image->runs.items[0].range.address;
    if (arguments_have(&invocation->arguments, "address"))
        return target_attach_image(target, image,
                                   arguments_number(&invocation->arguments, "address", 0));
    if (image->has_addresses)
        return is_required ? target_attach_image(target, image, own) : fits_at(target, image, own);
    return guess_address(target, image);
}

bool ram_image_attach(struct invocation *invocation, const char *path, bool is_required)
{
    struct job *job = &invocation->job;
    struct target *target = invocation->trace->target;
    is_required |= arguments_have(&invocation->arguments, "address");
    if (!is_required && (system_path_kind(path) != PATH_FILE || !kernel_detect(target)))
        return false;
    struct ram_image image;
    bool is_loaded = ram_image_load(job, path, &image);
    bool is_attached = is_loaded && place(invocation, &image, is_required);
    if (is_attached && image.flaw[0])
        trace_add_damage(invocation->trace, TRC_FROM_INPUT, image.bytes.count, "%s", image.flaw);
    if (!is_loaded && is_required)
        job_fail(job, TRC_BAD_INPUT,
                 "%s is no core file, and an image of RAM has 1 byte to %zu MiB", path,
                 RAM_IMAGE_MAX_SIZE / MIB);
    else if (!is_attached && is_required)
        job_fail(job, TRC_BAD_INPUT, "%s is no core file; if it is an image of RAM, give %s", path,
                 target_has_symbols(target) ? "the --address at which it began"
                                            : "the firmware with --elf");
    ram_image_free(&image);
    return is_attached;
}
