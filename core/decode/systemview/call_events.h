/* The event of one call: its object, its kind for that sort of object, and its arguments. */
#ifndef TRC_DECODE_SYSTEMVIEW_CALL_EVENTS_H
#define TRC_DECODE_SYSTEMVIEW_CALL_EVENTS_H

#include "decode/systemview/translator.h"

/* Fills in a call from its entry packet. */
void systemview_call_init(struct systemview_call *call, struct systemview_translator *translator,
                          const struct call_plan *plan, const struct systemview_packet *packet);

/* The kind of event for a call on an object of this class. */
trc_name call_kind(const struct call_plan *plan, enum object_class type);

/* What a FreeRTOS create makes, by its last field. */
enum object_class call_created_class(const struct systemview_call *call);

/* How the call went, by the packet of its return. */
enum trc_result call_result(const struct systemview_translator *translator,
                            const struct systemview_call *call,
                            const struct systemview_packet *end);

struct trc_event *call_report(struct systemview_translator *translator,
                              const struct systemview_call *call, enum trc_result result);

/* Gives its object the name that the program has at the address in the call, if any. */
void call_name_object(struct systemview_translator *translator, const struct systemview_call *call);

/* `priority` is null when it is unknown. */
void priority_report(struct systemview_translator *translator, trc_name kind,
                     struct systemview_object *task, const int32_t *priority);

/* Ports tell of these more than once, so each adds an event only for a change. */
void systemview_delete(struct systemview_translator *translator, trc_name kind,
                       struct systemview_object *object);
void systemview_set_priority(struct systemview_translator *translator,
                             struct systemview_object *task, int32_t priority);

#endif
