#include "output/json.h"

#include "output/json_value.h"

struct json json_begin(struct writer *out, const struct trc_names *names)
{
    write_char(out, '{');
    return (struct json){out, names, false};
}

void json_end(struct json *json)
{
    write_string(json->out, "}\n");
}

void json_key(struct json *json, const char *key)
{
    if (json->needs_comma)
        write_char(json->out, ',');
    json->needs_comma = true;
    if (key) {
        write_char(json->out, '"');
        write_string(json->out, key);
        write_string(json->out, "\":");
    }
}

void json_name_key(struct json *json, trc_name key)
{
    json_key(json, NULL);
    write_json_name(json->out, names_get(json->names, key));
    write_char(json->out, ':');
}

static void open_nested(struct json *json, const char *key, char bracket)
{
    json_key(json, key);
    write_char(json->out, bracket);
    json->needs_comma = false;
}

static void close_nested(struct json *json, char bracket)
{
    write_char(json->out, bracket);
    json->needs_comma = true;
}

void json_open_object(struct json *json, const char *key)
{
    open_nested(json, key, '{');
}

void json_close_object(struct json *json)
{
    close_nested(json, '}');
}

void json_open_array(struct json *json, const char *key)
{
    open_nested(json, key, '[');
}

void json_close_array(struct json *json)
{
    close_nested(json, ']');
}

static void add_value(struct json *json, const char *key, struct trc_arg value)
{
    json_key(json, key);
    write_json_value(json->out, json->names, &value);
}

void json_null(struct json *json, const char *key)
{
    add_value(json, key, (struct trc_arg){.type = TRC_ARG_NULL});
}

void json_bool(struct json *json, const char *key, bool value)
{
    add_value(json, key, (struct trc_arg){.type = TRC_ARG_BOOL, .value.number = value});
}

void json_unsigned(struct json *json, const char *key, uint64_t value)
{
    add_value(json, key, (struct trc_arg){.type = TRC_ARG_UNSIGNED, .value.number = value});
}

void json_if_known(struct json *json, const char *key, bool known, uint64_t value)
{
    add_value(
        json, key,
        (struct trc_arg){.type = known ? TRC_ARG_UNSIGNED : TRC_ARG_NULL, .value.number = value});
}

void json_signed(struct json *json, const char *key, int64_t value)
{
    add_value(json, key, (struct trc_arg){.type = TRC_ARG_SIGNED, .value.integer = value});
}

void json_real(struct json *json, const char *key, double value)
{
    add_value(json, key, (struct trc_arg){.type = TRC_ARG_REAL, .value.real = value});
}

void json_string(struct json *json, const char *key, const char *text)
{
    add_value(json, key,
              (struct trc_arg){.type = text ? TRC_ARG_TEXT : TRC_ARG_NULL, .value.text = text});
}

void json_name(struct json *json, const char *key, trc_name name)
{
    add_value(json, key, (struct trc_arg){.type = TRC_ARG_NAME, .value.number = name});
}

void json_arg(struct json *json, const struct trc_arg *arg)
{
    json_name_key(json, arg->key);
    write_json_value(json->out, json->names, arg);
}
