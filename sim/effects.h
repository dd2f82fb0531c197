/* Which counters an instruction uses, in which order it completes, and what it holds until then.
 * Every engine takes these facts from here. */
#pragma once

#include "isa/program.h"
#include "isa/waits.h"

/* Operations that share a counter and, if the stream is ordered, leave it in the order they joined.
 * Streams on one counter overtake each other freely. */
enum stream {
    STREAM_LOAD,
    STREAM_SAMPLE,
    STREAM_BVH,
    STREAM_STORE,
    STREAM_LDS,
    STREAM_GDS,
    STREAM_SCALAR,
    STREAM_MESSAGE,
    STREAM_FLAT_VM, /* gfx9's flat instructions, which keep no order on either counter. */
    STREAM_FLAT_LGKM,
    STREAM_EXPORT_PIXEL,
    STREAM_EXPORT_POSITION,
    STREAM_EXPORT_PARAMETER,
    STREAM_LDS_DIRECT,
    STREAM_GDS_SOURCES,
    STREAM_REPLAY_VMEM,
    STREAM_REPLAY_SMEM,
    STREAM_ASYNC_LOAD,
    STREAM_ASYNC_STORE,
    STREAM_TENSOR,
    /* Streams that AMD's guide keeps apart and LLVM does not. An operation joins one as well as the stream
     * that LLVM would put it in, and with no weight. */
    STREAM_DISPUTED_REPLY,
    STREAM_DISPUTED_COLOUR,
    STREAM_DISPUTED_PRIMITIVE,
    STREAM_DISPUTED_DUAL_SOURCE,
    /* Interlocks that expert scheduling mode leaves to software. */
    STREAM_VALU,
    STREAM_VALU_TRANSCENDENTAL,
    STREAM_VALU_DOUBLE,
    STREAM_VALU_MATRIX,
    STREAM_SOURCES_DS,
    STREAM_SOURCES_FLAT,
    STREAM_SOURCES_BUFFER,
    STREAM_COUNT,
};

/* A set of streams is a uint64_t, with room for the bit of STREAM_COUNT, which stands for none. */
#define STREAM_BIT(stream) (UINT64_C(1) << (stream))
G_STATIC_ASSERT(STREAM_COUNT < 64);

static inline bool stream_is_disputed(enum stream stream)
{
    return stream >= STREAM_DISPUTED_REPLY && stream <= STREAM_DISPUTED_DUAL_SOURCE;
}

/* What an operation does to memory, for the rules about order. */
enum operation_kind {
    OPERATION_OTHER,
    OPERATION_LDS_READ,
    OPERATION_LDS_WRITE, /* Atomics too. */
    OPERATION_FLAT_READ,
    OPERATION_FLAT_WRITE,
    OPERATION_GLOBAL_READ,
    OPERATION_GLOBAL_WRITE,
    OPERATION_SCRATCH_WRITE,
    OPERATION_COPY_TO_LDS,
    OPERATION_COPY_FROM_LDS,
    OPERATION_WRITE_BACK,
    OPERATION_INVALIDATE,
};

/* The low bits of a tag are an enum operation_kind. An analysis may use the rest to tell operations apart. */
enum { TAG_OPERATION_BITS = 4, TAG_OPERATION_MASK = (1 << TAG_OPERATION_BITS) - 1 };

#define OPERATION_BIT(name) (1U << OPERATION_##name)

static inline enum operation_kind tag_operation(unsigned tag)
{
    return (enum operation_kind)(tag & TAG_OPERATION_MASK);
}

/* The counter rules as they apply to one function. */
struct counter_rules {
    const struct program *program;
    const struct target *target;
    bool wave64;
    bool flat_is_global;    /* TG_SPLIT */
    bool replays_one_group; /* MODE.REPLAY_MODE is sure to be 0, so XCNT is waited for after each run of
                               accesses. */
    bool vmem_in_order;     /* Loads, samples and BVH operations are one stream. */
    struct {
        uint8_t counter; /* enum counter */
        uint8_t limit;   /* Issue stalls while the counter is at this. */
        bool ordered;
    } streams[STREAM_COUNT];
};

void counter_rules_init(struct counter_rules *rules, const struct program *program,
                        const struct function *function);

/* What an operation keeps for itself until its counter drops. */
enum hold {
    HOLD_NOTHING,
    HOLD_RESULTS, /* Others may neither read nor write them. */
    HOLD_SOURCES, /* Others may not write them. */
};

struct counter_event {
    uint8_t stream; /* enum stream */
    uint8_t hold;   /* enum hold */
    uint8_t weight; /* What the hardware adds to the counter. */
};

enum { MAX_COUNTER_EVENTS = 4 };

enum effect_flag {
    EFFECT_SYS_STORE = 1 << 0,    /* Stays in order only if the counters are zero. */
    EFFECT_ENDS_REPLAY = 1 << 1,  /* Waits by itself until nothing can be replayed. */
    EFFECT_SETS_MODE = 1 << 2,    /* May change the VGPR banks, indexing or the scheduling mode. */
    EFFECT_BARRIER_WAIT = 1 << 3, /* Completes the SCC write of a signal to the same barrier. */
    EFFECT_ONLY_HINTS = 1 << 4,   /* No result depends on its operands. */
};

struct effects {
    struct wait wait; /* Performed first. */
    uint16_t waited;  /* A bit for each counter in `wait`. */
    uint16_t tag;
    uint8_t flags;       /* enum effect_flag */
    uint8_t event_count; /* The first event is the one that marks completion. */
    struct counter_event events[MAX_COUNTER_EVENTS];
    /* The stream that the instruction joins as well in expert scheduling mode; of no weight if none. */
    struct counter_event expert_event;
};

/* Those that are not fields of s_wait_alu, a bit each. */
enum { MEMORY_COUNTERS = (1 << COUNTER_VA_VDST) - 1 };

/* The counters that a SCOPE_SYS store needs at zero, a bit each. */
enum {
    SYS_STORE_COUNTERS =
        1 << COUNTER_LOAD | 1 << COUNTER_STORE | 1 << COUNTER_KM | 1 << COUNTER_SAMPLE | 1 << COUNTER_BVH,
};

bool deallocates_vgprs(const struct target *target, const struct instruction *instruction);

/* Worth keeping in a table by instruction id. */
struct effects effects_of(const struct counter_rules *rules, const struct instruction *instruction);
