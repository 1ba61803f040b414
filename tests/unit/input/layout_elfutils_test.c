/* Our declarations of elfutils' structures, against its own headers. */
#include "support/testing.h"

#include <elfutils/libdw.h>
#include <gelf.h>

#include "input/elfutils.h"

#define assert_same_place(ours, our_member, theirs, their_member)                                  \
    assert_int_equal(offsetof(struct ours, our_member), offsetof(theirs, their_member))

static void structures_have_the_layout_of_the_library(void **state)
{
    (void)state;
    assert_int_equal(sizeof(struct elf_header), sizeof(GElf_Ehdr));
    assert_int_equal(sizeof(struct elf_section_header), sizeof(GElf_Shdr));
    assert_int_equal(sizeof(struct elf_symbol_entry), sizeof(GElf_Sym));
    assert_int_equal(sizeof(struct dwarf_entry), sizeof(Dwarf_Die));
    assert_same_place(elf_header, machine, GElf_Ehdr, e_machine);
    assert_same_place(elf_section_header, offset, GElf_Shdr, sh_offset);
    assert_same_place(elf_section_header, link, GElf_Shdr, sh_link);
    assert_same_place(elf_symbol_entry, section, GElf_Sym, st_shndx);
    assert_same_place(elf_symbol_entry, size, GElf_Sym, st_size);
    assert_int_equal(DWARF_READ, DWARF_C_READ);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structures_have_the_layout_of_the_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
