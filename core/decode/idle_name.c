#include "decode/idle_name.h"

#include <string.h>

/* Whether the name is the word, in either case, alone or with a core's number after it. */
static bool is_called(const char *name, const char *word)
{
    for (; *word; name++, word++) {
        if ((*name | ' ') != *word)
            return false;
    }
    return name[strspn(name, "0123456789 /_")] == '\0';
}

trc_name mark_if_named_idle(struct trc_names *names, trc_name task)
{
    const char *text = names_label(names, task);
    bool is_idle = is_called(text, "idle") || is_called(text, "swapper");
    return is_idle ? names_give_role(names, task, NAME_IS_IDLE_TASK) : task;
}

trc_name name_idling(struct trc_names *names, unsigned core)
{
    trc_name identity = names_add_handle(names, "idle #%u", core);
    names_give_role(names, identity, NAME_IS_IDLE_TASK);
    return names_add_object(names, identity, "IDLE", strlen("IDLE"));
}
