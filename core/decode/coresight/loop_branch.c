#include "decode/coresight/loop_branch.h"

#include "base/cursor.h"

enum { REGISTER_PC = 15, BNE_FIRST = 0xF040, BNE_SECOND = 0x8000 };

void loop_branch_make_plain(uint8_t instruction[LONGEST_THUMB_INSTRUCTION])
{
    unsigned first = load_u16(instruction, false);
    unsigned second = load_u16(instruction + 2, false);
    if ((first & 0xFF80) != 0xF000 || (second & 0xF001) != 0xC001)
        return;
    /* A loop's start names the register with its count, and skips forward. Its end goes back. */
    uint32_t halfwords = (second & 0x7FE) | (second >> 11 & 1);
    if ((first & 0xF) == REGISTER_PC)
        halfwords = 0 - halfwords;

    /* BNE.W has 20 bits of halfwords: S, J2, J1, imm6 and imm11. */
    first = BNE_FIRST | (halfwords >> 19 & 1) << 10 | (halfwords >> 11 & 0x3F);
    second = BNE_SECOND | (halfwords >> 17 & 1) << 13 | (halfwords >> 18 & 1) << 11 |
             (halfwords & 0x7FF);
    instruction[0] = (uint8_t)first;
    instruction[1] = (uint8_t)(first >> 8);
    instruction[2] = (uint8_t)second;
    instruction[3] = (uint8_t)(second >> 8);
}
