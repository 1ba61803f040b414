#include "target/image_file.h"

#include <stdlib.h>
#include <string.h>

#include "input/unpack.h"
#include "target/elf_file.h"
#include "target/provider.h"

#define PIECE_SIZE (64 * KIB)

struct image_machine {
    struct machine_provider provider;
    struct ram_image image;
};

static bool add_piece(struct job *job, struct ram_image *image, uint64_t bias, size_t length)
{
    struct image_run *last = image->runs.count ? &image->runs.items[image->runs.count - 1] : NULL;
    struct image_run run = {{image->bytes.count + bias, length}, image->bytes.count};
    image->bytes.count += length;
    if (last && last->range.address + last->range.length == run.range.address)
        last->range.length += length;
    else if ((last = ARRAY_PUSH(job, &image->runs)))
        *last = run;
    return last;
}

bool ram_image_load(struct job *job, const char *path, struct ram_image *image)
{
    struct input *input = input_unpacked(input_open(job, path, &(struct input_options){0}));
    *image = (struct ram_image){.path = path};
    bool is_too_large = input && !input->is_packed && input->size > RAM_IMAGE_MAX_SIZE * 3;
    while (input && !is_too_large && job_continue(job) &&
           ARRAY_RESERVE(job, &image->bytes, image->bytes.count + PIECE_SIZE)) {
        size_t length = PIECE_SIZE;
        enum input_result result =
            input->read(input, image->bytes.items + image->bytes.count, &length);
        if (result == INPUT_END)
            break;
        image->has_addresses |= input->has_address;
        if (result == INPUT_BYTES && length)
            add_piece(job, image, input->has_address ? input->address_bias : 0, length);
        is_too_large = image->bytes.count > RAM_IMAGE_MAX_SIZE;
    }
    if (input && input->flaw[0])
        snprintf(image->flaw, sizeof image->flaw, "%s", input->flaw);
    input_close(input);
    return job_ok(job) && !is_too_large && image->bytes.count;
}

void ram_image_free(struct ram_image *image)
{
    free(image->bytes.items);
    free(image->runs.items);
    *image = (struct ram_image){0};
}

static struct image_machine *machine_of(struct machine_provider *provider)
{
    return CONTAINER_OF(provider, struct image_machine, provider);
}

static bool read_memory(struct machine_provider *provider, uint64_t address, void *bytes,
                        size_t length)
{
    const struct ram_image *image = &machine_of(provider)->image;
    for (size_t i = 0; i < image->runs.count; i++) {
        const struct image_run *run = &image->runs.items[i];
        uint64_t within = address - run->range.address;
        if (within < run->range.length && length <= run->range.length - within) {
            memcpy(bytes, image->bytes.items + run->offset + within, length);
            return true;
        }
    }
    return false;
}

static bool read_register(struct machine_provider *provider, const char *name, uint64_t *value)
{
    (void)provider;
    (void)name;
    *value = 0;
    return false;
}

static void close_image(struct machine_provider *provider)
{
    struct image_machine *self = machine_of(provider);
    ram_image_free(&self->image);
    free(self);
}

/* An image does not tell its byte order. With no program it is taken for a Cortex-M's. */
static void describe_as_program(struct target *target)
{
    struct elf_file elf = {0};
    const char *path = target->elf_path ? target->elf_path : host_program_path(target->job);
    bool is_known = path && elf_file_open(target->job, &elf, path);
    target->pointer_size = is_known ? elf.word_size : 4;
    target->big_endian = is_known && elf.big_endian;
    elf_file_close(&elf);
}

bool target_attach_image(struct target *target, const struct ram_image *image, uint64_t address)
{
    struct job *job = target->job;
    struct image_machine *self = job_alloc(job, 1, sizeof *self);
    if (!self)
        return false;
    self->provider = (struct machine_provider){read_memory, read_register, NULL, close_image};
    target_set_machine(target, &self->provider);
    target->name = image->path;
    target->is_live = false;
    describe_as_program(target);
    bytes_append(job, &self->image.bytes, image->bytes.items, image->bytes.count);
    for (size_t i = 0; i < image->runs.count && job_ok(job); i++) {
        struct image_run *run = ARRAY_PUSH(job, &self->image.runs);
        if (!run)
            break;
        *run = image->runs.items[i];
        run->range.address += address - image->runs.items[0].range.address;
        target_add_writable(target, run->range);
    }
    return job_ok(job);
}
