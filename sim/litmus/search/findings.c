#include "sim/litmus/search/findings.h"

#include "sim/findings/hazard_findings.h"
#include "sim/findings/rules.h"
#include "sim/litmus/model/future.h"
#include "sim/litmus/model/observe.h"
#include "sim/litmus/model/setup.h"
#include "sim/litmus/search/faults.h"

/* Takes a scoreboard along the branches that the search took, until the boards where paths meet are stable.
 */
struct hazard_walk {
    const struct automaton *automaton;
    struct scoreboard **boards; /* By statement, where a branch has led. */
    GArray *changed;            /* uint32_t statements */
    GArray *hazards;
};

static void branch_to(struct hazard_walk *walk, uint32_t statement, const struct scoreboard *board)
{
    if (statement >= walk->automaton->program->statement_count)
        return;
    if (!walk->boards[statement])
        scoreboard_copy(walk->boards[statement] = g_new0(struct scoreboard, 1), board);
    else if (!scoreboard_join(walk->boards[statement], board))
        return;
    g_array_append_val(walk->changed, statement);
}

static void walk_from(struct hazard_walk *walk, uint32_t first, struct scoreboard *board)
{
    const struct automaton *automaton = walk->automaton;
    const struct program *program = automaton->program;
    for (uint32_t i = first; i < program->statement_count; i++) {
        const struct statement *statement = &program->statements[i];
        /* Whether a SCOPE_SYS store may do without its waits is for the final states to say. */
        struct effects effects = effects_of(&automaton->rules, statement->instruction);
        effects.flags &= ~EFFECT_SYS_STORE;
        scoreboard_step(board, &automaton->rules, i, statement->instruction, &effects, walk->hazards);
        enum action action = statement->instruction->opcode->action;
        if (!action_transfers_control(action))
            continue;
        if (action_has_target(action) && (automaton->sites[i].exits & LEFT_BY_TARGET))
            branch_to(walk, statement->target, board);
        if (action == ACTION_BRANCH && (automaton->sites[i].exits & LEFT_BY_NEXT))
            branch_to(walk, i + 1, board);
        for (uint32_t k = 0; !action_has_target(action) && k < automaton->jumps.count; k++) {
            const struct jump *jump = intern_entry(&automaton->jumps, k);
            if (jump->from == i)
                branch_to(walk, jump->to, board);
        }
        return;
    }
}

/* The program is a thread's own, for its lines. */
static void add_hazards(const struct automaton *automaton, const struct program *program, uint32_t start,
                        GPtrArray *findings)
{
    g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) hazards = g_array_new(FALSE, FALSE, sizeof(struct hazard));
    struct hazard_walk walk = {automaton, g_new0(struct scoreboard *, program->statement_count), changed,
                               hazards};
    struct scoreboard board = {0};
    walk_from(&walk, start, &board);
    for (unsigned i = 0; i < changed->len; i++) {
        uint32_t first = g_array_index(changed, uint32_t, i);
        scoreboard_copy(&board, walk.boards[first]);
        walk_from(&walk, first, &board);
    }
    if (hazards->len)
        hazard_findings(program, &automaton->rules, hazards, NULL, NULL, findings);
    scoreboard_clear(&board);
    for (uint32_t i = 0; i < program->statement_count; i++)
        if (walk.boards[i]) {
            scoreboard_clear(walk.boards[i]);
            g_free(walk.boards[i]);
        }
    g_free(walk.boards);
}

static char *hang_cause(const struct litmus_test *test, const struct hang *hang)
{
    if (hang->kind == HANG_BARRIER)
        return g_strdup("at this barrier, which never gets all the signals that it needs");
    if (hang->kind == HANG_LOOP)
        return g_strdup("in this loop, which nothing that is left to happen will end");
    const struct location *polled = &test->locations[hang->location];
    g_autofree char *location =
        test->launch ? litmus_describe_place(test, hang->statement, place_of(SPACE_GLOBAL, polled->address))
                     : g_strdup(polled->name);
    if (hang->kind == HANG_UNDRAINED)
        return g_strdup_printf("here: nothing makes GL2 write its dirty line of %s back to memory", location);
    return g_strdup_printf("here: its read of %s can go on hitting a stale line in %s", location,
                           cache_words(test, hang->thread, hang->level).text);
}

/* The scope at which a poll meets every thread that may write its location. */
static enum scope scope_to_writers(const struct model *model, const struct hang *hang)
{
    enum scope scope = scope_passing(model->test->system, CACHE_GL0);
    for (unsigned t = 0; t < model->test->thread_count; t++) {
        bool writes = model_users(model, hang->location, true) >> t & 1;
        if (writes && !(model->mates[hang->thread] >> t & 1))
            scope = MAX(scope, scope_passing(model->test->system,
                                             model->test->threads[t].is_host ? CACHE_GL2 : CACHE_GL1));
    }
    return scope;
}

static struct finding *hang_finding(const struct exploration *exploration)
{
    const struct hang *hang = &exploration->hang;
    const struct program *program = exploration->test->threads[hang->thread].program;
    bool is_kernel = exploration->model->is_kernel;
    bool is_certain = !is_kernel && !exploration->can_finish && exploration_is_complete(exploration);
    model_place(exploration->model, exploration->hang_placement);
    g_autofree char *cause = hang_cause(exploration->test, hang);
    struct finding *finding =
        finding_new(&rule_possible_hang, program, hang->statement, NULL, "%s %s %s",
                    exploration->test->threads[hang->thread].name, is_certain ? "hangs" : "may hang", cause);
    if (is_certain || is_kernel)
        finding->severity = SEVERITY_ERROR;
    if (is_certain) {
        finding_add_note(finding, program, hang->statement, "no execution of the test ends");
    } else if (hang->kind == HANG_STALE) {
        finding_add_note(finding, program, hang->statement, "poll with scope:%s, or invalidate on each trip",
                         scope_name(scope_to_writers(exploration->model, hang)));
    } else if (hang->kind == HANG_UNDRAINED) {
        finding_add_note(finding, program, hang->statement, "the wave that writes it needs scope:SCOPE_SYS");
    } else if (hang->kind == HANG_LOOP && hang->lacks_first_lane) {
        finding_add_note(finding, program, hang->statement,
                         "a lane that leaves a loop waits for the rest of its wave, so it cannot release a "
                         "lock that they spin on; let one lane take it");
    }
    return finding;
}

static bool may_write(const struct request *request, unsigned location)
{
    const struct request *write =
        request_is_access(request) && request->transfer->then ? request->transfer->then : request;
    return request_writes(write) && write->location == location;
}

/* Where a workgroup other than the first to do so writes its copy of a location in LDS. */
static struct obstacle second_lds_writer(const struct model *model, unsigned location)
{
    uint32_t writers = model_lds_writers(model, location), others = writers & (writers - 1);
    for (unsigned t = 0; t < model->test->thread_count; t++) {
        const GArray *edges = model->automata[t]->edges;
        for (unsigned i = 0;
             model->peers[t] && (others >> model->test->threads[t].workgroup & 1) && i < edges->len; i++) {
            const struct thread_event *event = g_array_index(edges, struct automaton_edge, i).event;
            for (unsigned k = 0; event && k < event->request_count; k++)
                if (may_write(&event->requests[k], location))
                    return (struct obstacle){
                        OBSTACLE_UNDECIDED, t, event->statement,
                        "writes a location in LDS whose final value is asked for, but more "
                        "than one workgroup writes a copy of its own"};
        }
    }
    return (struct obstacle){0};
}

static void check_observed_lds(struct exploration *exploration)
{
    const struct litmus_test *test = exploration->test;
    for (unsigned i = 0; i < test->observables->len && !test->launch && !exploration->obstacle.kind; i++) {
        const struct observable *observable = litmus_observable(test, i);
        if (observable->thread != NO_THREAD || !test->locations[observable->location].in_lds)
            continue;
        exploration->obstacle = second_lds_writer(exploration->model, observable->location);
        if (exploration->obstacle.kind) {
            intern_clear(&exploration->finals);
            exploration->sought_count = 0;
        }
    }
}

GPtrArray *model_hazards(const struct model *model)
{
    GPtrArray *findings = findings_new();
    FOR_EACH_BIT(t, model_automata(model))
        if (!model->test->threads[t].is_host)
            add_hazards(model->automata[t], model->test->threads[t].program,
                        node_note(model->automata[t], model->starts[t])->statement, findings);
    if (model->is_kernel)
        policy_apply(model->test->policy, model->test->threads[0].program, findings);
    return findings;
}

void exploration_add_findings(struct exploration *exploration)
{
    const struct litmus_test *test = exploration->test;
    GPtrArray *findings = exploration->findings = model_hazards(exploration->model);
    /* Whatever else went wrong may follow from that. */
    exploration->is_faulty = findings_count(findings, SEVERITY_ERROR) > 0;
    if (exploration->is_faulty)
        return;

    check_observed_lds(exploration);
    const struct obstacle *obstacle = &exploration->obstacle;
    exploration->is_faulty = obstacle->kind == OBSTACLE_STRAY && !test->launch;
    if (exploration->model->core->warning.kind && obstacle->kind <= OBSTACLE_UNDECIDED) {
        struct finding *finding = obstacle_finding(exploration->model, &exploration->model->core->warning);
        finding->severity = SEVERITY_WARNING;
        g_ptr_array_add(findings, finding);
    }
    if (obstacle->kind && obstacle->thread != NO_THREAD)
        g_ptr_array_add(findings, obstacle_finding(exploration->model, obstacle));
    if (exploration->hang.kind && !exploration->is_faulty &&
        (!test->launch || obstacle->kind <= OBSTACLE_UNDECIDED))
        g_ptr_array_add(findings, hang_finding(exploration));
}
