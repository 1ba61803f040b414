#include "kernel/reader/linked_list.h"

#include <inttypes.h>

enum list_end { LIST_WHOLE, LIST_LOOPS, LIST_WILD, LIST_STRAYS, LIST_UNREADABLE, LIST_ENDLESS };

struct list_pass {
    enum list_end end;
    uint64_t bad_link;
    bool links_disagree;
};

static enum list_end judge(struct kernel_reader *reader, const struct linked_list *list,
                           struct value node)
{
    if (is_wild_pointer(reader, node.address))
        return LIST_WILD;
    if (!is_readable_record(reader, node))
        return LIST_UNREADABLE;
    if (id_map_get(&reader->visits, node.address) == reader->walks)
        return LIST_LOOPS;
    return !list->holds || list->holds(list, node) ? LIST_WHOLE : LIST_STRAYS;
}

static struct list_pass follow(struct kernel_reader *reader, const struct linked_list *list,
                               const char *link, const char *back_link, struct list_nodes *nodes)
{
    struct list_pass pass = {0};
    for (struct value from = list->head; job_ok(reader->job);) {
        struct value node = value_pointee(value_member(from, link));
        bool is_head = node.address == list->head.address;
        pass.bad_link = node.address;
        pass.end = is_head ? LIST_WHOLE : judge(reader, list, node);
        if (!pass.end && nodes->count == READER_MAX_ITEMS)
            pass.end = LIST_ENDLESS;
        if (pass.end)
            break;
        pass.links_disagree |=
            member_number(is_head ? list->head : node, back_link) != from.address;
        struct value *kept = is_head ? NULL : ARRAY_PUSH(reader->job, nodes);
        if (!kept)
            break;
        from = *kept = node;
        id_map_set(reader->job, &reader->visits, node.address, reader->walks);
    }
    return pass;
}

static void report(struct kernel_reader *reader, const struct linked_list *list,
                   struct list_pass pass, size_t count)
{
    char how[80];
    if (pass.end == LIST_LOOPS || pass.end == LIST_ENDLESS)
        snprintf(how, sizeof how, "loops, and never comes back to its start");
    else if (pass.end)
        snprintf(how, sizeof how, "has a link to 0x%08" PRIx64 ", which is none of its items",
                 pass.bad_link);
    else if (pass.links_disagree)
        snprintf(how, sizeof how, "has links that disagree, forwards and backwards");
    else if (list->has_count && count != list->count)
        snprintf(how, sizeof how, "links %zu items, but its count is %" PRIu64, count, list->count);
    else
        return;
    reader_add_damage(reader, list->name, list->address, how, !pass.end);
}

bool linked_list_walk(struct kernel_reader *reader, const struct linked_list *list,
                      struct list_nodes *nodes)
{
    nodes->count = 0;
    reader->walks++;
    if (list->head_is_a_node) {
        struct list_pass first = {judge(reader, list, list->head), list->head.address, false};
        if (first.end && first.end != LIST_UNREADABLE)
            report(reader, list, first, 0);
        struct value *kept = first.end ? NULL : ARRAY_PUSH(reader->job, nodes);
        if (!kept)
            return false;
        *kept = list->head;
    }
    struct list_pass forwards = follow(reader, list, list->next, list->previous, nodes);
    size_t count = nodes->count;
    bool is_sound =
        !forwards.end && !forwards.links_disagree && (!list->has_count || count == list->count);
    if (is_sound)
        return true;
    struct list_pass backwards = follow(reader, list, list->previous, list->next, nodes);
    /* If both ways lead out of the memory that can be read, part of the RAM may just be missing. */
    bool is_cut_off = forwards.end == LIST_UNREADABLE && backwards.end == LIST_UNREADABLE;
    if (!is_cut_off && !list->is_unguarded)
        report(reader, list, forwards, count);
    return !is_cut_off && list->has_count && nodes->count >= list->count;
}
