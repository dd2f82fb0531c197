#include "sim/check/hazards/profiles.h"

static void index_side(struct side_index *index, struct wait_side side, unsigned row)
{
    for (uint64_t left = side.classes; left; left &= left - 1)
        index->by_class[__builtin_ctzll(left)] |= UINT64_C(1) << row;
    index->parts |= side.parts;
    for (uint32_t left = side.parts; left; left &= left - 1)
        index->by_part[__builtin_ctz(left)] |= UINT64_C(1) << row;
}

struct hazard_cache *hazard_cache_new(struct arena *arena, const struct program *program)
{
    struct hazard_cache *cache = ARENA_NEW(arena, struct hazard_cache, 1);
    cache->profiles = ARENA_NEW(arena, const struct hazard_profile *, program->instruction_count);
    for (unsigned row = wait_rows_for(program, cache->rows); row-- > 0;) {
        index_side(&cache->first, cache->rows[row]->first, row);
        index_side(&cache->second, cache->rows[row]->second, row);
    }
    return cache;
}

static uint64_t rows_naming(const uint64_t *rows_by_bit, uint64_t bits)
{
    uint64_t rows = 0;
    for (; bits; bits &= bits - 1)
        rows |= rows_by_bit[__builtin_ctzll(bits)];
    return rows;
}

uint64_t rows_naming_both(const struct side_index *side, uint64_t classes, uint32_t parts)
{
    uint64_t rows = rows_naming(side->by_class, classes);
    return rows ? rows & rows_naming(side->by_part, parts & side->parts) : 0;
}

static slot_counts window_of(const struct hazard_cache *cache, uint64_t rows, unsigned passes)
{
    slot_counts window = {0};
    for (; rows; rows &= rows - 1) {
        const struct wait_row *row = cache->rows[__builtin_ctzll(rows)];
        window[row->kind] = MAX(window[row->kind], wait_row_slots(row, passes));
    }
    return window;
}

/* MFMAs finish in order, and the scalar unit waits for an SGPR that the VALU is writing. */
static bool settles_results(const struct hazard_profile *profile, const struct operand_role *role)
{
    if (profile->passes.most)
        return role->parts & PART(VECTOR_RESULT);
    return (profile->classes & CLASS(SALU)) && (role->parts & (PART(SCALAR_RESULT) | PART(SCALAR_SOURCE)));
}

const struct hazard_profile *hazard_profile_learn(struct inspection *inspection,
                                                  const struct instruction *instruction)
{
    const struct target *target = inspection->program->target;
    struct hazard_cache *cache = inspection->workspace->hazard_cache;
    struct hazard_profile head = {
        .fills = slots_filled_by(target, instruction),
        .passes = matrix_passes_of(target, instruction),
        .classes = classes_of(target, instruction),
    };
    head.sets_banks = classes_set_banks(target, head.classes);
    uint64_t opens = rows_naming(cache->first.by_class, head.classes),
             meets = rows_naming(cache->second.by_class, head.classes);

    struct operand_role roles[MAX_OPERAND_ROLES];
    struct wait_role kept[MAX_OPERAND_ROLES];
    for (unsigned i = 0, count = opens | meets ? roles_of(instruction, roles) : 0; i < count; i++) {
        struct wait_role role = {roles[i], opens & rows_naming(cache->first.by_part, roles[i].parts),
                                 meets & rows_naming(cache->second.by_part, roles[i].parts)};
        role.settles = target->family == FAMILY_GFX9 && settles_results(&head, &roles[i]);
        if (!role.opens && !role.meets && !role.settles)
            continue;
        role.window = window_of(cache, role.opens, head.passes.most);
        kept[head.role_count++] = role;
        head.settles |= role.settles;
        head.opens |= role.opens;
        head.meets |= role.meets;
    }
    size_t roles_size = head.role_count * sizeof *kept;
    struct hazard_profile *profile = arena_alloc(&inspection->workspace->arena, sizeof head + roles_size);
    *profile = head;
    memcpy(profile->roles, kept, roles_size);
    return cache->profiles[instruction->id] = profile;
}
