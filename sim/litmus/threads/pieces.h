/* Finds where the pieces of an access or a copy belong, and makes requests of them. The caller holds the
 * lock. */
#pragma once

#include "sim/litmus/threads/automaton.h"

/* Makes the event one after which the thread cannot go on. Returns false. */
G_GNUC_PRINTF(4, 5)
bool event_stop(struct automaton *automaton, struct thread_event *event, enum event_kind kind,
                const char *format, ...);

/* Its functions return false with the reason in the event. */
struct piece_placer {
    struct automaton *automaton;
    struct thread_event *event;
    unsigned size;                  /* Of what one lane accesses. */
    const struct region *region;    /* The latest that held an address. */
    const struct shared_line *line; /* The latest that was looked up, at `line_place`. */
    uint64_t line_place;
};

static inline struct piece_placer placer_for(struct automaton *automaton, struct thread_event *event,
                                             unsigned size)
{
    return (struct piece_placer){automaton, event, size, .line_place = UINT64_MAX};
}

bool placer_check_bounds(struct piece_placer *placer, enum space space, uint64_t address, bool is_atomic);
/* `start` is the address of the access that it is a piece of. */
bool placer_find_home(struct piece_placer *placer, struct piece *piece, uint64_t start);

/* Pieces with the same key share a request: they have one location, or are data in one space. */
static inline unsigned piece_key(const struct automaton *automaton, const struct piece *piece)
{
    return piece->home < automaton->surroundings->test->location_count
               ? piece->home
               : LITMUS_MAX_LOCATIONS + place_space(piece->place);
}

/* NULL in a litmus file. */
const struct byte_set *pieces_bytes(struct automaton *automaton, const struct piece *pieces, unsigned count);
const struct transfer *transfer_intern(struct automaton *automaton, const struct transfer *head,
                                       const struct piece *pieces, unsigned count);
/* For pieces with one key. It works out the `bytes` and `homes` that `head` lacks. */
struct request request_for(struct automaton *automaton, struct transfer *head, const struct piece *pieces,
                           unsigned count);
