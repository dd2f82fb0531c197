#include "sim/litmus/model/setup.h"

/* Under these, a store can be done before its value has left the CU, or keep no order in it. */
enum { EARLY_SWITCHES = SWITCH_ACK_AT_L0 | SWITCH_EARLY_L0 | SWITCH_SYS_OVERTAKE };

static bool has_same_code(const struct litmus_test *test, const struct litmus_thread *a,
                          const struct litmus_thread *b)
{
    if (test->launch)
        return true;
    if (a->is_host != b->is_host || a->program->statement_count != b->program->statement_count ||
        a->registers->len != b->registers->len)
        return false;
    for (unsigned i = 0; i < a->registers->len; i++) {
        const struct register_value *first = &g_array_index(a->registers, struct register_value, i);
        const struct register_value *second = &g_array_index(b->registers, struct register_value, i);
        if (first->value != second->value || memcmp(&first->range, &second->range, sizeof first->range) != 0)
            return false;
    }
    /* Equal text would not do, since a symbol may differ between the two. */
    for (uint32_t i = 0; i < a->program->statement_count; i++) {
        const struct statement *first = &a->program->statements[i], *second = &b->program->statements[i];
        const struct instruction *ours = first->instruction, *theirs = second->instruction;
        if (!span_equal(instruction_text(ours), instruction_text(theirs)) ||
            first->target != second->target || ours->operand_count != theirs->operand_count ||
            ours->modifier_count != theirs->modifier_count || ours->dual)
            return false;
        for (unsigned k = 0; k < ours->operand_count; k++)
            if (ours->operands[k].integer != theirs->operands[k].integer ||
                ours->operands[k].reg != theirs->operands[k].reg)
                return false;
        if (ours->modifier_count &&
            memcmp(ours->modifiers, theirs->modifiers, ours->modifier_count * sizeof *ours->modifiers) != 0)
            return false;
    }
    return true;
}

static void add_automaton(struct model *model, unsigned thread)
{
    const struct litmus_test *test = model->test;
    uint32_t users = 1U << thread;
    for (unsigned t = thread + 1;
         t < test->thread_count && (model->is_kernel || (model->reductions & REDUCTION_SYMMETRY)); t++)
        users |= (uint32_t)has_same_code(test, &test->threads[thread], &test->threads[t]) << t;
    g_autoptr(GArray) observed = g_array_new(FALSE, FALSE, sizeof(uint16_t));
    for (unsigned i = 0; i < test->observables->len; i++) {
        const struct observable *observable = litmus_observable(test, i);
        for (unsigned k = 0; observable->thread != NO_THREAD && (users >> observable->thread & 1) &&
                             k < observable->range.count;
             k++)
            g_array_append_val(observed, (uint16_t){observable->range.first + k});
    }
    struct automaton *automaton = automaton_new(&model->core->surroundings, thread, observed);
    model->has_loop |= automaton->has_loop;
    model->has_trap |= automaton->has_trap;
    FOR_EACH_BIT(t, users)
        model->automata[t] = automaton;
}

/* Two workgroups may change places if their waves start alike, and are placed alike. */
static bool are_alike(const struct model *model, uint32_t ours, uint32_t theirs)
{
    const struct litmus_test *test = model->test;
    for (; ours && theirs; ours &= ours - 1, theirs &= theirs - 1) {
        unsigned a = __builtin_ctz(ours), b = __builtin_ctz(theirs);
        if (model->automata[a] != model->automata[b] || model->starts[a] != model->starts[b] ||
            test->threads[a].cu % test->cus_per_workgroup != test->threads[b].cu % test->cus_per_workgroup)
            return false;
    }
    return !ours && !theirs;
}

static unsigned rank_in_workgroup(const struct model *model, unsigned thread)
{
    return __builtin_popcount(model->peers[thread] & ((1U << thread) - 1));
}

/* Nothing renames a cluster's workgroups, or the waves at a named barrier. */
static bool can_change_places(const struct model *model, unsigned thread)
{
    return model->peers[thread] && model->peers[thread] == model->mates[thread] &&
           !model->core->surroundings.counts_signals;
}

static void relate_threads(struct model *model)
{
    const struct litmus_test *test = model->test;
    model->has_twins = false;
    for (unsigned t = 0; t < test->thread_count; t++) {
        model->neighbours[t] = model->twins[t] = 1U << t;
        FOR_EACH_BIT(peer, model->peers[t])
            model->neighbours[t] |= (uint32_t)(test->threads[peer].cu == test->threads[t].cu) << peer;
        for (unsigned other = 0; other < test->thread_count && (model->reductions & REDUCTION_SYMMETRY);
             other++)
            if (model->automata[other] == model->automata[t] && can_change_places(model, t) &&
                can_change_places(model, other) &&
                rank_in_workgroup(model, t) == rank_in_workgroup(model, other) &&
                are_alike(model, model->peers[t], model->peers[other]))
                model->twins[t] |= 1U << other;
        model->has_twins |= model->twins[t] != 1U << t;
    }
}

static void start_threads(struct model *model)
{
    const struct litmus_test *test = model->test;
    model->state_words = test->thread_count + test->location_count +
                         (model->is_kernel ? DATA_LDS + test->workgroup_count : 0) +
                         model->core->surroundings.counts_signals;
    model->lds_homes = model->core->surroundings.sharing.lds_homes;
    for (unsigned i = 0; i < test->location_count; i++)
        model->lds_homes |= test->locations[i].in_lds ? LOCATION_BIT(i) : 0;
    for (unsigned t = 0; t < test->thread_count; t++)
        model->starts[t] = automaton_start(model->automata[t], t);
    relate_threads(model);
}

static void add_drafts(struct model *model)
{
    model->line_drafts =
        g_new0(struct line_state, model->is_kernel ? LITMUS_MAX_LOCATIONS : model->test->location_count);
    memset(model->drafted, 0xff, sizeof model->drafted);
    for (unsigned t = 0; t < model->test->thread_count; t++)
        model->thread_drafts[t] = g_malloc(thread_state_size(MAX_REQUESTS));
}

struct model *model_new(const struct litmus_test *test, const struct litmus_options *options)
{
    struct model_core *core = g_new(struct model_core, 1);
    *core = (struct model_core){*test, {&core->test}, .racing_loads.note_size = sizeof(uint64_t)};
    struct model *model = g_new(struct model, 1);
    *model =
        (struct model){core,
                       &core->test,
                       options,
                       (options->switches | test->switches) & (test->holds_stores ? ~EARLY_SWITCHES : ~0),
                       REDUCTIONS_ALL & ~options->unreduced,
                       test->launch != NULL,
                       .holds_stores = test->holds_stores,
                       .slot_count = test->workgroup_count * workgroup_slots(test)};
    core->surroundings.forgets_registers = model->reductions & REDUCTION_REGISTERS;
    core->surroundings.observes_memory = test->observables->len || options->expected.differences;
    core->surroundings.orders_cache_operations = model->switches & SWITCH_ORDERED_CACHE_OPS;
    if (test->launch) {
        core->surroundings.bytes.initial = test->launch->launch.memory;
        sharing_init(&core->surroundings.sharing, &core->test,
                     (model->reductions & REDUCTION_DATA) && !(model->switches & EARLY_SWITCHES));
    }
    for (unsigned t = 0; t < test->thread_count; t++) {
        model->peers[t] = litmus_peers(test, t);
        model->mates[t] = litmus_mates(test, t);
        if (!model->automata[t])
            add_automaton(model, t);
    }
    add_drafts(model);
    start_threads(model);
    return model;
}

struct model *model_fork(const struct model *model)
{
    struct model *fork = g_memdup2(model, sizeof *model);
    add_drafts(fork);
    return fork;
}

void model_free_fork(struct model *fork)
{
    for (unsigned t = 0; t < fork->test->thread_count; t++)
        g_free(fork->thread_drafts[t]);
    g_free(fork->line_drafts);
    g_free(fork);
}

static void clear_tables(struct model_core *core)
{
    intern_clear(&core->thread_states);
    intern_clear(&core->lines);
    intern_clear(&core->missed_writes);
    intern_clear(&core->barriers);
    intern_clear(&core->futures);
    intern_clear(&core->remarks);
    intern_clear(&core->racing_loads);
    intern_clear(&core->doubts);
    byte_tables_clear(&core->surroundings.bytes);
}

void model_free(struct model *model)
{
    struct model_core *core = model->core;
    FOR_EACH_BIT(t, model_automata(model))
        automaton_free(model->automata[t]);
    model_free_fork(model);
    clear_tables(core);
    sharing_clear(&core->surroundings.sharing);
    g_free(core);
}

size_t model_bytes(const struct model *model)
{
    const struct model_core *core = model->core;
    const struct surroundings *surroundings = &core->surroundings;
    size_t bytes = core->thread_states.bytes + core->lines.bytes + core->missed_writes.bytes +
                   core->barriers.bytes + surroundings->bytes.sets.bytes + surroundings->bytes.blocks.bytes +
                   surroundings->bytes.nodes.bytes +
                   (model->is_kernel ? surroundings->sharing.lines->len * sizeof(struct shared_line) : 0);
    FOR_EACH_BIT(t, model_automata(model))
        bytes += automaton_bytes(model->automata[t]);
    return bytes;
}

void model_share(struct model *model, bool is_shared)
{
    struct model_core *core = model->core;
    struct byte_tables *bytes = &core->surroundings.bytes;
    struct intern_table *tables[] = {&core->thread_states, &core->lines, &core->missed_writes,
                                     &core->barriers,      &bytes->sets, &bytes->blocks,
                                     &bytes->nodes};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        tables[i]->is_shared = is_shared;
    FOR_EACH_BIT(t, model_automata(model))
        automaton_share(model->automata[t], is_shared);
}

bool model_lay_out(struct model *model)
{
    struct model_core *core = model->core;
    automaton_reset(model->automata[0]);
    clear_tables(core);
    core->warning = (struct obstacle){0};
    bool fits = sharing_lay_out(&core->surroundings.sharing, &core->surroundings.bytes, &core->test);
    start_threads(model);
    return fits;
}

/* Which CU is called 0 does not matter, so a workgroup with no pinned wave keeps its first where it is. In CU
 * mode all are on one, and a kernel's waves each have their own. */
static uint32_t movable_waves(const struct model *model)
{
    const struct litmus_test *test = model->test;
    uint32_t pinned = 0, movable = 0;
    for (unsigned t = 0; t < test->thread_count; t++)
        pinned |= (uint32_t)test->threads[t].is_pinned << t;
    for (unsigned t = 0;
         t < test->thread_count && !test->cu_mode && !model->is_kernel && test->cus_per_workgroup > 1; t++)
        if (model->peers[t] && !(pinned >> t & 1) &&
            ((model->peers[t] & pinned) || rank_in_workgroup(model, t) > 0))
            movable |= 1U << t;
    return movable;
}

/* A bit of the number moves a wave off its usual CU. */
bool model_place(struct model *model, uint64_t placement)
{
    uint32_t movable = movable_waves(model);
    if (placement >> __builtin_popcount(movable))
        return false;
    FOR_EACH_BIT(t, movable) {
        struct litmus_thread *thread = &model->core->test.threads[t];
        thread->cu =
            thread->workgroup * MAX_CUS_PER_WGP + (rank_in_workgroup(model, t) + placement) % MAX_CUS_PER_WGP;
        placement >>= 1;
    }
    relate_threads(model);
    return true;
}

/* Sharing a CU only orders waves and freshens their cache, unless a switch lets stores be seen there early.
 */
bool model_placement_is_covered(const struct model *model)
{
    if (!(model->reductions & REDUCTION_PLACEMENT) || (model->switches & EARLY_SWITCHES))
        return false;
    FOR_EACH_BIT(t, movable_waves(model))
        if (model->neighbours[t] == model->peers[t])
            return true;
    return false;
}

void model_drop_symmetry(struct model *model)
{
    model->reductions &= ~REDUCTION_SYMMETRY;
    relate_threads(model);
}
