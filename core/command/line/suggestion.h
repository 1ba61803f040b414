/* The word that the user probably meant. */
#ifndef TRC_COMMAND_LINE_SUGGESTION_H
#define TRC_COMMAND_LINE_SUGGESTION_H

#include "base/common.h"

struct suggestion {
    const char *typed;
    const char *best; /* null until a word close enough is offered */
    size_t distance;
};

struct suggestion suggestion_for(const char *typed);
void suggestion_offer(struct suggestion *suggestion, const char *word);

#endif
