#include "sim/run/observers/rehearsal.h"

#include "sim/run/memory/transfer.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MAX_LAP_INSTRUCTIONS = 20000, MAX_EXTENTS_POLLED = 2 /* Of the other loads in a polling loop. */ };

static size_t vector_bytes(const struct wave *wave)
{
    return (size_t)wave->vgpr_count * wave->lanes * sizeof wave->vector[0];
}

struct rehearsal rehearsal_new(struct gpu *gpu, const struct gpu_wave *original, uint64_t value)
{
    const struct wave *wave = &original->registers;
    struct rehearsal rehearsal = {gpu, original, .statement = original->statement, .value = value};
    struct descriptor descriptor = descriptor_default();
    wave_init(&rehearsal.wave, wave->lanes == MAX_LANES, &descriptor);
    memcpy(rehearsal.wave.scalar, wave->scalar, sizeof wave->scalar);
    rehearsal.wave.mode = wave->mode;
    rehearsal.wave.clock = wave->clock;
    if (wave->vgpr_count > 0) {
        wave_vgpr(&rehearsal.wave, wave->vgpr_count - 1);
        memcpy(rehearsal.wave.vector, wave->vector, vector_bytes(wave));
    }
    rehearsal.scratch = (struct flat_store){g_memdup2(original->scratch.bytes, original->scratch.size),
                                            original->scratch.size};
    return rehearsal;
}

void rehearsal_clear(struct rehearsal *rehearsal)
{
    wave_clear(&rehearsal->wave);
    g_free(rehearsal->scratch.bytes);
}

/* Performs the access's part in one space. False if no polling loop would make such an access. */
static bool rehearse_space(struct rehearsal *rehearsal, const struct operation *operation,
                           struct access *access, enum space space)
{
    struct access_footprint footprint;
    footprint_of(&footprint, access, space);
    if (footprint.count == 0)
        return true;
    uint64_t end = footprint_end(&footprint);
    if (space == SPACE_SCRATCH) {
        if (end > MAX_SCRATCH_PER_LANE)
            return false;
        flat_store_reach(&rehearsal->scratch, scratch_bytes(end, rehearsal->wave.lanes));
        transfer_scratch(operation, access, &footprint, &rehearsal->scratch, rehearsal->wave.lanes);
        return true;
    }
    uint64_t addresses =
        XXH3_64bits_withSeed(footprint.extents, footprint.count * sizeof footprint.extents[0], space);
    rehearsal->addresses += addresses;
    if (operation->access.returns && (rehearsal->polls == 0 || addresses == rehearsal->polled)) {
        rehearsal->polled = addresses;
        rehearsal->polled_address = footprint.extents[0].start;
        rehearsal->polls++;
        rehearsal->has_atomic_poll |= operation->access.kind == ACCESS_ATOMIC;
        for (unsigned word = 0; word < MAX_ACCESS_WORDS; word++)
            FOR_EACH_LANE(lane, access->lanes)
                access->data.word[word][lane] =
                    rehearsal->value >> (access->size == sizeof(uint64_t) ? word % 2 * 32 : 0);
        return true;
    }
    rehearsal->looks_elsewhere = true;
    if (operation->access.kind != ACCESS_LOAD || footprint.count > MAX_EXTENTS_POLLED ||
        !gpu_holds(rehearsal->gpu, space, &footprint))
        return false;
    if (space == SPACE_GLOBAL) {
        transfer_global(operation, access, &rehearsal->gpu->hierarchy, NULL, false);
    } else {
        flat_store_reach(&rehearsal->original->group->lds, end);
        transfer_lds(operation, access, &rehearsal->original->group->lds, false);
    }
    return true;
}

/* The statement that follows, or NO_STATEMENT if the wave has left any polling loop. */
static uint32_t rehearse_statement(struct rehearsal *rehearsal, uint32_t statement)
{
    const struct timed_instruction *decoded = code_at(rehearsal->original->code, statement);
    rehearsal->instructions++;
    rehearsal->invalidates |= decoded->caches.invalidates;
    rehearsal->looks_elsewhere |=
        decoded->kind == ISSUE_COUNTED || decoded_opcode(decoded)->stem == STEM_GETREG;
    if (decoded->kind == ISSUE_CACHE_CONTROL || decoded->kind == ISSUE_INERT)
        return statement + 1;
    if (decoded->kind == ISSUE_PLAIN || decoded->kind == ISSUE_COUNTED) {
        struct step step = execute(decoded->operation, &rehearsal->wave, statement);
        return step.outcome <= OUTCOME_TAKEN ? step.statement : NO_STATEMENT;
    }
    struct access access;
    if (decoded->kind != ISSUE_ACCESS || access_describe(decoded->operation, &rehearsal->wave, &access).lanes)
        return NO_STATEMENT;
    for (unsigned space = 0; space < SPACE_COUNT; space++)
        if (!rehearse_space(rehearsal, decoded->operation, &access, space))
            return NO_STATEMENT;
    if (decoded->operation->access.returns)
        access_complete(decoded->operation, &rehearsal->wave, access.lanes, &access.data);
    return statement + 1;
}

bool rehearsal_lap(struct rehearsal *rehearsal)
{
    unsigned polls = rehearsal->polls;
    rehearsal->addresses = rehearsal->invalidates = 0;
    rehearsal->looks_elsewhere = false;
    for (unsigned i = 0; i < MAX_LAP_INSTRUCTIONS && rehearsal->statement < rehearsal->original->end; i++) {
        rehearsal->statement = rehearse_statement(rehearsal, rehearsal->statement);
        if (rehearsal->polls > polls)
            return rehearsal->statement != NO_STATEMENT;
    }
    return false;
}

uint64_t rehearsal_hash(const struct rehearsal *rehearsal)
{
    const uint64_t parts[] = {rehearsal->statement,
                              XXH3_64bits(rehearsal->wave.scalar, sizeof rehearsal->wave.scalar),
                              XXH3_64bits(rehearsal->wave.vector, vector_bytes(&rehearsal->wave)),
                              XXH3_64bits(rehearsal->scratch.bytes, rehearsal->scratch.size)};
    return XXH3_64bits(parts, sizeof parts);
}
