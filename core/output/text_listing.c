/* Events as aligned lines for people. */
#include "base/escape.h"
#include "output/event_text.h"
#include "output/listing.h"

enum listing_column { COLUMN_CONTEXT, COLUMN_KIND, COLUMN_OBJECT, COLUMN_COUNT };

enum { TIME_WIDTH = 13, CORE_WIDTH = 4, GAP = 2, MAX_WIDTH = 28, NO_STYLE = -1 };

/* A stream's names are not known beforehand, so its columns start at a likely width. */
static const size_t stream_widths[COLUMN_COUNT] = {12, 16, 12};
static const char *const headings[COLUMN_COUNT] = {"running", "event", "object"};

struct text_listing {
    struct sink sink;
    struct trace *trace;
    struct writer *out;
    struct text_listing_options options;
    bool started, shows_core;
    size_t widths[COLUMN_COUNT];
    size_t owed; /* spaces, held back so that no line ends in any */
    char message[MESSAGE_MAX_LENGTH];
};

static size_t width_of(const struct text_listing *self, trc_name id)
{
    const struct name *name = names_get(&self->trace->names, id);
    return name->is_plain ? name->length : visible_width(name->text, name->length);
}

static void widen_for(struct text_listing *self, const struct trc_event *event)
{
    const trc_name names[COLUMN_COUNT] = {event->context, event->kind, event->object};
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        size_t width = width_of(self, names[column]);
        if (width <= MAX_WIDTH)
            self->widths[column] = MAX(self->widths[column], width);
    }
}

static void begin_field(struct text_listing *self, int style)
{
    write_repeated(self->out, ' ', self->owed);
    self->owed = 0;
    if (style != NO_STYLE)
        write_style(self->out, (enum trc_style)style);
}

static void end_field(struct text_listing *self, int style)
{
    if (style != NO_STYLE)
        write_style_end(self->out);
    self->owed = GAP;
}

/* Our own text, at the right of a column of this width. */
static void put_word(struct text_listing *self, const char *word, size_t width, int style)
{
    size_t length = strlen(word);
    self->owed += width - MIN(length, width);
    if (!length) {
        self->owed += GAP;
        return;
    }
    begin_field(self, style);
    write_bytes(self->out, word, length);
    end_field(self, style);
}

static void put_name(struct text_listing *self, trc_name name, enum listing_column column,
                     int style)
{
    size_t width = width_of(self, name);
    if (name) {
        begin_field(self, style);
        write_name(self->out, &self->trace->names, name);
        end_field(self, style);
    } else {
        self->owed += GAP;
    }
    self->owed += self->widths[column] - MIN(width, self->widths[column]);
}

static void put_heading(struct text_listing *self)
{
    self->owed = self->options.indent;
    put_word(self, "time", TIME_WIDTH, TRC_STYLE_TITLE);
    if (self->shows_core)
        put_word(self, "core", CORE_WIDTH, TRC_STYLE_TITLE);
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        put_word(self, headings[column], 0, TRC_STYLE_TITLE);
        self->owed += self->widths[column] - strlen(headings[column]);
    }
    write_char(self->out, '\n');
}

static void put_details(struct text_listing *self, const struct trc_event *event)
{
    const struct trc_names *names = &self->trace->names;
    if (event->result == TRC_BLOCKED || event->result == TRC_FAILED)
        put_word(self, event_result_text(event->result), 0,
                 event->result == TRC_FAILED ? TRC_STYLE_PROBLEM : TRC_STYLE_NOTICE);
    size_t length = event->message ? message_format(event->message, names, self->message) : 0;
    if (length) {
        begin_field(self, NO_STYLE);
        write_visible(self->out, self->message, length);
        end_field(self, NO_STYLE);
    }
    if (event->arg_count) {
        begin_field(self, NO_STYLE);
        write_args_text(self->out, names, event);
    }
}

static void put_event(struct text_listing *self, const struct trc_event *event)
{
    const struct trace *trace = self->trace;
    struct short_text time = {""};
    if (event->flags & TRC_HAS_TICKS)
        time = moment_text(event->ticks,
                           self->options.from_end ? trace->last_ticks : trace->first_ticks,
                           trace->info.frequency);
    self->owed = self->options.indent;
    put_word(self, time.text, TIME_WIDTH, TRC_STYLE_QUIET);
    if (self->shows_core) {
        char core[DIGITS_ROOM + 1] = "";
        if (event->flags & TRC_HAS_CORE)
            *digits_unsigned(core, event->core) = '\0';
        put_word(self, core, CORE_WIDTH, NO_STYLE);
    }
    bool is_trouble = event->kind == TRC_LOST || event->kind == TRC_DAMAGE ||
                      event->kind == TRC_OVERFLOW || event->kind == TRC_RECORDER_ERROR;
    put_name(self, event->context, COLUMN_CONTEXT, TRC_STYLE_CONTEXT);
    put_name(self, event->kind, COLUMN_KIND, is_trouble ? TRC_STYLE_PROBLEM : NO_STYLE);
    put_name(self, event->object, COLUMN_OBJECT, TRC_STYLE_OBJECT);
    put_details(self, event);
    write_char(self->out, '\n');
}

static void list_as_text(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct text_listing *self = CONTAINER_OF(sink, struct text_listing, sink);
    bool is_snapshot = self->trace->info.is_snapshot;
    for (size_t column = 0; column < COLUMN_COUNT && !self->started; column++)
        self->widths[column] = is_snapshot ? strlen(headings[column]) : stream_widths[column];
    /* Looking ahead in a stream would make its layout depend on how it was cut. */
    for (size_t i = 0; i < count && is_snapshot; i++)
        widen_for(self, &events[i]);
    if (!self->started) {
        self->started = true;
        self->shows_core = self->trace->info.cores > 1;
        if (!self->options.no_heading)
            put_heading(self);
    }
    for (size_t i = 0; i < count; i++) {
        widen_for(self, &events[i]);
        put_event(self, &events[i]);
    }
}

struct sink *text_listing_open(struct trace *trace, struct writer *out,
                               struct text_listing_options options)
{
    struct text_listing *self = job_alloc(trace->job, 1, sizeof *self);
    if (!self)
        return NULL;
    self->sink = (struct sink){.consume = list_as_text, .destroy = sink_free};
    self->trace = trace;
    self->out = out;
    self->options = options;
    return &self->sink;
}
