#include "analyze/verdicts.h"

#include <stdlib.h>

void verdicts_add(struct job *job, struct verdicts *verdicts, struct verdict verdict)
{
    struct verdict *place = verdict.check && verdict.summary ? ARRAY_PUSH(job, verdicts) : NULL;
    if (place) {
        *place = verdict;
    } else {
        free(verdict.check);
        free(verdict.summary);
    }
}

size_t verdicts_count(const struct verdicts *verdicts, enum verdict_result result)
{
    size_t count = 0;
    for (size_t i = 0; i < verdicts->count; i++)
        count += verdicts->items[i].result == result;
    return count;
}

void verdicts_free(struct verdicts *verdicts)
{
    for (size_t i = 0; i < verdicts->count; i++) {
        free(verdicts->items[i].check);
        free(verdicts->items[i].summary);
    }
    free(verdicts->items);
}
