#include "sim/check/paths/induction.h"

#include "sim/check/values/launch.h"

enum { MOST_STEPS = 16 };

static const struct value *read_placeholder(void *store, unsigned reg)
{
    return register_leaf(store, VALUE_INITIAL, reg, 0, 0);
}

/* Gives `step` what is added to the register from the start of `head` to `place`. False if more is done. */
static bool added_since(const struct loop_search *search, uint32_t head, struct site_place place,
                        unsigned reg, uint32_t *step)
{
    const struct program *program = search->inspection->program;
    struct register_reader reader = {search->store, program->target, search->inspection->rules.wave64,
                                     .read = read_placeholder, .context = search->store};
    *step = 0;
    for (unsigned i = 0; i < MOST_STEPS; i++) {
        place = definition_of(search->definitions, place, reg);
        if (place.statement == NO_STATEMENT)
            return place.site == head;
        const struct statement *statement = &program->statements[place.statement];
        const struct value *result = statement->instruction->opcode->unit == UNIT_SALU
                                         ? formula_result(&reader, statement, reg)
                                         : NULL;
        uint32_t offset;
        if (!result || value_base(result, &offset) != read_placeholder(search->store, reg))
            return false;
        *step += offset;
    }
    return false;
}

uint32_t induction_fixed_bits(const struct loop_search *search, uint32_t head, unsigned reg)
{
    const struct flow_site *all = search->sites->all, *site = &all[head];
    const struct site_edge *edges = &search->sites->edges[site->edges];
    uint32_t steps = 0;
    if (site->kind != SITE_CODE || edges->from < head)
        return 0;
    for (const struct site_edge *edge = edges; edge < edges + site->edge_count; edge++) {
        uint32_t step = 0;
        if (edge->from >= head &&
            !added_since(search, head, (struct site_place){edge->from, all[edge->from].end}, reg, &step))
            return 0;
        steps |= step;
    }
    return steps ? (steps & -steps) - 1 : 0;
}
