#include "decode/address_name.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

trc_name name_after_variable(struct trace *trace, trc_name identity, uint64_t address)
{
    struct code_place place = target_locate(trace->target, address);
    if (!place.function || !identity)
        return identity;
    const char *variable = names_label(&trace->names, place.function);
    if (place.start == address)
        return names_add_object(&trace->names, identity, variable, strlen(variable));

    char *member = job_format(trace->job, "%s+0x%" PRIx64, variable, address - place.start);
    trc_name name = names_add_object(&trace->names, identity, member, member ? strlen(member) : 0);
    free(member);
    return name;
}
