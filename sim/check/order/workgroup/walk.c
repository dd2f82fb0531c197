#include "sim/check/order/workgroup/walk.h"

#include "base/bits.h"
#include "sim/check/order/workgroup/barriers.h"
#include "sim/check/order/workgroup/facts.h"
#include "sim/check/order/workgroup/remainders.h"
#include "sim/check/order/workgroup/variants.h"

/* To queue, copy or merge a group takes about as long as to compute this many statements. */
enum { WORK_PER_GROUP = 4 };

struct workgroup_walk {
    struct stepper stepper;
    int64_t work_left;
    bool parted;
    /* struct variants, by one of their states: those yet to be followed, and those that have come round a
     * loop. */
    GTree *queue, *loops;
    struct call_frames frames;
};

/* Queueing. */

/* One for each exit of a loop, on each trip that is followed. */
enum { MOST_STATES_BEFORE_REMAINDER = 48 };

/* Takes the state. The earliest is followed first, so that paths meet before they go on. */
static void enqueue(struct workgroup_walk *walk, struct workgroup_state *state)
{
    struct merger *merger = &walk->stepper.merger;
    if (!state->groups->len) {
        workgroup_state_free(state);
        return;
    }
    struct variants *variants = g_tree_lookup(walk->queue, state);
    bool stays_apart = !variants;
    bool is_rough = walk->stepper.options.detail == WALK_ROUGH;
    for (unsigned i = 0; !stays_apart && !is_rough && i < state->groups->len; i++)
        stays_apart = variants->states->len < MOST_STATES_BEFORE_REMAINDER &&
                      awaits_remainder_test(walk->stepper.inspection, state_group(state, i));
    struct workgroup_state *match = stays_apart ? NULL : variants_match(variants, merger->items, state);
    if (!variants) {
        g_tree_insert(walk->queue, state, variants_new(state, walk->stepper.options.detail, 0));
    } else if (!match) {
        g_ptr_array_add(variants->states, state);
    } else {
        merge_states(merger, match, state);
        workgroup_state_free(state);
    }
}

/* Returns a new state that covers this one and the earlier trips like it; NULL if those already covered it.
 */
static struct workgroup_state *widen(struct workgroup_walk *walk, const struct workgroup_state *state)
{
    struct merger *merger = &walk->stepper.merger;
    struct variants *variants = g_tree_lookup(walk->loops, state);
    struct workgroup_state *match = variants ? variants_match(variants, merger->items, state) : NULL;
    if (match)
        return widen_state(merger, match, state, variants->first_site) ? workgroup_state_copy(match) : NULL;
    match = workgroup_state_copy(state);
    match->site = ++merger->last_site;
    if (variants)
        g_ptr_array_add(variants->states, match);
    else
        g_tree_insert(walk->loops, match, variants_new(match, walk->stepper.options.detail, match->site));
    return workgroup_state_copy(state);
}

/* Waves that had the choice have left the loop by now, in other groups. If there are none, nothing is new. */
static void leave_loop(struct workgroup_state *state, const struct wave_group *looping)
{
    uint32_t elsewhere = state->ended;
    unsigned index = 0;
    for (unsigned i = 0; i < state->groups->len; i++)
        if (wave_groups_compare(state_group(state, i), looping) == 0 &&
            (state_group(state, i)->waves & looping->waves))
            index = i;
        else
            elsewhere |= state_group(state, i)->waves;
    if (elsewhere & state_group(state, index)->waves)
        g_ptr_array_remove_index(state->groups, index);
    else
        g_ptr_array_set_size(state->groups, 0);
}

/* Waves in different copies of a loop, or a barrier apart in one, come round one after the other. Widening
 * forgets the tests that the first has passed, so it waits for the others, but only for one trip. */
static bool is_time_to_widen(const struct workgroup_state *state, struct wave_group *looping)
{
    uint64_t loop = UINT64_C(1) << looping->node % 64;
    bool is_overdue = looping->went_back & loop, any_owes = false;
    looping->went_back |= loop;
    for (unsigned i = 0; i < state->groups->len; i++)
        any_owes |= state_group(state, i)->owed[0] != NULL;
    return is_overdue || !any_owes;
}

/* Takes the state, in which `looping` has just gone back in a loop, unless it is NULL. */
static void arrive(struct workgroup_walk *walk, struct workgroup_state *state, struct wave_group *looping)
{
    bool widens = looping && is_time_to_widen(state, looping);
    struct wave_group place = widens ? *looping : (struct wave_group){0};
    for (unsigned i = 0; widens && i < state->groups->len; i++)
        wave_group_discharge(state_group(state, i), NULL);
    workgroup_state_sort(state);
    merge_groups(&walk->stepper.merger, state);
    struct workgroup_state *wider = widens ? widen(walk, state) : NULL;
    for (unsigned i = 0; wider && i < wider->groups->len; i++)
        state_group(wider, i)->went_back = 0;
    if (wider)
        workgroup_state_free(g_steal_pointer(&state));
    else if (widens)
        leave_loop(state, &place);
    enqueue(walk, wider ? wider : state);
}

/* Leaving a block. */

struct way_out {
    const struct call_frame *frame; /* NULL where the waves end. */
    uint32_t node, waves;
    const struct value *test;       /* Holds on this way; may be NULL. */
    const struct value *decided_by; /* The test of the branch, even if it was known; else NULL. */
    bool is_opaque_call;
};

static void add_successors(GArray *ways, const struct call_frame *frame, uint32_t from, struct way_out way)
{
    const struct node *node = routine_node(frame->routine, from);
    way.frame = frame;
    for (unsigned i = 0; i < node->successor_count; i++) {
        way.node = routine_successor(frame->routine, node, i);
        g_array_append_val(ways, way);
    }
}

/* Returns whether all the waves of the workgroup choose alike. */
static bool list_branches(struct workgroup_walk *walk, struct wave_group *group, GArray *ways)
{
    struct stepper *stepper = &walk->stepper;
    const struct node *node = routine_node(group->frame->routine, group->node);
    struct register_reader reader = registers_reader(&stepper->registers);
    const struct value *test = formula_branch(&reader, block_exit(stepper->inspection->blocks, node->block));
    const struct item_table *outcomes = test ? known_table(&stepper->items, test) : NULL;
    unsigned allowed = test && (!outcomes || outcomes->unknowns)
                           ? facts_outcomes(stepper->conditions, reader.store, group, test)
                           : MAY_HOLD | MAY_FAIL;
    struct way_out taken = {0}, not_taken = {0};
    FOR_EACH_BIT(wave, group->waves) {
        uint64_t outcome = table_entry_of_wave(&stepper->items, outcomes, wave);
        taken.waves |= (uint32_t)(outcome == 1 || (outcome != 0 && (allowed & MAY_HOLD))) << wave;
        not_taken.waves |= (uint32_t)(outcome == 0 || (outcome != 1 && (allowed & MAY_FAIL))) << wave;
    }
    if (test && group->owed[0]) {
        wave_group_discharge(group, test);
        wave_group_discharge(group, value_not(reader.store, test));
    }
    if (test && (taken.waves & not_taken.waves)) {
        taken.test = test;
        not_taken.test = value_not(reader.store, test);
    }
    /* The graph lists the target first, unless it is no place that is followed. */
    const struct block *block = &stepper->inspection->blocks->all[node->block];
    if (node->successor_count > block->falls_through)
        taken = (struct way_out){group->frame, routine_successor(group->frame->routine, node, 0), taken.waves,
                                 taken.test, test};
    if (block->falls_through)
        not_taken = (struct way_out){
            group->frame, routine_successor(group->frame->routine, node, node->successor_count - 1),
            not_taken.waves, not_taken.test, test};
    g_array_append_vals(ways, &taken, taken.waves != 0);
    g_array_append_vals(ways, &not_taken, not_taken.waves != 0);
    return taken.test && test->variation == SAME_IN_WORKGROUP;
}

/* Keeps only the way to the address, if that is known. Returns whether all the waves have the same. */
static bool choose_by_address(struct stepper *stepper, const struct instruction *transfer, GArray *ways)
{
    const struct inspection *inspection = stepper->inspection;
    const struct operand *operand = &transfer->operands[transfer->has_result];
    if (ways->len < 2 || !operand->count)
        return true;
    const struct value *target = registers_read(&stepper->registers, operand->reg);
    uint32_t address;
    for (unsigned i = 0; i < ways->len && value_is_code_address(target, &address); i++) {
        struct way_out way = g_array_index(ways, struct way_out, i);
        const struct block *block =
            &inspection->blocks->all[routine_node(way.frame->routine, way.node)->block];
        if (inspection->program->statements[block->first].address == address) {
            g_array_index(ways, struct way_out, 0) = way;
            g_array_set_size(ways, 1);
        }
    }
    return target->variation == SAME_IN_WORKGROUP;
}

static bool list_ways_out(struct workgroup_walk *walk, struct wave_group *group, GArray *ways)
{
    const struct call_frame *frame = group->frame;
    const struct node *node = routine_node(frame->routine, group->node);
    const struct instruction *last = block_exit(walk->stepper.inspection->blocks, node->block);
    struct way_out way = {.waves = group->waves};
    if (last->opcode->action == ACTION_BRANCH)
        return list_branches(walk, group, ways);
    for (unsigned i = 0; i < node->callee_count; i++) {
        const struct routine *callee = frame->routine->callees->pdata[node->callees + i];
        g_array_append_vals(
            ways, &(struct way_out){call_frame_for(&walk->frames, frame, group->node, callee), 0, way.waves},
            1);
    }
    if (node->exit == EXIT_RETURN && frame->caller)
        add_successors(ways, frame->caller, frame->call, way);
    way.is_opaque_call = node->exit == EXIT_CALL;
    if (node->exit != EXIT_CALL || node->calls_by_convention)
        add_successors(ways, frame, group->node, way);
    bool is_shared = choose_by_address(&walk->stepper, last, ways);
    if (!ways->len)
        g_array_append_val(ways, way);
    return is_shared;
}

/* Takes the group, and puts it into the state unless it ends. Returns it if it went back in a loop. */
static struct wave_group *take_way(struct stepper *stepper, struct workgroup_state *state,
                                   struct wave_group *group, const struct way_out *way)
{
    uint32_t block = way->frame ? routine_node(way->frame->routine, way->node)->block : NO_BLOCK;
    if (block == NO_BLOCK || !slice_of_block(stepper->slice, block)) {
        state->ended |= way->waves;
        wave_group_free(group);
        return NULL;
    }
    uint32_t from = way->frame == group->frame->caller ? group->frame->call : group->node;
    bool goes_back =
        way->frame->depth <= group->frame->depth && way->frame->places[way->node] <= way->frame->places[from];
    if (way->is_opaque_call)
        step_over_call(stepper, group, group->statement - 1);
    if (way->test)
        facts_learn(group, way->test);
    wave_group_narrow(group, way->waves);
    group->frame = way->frame;
    group->node = way->node;
    settle_group(stepper, group, stepper->inspection->blocks->all[block].first);
    if (way->decided_by)
        settle_counts(stepper, group, way->decided_by);
    g_ptr_array_add(state->groups, group);
    return goes_back ? group : NULL;
}

static void share_test(struct workgroup_state *state, const struct value *test, bool chooses_barrier)
{
    for (unsigned i = 0; i < state->groups->len; i++) {
        facts_learn(state_group(state, i), test);
        if (chooses_barrier)
            wave_group_owe(state_group(state, i), test);
    }
}

/* Takes the state, and the group that has been taken out of it. */
static void leave_block(struct workgroup_walk *walk, struct workgroup_state *state, struct wave_group *group)
{
    g_autoptr(GArray) ways = g_array_sized_new(FALSE, FALSE, sizeof(struct way_out), 2);
    bool is_shared = list_ways_out(walk, group, ways);
    bool is_choice =
        ways->len > 1 &&
        slice_chooses_barrier(walk->stepper.slice, routine_node(group->frame->routine, group->node)->block);
    if (is_choice && !is_shared &&
        (g_array_index(ways, struct way_out, 0).waves & g_array_index(ways, struct way_out, 1).waves)) {
        is_shared = walk->stepper.options.keeps_together;
        walk->parted = true;
    }
    struct wave_group *looping = NULL;
    for (unsigned i = 0; i < ways->len; i++) {
        const struct way_out *way = &g_array_index(ways, struct way_out, i);
        bool is_last = i + 1 == ways->len;
        struct workgroup_state *onward = is_shared && !is_last ? workgroup_state_copy(state) : state;
        if (is_shared && way->test)
            share_test(onward, way->test, is_choice);
        struct wave_group *back =
            take_way(&walk->stepper, onward, is_last ? group : wave_group_copy(group), way);
        looping = back ? back : looping;
        if (is_shared || is_last)
            arrive(walk, onward, g_steal_pointer(&looping));
    }
}

/* Takes the state. */
static void advance(struct workgroup_walk *walk, struct workgroup_state *state)
{
    unsigned index = 0;
    while (index < state->groups->len && state_group(state, index)->barriers.awaited)
        index++;
    walk->work_left -= (int64_t)WORK_PER_GROUP * state->groups->len;
    struct workgroup_state *other = index == state->groups->len && walk->stepper.options.keeps_together
                                        ? barriers_part_ways(state)
                                        : NULL;
    if (other) {
        arrive(walk, state, NULL);
        arrive(walk, other, NULL);
        return;
    }
    if (index == state->groups->len) {
        barriers_complete(walk->stepper.faults, state);
        state->phase = ++walk->stepper.merger.last_site;
        arrive(walk, state, NULL);
        return;
    }
    walk->work_left -= step_group(&walk->stepper, state, state_group(state, index));
    if (accesses_are_crowded(state_group(state, index)->in_flight) ||
        accesses_are_crowded(state_group(state, index)->exposed))
        walk->work_left = 0;
    if (state_group(state, index)->barriers.awaited)
        arrive(walk, state, NULL);
    else
        leave_block(walk, state, g_ptr_array_steal_index(state->groups, index));
}

static void launch(struct workgroup_walk *walk, uint32_t node)
{
    struct stepper *stepper = &walk->stepper;
    const struct inspection *inspection = stepper->inspection;
    uint32_t block = routine_node(inspection->body, node)->block;
    if (!slice_of_block(stepper->slice, block))
        return;
    struct workgroup_state *state = workgroup_state_new();
    struct wave_group *group = wave_group_new(stepper->items.waves);
    group->frame = call_frame_for(&walk->frames, NULL, 0, inspection->body);
    group->node = node;
    if (!inspection->function->is_kernel && stepper->options.has_split_barrier)
        group->barriers = (struct barrier_progress){.joined = NAMED_BARRIERS, .unsure = UINT32_MAX};
    /* Where all waves are full, a test on shared values gives each the same mask. */
    if (inspection->function->is_kernel && stepper->items.count % (1U << stepper->items.wave_shift) == 0)
        stepper->registers.of[REG_EXEC] = stepper->registers.of[REG_EXEC + 1] =
            value_constant(stepper->items.store, UINT32_MAX);
    settle_group(stepper, group, inspection->blocks->all[block].first);
    g_ptr_array_add(state->groups, group);
    enqueue(walk, state);
}

/* Returns whether they were all followed. */
static bool follow_states(struct workgroup_walk *walk)
{
    launch(walk, 0);
    if (walk->stepper.inspection->body->second_entry)
        launch(walk, walk->stepper.inspection->body->second_entry);
    for (GTreeNode *first; walk->work_left > 0 && (first = g_tree_node_first(walk->queue));) {
        struct variants *variants = g_tree_node_value(first);
        g_tree_steal(walk->queue, g_tree_node_key(first));
        while (variants->states->len)
            advance(walk, g_ptr_array_steal_index(variants->states, 0));
        variants_free(variants);
        /* What it finds may be due to its roughness, so it can only show that there is nothing. */
        if (walk->stepper.options.detail == WALK_ROUGH && g_hash_table_size(walk->stepper.faults))
            return false;
    }
    return g_tree_nnodes(walk->queue) == 0;
}

struct walk_result walk_workgroup(const struct slice *slice, const struct walk_options *options)
{
    struct inspection *inspection = slice->inspection;
    g_autoptr(GTree) queue = g_tree_new_full(workgroup_states_compare, NULL, NULL, variants_free);
    g_autoptr(GTree) loops = g_tree_new_full(workgroup_states_compare, NULL, NULL, variants_free);
    struct workgroup_walk walk = {
        .work_left = options->most_work, .queue = queue, .loops = loops, .frames = {inspection}};
    stepper_init(&walk.stepper, slice, options);
    bool is_complete = follow_states(&walk);
    struct walk_result result = {
        is_complete ? g_hash_table_ref(walk.stepper.faults) : NULL, g_hash_table_size(walk.stepper.performed),
        options->most_work - walk.work_left, walk.parted, walk.stepper.items.missed_shape};
    stepper_clear(&walk.stepper);
    call_frames_clear(&walk.frames);
    return result;
}
