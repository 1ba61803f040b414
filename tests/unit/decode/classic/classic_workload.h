/* A seeded run of made-up firmware on the classic encoder, which keeps its own list of what it did.
 */
#ifndef TRC_TESTS_CLASSIC_WORKLOAD_H
#define TRC_TESTS_CLASSIC_WORKLOAD_H

#include "decode/classic/classic_encoder.h"

enum { WORKLOAD_OBJECTS = 3 };

struct classic_workload {
    struct classic_encoder encoder;
    uint64_t random;
    struct bytes truth; /* as a transcript with no contexts has it; ends in NUL */
    size_t event_count;
    char names[2][WORKLOAD_OBJECTS][CLASSIC_NAME_SIZE]; /* of the queues, and of the tasks */
};

/* Byte order, version, handle width and ring size come from the seed, unless `config` has them. */
struct classic_workload classic_workload_start(uint64_t seed, struct classic_config config);
void classic_workload_run(struct classic_workload *workload, size_t steps);
void classic_workload_free(struct classic_workload *workload);

#endif
