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
    STREAM_EXPORT_PRIMITIVE,
    STREAM_EXPORT_DUAL_SOURCE,
    STREAM_LDS_DIRECT,
    STREAM_GDS_SOURCES,
    STREAM_REPLAY_VMEM,
    STREAM_REPLAY_SMEM,
    STREAM_ASYNC_LOAD,
    STREAM_ASYNC_STORE,
    STREAM_TENSOR,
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

/* The counter rules as they apply to one function. */
struct counter_rules {
    const struct target *target;
    bool wave64;
    bool flat_is_global; /* TG_SPLIT */
    bool vmem_in_order;  /* Loads, samples and BVH operations are one stream. */
    struct {
        uint8_t counter; /* enum counter */
        uint8_t limit;   /* Issue stalls while the counter is at this. */
        bool ordered;
    } streams[STREAM_COUNT];
};

void counter_rules_init(struct counter_rules *rules, const struct target *target,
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

struct effects {
    struct wait wait; /* Performed first. */
    uint16_t waited;  /* A bit for each counter in `wait`. */
    uint8_t event_count;
    struct counter_event events[MAX_COUNTER_EVENTS];
    /* The stream that the instruction joins as well in expert scheduling mode; HOLD_NOTHING if none. */
    struct counter_event expert_event;
};

/* Worth keeping in a table by instruction id. */
struct effects effects_of(const struct counter_rules *rules, const struct instruction *instruction);
