/* Walking a kernel's circular, doubly linked list, which a crash may have left in any state. */
#ifndef TRC_KERNEL_READER_LINKED_LIST_H
#define TRC_KERNEL_READER_LINKED_LIST_H

#include "kernel/reader/reader.h"

struct linked_list {
    const char *name;
    uint64_t address;    /* of the list, for a report of damage */
    struct value head;   /* where the links start and end */
    bool head_is_a_node; /* else it is a sentinel */
    const char *next, *previous;
    bool has_count;
    uint64_t count;
    /* Whether a node that can be read belongs here. It may be null. */
    bool (*holds)(const struct linked_list *list, struct value node);
    uint64_t mark;     /* for holds() */
    bool is_unguarded; /* it changes outside any critical section, so damage proves nothing */
};

struct list_nodes {
    struct value *items;
    size_t count, capacity;
};

/*
 * Replaces `nodes` with those that can be reached, forwards and then backwards, and reports any
 * damage. Returns whether they are surely all.
 */
bool linked_list_walk(struct kernel_reader *reader, const struct linked_list *list,
                      struct list_nodes *nodes);

#endif
