/* A shortcut. A passage is arithmetic in a row, with no branch, no counter and no access. If none of its
 * registers concerns an observer, all its values are computed at once, and each instruction is then only
 * timed. */
#pragma once

#include "sim/run/machine/gpu.h"

struct passage {
    uint32_t length; /* In statements; 0 where none is worth having. */
    uint32_t operation_count;
    struct register_digest digest;
    struct register_set registers;
    struct register_summary summary;
    const struct operation *operations[];
};

/* The one that starts at the statement. */
const struct passage *passage_find(struct code *code, uint32_t statement);

/* Computes the passage at the wave's statement, if it has fewer than `room` statements. Returns how many, or
 * 0 if the wave has to take them one by one. */
static ALWAYS_INLINE unsigned passage_compute(const struct gpu *gpu, struct gpu_wave *wave, uint64_t room)
{
    if (gpu->takes_long_way || gpu->listeners[HOOK_INDEX(issued)][0])
        return 0;
    const struct passage *passage = wave->code->passages[wave->statement];
    passage = passage ? passage : passage_find(wave->code, wave->statement);
    if (passage->length == 0 || passage->length >= MIN(room, wave->end - wave->statement) ||
        register_digests_meet(passage->digest, wave->heeded) || wave->registers.unknown ||
        (!register_watch_overwrite(&wave->watch, &passage->summary, wave_exec(&wave->registers)) &&
         register_sets_meet(&passage->registers, &wave->watch.registers)))
        return 0;
    execute_computations(passage->operations, passage->operation_count, &wave->registers);
    return passage->length;
}
