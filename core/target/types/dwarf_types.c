/* Types and variables from an ELF file's debug info, through libdw. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/id_map.h"
#include "target/elfutils.h"
#include "target/types/type_provider.h"

enum {
    DW_TAG_array_type = 0x01,
    DW_TAG_class_type = 0x02,
    DW_TAG_enumeration_type = 0x04,
    DW_TAG_member = 0x0d,
    DW_TAG_pointer_type = 0x0f,
    DW_TAG_structure_type = 0x13,
    DW_TAG_typedef = 0x16,
    DW_TAG_union_type = 0x17,
    DW_TAG_inheritance = 0x1c,
    DW_TAG_base_type = 0x24,
    DW_TAG_const_type = 0x26,
    DW_TAG_variable = 0x34,
    DW_TAG_volatile_type = 0x35,
    DW_TAG_restrict_type = 0x37,
    DW_TAG_namespace = 0x39,
    DW_TAG_atomic_type = 0x47,
    DW_AT_location = 0x02,
    DW_AT_byte_size = 0x0b,
    DW_AT_bit_offset = 0x0c,
    DW_AT_bit_size = 0x0d,
    DW_AT_upper_bound = 0x2f,
    DW_AT_count = 0x37,
    DW_AT_data_member_location = 0x38,
    DW_AT_declaration = 0x3c,
    DW_AT_encoding = 0x3e,
    DW_AT_type = 0x49,
    DW_AT_signature = 0x69,
    DW_AT_data_bit_offset = 0x6b,
    DW_ATE_float = 0x04,
    DW_ATE_signed = 0x05,
    DW_ATE_signed_char = 0x06,
    DW_OP_addr = 0x03,
    DW_OP_plus_uconst = 0x23,
    DW_OP_addrx = 0xa1
};

enum { MAX_DEPTH = 16 };

/* An entry, and for an array, how many of its dimensions have been indexed. */
struct dwarf_type {
    struct dwarf_entry entry;
    unsigned dimension;
};

struct dwarf_types {
    struct type_provider provider;
    struct job *job;
    struct libdw libdw;
    bool big_endian;
    ARRAY_OF(struct dwarf_type) entries; /* a type's id is its place here, counted from 1 */
    struct id_map numbers;               /* from where an entry lies, and its dimension */
    struct id_map variables, records;    /* by address and by hash of the tag */
    /* The member that was given last, since members are asked for in turn. */
    struct dwarf_entry member;
    uint64_t member_type;
    size_t member_index;
};

static struct dwarf_types *self_of(struct type_provider *provider)
{
    return CONTAINER_OF(provider, struct dwarf_types, provider);
}

static uint32_t number_of(struct dwarf_types *self, const struct dwarf_entry *entry,
                          unsigned dimension)
{
    /* An entry begins with its address in memory, which unlike its offset is unique. */
    uint64_t key = hash_pair((uintptr_t)entry->opaque[0], dimension);
    uint32_t number = id_map_get(&self->numbers, key);
    struct dwarf_type *kept = number ? NULL : ARRAY_PUSH(self->job, &self->entries);
    if (kept) {
        *kept = (struct dwarf_type){*entry, dimension};
        number = (uint32_t)self->entries.count;
        id_map_set(self->job, &self->numbers, key, number);
    }
    return number;
}

static bool get_number(struct libdw *libdw, struct dwarf_entry *entry, unsigned name,
                       uint64_t *number)
{
    struct dwarf_attribute attribute;
    return libdw->dwarf_attr_integrate(entry, name, &attribute) &&
           !libdw->dwarf_formudata(&attribute, number);
}

static bool follow(struct libdw *libdw, struct dwarf_entry *entry, unsigned name)
{
    struct dwarf_attribute attribute;
    return libdw->dwarf_attr_integrate(entry, name, &attribute) &&
           libdw->dwarf_formref_die(&attribute, entry);
}

/* The type that an entry has or is made from, less its qualifiers. */
static uint64_t type_of(struct dwarf_types *self, struct dwarf_entry entry)
{
    for (unsigned depth = 0; depth < MAX_DEPTH && follow(&self->libdw, &entry, DW_AT_type);
         depth++) {
        follow(&self->libdw, &entry, DW_AT_signature);
        int tag = self->libdw.dwarf_tag(&entry);
        if (tag != DW_TAG_const_type && tag != DW_TAG_volatile_type &&
            tag != DW_TAG_restrict_type && tag != DW_TAG_atomic_type)
            return number_of(self, &entry, 0);
    }
    return 0;
}

/* Clang merges variables, and gives each as an offset from the first. */
static bool address_of(struct libdw *libdw, struct dwarf_entry *variable, uint64_t *address)
{
    struct dwarf_attribute location, indexed;
    struct dwarf_operation *steps = NULL;
    size_t count = 0;
    if (!libdw->dwarf_attr_integrate(variable, DW_AT_location, &location) ||
        libdw->dwarf_getlocation(&location, &steps, &count) || !count || count > 2 ||
        (count == 2 && steps[1].atom != DW_OP_plus_uconst))
        return false;
    *address = steps[0].number;
    if (steps[0].atom != DW_OP_addr && (steps[0].atom != DW_OP_addrx ||
                                        libdw->dwarf_getlocation_attr(&location, steps, &indexed) ||
                                        libdw->dwarf_formaddr(&indexed, address)))
        return false;
    *address += count == 2 ? steps[1].number : 0;
    return true;
}

/* Only what lies at a unit's top level or in a namespace is looked at, which is quick. */
static void index_children(struct dwarf_types *self, struct dwarf_entry *parent, unsigned depth)
{
    struct libdw *libdw = &self->libdw;
    struct dwarf_entry entry;
    for (int ended = libdw->dwarf_child(parent, &entry); !ended;
         ended = libdw->dwarf_siblingof(&entry, &entry)) {
        int tag = libdw->dwarf_tag(&entry);
        uint64_t number = 0;
        const char *name = NULL;
        if (tag == DW_TAG_variable && address_of(libdw, &entry, &number)) {
            /* A variable of no size shares its address, so the name is part of the key. */
            if ((name = libdw->dwarf_diename(&entry))) {
                uint32_t found = number_of(self, &entry, 0);
                id_map_set(self->job, &self->variables, hash_pair(number, hash_text(name)), found);
                id_map_set(self->job, &self->variables, number, found);
            }
        } else if (tag == DW_TAG_structure_type && (name = libdw->dwarf_diename(&entry))) {
            if (!id_map_get(&self->records, hash_text(name)) &&
                get_number(libdw, &entry, DW_AT_byte_size, &number))
                id_map_set(self->job, &self->records, hash_text(name), number_of(self, &entry, 0));
        } else if (tag == DW_TAG_namespace && depth < MAX_DEPTH) {
            index_children(self, &entry, depth + 1);
        }
    }
}

static bool find_variable(struct type_provider *provider, const char *symbol, uint64_t address,
                          struct trc_variable *variable)
{
    struct dwarf_types *self = self_of(provider);
    bool is_mangled = !strncmp(symbol, "_Z", 2);
    uint64_t name = hash_bytes(symbol, strcspn(symbol, "."));
    uint32_t number = id_map_get(&self->variables, is_mangled ? address : hash_pair(address, name));
    if (!number)
        return false;
    struct dwarf_entry entry = self->entries.items[number - 1].entry;
    variable->name = self->libdw.dwarf_diename(&entry);
    variable->file = self->libdw.dwarf_decl_file(&entry);
    /* Older versions of libdw miss file 0 of DWARF 5, which is the unit's own and clang uses. */
    struct dwarf_entry unit;
    if (!variable->file && self->libdw.dwarf_diecu(&entry, &unit, NULL, NULL))
        variable->file = self->libdw.dwarf_diename(&unit);
    variable->type = type_of(self, entry);
    return true;
}

static bool find_record(struct type_provider *provider, const char *tag, uint64_t *type)
{
    *type = id_map_get(&self_of(provider)->records, hash_text(tag));
    return *type;
}

/* One entry holds all the dimensions, and each but the first makes a type of its own here. */
static void describe_array(struct dwarf_types *self, struct dwarf_type array, struct trc_type *type)
{
    struct libdw *libdw = &self->libdw;
    struct dwarf_entry range, element = array.entry;
    unsigned dimensions = 0;
    if (!follow(libdw, &element, DW_AT_type) ||
        libdw->dwarf_aggregate_size(&element, &type->length))
        type->length = 0;
    for (int ended = libdw->dwarf_child(&array.entry, &range); !ended;
         ended = libdw->dwarf_siblingof(&range, &range)) {
        uint64_t count = 0;
        if (!get_number(libdw, &range, DW_AT_count, &count) &&
            get_number(libdw, &range, DW_AT_upper_bound, &count))
            count = (uint32_t)(count + 1);
        if (dimensions++ >= array.dimension)
            type->length *= count;
    }
    type->inner = array.dimension + 1 < dimensions
                      ? number_of(self, &array.entry, array.dimension + 1)
                      : type_of(self, array.entry);
}

static enum trc_type_kind kind_of(struct libdw *libdw, struct dwarf_entry *entry)
{
    uint64_t encoding = 0;
    switch (libdw->dwarf_tag(entry)) {
    case DW_TAG_base_type:
        get_number(libdw, entry, DW_AT_encoding, &encoding);
        if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char)
            return TRC_TYPE_SIGNED;
        return encoding == DW_ATE_float ? TRC_TYPE_OTHER : TRC_TYPE_UNSIGNED;
    case DW_TAG_enumeration_type:
        return TRC_TYPE_UNSIGNED;
    case DW_TAG_pointer_type:
        return TRC_TYPE_POINTER;
    case DW_TAG_array_type:
        return TRC_TYPE_ARRAY;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
        return TRC_TYPE_RECORD;
    case DW_TAG_typedef:
        return TRC_TYPE_TYPEDEF;
    default:
        return TRC_TYPE_OTHER;
    }
}

static bool describe_type(struct type_provider *provider, uint64_t id, struct trc_type *type)
{
    struct dwarf_types *self = self_of(provider);
    struct dwarf_type found = self->entries.items[id - 1];
    type->kind = (int)kind_of(&self->libdw, &found.entry);
    type->name = self->libdw.dwarf_diename(&found.entry);
    if (type->kind == TRC_TYPE_ARRAY) {
        describe_array(self, found, type);
        return true;
    }
    type->inner = type_of(self, found.entry);
    if (self->libdw.dwarf_aggregate_size(&found.entry, &type->length))
        type->length = 0;
    return true;
}

/* Before DWARF 4, and in GCC's until 5, a bit-field is placed from the top of its storage unit. */
static uint64_t bit_offset_of(struct dwarf_types *self, struct dwarf_entry *member, uint64_t bits)
{
    struct libdw *libdw = &self->libdw;
    struct dwarf_attribute location;
    struct dwarf_operation *steps = NULL;
    size_t count = 0;
    uint64_t offset = 0, from_top = 0, unit = 0;
    if (get_number(libdw, member, DW_AT_data_bit_offset, &offset))
        return offset;
    if (libdw->dwarf_attr_integrate(member, DW_AT_data_member_location, &location) &&
        !libdw->dwarf_getlocation(&location, &steps, &count) && count == 1)
        offset = 8 * steps[0].number;
    if (!get_number(libdw, member, DW_AT_bit_offset, &from_top))
        return offset;
    get_number(libdw, member, DW_AT_byte_size, &unit);
    return offset + (self->big_endian ? from_top : 8 * unit - from_top - bits);
}

static bool takes_room(struct libdw *libdw, struct dwarf_entry *entry)
{
    struct dwarf_attribute is_static;
    int tag = libdw->dwarf_tag(entry);
    return (tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
           !libdw->dwarf_attr_integrate(entry, DW_AT_declaration, &is_static);
}

static bool find_member(struct type_provider *provider, uint64_t type, size_t index,
                        struct trc_member *member)
{
    struct dwarf_types *self = self_of(provider);
    struct libdw *libdw = &self->libdw;
    struct dwarf_entry *entry = &self->member;
    bool is_next = type == self->member_type && index == self->member_index + 1;
    size_t to_pass = is_next ? 0 : index;
    int ended = is_next ? libdw->dwarf_siblingof(entry, entry)
                        : libdw->dwarf_child(&self->entries.items[type - 1].entry, entry);
    while (!ended && (!takes_room(libdw, entry) || to_pass--))
        ended = libdw->dwarf_siblingof(entry, entry);
    self->member_type = ended ? 0 : type;
    self->member_index = index;
    if (ended)
        return false;
    uint64_t bits = 0;
    get_number(libdw, entry, DW_AT_bit_size, &bits);
    *member =
        (struct trc_member){sizeof *member, libdw->dwarf_diename(entry), type_of(self, *entry),
                            bit_offset_of(self, entry, bits), (uint32_t)bits};
    return true;
}

static void close_types(struct type_provider *provider)
{
    struct dwarf_types *self = self_of(provider);
    free(self->entries.items);
    id_map_free(&self->numbers);
    id_map_free(&self->variables);
    id_map_free(&self->records);
    free(self);
}

struct type_provider *dwarf_types_open(struct job *job, struct dwarf *dwarf, bool big_endian)
{
    struct dwarf_types *self = job_alloc(job, 1, sizeof *self);
    if (!self)
        return NULL;
    self->provider =
        (struct type_provider){find_variable, find_record, describe_type, find_member, close_types};
    self->job = job;
    self->big_endian = big_endian;
    struct dwarf_entry top;
    struct dwarf_unit *unit = NULL;
    libdw_import(job, &self->libdw);
    while (job_continue(job) &&
           !self->libdw.dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &top, NULL)) {
        if (top.opaque[0])
            index_children(self, &top, 0);
    }
    return &self->provider;
}
