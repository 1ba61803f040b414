/* A snapshot's device file: a core and its memory dumps, or a trace source and its registers. */
#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "base/parse.h"
#include "base/system.h"
#include "decode/coresight/snapshot/snapshot.h"

static const struct {
    const char *name;
    unsigned bits;
} address_spaces[] = {
    {"EL1S", 0x01}, {"SP", 0x01}, {"EL1N", 0x02}, {"P", 0x02},    {"NP", 0x02},   {"EL2", 0x04},
    {"EL2N", 0x04}, {"H", 0x04},  {"EL3", 0x08},  {"EL2S", 0x10}, {"EL1R", 0x20}, {"EL2R", 0x40},
    {"ROOT", 0x80}, {"S", 0x19},  {"N", 0x06},    {"R", 0x60},
};

static unsigned spaces_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(address_spaces); i++) {
        if (equal_ignoring_case(name, address_spaces[i].name))
            return address_spaces[i].bits;
    }
    return ALL_SPACES;
}

static bool starts_with(const char *text, const char *prefix)
{
    char start[16];
    snprintf(start, sizeof start, "%.*s", (int)strlen(prefix), text);
    return equal_ignoring_case(start, prefix);
}

/* "Cortex-M4", "ARMv8.1-M" and "ARM-AA64" are all in use. */
static enum core_profile profile_named(const char *type)
{
    const char *dash = strchr(type, '-');
    if (!dash)
        return PROFILE_UNKNOWN;
    return starts_with(dash, "-M")   ? PROFILE_M
           : starts_with(dash, "-R") ? PROFILE_R
           : starts_with(dash, "-A") ? PROFILE_A
                                     : PROFILE_UNKNOWN;
}

static bool find_protocol(const char *type, enum protocol *found)
{
    for (enum protocol protocol = 0; protocol < PROTOCOL_COUNT; protocol++) {
        const char *const *names = protocols[protocol].device_types;
        if (starts_with(type, names[0]) || (names[1] && starts_with(type, names[1]))) {
            *found = protocol;
            return true;
        }
    }
    return false;
}

static void read_registers(const struct ini *ini, struct source_config *config)
{
    const struct ini_section *section = ini_section(ini, "regs");
    for (size_t i = 0; i < section->count; i++) {
        const struct ini_entry *entry = ini_entry_at(ini, section, i);
        enum source_register which = register_named(entry->key, strlen(entry->key));
        if (which == REGISTER_COUNT || !protocol_has_register(config->protocol, which))
            continue;
        uint32_t value = (uint32_t)ini_number(ini, entry, UINT32_MAX, 0);
        if (config_has(config, which) && config->registers[which] != value)
            job_fail(ini->job, TRC_BAD_INPUT, "%s:%u: %s already has another value: remove one",
                     ini->path, entry->line, source_registers[which].name);
        config_set(config, which, value);
    }
    config_find_trace_id(config);
}

static uint64_t size_of_file(struct job *job, const char *path)
{
    struct system_file *file = NULL;
    uint64_t size = 0;
    if (!file_may_be_read(job, path))
        return 0;
    int error = system_open(path, &file);
    if (!error)
        error = system_file_size(file, &size);
    system_close(file);
    if (error)
        job_fail(job, TRC_IO_FAILED, "cannot read %s: %s", path, system_error_text(error).text);
    return size;
}

static void read_dump(struct coresight_snapshot *snapshot, const struct ini *ini,
                      const struct ini_section *section, unsigned core)
{
    struct job *job = ini->job;
    const struct ini_entry *address = ini_find(ini, section, "address");
    const char *name = ini_text(ini, section, "file");
    if (!address || !*name)
        job_fail(job, TRC_BAD_INPUT, "%s:%u: a dump needs an address= and a file=", ini->path,
                 section->line);
    if (++snapshot->dump_count > IMAGE_MAX_REGIONS)
        job_fail(job, TRC_BAD_INPUT, "the snapshot has more than %d dumps", IMAGE_MAX_REGIONS);
    struct image_region region = {
        .address = ini_number(ini, address, UINT64_MAX, 0),
        .length = ini_number(ini, ini_find(ini, section, "length"), UINT64_MAX, 0),
        .spaces = spaces_named(ini_text(ini, section, "space")),
        .path = snapshot_path(snapshot, name),
        .file_offset = ini_number(ini, ini_find(ini, section, "offset"), UINT64_MAX, 0),
        .core = core,
    };
    if (!job_ok(job))
        return;

    if (system_path_kind(region.path) != PATH_FILE) {
        if (!snapshot->missing_dump_count++)
            snapshot->missing_dump = region.path;
        return;
    }
    uint64_t size = size_of_file(job, region.path);
    size -= MIN(size, region.file_offset);
    region.length = region.length ? MIN(region.length, size) : size;
    image_add(&snapshot->image, &region);
}

static const char *kept_text(struct coresight_snapshot *snapshot, const struct ini *ini,
                             const char *key)
{
    const char *text = ini_text(ini, ini_section(ini, "device"), key);
    return arena_copy_text(ini->job, &snapshot->memory, text, strlen(text));
}

static void read_device(struct coresight_snapshot *snapshot, const struct ini *ini)
{
    struct snapshot_device device = {
        .name = kept_text(snapshot, ini, "name"),
        .type = kept_text(snapshot, ini, "type"),
        .location = kept_text(snapshot, ini, "location"),
    };
    const char *class = ini_text(ini, ini_section(ini, "device"), "class");
    if (!job_ok(ini->job))
        return;
    if (!*device.name)
        job_fail(ini->job, TRC_BAD_INPUT, "%s has no [device] section with a name=", ini->path);

    device.is_core = equal_ignoring_case(class, "core");
    device.has_decoder = !device.is_core && find_protocol(device.type, &device.config.protocol);
    device.is_source = device.has_decoder || equal_ignoring_case(class, "trace_source");
    if (device.has_decoder)
        read_registers(ini, &device.config);
    if (device.is_core) {
        device.config.profile = profile_named(device.type);
        device.config.core = snapshot->core_count++;
    }
    for (size_t i = 0; i < ini->sections.count && job_ok(ini->job); i++) {
        if (starts_with(ini->sections.items[i].name, "dump"))
            read_dump(snapshot, ini, &ini->sections.items[i],
                      device.is_core ? device.config.core : SNAPSHOT_MAX_DEVICES);
    }
    struct snapshot_device *added = ARRAY_PUSH(ini->job, &snapshot->devices);
    if (added)
        *added = device;
}

void snapshot_load_device(struct coresight_snapshot *snapshot, const char *path)
{
    struct ini ini = {0};
    if (system_path_kind(path) != PATH_FILE)
        job_warn(snapshot->trace->job, "the snapshot lacks %s, so that device is left out", path);
    else if (ini_load(&ini, snapshot->trace->job, path))
        read_device(snapshot, &ini);
    ini_free(&ini);
}
