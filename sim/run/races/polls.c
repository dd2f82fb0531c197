#include "sim/run/races/polls.h"

#include "sim/run/memory/transfer.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    LAPS_WANTED = 12,
    PEELED_LAPS = 2,
    MAX_LAP_INSTRUCTIONS = 20000,
    MAX_TRIALS_PER_STATEMENT = 64,
    MAX_WORK = 30000000,
    MAX_EXTENTS_POLLED = 2, /* Of the other loads in a polling loop. */
};

struct trials {
    unsigned count;
    uint32_t written, present; /* The values of the latest. */
};

/* A copy of a wave, which writes nothing but its own registers and scratch. */
struct rehearsal {
    uint64_t *work;
    struct gpu *gpu;
    const struct gpu_wave *original;
    struct wave wave;
    struct flat_store scratch;
    uint32_t statement;
    uint32_t value;     /* What the load in question reads. */
    uint64_t addresses; /* A hash of those that this lap has read. */
    /* Compilers peel and unroll loops, so any load of the same bytes as the first counts as the same poll. */
    uint64_t polled;
    unsigned polls;
};

enum ending {
    LEAVES,   /* It goes on to other work. */
    RETRIES,  /* It reads the same addresses lap after lap. */
    IS_STUCK, /* And nothing else changes either. */
};

void polls_clear(struct polls *polls)
{
    g_clear_pointer(&polls->trials, g_hash_table_unref);
}

static size_t vector_bytes(const struct wave *wave)
{
    return (size_t)wave->vgpr_count * wave->lanes * sizeof wave->vector[0];
}

static struct rehearsal rehearsal_new(struct polls *polls, struct gpu *gpu, const struct gpu_wave *original,
                                      uint32_t value)
{
    const struct wave *wave = &original->registers;
    struct rehearsal rehearsal = {&polls->work, gpu, original, .statement = original->statement,
                                  .value = value};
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

static void rehearsal_clear(struct rehearsal *rehearsal)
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
        transfer_scratch(operation, access, &rehearsal->scratch, rehearsal->wave.lanes);
        return true;
    }
    uint64_t addresses =
        XXH3_64bits_withSeed(footprint.extents, footprint.count * sizeof footprint.extents[0], space);
    rehearsal->addresses += addresses;
    if (operation->access.returns && (rehearsal->polls == 0 || addresses == rehearsal->polled)) {
        rehearsal->polled = addresses;
        rehearsal->polls++;
        for (unsigned word = 0; word < MAX_ACCESS_WORDS; word++)
            FOR_EACH_LANE(lane, access->lanes)
                access->data.word[word][lane] =
                    word == 0 || access->size != sizeof(uint64_t) ? rehearsal->value : 0;
        return true;
    }
    if (operation->access.kind != ACCESS_LOAD || footprint.count > MAX_EXTENTS_POLLED)
        return false;
    if (space == SPACE_GLOBAL) {
        transfer_global(operation, access, &rehearsal->gpu->hierarchy, NULL, false);
    } else if (end <= MAX_WORKGROUP_LDS) {
        flat_store_reach(&rehearsal->original->group->lds, end);
        transfer_lds(operation, access, &rehearsal->original->group->lds, false);
    }
    return space == SPACE_GLOBAL || end <= MAX_WORKGROUP_LDS;
}

/* The statement that follows, or NO_STATEMENT if the wave has left any polling loop. */
static uint32_t rehearse_statement(struct rehearsal *rehearsal, uint32_t statement)
{
    const struct timed_instruction *decoded = code_at(rehearsal->original->code, statement);
    *rehearsal->work += decoded->work;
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

/* Runs on to just after the next poll. */
static bool polls_again(struct rehearsal *rehearsal)
{
    unsigned polls = rehearsal->polls;
    rehearsal->addresses = 0;
    for (unsigned i = 0; i < MAX_LAP_INSTRUCTIONS && rehearsal->statement < rehearsal->original->end; i++) {
        rehearsal->statement = rehearse_statement(rehearsal, rehearsal->statement);
        if (rehearsal->polls > polls)
            return rehearsal->statement != NO_STATEMENT;
    }
    return false;
}

static uint64_t hash_state(const struct rehearsal *rehearsal)
{
    uint64_t hash =
        XXH3_64bits_withSeed(rehearsal->wave.scalar, sizeof rehearsal->wave.scalar, rehearsal->statement);
    hash = XXH3_64bits_withSeed(rehearsal->wave.vector, vector_bytes(&rehearsal->wave), hash);
    return XXH3_64bits_withSeed(rehearsal->scratch.bytes, rehearsal->scratch.size, hash);
}

static enum ending rehearse(struct polls *polls, struct gpu *gpu, const struct gpu_wave *wave, uint32_t value)
{
    struct rehearsal rehearsal = rehearsal_new(polls, gpu, wave, value);
    enum ending ending = RETRIES;
    uint64_t addresses = 0, state = 0;
    for (unsigned lap = 0; lap < LAPS_WANTED && ending == RETRIES; lap++) {
        if (!polls_again(&rehearsal) || (lap > PEELED_LAPS && rehearsal.addresses != addresses))
            ending = LEAVES;
        uint64_t previous = state;
        addresses = rehearsal.addresses;
        state = hash_state(&rehearsal);
        if (ending == RETRIES && state == previous)
            ending = IS_STUCK;
    }
    rehearsal_clear(&rehearsal);
    return ending;
}

static uint32_t value_present(struct gpu *gpu, const struct access_event *read)
{
    uint32_t value = 0;
    uint64_t address = read->footprint->extents[0].start;
    const struct flat_store *lds = &read->wave->group->lds;
    if (read->space == SPACE_GLOBAL)
        memory_read(gpu->hierarchy.memory, address, &value, sizeof value);
    else if (address < lds->size)
        memcpy(&value, lds->bytes + address, MIN(sizeof value, lds->size - address));
    return value;
}

/* A poll may fail many times before the read that shows what it waits for, but only new values can tell. */
static bool is_worth_trying(struct polls *polls, uint32_t statement, uint32_t written, uint32_t present)
{
    if (!polls->trials)
        polls->trials = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct trials *trials = g_hash_table_lookup(polls->trials, GUINT_TO_POINTER(statement));
    if (!trials) {
        trials = g_new0(struct trials, 1);
        g_hash_table_insert(polls->trials, GUINT_TO_POINTER(statement), trials);
    } else if (trials->count == MAX_TRIALS_PER_STATEMENT ||
               (trials->written == written && trials->present == present)) {
        return false;
    }
    *trials = (struct trials){trials->count + 1, written, present};
    return polls->work < MAX_WORK;
}

bool polls_examine(struct polls *polls, struct gpu *gpu, const struct access_event *read, uint32_t written)
{
    const struct gpu_wave *wave = read->wave;
    uint32_t present = value_present(gpu, read);
    if (!is_worth_trying(polls, wave->statement, written, present))
        return false;
    const uint32_t values[] = {0, written, present, written - 1, present + 1, INT32_MAX};
    unsigned endings = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        endings |= 1 << rehearse(polls, gpu, wave, values[i]);
    return endings != 1 << LEAVES && endings != 1 << RETRIES;
}
