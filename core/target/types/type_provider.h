/* Where types come from: the host's callbacks or libdw. Each call is as in trc/host.h. */
#ifndef TRC_TARGET_TYPES_TYPE_PROVIDER_H
#define TRC_TARGET_TYPES_TYPE_PROVIDER_H

#include "base/job.h"

struct type_provider {
    bool (*variable)(struct type_provider *provider, const char *symbol, uint64_t address,
                     struct trc_variable *variable);
    bool (*record_named)(struct type_provider *provider, const char *tag, uint64_t *type);
    bool (*type)(struct type_provider *provider, uint64_t type, struct trc_type *described);
    bool (*member)(struct type_provider *provider, uint64_t type, size_t index,
                   struct trc_member *member);
    void (*close)(struct type_provider *provider);
};

struct dwarf;

/* These give null when the job fails. `dwarf` must outlast its provider. */
struct type_provider *host_types_open(struct job *job);
struct type_provider *dwarf_types_open(struct job *job, struct dwarf *dwarf, bool big_endian);

#endif
