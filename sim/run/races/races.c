#include "sim/run/races/races.h"

#include "sim/run/races/early_flags.h"
#include "sim/run/races/intent/causes.h"
#include "sim/run/races/intent/discards.h"
#include "sim/run/races/intent/trails.h"
#include "sim/run/races/lanes.h"

enum { MAX_PLACES = 64 };

/* Only a guess at whether hope is in vain, which costs another start if it is wrong. */
static bool seems_to_hand_over(const struct launch *launch)
{
    for (uint32_t i = launch->kernel->first; i < launch->kernel->end; i++) {
        const struct instruction *instruction = launch->program->statements[i].instruction;
        if (instruction->opcode->operation == STEM_COMPARE_SWAP ||
            (instruction->opcode->action == ACTION_INVALIDATE && instruction_scope(instruction) >= SCOPE_DEV))
            return true;
    }
    return false;
}

static enum hope boldest_hope(const struct launch *launch)
{
    if (seems_to_hand_over(launch))
        return NO_HOPE;
    return launch->memory->is_boundless ? HOPE_FOR_BARRIERS : HOPE_FOR_INPUTS;
}

static void attach_detector(struct gpu *gpu, void *data)
{
    struct race_search *search = data;
    conflicts_clear(&search->evidence.conflicts);
    observe_conflicts(gpu, &search->detection);
    if (search->detection.hope == NO_HOPE)
        search->detection.context = observe_roles(gpu, &search->evidence.roles);
}

void races_begin(struct race_search *search, struct gpu *gpu, const struct prepared_launch *launch,
                 struct code *code, bool may_start_again, struct run_log *log)
{
    *search = (struct race_search){
        .evidence = {launch, code, .spellings = g_hash_table_new(NULL, NULL)},
        .detection = {launch, &search->evidence.conflicts,
                      gpu->takes_long_way ? NO_HOPE : MAX(code->hope, boldest_hope(&launch->launch)),
                      .stops_in_vain = may_start_again, .on_unordered_read = roles_try_poll},
        .endless_polls = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
    };
    attach_detector(gpu, search);
    observe_lanes(gpu, launch, log);
    if (launch->wgp_mode)
        observe_early_flags(gpu, log);
}

static void attach_discards(struct gpu *gpu, void *data)
{
    observe_discards(gpu, data);
}

static void suspect(struct discard_search *discards, struct race_evidence *evidence,
                    const struct access_conflict *conflict, const struct conflict_side *side)
{
    const struct instruction *instruction =
        evidence->code->program->statements[side->site.statement].instruction;
    if (!load_can_be_followed(instruction))
        return;
    const struct conflict_side *other = side == &conflict->earlier ? &conflict->later : &conflict->earlier;
    if (other->site.kind != ACCESS_ATOMIC)
        roles_at(&evidence->roles, side->site.statement)->is_peek = false;
    if (discards->places->len < MAX_PLACES)
        g_array_append_val(discards->places, ((struct contested_byte){conflict->space, conflict->address}));
    g_hash_table_add(discards->statements, GUINT_TO_POINTER(side->site.statement));
    g_hash_table_add(discards->in_question, access_key(side->wave, side->tick));
}

/* If a load that is in a fault has thrown anything away, the conflicts are found anew without what was. */
static void leave_out_discards(struct race_search *search, struct replayer replayer)
{
    struct race_evidence *evidence = &search->evidence;
    g_autoptr(GHashTable) statements = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) in_question = g_hash_table_new(hash_of_number, NULL);
    g_autoptr(GHashTable) unwanted = g_hash_table_new_full(hash_of_number, NULL, NULL, g_free);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(struct contested_byte));
    struct discard_search discards = {.keeps_last_values = !evidence->launch->launch.kernel->has_descriptor,
                                      .roles = &evidence->roles,
                                      .in_question = in_question,
                                      .statements = statements,
                                      .places = places,
                                      .unwanted = unwanted};
    for (unsigned i = 0; i < conflicts_count(&evidence->conflicts); i++) {
        const struct access_conflict *conflict = evidence->conflicts.list->pdata[i];
        if (verdict_on(evidence, conflict) != VERDICT_HARMLESS) {
            suspect(&discards, evidence, conflict, &conflict->earlier);
            suspect(&discards, evidence, conflict, &conflict->later);
        }
    }
    if (g_hash_table_size(in_question) > 0)
        replayer.replay(replayer.context, attach_discards, &discards);
    if (!discards.has_found_one_in_question)
        return;
    discards.is_second_pass = true;
    replayer.replay(replayer.context, attach_discards, &discards);
    search->detection.unwanted = unwanted;
    replayer.replay(replayer.context, attach_detector, search);
    search->detection.unwanted = NULL;
}

static bool lower_hope(struct race_search *search)
{
    struct detection *detection = &search->detection;
    if (detection->fitting_hope == detection->hope)
        return false;
    search->evidence.code->hope = detection->hope = detection->fitting_hope;
    return true;
}

static void search_clear(struct race_search *search)
{
    conflicts_clear(&search->evidence.conflicts);
    roles_clear(&search->evidence.roles);
    g_hash_table_unref(search->evidence.spellings);
    g_array_unref(search->endless_polls);
}

bool races_abandon(struct race_search *search)
{
    if (!search->detection.stops_in_vain || !lower_hope(search))
        return false;
    search_clear(search);
    return true;
}

void races_conclude(struct race_search *search, struct replayer replayer, struct run_log *log)
{
    search->detection.stops_in_vain = true;
    while (lower_hope(search))
        replayer.replay(replayer.context, attach_detector, search);
    for (unsigned i = 0; i < search->endless_polls->len; i++) {
        struct load_role *role =
            roles_at(&search->evidence.roles, g_array_index(search->endless_polls, uint32_t, i));
        role->refreshes = role->is_poll ? role->refreshes : 0;
        role->is_poll = true;
    }
    if (conflicts_count(&search->evidence.conflicts) > 0) {
        leave_out_discards(search, replayer);
        report_causes(&search->evidence, log);
    }
    search_clear(search);
}
