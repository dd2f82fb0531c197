/* Where one word of a load's result has got to, lane by lane. It may be computed with, compared, and selected
 * or masked away. It is used once it reaches memory, an address, a branch, EXEC or another lane. */
#pragma once

#include "sim/exec/operation.h"
#include "sim/run/machine/code.h"

/* A value that spreads to more registers counts as used. */
enum { MAX_HOLDERS = 16 };

struct value_trail {
    struct register_digest digest; /* Of the holders. */
    uint32_t tick, word;           /* For the caller. */
    bool is_scalar;                /* Then it is in all lanes or in none. */
    bool may_be_compared;          /* What a comparison makes of it is not followed. */
    uint64_t unused;               /* The lanes that were loaded and have not been used so far. */
    unsigned steps, holder_count;
    /* Of a vector's value, a scalar register holds a bit of a lane mask for each lane. Words of scratch are
     * numbered from REG_COUNT. */
    struct value_holder {
        unsigned reg;
        uint64_t lanes;
    } holders[MAX_HOLDERS];
};

bool load_can_be_followed(const struct instruction *instruction);

/* Whether a load that is only compared, and then followed by this atomic, is a peek. The atomic looks at the
 * word again, so an old value costs no more than a needless one. */
static inline bool atomic_may_follow_peek(enum stem operation)
{
    return operation == STEM_MIN || operation == STEM_MAX || operation == STEM_OR || operation == STEM_AND ||
           operation == STEM_COMPARE_SWAP;
}

struct value_trail trail_new(unsigned reg, uint64_t lanes);
/* The wave is about to execute the instruction. Returns whether any of the value is still held and unused.
 * `all` has the wave's trails, this one too. It follows through scratch memory, where code that is not
 * optimised keeps every variable. */
bool trail_follow_operation(struct value_trail *trail, const struct operation *operation, struct wave *wave,
                            const GArray *all);
