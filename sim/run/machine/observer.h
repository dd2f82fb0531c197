/* How detection, tracing and reports watch the machine. An observer fills in the hooks that it wants, and the
 * machine calls them in the order in which the observers were attached. */
#pragma once

#include "sim/run/machine/code.h"
#include "sim/run/machine/counters.h"
#include "sim/run/memory/lane_pattern.h"
#include "traces/timeline/trace.h"

struct gpu_wave;
struct workgroup;
struct observer;

enum { MAX_OBSERVERS = 16 };

/* One access's part in one address space. Scalar loads of constants are not announced. */
struct access_event {
    struct gpu_wave *wave;
    uint32_t statement, tick;
    const struct operation *operation;
    enum space space;
    unsigned size; /* Of each lane's piece. */
    const struct access_footprint *footprint;
    const struct access *access; /* NULL for a load that the pattern says all about; see lane_pattern_load. */
    const struct lane_pattern
        *pattern;  /* One that lasts as long as the code, or NULL. Never NULL if `access` is. */
    uint64_t base; /* What its offsets are from. */
    /* It is part of a copy, or an arrival at a barrier cell. Only `instruction` and `access` of its operation
     * are set. */
    bool is_copy;
    bool changed;        /* Once performed: whether memory is other than before, */
    uint32_t first_word; /* and if there is no `access`, what lane 0 has read. */
};

enum fault_kind {
    FAULT_OUT_OF_BOUNDS, /* The lane's access is dropped. */
    FAULT_SIGNALS_TWICE, /* Before the barrier has opened, or the wave has waited. */
    FAULT_MISSES_PHASE,  /* It waits after its barrier has opened twice. */
    FAULT_BAD_ACCESS,    /* As `access` says. Every later kind stops the machine. */
    FAULT_UNKNOWN_VALUE,
    FAULT_TRAP,
    FAULT_LOST,
    FAULT_UNSUPPORTED,
    FAULT_NO_CLUSTER,
    FAULT_TOO_MUCH_SCRATCH,
};

struct wave_fault {
    enum fault_kind kind;
    const char *what; /* What is unknown, such as "the address", */
    uint32_t origin;  /* and the statement that is to blame. */
    enum space space;
    unsigned lane, size;
    uint64_t address;
    const struct access *access;
};

/* Unless it says otherwise, a hook concerns the wave's `statement`, at its `cycle`. */
struct observer_hooks {
    /* Its waves have their first registers. */
    void (*workgroup_started)(struct observer *self, struct workgroup *group);
    void (*workgroup_removed)(struct observer *self, struct workgroup *group);
    void (*wave_ended)(struct observer *self, struct gpu_wave *wave);

    /* It has come to a wait, which will hold it for `cycles`. `gate`, which ends that, may be NULL. */
    void (*waiting)(struct observer *self, struct gpu_wave *wave, uint64_t cycles, unsigned reason,
                    const struct counted *gate);
    void (*stalled)(struct observer *self, struct gpu_wave *wave, unsigned reason, uint64_t until);
    /* Its operations on the counter are complete, up to that tick. */
    void (*waited)(struct observer *self, struct gpu_wave *wave, enum counter counter, uint32_t tick);
    /* It is about to issue a statement that `may_spin`. The observer may put it to sleep instead. */
    void (*polling)(struct observer *self, struct gpu_wave *wave);
    /* Before the instruction takes effect, and after. `next` is NO_STATEMENT if the wave goes no further. */
    void (*issuing)(struct observer *self, struct gpu_wave *wave, const struct timed_instruction *decoded);
    void (*issued)(struct observer *self, struct gpu_wave *wave, uint64_t until, uint32_t next);
    /* After `issuing`, if the instruction does more than overwrite a register of the wave's `watch`. */
    void (*using_watched)(struct observer *self, struct gpu_wave *wave,
                          const struct timed_instruction *decoded);
    /* The stages and counts of an operation, for a wave that `has_stages`. */
    void (*staged)(struct observer *self, struct gpu_wave *wave, const struct trace_operation *operation);

    void (*access_issued)(struct observer *self, const struct access_event *event);
    void (*write_issued)(struct observer *self, const struct access_event *event); /* A store or an atomic. */
    /* The wave may be at another statement by now. A load's registers may not have been written yet. */
    void (*access_performed)(struct observer *self, const struct access_event *event);
    void (*invalidated)(struct observer *self, struct gpu_wave *wave, const struct cache_effect *effect);

    /* The signal has yet to be counted. */
    void (*barrier_signalled)(struct observer *self, struct gpu_wave *wave);
    void (*barrier_opened)(struct observer *self, struct workgroup *group);
    void (*barrier_passed)(struct observer *self, struct gpu_wave *wave);

    /* The same for a named barrier, or for CLUSTER_BARRIER, which opens in each workgroup of the cluster. */
    void (*named_signalled)(struct observer *self, struct gpu_wave *wave, unsigned number);
    void (*named_opened)(struct observer *self, struct workgroup *group, unsigned number);
    void (*named_passed)(struct observer *self, struct gpu_wave *wave, unsigned number);

    void (*faulted)(struct observer *self, struct gpu_wave *wave, const struct wave_fault *fault);
    /* The run is over: whatever was held back is to be reported. Workgroups may still be resident. */
    void (*concluded)(struct observer *self);
    /* Frees what the observer holds, but not itself. Every workgroup has been removed. */
    void (*cleared)(struct observer *self);
};

/* The first member of each observer's state. */
struct observer {
    struct observer_hooks hooks;
    struct gpu *gpu;
    unsigned slot;          /* Its place in the `notes` of each wave and workgroup. */
    size_t wave_note_bytes; /* If it is set, each wave's note points to so many, zeroed. */
};

#define HOOK_INDEX(hook) (offsetof(struct observer_hooks, hook) / sizeof(void (*)(void)))

enum { HOOK_COUNT = sizeof(struct observer_hooks) / sizeof(void (*)(void)) };

#define NOTIFY(gpu, hook, ...)                                                             \
    for (struct observer *const *each = (gpu)->listeners[HOOK_INDEX(hook)]; *each; each++) \
    (*each)->hooks.hook(*each, ##__VA_ARGS__)
