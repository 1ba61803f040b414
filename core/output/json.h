/* JSON objects and arrays on one line. Every `key` is our own word, or null inside an array. */
#ifndef TRC_OUTPUT_JSON_H
#define TRC_OUTPUT_JSON_H

#include "base/names.h"
#include "base/writer.h"

struct json {
    struct writer *out;
    const struct trc_names *names;
    bool needs_comma;
};

/* Opens the outermost object; json_end() closes it and ends the line. */
struct json json_begin(struct writer *out, const struct trc_names *names);
void json_end(struct json *json);

void json_open_object(struct json *json, const char *key);
void json_close_object(struct json *json);
void json_open_array(struct json *json, const char *key);
void json_close_array(struct json *json);

/* Writes the key, for a value that the caller then writes to `out`. */
void json_key(struct json *json, const char *key);
/* The same for a key that may come from the trace. */
void json_name_key(struct json *json, trc_name key);

void json_null(struct json *json, const char *key);
void json_bool(struct json *json, const char *key, bool value);
void json_unsigned(struct json *json, const char *key, uint64_t value);
/* Null unless `known`. */
void json_if_known(struct json *json, const char *key, bool known, uint64_t value);
void json_signed(struct json *json, const char *key, int64_t value);
/* Null when the value is not finite. */
void json_real(struct json *json, const char *key, double value);
/* Null for a null `text`. */
void json_string(struct json *json, const char *key, const char *text);
/* The name's label, so an unnamed object's handle; null for TRC_NO_NAME. */
void json_name(struct json *json, const char *key, trc_name name);
/* Under the argument's own key. */
void json_arg(struct json *json, const struct trc_arg *arg);

#endif
