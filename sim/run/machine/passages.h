/* A shortcut. A passage is arithmetic in a row, with no branch, no counter and no access. If none of its
 * registers concerns an observer, all its values are computed at once, and each instruction is then only
 * timed. */
#pragma once

#include "sim/run/machine/gpu.h"

struct passage {
    uint32_t length; /* In statements; 0 where none is worth having. */
    uint16_t work_count, vgpr_end;
    struct register_digest digest; /* Without SCC. */
    struct register_set registers;
    struct register_summary summary;
    struct lane_work works[];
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
    struct wave *registers = &wave->registers;
    uint64_t exec = wave_exec(registers);
    if (passage->length == 0 || passage->length >= MIN(room, wave->end - wave->statement) ||
        register_digests_meet(passage->digest, wave->heeded) || registers->unknown ||
        passage->vgpr_end > registers->vgpr_count ||
        (!register_watch_overwrite(&wave->watch, &passage->summary, exec) &&
         register_sets_meet(&passage->registers, &wave->watch.registers)))
        return 0;
    for (const struct lane_work *work = passage->works, *end = work + passage->work_count; work < end; work++)
        work->compute(work->plan, registers, exec);
    return passage->length;
}
