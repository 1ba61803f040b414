/* Follows a source's packets through the program image, with OpenCSD, and adds what ran. */
#ifndef TRC_DECODE_CORESIGHT_FOLLOWER_H
#define TRC_DECODE_CORESIGHT_FOLLOWER_H

#include "decode/coresight/image.h"
#include "decode/coresight/source_events.h"

/* Null when the job fails. */
struct follower *follower_new(struct source_events *events, struct image *image);
void follower_free(struct follower *follower);

/* Takes a sound packet. After follower_stop(), it waits for an A-sync. */
void follower_take(struct follower *follower, const struct coresight_packet *packet);

/* Packets are missing here, or at an end: adds what was held back, and forgets the position. */
void follower_stop(struct follower *follower);

/* Why it has followed no instruction, or null if it has, or met nothing to follow. */
const char *follower_why_no_flow(const struct follower *follower);

#endif
