/* Finding the handles and the objects that a firmware keeps in its variables, however deep. */
#ifndef TRC_KERNEL_READER_VARIABLE_SEARCH_H
#define TRC_KERNEL_READER_VARIABLE_SEARCH_H

#include "kernel/reader/reader.h"

struct variable_search {
    struct kernel_reader *reader;
    /* A number other than 0 for a typedef's name or a record's tag that is sought. */
    unsigned (*sought_as)(const char *type_name);
    /* `path` is as "modem.locks[1]". What is found is not searched further. */
    void (*found)(struct variable_search *search, unsigned sought, struct value value,
                  const char *path);
    const char *skipped; /* patterns for the kernel's own variables */
};

/* Searches the variables that lie in RAM, in order of address. */
void variable_search_run(struct variable_search *search);

#endif
