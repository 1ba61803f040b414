/* The text of the names that instruction trace adds. */
#include "decode/flow_words.h"

static const char *const texts[WORD_COUNT] = {
    [WORD_BRANCH] = "branch",
    [WORD_EXCEPTION] = "exception",
    [WORD_EXCEPTION_END] = "exception_end",
    [WORD_HALT] = "halt",
    [WORD_TRACE_ON] = "trace_on",
    [WORD_TRIGGER] = "trigger",
    [WORD_IMAGE_GAP] = "image_gap",
    [WORD_UNSYNCED] = "unsynced",
    [WORD_ADDRESS_BITS] = "address_bits",
    [WORD_PARTIAL_ADDRESS] = "partial_address",
    [WORD_RETURN_ADDRESS] = "return_address",
    [WORD_ISA] = "isa",
    [WORD_NON_SECURE] = "non_secure",
    [WORD_HYP] = "hyp",
    [WORD_LEVEL] = "level",
    [WORD_REASON] = "reason",
    [WORD_ATOMS] = "atoms",
    [WORD_EXCEPTION_NAME] = "exception_name",
    [WORD_CONTEXT_ID] = "context_id",
    [WORD_VMID] = "vmid",
    [WORD_TIMESTAMP] = "timestamp",
    [WORD_TIMESTAMP_BITS] = "timestamp_bits",
    [WORD_GRAY_CODE] = "gray_code",
    [WORD_CYCLES] = "cycles",
    [WORD_CALL] = "call",
    [WORD_RETURN] = "return",
    [WORD_EXCEPTION_RETURN] = "exception_return",
    [WORD_DIRECT] = "direct",
    [WORD_INDIRECT] = "indirect",
    [WORD_PERIODIC] = "periodic",
    [WORD_ENABLED] = "enabled",
    [WORD_OVERFLOW] = "overflow",
    [WORD_DEBUG_EXIT] = "debug_exit",
    [WORD_ARM] = "arm",
    [WORD_THUMB] = "thumb",
    [WORD_A64] = "a64",
    [WORD_THUMB_EE] = "thumb_ee",
    [WORD_JAZELLE] = "jazelle",
    [WORD_CUSTOM] = "custom",
};

void words_add(struct trc_names *names, trc_name words[WORD_COUNT])
{
    for (size_t word = 0; word < WORD_COUNT; word++)
        words[word] = names_add_string(names, texts[word]);
}
