/* Where a jump goes depends on the graph, and the graph on where jumps go, so the two are worked out in
 * turns. */
#include "sim/check/paths/jumps.h"

#include "sim/check/flow/routine.h"
#include "sim/check/paths/lookup.h"
#include "sim/check/paths/paths.h"

enum { MOST_TURNS = 200, LARGEST_TABLE = 256 };

struct jump_turn {
    struct inspection *inspection;
    struct value_lookup *lookup;
    GArray *leaders;
    GHashTable *by_address; /* The struct jump_targets of each value. */
    GArray *doubtful;       /* uint32_t sites whose transfer may go elsewhere too. */
    bool has_gained;
};

static void add_address(struct jump_turn *turn, struct jump_targets *ways, uint32_t address)
{
    const struct blocks *blocks = turn->inspection->blocks;
    uint32_t statement = program_statement_at(blocks->program, address);
    if (statement == NO_STATEMENT || !program_address_is_sure(blocks->program, statement)) {
        ways->external |= address >= EXTERNAL_ADDRESS;
        ways->unknown |= address < EXTERNAL_ADDRESS;
    } else if (blocks->all[block_of(blocks, statement)].first == statement &&
               !(turn->leaders && block_would_be_subroutine(blocks, block_of(blocks, statement)))) {
        jump_targets_add(ways, block_of(blocks, statement));
    } else if (turn->leaders) {
        g_array_append_val(turn->leaders, statement);
    } else {
        ways->unknown = true;
    }
}

/* One address, or those of a table whose index has few values. */
static void add_alternative(struct jump_turn *turn, struct jump_targets *ways, const struct value *address)
{
    struct value_store *store = turn->lookup->store;
    struct numbers offsets = value_subtract(store, address, value_code_address(store, 0))->numbers;
    uint32_t stride =
        numbers_are_one(offsets) ? 1 : UINT32_C(1) << __builtin_ctz(~(offsets.zeros | offsets.ones));
    uint32_t steps = (offsets.last - offsets.first) / stride;
    ways->unknown |= steps >= LARGEST_TABLE || (uint64_t)stride * steps > UINT16_MAX * 16;
    for (uint32_t i = 0; i <= steps && steps < LARGEST_TABLE; i++)
        if (numbers_have(offsets, offsets.first + i * stride))
            add_address(turn, ways, offsets.first + i * stride);
}

static const struct value *return_address(struct jump_turn *turn, const struct flow_site *site)
{
    struct site_place entry = {site->entry, turn->lookup->sites.all[site->entry].first};
    return site->routine->link == NO_LINK ? NULL : lookup_register(turn->lookup, entry, site->routine->link);
}

static const struct value *address_at(struct jump_turn *turn, uint32_t index)
{
    struct site_place place = {index, turn->lookup->sites.all[index].end - 1};
    const struct instruction *instruction = instruction_at(turn->inspection, place.statement);
    const struct operand *operand = &instruction->operands[instruction->explicit_count - 1];
    const struct value *address = operand->count ? lookup_register(turn->lookup, place, operand->reg)
                                                 : lookup_unknown(turn->lookup, place, 0);
    if (instruction->opcode->action != ACTION_RELATIVE_JUMP)
        return address;
    return value_binary(turn->lookup->store, VALUE_ADD, address,
                        value_code_address(turn->lookup->store,
                                           turn->inspection->program->statements[place.statement].address +
                                               instruction->size));
}

static bool append_value(void *values, const struct value *value)
{
    g_ptr_array_add(values, (void *)value);
    return true;
}

static const struct jump_targets *targets_at(struct jump_turn *turn, uint32_t index)
{
    const struct flow_site *site = &turn->lookup->sites.all[index];
    const struct value *address = address_at(turn, index);
    void *key = pair_key(site->entry, address->id);
    struct jump_targets *ways = g_hash_table_lookup(turn->by_address, key);
    if (ways)
        return ways;
    g_hash_table_insert(turn->by_address, key, ways = jump_targets_new());
    const struct value *link = return_address(turn, site);
    g_autoptr(GPtrArray) alternatives = g_ptr_array_new();
    bool is_complete =
        lookup_alternatives(turn->lookup, address, link, MOST_ALTERNATIVES, append_value, alternatives);
    for (unsigned i = 0; i < alternatives->len && is_complete; i++)
        if (alternatives->pdata[i] == link)
            ways->returns = true;
        else
            add_alternative(turn, ways, alternatives->pdata[i]);
    ways->unknown |= !is_complete;
    return ways;
}

static void follow(struct jump_turn *turn, uint32_t index)
{
    const struct flow_site *site = &turn->lookup->sites.all[index];
    const struct jump_targets *found = targets_at(turn, index);
    struct jump_targets *known = routine_jump(site->routine, site->node->block);
    bool is_presumed = !known->is_followed && site->node->exit == EXIT_RETURN;
    known->is_followed = true;
    turn->has_gained |= (is_presumed ? !found->returns : found->returns > known->returns) ||
                        found->external > known->external;
    known->returns |= found->returns;
    known->external |= found->external;
    bool is_same =
        found->blocks->len == known->blocks->len && found->blocks->len &&
        memcmp(found->blocks->data, known->blocks->data, found->blocks->len * sizeof(uint32_t)) == 0;
    for (unsigned i = 0; i < found->blocks->len && !is_same; i++)
        turn->has_gained |= jump_targets_add(known, g_array_index(found->blocks, uint32_t, i));
    if (known->is_guessed && known->blocks->len > found->blocks->len)
        turn->inspection->guesses_calls = false;
    known->is_guessed = false;
    if (found->unknown && !known->unknown)
        g_array_append_val(turn->doubtful, index);
}

/* A register that is set only under some test is usually jumped through only under the same one. */
static bool may_go_elsewhere(struct jump_turn *turn, uint32_t index, const struct jump_targets *known)
{
    const struct blocks *blocks = turn->inspection->blocks;
    struct value_store *store = turn->lookup->store;
    uint32_t statement = turn->lookup->sites.all[index].end - 1;
    const struct value *address = address_at(turn, index), *test = value_constant(store, 1);
    for (unsigned i = 0; i < known->blocks->len && test->depth < MAX_VALUE_DEPTH; i++) {
        uint32_t target =
            blocks->program->statements[blocks->all[g_array_index(known->blocks, uint32_t, i)].first].address;
        test = value_binary(store, VALUE_AND, test,
                            value_not(store, value_equal(store, address, value_code_address(store, target))));
    }
    struct path_query query = {statement, PATH_AT_CAUSE, .test = test, .site = index};
    return path_find(turn->inspection, &query, NULL) != PATH_IMPOSSIBLE;
}

/* Doubts are settled last, since a graph that is still growing leaves registers unset that will not be. */
static bool take_turn(struct inspection *inspection, GArray *leaders)
{
    g_autoptr(GHashTable) by_address = pair_table_new(jump_targets_free);
    g_autoptr(GArray) doubtful = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct jump_turn turn = {inspection, lookup_of(inspection), leaders, by_address, doubtful};
    const struct flow_sites *sites = &turn.lookup->sites;
    for (uint32_t i = BODY_ENTRY_SITE; i < sites->count; i++)
        if (sites->all[i].kind == SITE_CODE && sites->all[i].node->is_computed &&
            sites->all[i].end == inspection->blocks->all[sites->all[i].node->block].end)
            follow(&turn, i);
    bool is_growing = turn.has_gained || (leaders && leaders->len);
    for (unsigned i = 0; i < doubtful->len && !is_growing; i++) {
        const struct flow_site *site = &sites->all[g_array_index(doubtful, uint32_t, i)];
        struct jump_targets *known = routine_jump(site->routine, site->node->block);
        turn.has_gained |= known->unknown =
            may_go_elsewhere(&turn, g_array_index(doubtful, uint32_t, i), known);
    }
    return turn.has_gained;
}

static void forget_jumps(struct inspection *inspection)
{
    paths_free(inspection);
    g_hash_table_remove_all(inspection->jumps);
    inspection->coroutine_links = 0;
    inspection->guesses_calls = false;
}

/* So many targets mostly come of choices that cannot go together, so none of them is kept. */
static void give_up(struct inspection *inspection)
{
    forget_jumps(inspection);
    routines_build(inspection);
    for (unsigned i = 0; i < inspection->routines->len; i++) {
        const struct routine *routine = inspection->routines->pdata[i];
        for (uint32_t k = 0; k < routine->nodes->len; k++)
            if (routine_node(routine, k)->is_computed)
                routine_jump(routine, routine_node(routine, k)->block)->unknown = true;
    }
    routines_build(inspection);
    inspection_report(inspection, &rule_undecided, inspection->function->first, NULL,
                      "undecided: the computed jumps of this function were too many to follow to the end");
}

bool jumps_follow(struct inspection *inspection, GArray *leaders)
{
    int64_t effort = inspection->path_effort;
    bool is_cut_short = false;
    inspection->guesses_calls = true;
    for (unsigned turns = 0; routines_build(inspection); turns++) {
        bool was_guessing = inspection->guesses_calls, has_gained = take_turn(inspection, leaders);
        if (was_guessing && !inspection->guesses_calls) {
            forget_jumps(inspection);
            if (leaders)
                g_array_set_size(leaders, 0);
            continue;
        }
        is_cut_short = inspection->path_effort <= 0 || (has_gained && turns == MOST_TURNS) ||
                       !inspection_spend(inspection, inspection->values->sites.count);
        if (!has_gained || is_cut_short)
            break;
        paths_free(inspection);
    }
    if (leaders && leaders->len && !is_cut_short)
        return false;
    if (is_cut_short)
        give_up(inspection);
    routines_report(inspection);
    inspection->path_effort = effort;
    return true;
}
