/* What GFX12 instructions do to a wave. Timing, counters, barriers and memory itself are the engine's.
 *
 * For each statement an engine fetches its operation, and then:
 *   - if `accesses_memory`, calls access_describe, performs the access, and hands loaded data to
 *     access_complete whenever it likes (sim/exec/access.h);
 *   - otherwise calls execute. Waits, barriers, cache control and hints do nothing there; the SCC of
 *     s_barrier_signal_isfirst is the engine's to set. */
#pragma once

#include "sim/exec/access.h"

/* Decodes each instruction of a program once, when first asked. One thread at a time may use it. */
struct decoder {
    const struct program *program;
    bool wave64;
    const struct operation **by_id;
    struct arena arena;
};

void decoder_init(struct decoder *decoder, const struct program *program, bool wave64);
void decoder_clear(struct decoder *decoder);
const struct operation *decoder_prepare(struct decoder *decoder, const struct instruction *instruction);

/* Covers both halves of a VOPD pair. It lives as long as the decoder. */
static inline const struct operation *decoder_operation(struct decoder *decoder, uint32_t statement)
{
    const struct instruction *instruction = decoder->program->statements[statement].instruction;
    const struct operation *operation = decoder->by_id[instruction->id];
    return operation ? operation : decoder_prepare(decoder, instruction);
}

/* Code addresses, as s_getpc_b64 and calls yield them, count from the program's `load_address`: an engine
 * maps its segments from there too. */
struct step execute(const struct operation *operation, struct wave *wave, uint32_t statement);

/* The next statement always follows it. */
bool operation_does_nothing(const struct operation *operation);

/* All that `execute` does for plain arithmetic, if the wave holds no unknown value and has grown to the
 * operation's VGPRs. `compute` is NULL for any other operation. */
struct lane_work {
    void (*compute)(const void *plan, struct wave *wave, uint64_t exec);
    const void *plan;
};
struct lane_work operation_lane_work(const struct operation *operation);
unsigned operation_vgpr_end(const struct operation *operation);
