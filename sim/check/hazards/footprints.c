#include "sim/check/hazards/footprints.h"

#include "sim/check/flow/graph.h"

/* More than nearly any kernel has. Two blocks that share a place only cost time. */
enum { KEPT_BLOCKS = 4096, CACHE_LINE = 64 };

struct kept_block {
    struct footprint footprint;
    uint32_t end;
};

static void start_cache(struct inspection *inspection)
{
    struct workspace *workspace = inspection->workspace;
    struct arena *arena = &workspace->effects_arena;
    size_t count = inspection->program->instruction_count;
    struct hazard_cache *cache = workspace->hazard_cache = ARENA_NEW(arena, struct hazard_cache, 1);
    char *room = arena_alloc(arena, count * sizeof(struct footprint) + CACHE_LINE);
    cache->footprints = (void *)(room + CACHE_LINE - (uintptr_t)room % CACHE_LINE);
    cache->profiles = ARENA_NEW(arena, const struct hazard_profile *, count);
    cache->blocks = ARENA_NEW(arena, struct kept_block, MIN(inspection->blocks->count, KEPT_BLOCKS));
    hazard_cache_index_rows(cache, inspection->program);
}

void hazard_cache_prepare(struct inspection *inspection)
{
    struct workspace *workspace = inspection->workspace;
    if (!workspace->hazard_cache)
        start_cache(inspection);
    const struct scalar_use ***uses = &workspace->hazard_cache->scalar_uses[inspection->rules.wave64];
    if (!*uses)
        *uses = ARENA_NEW(&workspace->effects_arena, const struct scalar_use *,
                          inspection->program->instruction_count);
}

const struct scalar_use *scalar_use_learn(struct inspection *inspection,
                                          const struct instruction *instruction)
{
    struct scalar_use sets = {0};
    FOR_EACH_USE(use, instruction, inspection->rules.wave64, OPERAND_READ | OPERAND_WRITTEN) {
        scalar_set set = use.first < REG_FLAT_SCRATCH ? scalars_from(use.first, use.count) : 0;
        sets.read |= use.operand->flags & OPERAND_READ ? set : 0;
        sets.written |= use.operand->flags & OPERAND_WRITTEN ? set : 0;
    }
    struct workspace *workspace = inspection->workspace;
    return workspace->hazard_cache->scalar_uses[inspection->rules.wave64][instruction->id] =
               arena_copy(&workspace->effects_arena, &sets, sizeof sets);
}

static void add_registers(struct footprint *footprint, unsigned first, unsigned end)
{
    if (first >= REG_AGPR) {
        footprint->agpr_end = MAX(footprint->agpr_end, end - REG_AGPR);
        footprint->agprs_from_top = MAX(footprint->agprs_from_top, REG_COUNT - first);
        return;
    }
    for (unsigned reg = first; reg < end; reg++)
        if (reg < 64 * SCALAR_WORDS)
            footprint->scalars[reg / 64] |= UINT64_C(1) << reg % 64;
        else if (reg < REG_VGPR)
            footprint->flags |= reg == REG_SCC ? FOOTPRINT_SCC : 0;
        else if (reg < REG_VGPR + 64 * VGPR_WORDS)
            footprint->vgprs[(reg - REG_VGPR) / 64] |= UINT64_C(1) << reg % 64;
        else
            footprint->flags |= FOOTPRINT_NEXT_BANK;
}

static uint32_t folded(uint64_t rows)
{
    return rows | rows >> 32;
}

const struct footprint *footprint_learn(struct inspection *inspection, uint32_t statement)
{
    const struct target *target = inspection->program->target;
    const struct instruction *instruction = instruction_at(inspection, statement);
    struct hazard_cache *cache = inspection->workspace->hazard_cache;
    struct footprint *footprint = &cache->footprints[instruction->id];
    uint64_t classes = classes_of(target, instruction);
    uint32_t parts = possible_parts_of(instruction);
    footprint->opens = folded(rows_naming_both(&cache->first, classes, parts));
    footprint->meets = folded(rows_naming_both(&cache->second, classes, parts));
    footprint->flags = FOOTPRINT_KNOWN | (classes_set_banks(target, classes) ? FOOTPRINT_SETS_BANKS : 0) |
                       (instruction->opcode->traits & OPCODE_INDEXED ? FOOTPRINT_INDEXES : 0) |
                       (classes & CLASS(READS_ON) ? FOOTPRINT_READS_ON : 0) |
                       (classes & CLASS(DEALLOC) ? FOOTPRINT_DEALLOCATES : 0);
    FOR_EACH_USE(use, instruction, true, OPERAND_READ | OPERAND_WRITTEN)
        add_registers(footprint, use.first, use.first + use.count);
    return footprint;
}

static inline void add_footprint(struct footprint *restrict all, const struct footprint *restrict one)
{
    for (unsigned word = 0; word < SCALAR_WORDS; word++)
        all->scalars[word] |= one->scalars[word];
    for (unsigned word = 0; word < VGPR_WORDS; word++)
        all->vgprs[word] |= one->vgprs[word];
    all->opens |= one->opens;
    all->meets |= one->meets;
    all->flags |= one->flags;
    if (one->agpr_end) {
        all->agpr_end = MAX(all->agpr_end, one->agpr_end);
        all->agprs_from_top = MAX(all->agprs_from_top, one->agprs_from_top);
    }
}

const struct footprint *block_footprint(struct inspection *inspection, uint32_t first, uint32_t end)
{
    const struct hazard_cache *cache = inspection->workspace->hazard_cache;
    struct kept_block *kept = &cache->blocks[block_of(inspection->blocks, first) % KEPT_BLOCKS];
    if (kept->end == end)
        return &kept->footprint;
    const struct statement *statements = inspection->program->statements;
    const struct footprint *known = cache->footprints;
    struct footprint all = {0};
    for (uint32_t i = first; i < end; i++) {
        const struct footprint *one = &known[statements[i].instruction->id];
        add_footprint(&all, one->flags ? one : footprint_learn(inspection, i));
    }
    *kept = (struct kept_block){all, end};
    return &kept->footprint;
}

struct footprint function_footprint(struct inspection *inspection)
{
    struct footprint all = {0};
    for (unsigned i = 0; i < inspection->routines->len; i++) {
        const struct routine *routine = inspection->routines->pdata[i];
        for (uint32_t k = 0; k < routine->nodes->len; k++) {
            const struct block *block = &inspection->blocks->all[routine_node(routine, k)->block];
            add_footprint(&all, block_footprint(inspection, block->first, block->end));
        }
    }
    return all;
}
