/* Zephyr 3 and 4: its scheduler, its timeouts and its heap. */
#include <stdlib.h>

#include "kernel/zephyr/zephyr.h"

enum { THREAD_IS_DUMMY = 1 };

bool zephyr_walk(struct zephyr *self, struct value list, const char *name)
{
    struct linked_list links = {
        .name = name, .address = list.address, .head = list, .next = "next", .previous = "prev"};
    self->nodes.count = 0;
    return has_member(list, "next") && linked_list_walk(self->reader, &links, &self->nodes);
}

/* An option chooses how timeouts are kept: on a list, in a heap or on a skip list. */
bool zephyr_timeout_is_set(struct value timeout)
{
    return member_number(timeout, "node.next|heap_handle.idx|height");
}

bool zephyr_ticks_left(const struct zephyr *self, struct value timeout, uint64_t *ticks)
{
    const struct kernel_scheduler *scheduler = &self->state->scheduler;
    if (scheduler->has_ticks && value_read(value_member(timeout, "abs_ticks"), ticks)) {
        *ticks -= MIN(*ticks, scheduler->ticks);
        return true;
    }
    uint32_t kept = id_map_get(&self->ticks_left, timeout.address);
    *ticks = kept ? kept - 1 : 0;
    return kept;
}

/* Each timeout on the list counts from the one before. */
static void read_timeouts(struct zephyr *self)
{
    struct kernel_reader *reader = self->reader;
    struct value timeout = value_member(zephyr_thread(self, 0), "base.timeout");
    uint64_t within_thread = timeout.address, ticks = 0;
    struct trc_symbol wake_up = {0};
    target_find_symbol(reader->target, "z_thread_timeout", &wake_up);
    bool is_whole =
        zephyr_walk(self, reader_variable(reader, "timeout_list", "timeout*"), "timeout_list");
    for (size_t i = 0; i < self->nodes.count; i++) {
        timeout.address = self->nodes.items[i].address;
        ticks += member_number(timeout, "dticks");
        if (is_whole && ticks < UINT32_MAX)
            id_map_set(reader->job, &self->ticks_left, timeout.address, (uint32_t)ticks + 1);
        if (!self->has_all_threads && wake_up.address &&
            (member_number(timeout, "fn") & ~(uint64_t)1) == wake_up.address)
            zephyr_add_thread(self, timeout.address - within_thread);
    }
}

static void read_scheduler(struct zephyr *self)
{
    struct kernel_reader *reader = self->reader;
    struct kernel_scheduler *scheduler = &self->state->scheduler;
    struct value ticks = reader_variable(reader, "curr_tick", "timeout.c");
    scheduler->low_priority_number_wins = true;
    scheduler->cores = (unsigned)value_count(self->cpus);
    scheduler->has_ticks = value_read(ticks, &scheduler->ticks);
    scheduler->tick_bits = 8 * (unsigned)MIN(value_length(ticks), 8);
    /* The build gives each option a symbol, whose address is its value. */
    struct trc_symbol rate;
    if (target_find_symbol(reader->target, "CONFIG_SYS_CLOCK_TICKS_PER_SEC", &rate))
        scheduler->tick_hz = rate.address;

    size_t busy_cores = 0;
    for (unsigned core = 0; core < scheduler->cores; core++) {
        struct value cpu = value_element(self->cpus, core);
        struct value current = value_pointee(value_member(cpu, "current"));
        if (!current.address || member_number(current, "base.thread_state") & THREAD_IS_DUMMY)
            continue;
        scheduler->started = true;
        /* A lock counts down from 0. The idle thread holds one while it suspends the system. */
        if (current.address != member_number(cpu, "idle_thread")) {
            busy_cores++;
            scheduler->suspended =
                MAX(scheduler->suspended, (uint8_t)-member_number(current, "base.sched_locked"));
        }
    }
    /* The idle thread sleeps with interrupts masked, and touches no list. */
    bool is_idle = !busy_cores && reader->has_exception && !reader->exception;
    scheduler->is_changing = !scheduler->started || (scheduler->cores > 1 && busy_cores) ||
                             (!is_idle && reader_may_be_in_critical_section(reader, !busy_cores));
}

static void read_heap(struct zephyr *self)
{
    struct kernel_heap *heap = &self->state->heap;
    struct value outer =
        value_member(reader_variable(self->reader, "_system_heap", "mempool.c"), "heap");
    struct value inner = value_pointee(value_member(outer, "heap"));
    uint64_t used = 0, most_used = 0;
    heap->size = member_number(outer, "init_bytes");
    heap->has_free = inner.address && value_read(value_member(inner, "free_bytes"), &heap->free);
    if (heap->has_free && value_read(value_member(inner, "allocated_bytes"), &used) &&
        value_read(value_member(inner, "max_allocated_bytes"), &most_used) &&
        most_used <= heap->free + used) {
        heap->has_least_free = true;
        heap->least_free = heap->free + used - most_used;
    }
}

static void read_zephyr(struct kernel_reader *reader)
{
    static const char *const of_thread[] = {"base.thread_state", "base.prio", "base.pended_on",
                                            NULL};
    struct value kernel = reader_variable(reader, "_kernel", "init.c,sched.c");
    struct value cpus = value_member(kernel, "cpus");
    struct value current = value_pointee(value_member(value_element(cpus, 0), "current"));
    if (!reader_requires(reader, current, "struct k_thread", of_thread) ||
        !reader_can_read(reader, kernel, "_kernel"))
        return;
    struct zephyr self = {
        .reader = reader, .state = reader->state, .cpus = cpus, .thread_type = current.type};
    read_scheduler(&self);
    read_heap(&self);
    zephyr_find_threads(&self, value_member(kernel, "threads"));
    read_timeouts(&self);
    zephyr_search_variables(&self);
    zephyr_describe_threads(&self);
    zephyr_find_owners(&self);
    free(self.wait_queues.items);
    free(self.nodes.items);
    id_map_free(&self.wait_queue_numbers);
    id_map_free(&self.ticks_left);
    id_map_free(&self.work_threads);
}

static const struct kernel_code own_code[] = {
    {"*", "z_*,arch_*,_isr_wrapper,__pendsv,arm_m_*,sys_clock_*"},
    {"sched.c,scheduler.c,sleep.c,mutex.c,sem.c,msg_q.c,queue.c,poll.c,work.c,idle.c,init.c,"
     "timeout.c,timer.c,events.c,condvar.c,kheap.c,mem_slab.c,pipe*.c,thread.c,fatal.c,kernel.h",
     "k_*,sys_*,idle,work_queue_main,bg_thread_main,pend*,*resched*,*ready_thread,update_cache,"
     "*halt*,move_thread*,queue_insert,add_*,remove_*,unpend*,adjust_owner_prio,wait_for"},
    {"*zephyr/kernel/*,*/include/zephyr/*,*/generated/*,*zephyr/arch/*,kswap.h,ksched.h,"
     "kernel_arch_func.h,asm_inline_gcc.h,cmsis_gcc*.h,spinlock.h,dlist.h",
     "*"},
    {0},
};

static const struct failure_hook failure_hooks[] = {
    {.function = "assert_post_action", .kind = FAILURE_ASSERTION},
    {.function = "z_fatal_error", .kind = FAILURE_FATAL_ERROR},
    {.function = "k_sys_fatal_error_handler", .kind = FAILURE_FATAL_ERROR, .is_secondary = true},
    {.function = "arch_system_halt", .kind = FAILURE_FATAL_ERROR, .is_secondary = true},
    {0},
};

static const struct fatal_reason fatal_reasons[] = {
    {0, "an exception of the processor", true, FAILURE_FAULT},
    {1, "an interrupt that has no handler", false, FAILURE_UNHANDLED_INTERRUPT},
    {2, "a stack overflow", false, FAILURE_STACK_OVERFLOW},
    {3, "a kernel oops", false, FAILURE_ASSERTION},
    {4, "a kernel panic", false, FAILURE_ASSERTION},
    /* Arm's own, which name the cause that the fault status registers gave. */
    {16, "a memory management fault", true, FAILURE_FAULT},
    {17, "a memory management fault on entry to an exception", true, FAILURE_FAULT},
    {18, "a memory management fault on return from an exception", true, FAILURE_FAULT},
    {19, "a data access that the MPU forbids", true, FAILURE_FAULT},
    {20, "running code that the MPU forbids", true, FAILURE_FAULT},
    {21, "a memory management fault in saving floating-point registers", true, FAILURE_FAULT},
    {22, "a bus fault", true, FAILURE_FAULT},
    {23, "a bus fault on entry to an exception", true, FAILURE_FAULT},
    {24, "a bus fault on return from an exception", true, FAILURE_FAULT},
    {25, "a precise bus fault on a data access", true, FAILURE_FAULT},
    {26, "an imprecise bus fault on a data access", true, FAILURE_FAULT},
    {27, "a bus fault in fetching an instruction", true, FAILURE_FAULT},
    {28, "a bus fault in saving floating-point registers", true, FAILURE_FAULT},
    {29, "a usage fault", true, FAILURE_FAULT},
    {30, "a division by zero", true, FAILURE_FAULT},
    {31, "an unaligned access", true, FAILURE_FAULT},
    {32, "a stack overflow", true, FAILURE_STACK_OVERFLOW},
    {33, "use of a coprocessor that is off", true, FAILURE_FAULT},
    {34, "a return from an exception with a bad EXC_RETURN", true, FAILURE_FAULT},
    {35, "a branch to an address without the Thumb bit", true, FAILURE_FAULT},
    {36, "an undefined instruction", true, FAILURE_FAULT},
    {0},
};

static const struct kernel_traits traits = {
    .name = "Zephyr",
    .own_code = own_code,
    .failure_hooks = failure_hooks,
    .fatal_reasons = fatal_reasons,
    .thread_start = "z_thread_entry",
    .mutexes_are_recursive = true,
    .how_to_paint_stacks = "CONFIG_INIT_STACKS",
};

static const char *const symbols[] = {"z_main_thread", "z_idle_threads", NULL};

const struct kernel zephyr_kernel = {&traits, symbols, read_zephyr};
