/* Builds a protobuf message in memory. After the job fails, what is added is dropped. */
#ifndef TRC_OUTPUT_EXPORT_PROTO_BUILDER_H
#define TRC_OUTPUT_EXPORT_PROTO_BUILDER_H

#include "base/array.h"

struct proto_builder {
    struct job *job;
    struct bytes bytes;
};

void proto_number(struct proto_builder *builder, uint32_t id, uint64_t number);
void proto_fixed64(struct proto_builder *builder, uint32_t id, uint64_t bits);
void proto_bytes(struct proto_builder *builder, uint32_t id, const void *bytes, size_t length);
/* A string, which is made valid UTF-8. */
void proto_text(struct proto_builder *builder, uint32_t id, const char *text, size_t length);

/* Starts a message within this one. Give what it returns to proto_close(). */
size_t proto_open(struct proto_builder *builder, uint32_t id);
void proto_close(struct proto_builder *builder, size_t start);

#endif
