#include "sim/check/hazards/footprints.h"

/* More than nearly any kernel has. Two blocks that share a place only cost time. */
enum { KEPT_BLOCKS = 4096, CACHE_LINE = 64 };

struct kept_block {
    struct footprint footprint;
    uint32_t end;
};

void hazard_cache_prepare(struct inspection *inspection)
{
    struct workspace *workspace = inspection->workspace;
    struct arena *arena = &workspace->effects_arena;
    if (workspace->hazard_cache)
        return;
    size_t count = inspection->program->instruction_count;
    struct hazard_cache *cache = workspace->hazard_cache = ARENA_NEW(arena, struct hazard_cache, 1);
    char *room = arena_alloc(arena, count * sizeof(struct footprint) + CACHE_LINE);
    cache->footprints = (void *)(room + CACHE_LINE - (uintptr_t)room % CACHE_LINE);
    cache->profiles = ARENA_NEW(arena, const struct hazard_profile *, count);
    cache->blocks = ARENA_NEW(arena, struct kept_block, MIN(inspection->blocks->count, KEPT_BLOCKS));
    hazard_cache_index_rows(cache, inspection->program);
}

static void add_registers(struct footprint *footprint, unsigned first, unsigned end)
{
    if (first >= REG_AGPR) {
        footprint->agpr_end = MAX(footprint->agpr_end, end - REG_AGPR);
        footprint->agprs_from_top = MAX(footprint->agprs_from_top, REG_COUNT - first);
        return;
    }
    for (unsigned reg = first; reg < end; reg++)
        if (reg < REG_VGPR)
            footprint->scalars[reg / 64] |= UINT64_C(1) << reg % 64;
        else if (reg < REG_VGPR + 64 * VGPR_WORDS)
            footprint->vgprs[(reg - REG_VGPR) / 64] |= UINT64_C(1) << reg % 64;
        else
            footprint->flags |= FOOTPRINT_NEXT_BANK;
}

const struct footprint *footprint_learn(struct inspection *inspection, uint32_t statement)
{
    const struct instruction *instruction = instruction_at(inspection, statement);
    const struct hazard_profile *profile = hazard_profile_at(inspection, statement);
    struct footprint *footprint = &inspection->workspace->hazard_cache->footprints[instruction->id];
    footprint->flags = FOOTPRINT_KNOWN | (profile->opens ? FOOTPRINT_OPENS_WINDOW : 0) |
                       (profile->sets_banks ? FOOTPRINT_SETS_BANKS : 0) |
                       (instruction->opcode->traits & OPCODE_INDEXED ? FOOTPRINT_INDEXES : 0) |
                       (profile->classes & CLASS(READS_ON) ? FOOTPRINT_READS_ON : 0) |
                       (profile->classes & CLASS(DEALLOC) ? FOOTPRINT_DEALLOCATES : 0);
    FOR_EACH_USE(use, instruction, true, OPERAND_READ | OPERAND_WRITTEN)
        add_registers(footprint, use.first, use.first + use.count);
    return footprint;
}

const struct footprint *block_footprint(struct inspection *inspection, uint32_t first, uint32_t end)
{
    struct kept_block *kept =
        &inspection->workspace->hazard_cache->blocks[block_of(inspection->blocks, first) % KEPT_BLOCKS];
    if (kept->end == end)
        return &kept->footprint;
    struct footprint all = {0};
    for (uint32_t i = first; i < end; i++) {
        const struct footprint *one = footprint_at(inspection, i);
        for (unsigned word = 0; word < SCALAR_WORDS; word++)
            all.scalars[word] |= one->scalars[word];
        for (unsigned word = 0; word < VGPR_WORDS; word++)
            all.vgprs[word] |= one->vgprs[word];
        all.flags |= one->flags;
        all.agpr_end = MAX(all.agpr_end, one->agpr_end);
        all.agprs_from_top = MAX(all.agprs_from_top, one->agprs_from_top);
    }
    *kept = (struct kept_block){all, end};
    return &kept->footprint;
}
