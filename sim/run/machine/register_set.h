/* A set of registers that is quick to compare with another. */
#pragma once

#include "sim/exec/wave.h"

enum {
    SCALAR_SET_WORDS = 3,
    LOW_SET_WORDS = SCALAR_SET_WORDS + 1, /* Up to v63. */
    REGISTER_SET_WORDS = SCALAR_SET_WORDS + MAX_VGPRS / 64
};

/* No register has this number. An instruction names it if it indexes registers, may give them back, or tries
 * to write a TTMP. */
enum { REG_ANY = 64 * SCALAR_SET_WORDS - 1 };

struct register_set {
    uint64_t words[REGISTER_SET_WORDS];
};

static inline unsigned register_set_word(unsigned reg)
{
    return register_is_vector(reg) ? SCALAR_SET_WORDS + (reg - REG_VGPR) % MAX_VGPRS / 64 : reg / 64;
}

static inline bool register_set_has(const struct register_set *set, unsigned reg)
{
    return set->words[register_set_word(reg)] >> reg % 64 & 1;
}

static inline void register_set_put(struct register_set *set, unsigned reg, bool is_member)
{
    uint64_t *word = &set->words[register_set_word(reg)];
    *word = (*word & ~(UINT64_C(1) << reg % 64)) | (uint64_t)is_member << reg % 64;
}

/* It looks at the first so many words, which is enough if either has no more. */
static inline bool register_sets_meet_in(const struct register_set *a, const struct register_set *b,
                                         unsigned words)
{
    uint64_t common = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < words; i++)
        common |= a->words[i] & b->words[i];
    return common;
}

static inline bool register_sets_meet(const struct register_set *a, const struct register_set *b)
{
    return register_sets_meet_in(a, b, REGISTER_SET_WORDS);
}

static inline void register_set_add(struct register_set *set, const struct register_set *other)
{
    for (unsigned i = 0; i < REGISTER_SET_WORDS; i++)
        set->words[i] |= other->words[i];
}

static inline void register_set_subtract(struct register_set *set, const struct register_set *other)
{
#pragma GCC unroll 8
    for (unsigned i = 0; i < REGISTER_SET_WORDS; i++)
        set->words[i] &= ~other->words[i];
}

/* Smaller still: registers whose numbers are 64 apart share a bit. */
struct register_digest {
    uint64_t scalar, vector;
};

/* `words` has a bit for each register number. */
static inline void register_digest_add(struct register_digest *digest, const uint64_t *words, unsigned count,
                                       unsigned first_vector_word)
{
    for (unsigned i = 0; i < count; i++)
        *(i < first_vector_word ? &digest->scalar : &digest->vector) |= words[i];
}

static inline bool register_digests_meet(struct register_digest a, struct register_digest b)
{
    return (a.scalar & b.scalar) | (a.vector & b.vector);
}
