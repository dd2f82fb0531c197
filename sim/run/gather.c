#include "sim/run/gather.h"

#include "sim/run/inquiry.h"

enum { QUAD = 4, LANE_GROUP = 32 };

/* What holds for every four neighbouring lanes. */
enum quads { QUADS_ANY, QUADS_SHARE_AN_ADDRESS, QUADS_ARE_CONSECUTIVE };

struct gather {
    struct lds_word_load load;
    enum quads quads;
    unsigned passes; /* 0 until a pattern has been learnt. */
    uint32_t misalignment;
    /* These are relative to lane 0's address register. */
    unsigned extent_count;
    struct extent extents[MAX_QUIET_EXTENTS];
    int32_t offsets[MAX_LANES];
};

struct gather *gather_new(const struct operation *operation, struct arena *arena)
{
    struct gather gather = {0};
    return access_is_lds_word_load(operation, &gather.load) ? arena_copy(arena, &gather, sizeof gather)
                                                            : NULL;
}

static bool quads_have_stride(const struct gather *gather, unsigned lanes, int32_t stride)
{
    for (unsigned lane = 0; lane < lanes; lane++)
        if (gather->offsets[lane] != gather->offsets[lane / QUAD * QUAD] + (int32_t)(lane % QUAD) * stride)
            return false;
    return true;
}

void gather_learn(struct gather *gather, struct wave *wave, const struct footprint *footprint,
                  unsigned passes)
{
    const uint32_t *addresses = wave_register(wave, gather->load.address);
    uint32_t highest = 0;
    for (unsigned lane = 0; footprint->count <= MAX_QUIET_EXTENTS && lane < wave->lanes; lane++)
        highest = MAX(highest, addresses[lane]);
    /* An address that relies on wrapping round is left to the ordinary way. */
    if (footprint->count > MAX_QUIET_EXTENTS || highest >= MAX_WORKGROUP_LDS)
        return;
    for (unsigned lane = 0; lane < wave->lanes; lane++)
        gather->offsets[lane] = (int32_t)(addresses[lane] - addresses[0]);
    gather->quads = quads_have_stride(gather, wave->lanes, 0)   ? QUADS_SHARE_AN_ADDRESS
                    : quads_have_stride(gather, wave->lanes, 4) ? QUADS_ARE_CONSECUTIVE
                                                                : QUADS_ANY;
    gather->passes = passes;
    gather->misalignment = addresses[0] % 4;
    gather->extent_count = footprint->count;
    for (unsigned i = 0; i < footprint->count; i++)
        gather->extents[i] = (struct extent){footprint->extents[i].start - addresses[0],
                                             footprint->extents[i].end - addresses[0]};
}

static bool has_pattern(const struct gather *gather, const uint32_t *addresses, unsigned lanes)
{
    uint32_t base = addresses[0], difference = base % 4 ^ gather->misalignment;
    for (const int32_t *offsets = gather->offsets; offsets < gather->offsets + lanes;
         offsets += LANE_GROUP, addresses += LANE_GROUP)
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < LANE_GROUP; lane++)
            difference |= (addresses[lane] - base) ^ (uint32_t)offsets[lane];
    return difference == 0;
}

static inline void load_group(uint32_t *restrict result, const uint8_t *restrict bytes,
                              const int32_t *restrict offsets, enum quads quads)
{
    typedef uint32_t quad __attribute__((vector_size(QUAD * sizeof(uint32_t))));
    if (quads == QUADS_ARE_CONSECUTIVE) {
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < LANE_GROUP; lane += QUAD)
            memcpy(result + lane, bytes + offsets[lane], sizeof(quad));
    } else if (quads == QUADS_SHARE_AN_ADDRESS) {
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < LANE_GROUP; lane += QUAD) {
            uint32_t word;
            memcpy(&word, bytes + offsets[lane], sizeof word);
            memcpy(result + lane, &(quad){word, word, word, word}, sizeof(quad));
        }
    } else {
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < LANE_GROUP; lane++)
            memcpy(result + lane, bytes + offsets[lane], sizeof *result);
    }
}

bool gather_issue(struct gpu *gpu, struct resident *resident, const struct gather *gather,
                  struct completion *completion)
{
    const struct lds_word_load *load = &gather->load;
    struct workgroup *group = resident->group;
    struct wave *wave = &resident->wave;
    if (!gather->passes || wave_exec(wave) != wave_all_lanes(wave) || wave->unknown ||
        group->unknown_lds.origins ||
        MAX(load->address + 1, load->result + load->word_count) > REG_VGPR + wave->vgpr_count)
        return false;
    const uint32_t *addresses = wave_register(wave, load->address);
    uint64_t base = addresses[0], limit = MIN(gpu->lds_limit, group->lds.size);
    struct footprint footprint;
    footprint.count = gather->extent_count;
    for (unsigned i = 0; i < footprint.count; i++) {
        footprint.extents[i] =
            (struct extent){gather->extents[i].start + base, gather->extents[i].end + base};
        if (footprint.extents[i].start >= limit || footprint.extents[i].end > limit)
            return false;
    }
    if (!has_pattern(gather, addresses, wave->lanes) ||
        !detector_quiet_load(&resident->order, group->quiet, resident->statement, &footprint, load->size))
        return false;

    inquiry_note_load(gpu->inquiry, resident, SPACE_LDS, footprint.extents[0].start);
    lds_book(gpu, resident, ACCESS_LOAD, load->word_count, gather->passes, completion);
    uint32_t *result = wave_register(wave, load->result);
    for (unsigned word = 0; word < load->word_count; word++)
        for (unsigned first = 0; first < wave->lanes; first += LANE_GROUP, result += LANE_GROUP)
            load_group(result, group->lds.bytes + base + load->offsets[word], gather->offsets + first,
                       gather->quads);
    return true;
}
