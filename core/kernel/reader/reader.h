/* What the readers of all kernels share: adding to the state, and naming what is in it. */
#ifndef TRC_KERNEL_READER_READER_H
#define TRC_KERNEL_READER_READER_H

#include "kernel/kernel.h"
#include "target/peek.h"
#include "target/types/value.h"

/* No firmware has more tasks or objects, so a walk that gets this far has lost its way. */
enum { READER_MAX_ITEMS = 1 << 14, READER_NAME_ROOM = 96 };

struct kernel_reader {
    struct job *job;
    struct target *target;
    struct kernel_state *state;

    /* The processor at the halt. Without `has_masks`, a critical section may go unseen. */
    bool has_masks, is_masked;
    bool has_exception;
    unsigned exception; /* 0 in thread mode */
    const char *function;
    bool is_in_kernel;

    struct id_map variable_names; /* from an address to the variable that is it or holds it */
    struct id_map visits;         /* from a node to the number of the last walk that met it */
    uint32_t walks;
};

/* `files` are those that a kernel's static variable may be in. The value may be absent. */
struct value reader_variable(struct kernel_reader *reader, const char *name, const char *files);

/*
 * Whether the value, which is called `what`, has a type with each of these members. If not, the
 * state is marked as unreadable. The list ends in null.
 */
bool reader_requires(struct kernel_reader *reader, struct value value, const char *what,
                     const char *const *members);
/* The same for whether its memory can be read. */
bool reader_can_read(struct kernel_reader *reader, struct value value, const char *what);

/* Whether no task or object could be there: it is null, misaligned, or among code and constants. */
bool is_wild_pointer(struct kernel_reader *reader, uint64_t address);
/* Whether the record lies where one could, and all of it can be read. */
bool is_readable_record(struct kernel_reader *reader, struct value record);

/* These give the one that is there already, else a new one. Null if there is no room. */
struct kernel_task *reader_add_task(struct kernel_reader *reader, uint64_t address);
struct kernel_object *reader_add_object(struct kernel_reader *reader, uint64_t address,
                                        enum object_class type, const char *kind);

/* What lies at the address, under the name in an array of characters, or that a pointer points to.
 */
trc_name reader_name_in(struct kernel_reader *reader, uint64_t address, struct value text);
/* The same under the name of its variable, or failing that, under its address. */
trc_name reader_variable_name(struct kernel_reader *reader, uint64_t address);
/* These do nothing if the text is empty. */
void reader_name_task(struct kernel_reader *reader, struct kernel_task *task, struct value text);
void reader_name_object(struct kernel_reader *reader, struct kernel_object *object,
                        struct value text);
/* Of two variables for one address, a plain one is preferred to a member or an element. */
void reader_note_variable(struct kernel_reader *reader, uint64_t address, const char *path);

/* `name` may be TRC_NO_NAME. It is for an owner that is no live task, and so is not in the state.
 */
void reader_set_owner(struct kernel_reader *reader, struct kernel_object *mutex, uint64_t address,
                      bool has_ended, trc_name name);

/*
 * `is_slight` is for counts and back links, which any change to a list leaves wrong for a moment.
 * Call it only once the scheduler's `is_changing` is set.
 */
void reader_add_damage(struct kernel_reader *reader, const char *what, uint64_t address,
                       const char *how, bool is_slight);

/* Whether the processor may have been halted within one of the kernel's critical sections. */
bool reader_may_be_in_critical_section(const struct kernel_reader *reader, bool is_idle_running);

#endif
