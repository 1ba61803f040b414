#include "decode/tracerecorder/roles.h"

#include <string.h>

#include "decode/idle_name.h"

static const struct {
    const char *text;
    enum name_role role;
} own_names[] = {
    {TRACERECORDER_STARTUP_NAME, NAME_IS_STARTUP},
    {"TzCtrl", NAME_IS_RECORDERS_TASK},
    {"#WFR", NAME_IS_RECORDERS_LOG},
};

trc_name tracerecorder_mark_role(struct trc_names *names, trc_name name)
{
    for (size_t i = 0; i < COUNT_OF(own_names); i++) {
        if (!strcmp(names_label(names, name), own_names[i].text))
            return names_give_role(names, name, own_names[i].role);
    }
    return mark_if_named_idle(names, name);
}
