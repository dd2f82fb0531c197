#include "sim/litmus/search/findings.h"

#include "sim/litmus/model/observe.h"
#include "sim/litmus/search/faults.h"
#include "sim/litmus/search/hazards.h"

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
