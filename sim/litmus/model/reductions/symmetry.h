/* Workgroups that start alike can change places, so states that differ only in that need be searched only
 * once. */
#pragma once

#include "sim/litmus/model/model.h"

/* Puts the alike workgroups of the current state, which is packed, in a standard order. Thread N is then the
 * one that was `origins[N]`. */
void model_sort_twins(struct model *model, uint32_t *origins);

/* The next thread that could take this one's place, or -1. */
static inline int model_next_twin(const struct model *model, unsigned thread)
{
    uint64_t later = (uint64_t)model->twins[thread] >> (thread + 1);
    return later ? (int)thread + 1 + __builtin_ctzll(later) : -1;
}

static inline bool model_leads_workgroup(const struct model *model, unsigned thread)
{
    return model->peers[thread] && (unsigned)__builtin_ctz(model->peers[thread]) == thread;
}

/* Exchanges the words of two alike workgroups, each given by a thread, in an array that has one for each
 * thread. */
void model_swap_workgroups(const struct model *model, unsigned first, unsigned second, uint32_t *words);
