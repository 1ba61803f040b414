/* The disk half of the sorter: a merge through a heap, in as many passes as the runs need. */
#include "decode/order/runs.h"

#include <stdlib.h>

#include "base/system.h"

#define READ_SIZE (64 * KIB)
enum { EVENTS_BETWEEN_POLLS = 4096 };

struct run_reader {
    uint64_t next, end; /* what is still in the file */
    struct bytes buffer;
    size_t at;
};

struct merge {
    struct job *job;
    struct system_file *file;
    struct run_output *output;
    struct run_reader **heap;
    size_t count;
};

static bool scratch_worked(struct job *job, int error)
{
    return !error ||
           job_fail(job, TRC_IO_FAILED,
                    "cannot sort this trace in a temporary file: %s; set TMPDIR to a folder with "
                    "more room",
                    system_error_text(error).text);
}

static bool write_to_scratch(struct job *job, void *file, const char *bytes, size_t length)
{
    return scratch_worked(job, system_write(file, bytes, length));
}

bool runs_start_another(struct job *job, struct runs *runs)
{
    if (!runs->file && !(scratch_worked(job, system_open_scratch(&runs->file)) &&
                         writer_open(&runs->writer, job, write_to_scratch, runs->file)))
        return false;
    uint64_t *start = ARRAY_PUSH(job, &runs->starts);
    if (start)
        *start = runs->size;
    return start;
}

void runs_append(struct runs *runs, const struct packed_event *packed)
{
    write_bytes(&runs->writer, packed, (size_t)packed->size);
    runs->size += packed->size;
}

void runs_free(struct runs *runs)
{
    writer_close(&runs->writer);
    system_close(runs->file);
    free(runs->starts.items);
    *runs = (struct runs){0};
}

static struct packed_event *front_of(const struct run_reader *reader)
{
    return (void *)(reader->buffer.items + reader->at);
}

static bool read_more(struct merge *merge, struct run_reader *reader)
{
    struct bytes *buffer = &reader->buffer;
    if (merge->output->release)
        merge->output->release(merge->output);
    bytes_drop_front(buffer, reader->at);
    reader->at = 0;
    if (!ARRAY_RESERVE(merge->job, buffer, MAX(READ_SIZE, buffer->count + 1)))
        return false;
    size_t length = (size_t)MIN(buffer->capacity - buffer->count, reader->end - reader->next);
    bool at_end = false;
    if (!scratch_worked(merge->job, system_seek(merge->file, reader->next)) ||
        !scratch_worked(merge->job, system_read(merge->file, buffer->items + buffer->count, &length,
                                                JOB_POLL_MS, &at_end)))
        return false;
    buffer->count += length;
    reader->next += length;
    return length || job_fail(merge->job, TRC_IO_FAILED, "a temporary file was cut short");
}

/* Brings the run's next event into memory. False at its end. */
static bool load_front(struct merge *merge, struct run_reader *reader)
{
    for (;;) {
        size_t held = reader->buffer.count - reader->at;
        if (held >= sizeof(struct packed_event) && held >= front_of(reader)->size)
            return true;
        if (reader->next == reader->end || !read_more(merge, reader))
            return false;
    }
}

static bool comes_first(const struct run_reader *a, const struct run_reader *b)
{
    struct moment of_a = packed_event_moment(front_of(a)), of_b = packed_event_moment(front_of(b));
    return a->end < b->end ? !moment_is_before(of_b, of_a) : moment_is_before(of_a, of_b);
}

static void sift_down(struct merge *merge, size_t at)
{
    struct run_reader **heap = merge->heap, *sinking = heap[at];
    for (size_t child; (child = 2 * at + 1) < merge->count; at = child) {
        if (child + 1 < merge->count && comes_first(heap[child + 1], heap[child]))
            child++;
        if (!comes_first(heap[child], sinking))
            break;
        heap[at] = heap[child];
    }
    heap[at] = sinking;
}

static void empty_heap(struct merge *merge)
{
    for (size_t i = merge->count; i-- > 0;)
        sift_down(merge, i);
    for (size_t taken = 1; merge->count && job_ok(merge->job); taken++) {
        struct run_reader *first = merge->heap[0];
        merge->output->take(merge->output, front_of(first));
        first->at += (size_t)front_of(first)->size;
        if (!load_front(merge, first))
            merge->heap[0] = merge->heap[--merge->count];
        sift_down(merge, 0);
        if (taken % EVENTS_BETWEEN_POLLS == 0)
            job_continue(merge->job);
    }
    if (merge->output->release)
        merge->output->release(merge->output);
}

static void merge_some(struct job *job, const struct runs *runs, size_t first, size_t count,
                       struct run_output *output)
{
    struct run_reader *readers = job_alloc(job, count, sizeof *readers);
    struct merge merge = {job, runs->file, output, job_alloc(job, count, sizeof(void *)), 0};
    if (readers && merge.heap) {
        for (size_t i = 0, run = first; i < count; i++, run++) {
            readers[i].next = runs->starts.items[run];
            readers[i].end =
                run + 1 < runs->starts.count ? runs->starts.items[run + 1] : runs->size;
            if (load_front(&merge, &readers[i]))
                merge.heap[merge.count++] = &readers[i];
        }
        empty_heap(&merge);
        for (size_t i = 0; i < count; i++)
            free(readers[i].buffer.items);
    }
    free(merge.heap);
    free(readers);
}

struct longer_runs {
    struct run_output output;
    struct runs runs;
};

static void take_into_longer_run(struct run_output *output, struct packed_event *packed)
{
    runs_append(&CONTAINER_OF(output, struct longer_runs, output)->runs, packed);
}

void runs_merge(struct job *job, struct runs *runs, size_t fan_in, struct run_output *output)
{
    writer_flush(&runs->writer);
    while (runs->starts.count > fan_in && job_ok(job)) {
        struct longer_runs longer = {{take_into_longer_run}};
        size_t count = runs->starts.count;
        for (size_t at = 0; at < count && runs_start_another(job, &longer.runs); at += fan_in)
            merge_some(job, runs, at, MIN(fan_in, count - at), &longer.output);
        runs_free(runs);
        *runs = longer.runs;
        if (job_ok(job))
            writer_flush(&runs->writer);
    }
    if (job_ok(job))
        merge_some(job, runs, 0, runs->starts.count, output);
    runs_free(runs);
}
