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
    {"Warnings from Recorder", NAME_IS_RECORDERS_LOG}, /* before release 4.3 */
};

trc_name tracerecorder_mark_role(struct trc_names *names, trc_name name)
{
    for (size_t i = 0; i < COUNT_OF(own_names); i++) {
        if (!strcmp(names_label(names, name), own_names[i].text))
            return names_give_role(names, name, own_names[i].role);
    }
    return mark_if_named_idle(names, name);
}

void tracerecorder_notice_esp_idf(struct trace *trace, trc_name name, uint64_t address)
{
    static const char *const tasks[] = {"esp_timer", "ipc0", "ipc1"};
    static const struct {
        uint32_t first, last;
    } rams[] = {{0x3FC00000, 0x3FFFFFFF}, {0x40800000, 0x4087FFFF}, {0x4FF00000, 0x4FFFFFFF}};
    bool *in_words = &trace->info.stack_in_words;
    for (size_t i = 0; i < COUNT_OF(rams) && *in_words; i++)
        *in_words = address < rams[i].first || address > rams[i].last;
    for (size_t i = 0; i < COUNT_OF(tasks) && *in_words; i++)
        *in_words = strcmp(names_label(&trace->names, name), tasks[i]) != 0;
}
