#include "target/cortex_m/spin.h"

#include "base/cursor.h"

enum {
    NOP = 0xBF00,
    MOV_R8_R8 = 0x46C0, /* a Cortex-M0's compiler writes this for NOP */
    BKPT = 0xBE00,
    BRANCH = 0xE000,
    WIDE_BRANCH_BACK = 0xF7FF,
    WIDE_BRANCH_TO_ITSELF = 0xBFFE,
    CPSID = 0xB670, /* its low two bits say which masks */
    MSR = 0xF380,   /* its low four are the register */
    TO_BASEPRI = 0x8811,
    TO_BASEPRI_MAX = 0x8812,
    BARRIER = 0xF3BF,
    CPSIE_I = 0xB662,
    STORE_BY_R7 = 0x6038,
    STORE_BY_SP = 0x9000,

    BEFORE = 16, /* halfwords */
    AFTER = 4
};

/* The halfwords around the pc, which is at BEFORE. Those that are not its function's are 0. */
struct code_window {
    uint16_t at[BEFORE + AFTER];
};

static struct code_window read_window(struct target *target, uint64_t pc)
{
    struct code_window code = {0};
    struct code_place place = target_locate(target, pc);
    uint8_t bytes[sizeof code.at] = {0};
    size_t before = place.function ? (size_t)MIN((pc - place.start) / 2, BEFORE) : 0;
    size_t lacking = 2 * (BEFORE - before);
    target_read_program(target, pc - 2 * before, bytes + lacking, sizeof bytes - lacking);
    for (size_t i = 0; i < COUNT_OF(code.at); i++)
        code.at[i] = load_u16(bytes + 2 * i, false);
    return code;
}

static bool does_nothing(uint16_t instruction)
{
    return instruction == NOP || instruction == MOV_R8_R8 || (instruction & 0xFF00) == BKPT;
}

/* The index of the loop's first instruction, or -1. */
static int find_loop(const struct code_window *code)
{
    int branch = BEFORE;
    while (branch < BEFORE + AFTER - 2 && does_nothing(code->at[branch]))
        branch++;
    if (code->at[branch] == WIDE_BRANCH_BACK && code->at[branch + 1] == WIDE_BRANCH_TO_ITSELF)
        return branch;
    if ((code->at[branch] & 0xF800) != BRANCH)
        return -1;
    int start = branch + 2 + (int)sign_extend(code->at[branch], 11);
    if (start < 0 || start > branch)
        return -1;
    for (int i = start; i < branch; i++) {
        if (!does_nothing(code->at[i]))
            return -1;
    }
    return start;
}

/* Goes back from the loop over what changes no register and no mask. */
static bool follows_masking(const struct code_window *code, int start,
                            const struct register_set *registers)
{
    for (int i = start - 1; i >= 0; i--) {
        uint16_t last = code->at[i], first = i ? code->at[i - 1] : 0;
        if ((last & ~3U) == CPSID)
            return true;
        if ((first & ~0xFU) == MSR && (last == TO_BASEPRI || last == TO_BASEPRI_MAX))
            return (registers->values[first & 0xF] & 0xFF) != 0;
        /* An erratum of the Cortex-M7 has PRIMASK set around a write to BASEPRI. */
        if (last == CPSIE_I && i >= 4 && first >> 8 == 0x8F && code->at[i - 2] == BARRIER)
            continue;
        if (first == BARRIER)
            i--;
        else if (!does_nothing(last) && (last & 0xF838) != STORE_BY_R7 &&
                 (last & 0xF800) != STORE_BY_SP)
            return false;
    }
    return false;
}

struct spin spin_find(struct target *target, const struct register_set *registers)
{
    struct code_window code = read_window(target, registers->pc);
    int start = find_loop(&code);
    return (struct spin){start >= 0, start >= 0 && follows_masking(&code, start, registers)};
}
