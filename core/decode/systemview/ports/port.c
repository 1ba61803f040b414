#include "decode/systemview/ports/port.h"

#include "base/parse.h"

/* Their calls have no table, but their schedule is in the packets that all kernels share. */
static const struct systemview_port other_ports[] = {
    {"embOS", .has_stack_usage = true},
    {"NuttX"},
    {"ThreadX", .low_priority_number_wins = true},
    {"uCOS", .low_priority_number_wins = true},
    {"Micrium", .low_priority_number_wins = true},
};

static bool starts_with_word(const char *text, const char *word)
{
    while (*word && ascii_lower(*text) == ascii_lower(*word)) {
        text++;
        word++;
    }
    return !*word;
}

const struct systemview_port *systemview_port_named(const char *kernel, const char *device)
{
    if (starts_with_word(kernel, freertos_v10_port.kernel))
        return starts_with_word(device, "esp32") ? &esp_idf_port : &freertos_v10_port;
    if (starts_with_word(kernel, zephyr_port.kernel))
        return &zephyr_port;
    for (size_t i = 0; i < COUNT_OF(other_ports); i++) {
        if (starts_with_word(kernel, other_ports[i].kernel))
            return &other_ports[i];
    }
    return NULL;
}
