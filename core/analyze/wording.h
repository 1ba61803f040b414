/* The state of a task in words. Each gives a text to free(), or null with the job failed. */
#ifndef TRC_ANALYZE_WORDING_H
#define TRC_ANALYZE_WORDING_H

#include "analyze/model.h"

/* What it does, to follow its name: "waits for FlashLock", "is ready, but not running". */
char *describe_activity(const struct model *model, const struct actor *task);

#endif
