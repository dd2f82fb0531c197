#include "sim/check/footprints.h"

#include "sim/check/hazards/profiles.h"

/* More than nearly any kernel has. Two blocks that share a place only cost time. */
enum { KEPT_BLOCKS = 4096 };

struct kept_block {
    struct footprint footprint;
    uint32_t end;
};

void footprints_prepare(struct inspection *inspection)
{
    struct workspace *workspace = inspection->workspace;
    struct footprint_cache **cache = &workspace->footprints[inspection->rules.wave64];
    if (!workspace->hazard_cache)
        workspace->hazard_cache = hazard_cache_new(&workspace->arena, inspection->program);
    if (!*cache) {
        *cache = ARENA_NEW(&workspace->arena, struct footprint_cache, 1);
        (*cache)->by_id =
            ARENA_NEW(&workspace->arena, struct footprint, inspection->program->instruction_count);
        (*cache)->blocks =
            ARENA_NEW(&workspace->arena, struct kept_block, MIN(inspection->blocks->count, KEPT_BLOCKS));
    }
    inspection->footprints = (*cache)->by_id;
}

static inline void add_use(struct footprint *footprint, const struct operand_use *use)
{
    unsigned first = use->first, end = first + use->count, access = use->operand->flags;
    if (first >= REG_VGPR && end <= REG_VGPR + 64 * VGPR_WORDS) {
        registers_assign(footprint->vgprs, first - REG_VGPR, end - REG_VGPR, true);
    } else if (end <= REG_FLAT_SCRATCH) {
        scalar_set set = scalars_from(first, use->count);
        footprint->read |= access & OPERAND_READ ? set : 0;
        footprint->written |= access & OPERAND_WRITTEN ? set : 0;
    } else if (first == REG_SCC) {
        footprint->flags |= (access & OPERAND_READ ? FOOTPRINT_READS_SCC : 0) |
                            (access & OPERAND_WRITTEN ? FOOTPRINT_WRITES_SCC : 0);
    } else if (first >= REG_AGPR) {
        footprint->agpr_end = MAX(footprint->agpr_end, end - REG_AGPR);
        footprint->agprs_from_top = MAX(footprint->agprs_from_top, REG_COUNT - first);
    } else {
        footprint->flags |= FOOTPRINT_UNLISTED;
        if (first >= REG_VGPR)
            registers_assign(footprint->vgprs, first - REG_VGPR, 64 * VGPR_WORDS, true);
    }
}

const struct footprint *footprint_learn(const struct inspection *inspection,
                                        const struct instruction *instruction)
{
    const struct target *target = inspection->program->target;
    const struct hazard_cache *cache = inspection->workspace->hazard_cache;
    struct footprint *footprint = &inspection->footprints[instruction->id];
    uint64_t classes = classes_of(target, instruction);
    footprint->flags = FOOTPRINT_KNOWN | (classes_set_banks(target, classes) ? FOOTPRINT_SETS_BANKS : 0) |
                       (instruction->opcode->traits & OPCODE_INDEXED ? FOOTPRINT_INDEXES : 0) |
                       (classes & CLASS(READS_ON) ? FOOTPRINT_READS_ON : 0) |
                       (classes & CLASS(DEALLOC) ? FOOTPRINT_DEALLOCATES : 0);
    FOR_EACH_USE(use, instruction, inspection->rules.wave64, OPERAND_READ | OPERAND_WRITTEN)
        add_use(footprint, &use);
    unsigned of_vcc = footprint->written >> REG_VCC & 3;
    footprint->flags |= of_vcc == 1 || of_vcc == 2 ? FOOTPRINT_WRITES_HALF_OF_VCC : 0;
    uint32_t parts =
        possible_parts(footprint->flags & FOOTPRINT_UNLISTED ? ~(scalar_set)0 : footprint->written);
    footprint->opens = rows_naming_both(&cache->first, classes, parts);
    footprint->meets = rows_naming_both(&cache->second, classes, parts);
    return footprint;
}

const struct footprint *block_footprint(const struct inspection *inspection, uint32_t first, uint32_t end)
{
    const struct footprint_cache *cache = inspection->workspace->footprints[inspection->rules.wave64];
    struct kept_block *kept = &cache->blocks[block_of(inspection->blocks, first) % KEPT_BLOCKS];
    if (kept->end == end)
        return &kept->footprint;
    struct footprint all = {0};
    for (uint32_t i = first; i < end; i++)
        footprint_add(&all, footprint_at(inspection, i));
    *kept = (struct kept_block){all, end};
    return &kept->footprint;
}

unsigned footprint_vgpr_end(const struct footprint *footprint)
{
    for (unsigned word = VGPR_WORDS; word-- > 0;)
        if (footprint->vgprs[word])
            return 64 * word + 64 - __builtin_clzll(footprint->vgprs[word]);
    return 0;
}
