#include "sim/litmus/model/moves.h"

#include "sim/litmus/model/future.h"
#include "sim/litmus/model/issue.h"

/* Where each thread's agents and each line's agent stand: the requests in order, and then the thread itself.
 */
struct roster {
    struct model *model;
    int first[LITMUS_MAX_THREADS];
    int line[LITMUS_MAX_LOCATIONS];
};

unsigned request_position(struct model *model, unsigned thread, unsigned request)
{
    const struct request *requests = model_thread(model, thread)->requests;
    unsigned location = requests[request].location, older = 0;
    for (unsigned i = 0; i < request; i++)
        older += request_is_queued(&requests[i]) && requests[i].location == location;
    const struct queue_entry *queue = model_line(model, location)->queue;
    for (unsigned position = 0;; position++)
        if (queue[position].thread == thread && queue[position].kind != ENTRY_MARKER && older-- == 0)
            return position;
}

const struct request *youngest_write(const struct model *model, unsigned thread, unsigned location)
{
    const struct thread_state *state = model_thread(model, thread);
    const struct request *request = &state->requests[state->count - 1];
    while (!request_is_queued(request) || !request_writes(request) || request->location != location)
        request--;
    return request;
}

/* The agent at the head of the queue for `location` in the thread's CU, which is not empty. */
static int head_of_queue(const struct roster *roster, unsigned thread, unsigned location)
{
    const struct litmus_test *test = roster->model->test;
    const struct line_state *line = model_line(roster->model, location);
    unsigned owner = line->queue[line_queue(line, test, test->threads[thread].cu).first].thread;
    const struct request *requests = model_thread(roster->model, owner)->requests;
    int i = 0;
    while (!request_is_queued(&requests[i]) || requests[i].location != location)
        i++;
    return roster->first[owner] + i;
}

/* Vector operations enter in order, and so do LDS operations, which also keep behind vector reads. */
static int blocker_of_issued(const struct roster *roster, unsigned thread, const struct request *requests,
                             unsigned index)
{
    enum path path = requests[index].path;
    bool awaits_vector_reads = path == PATH_LDS && !(roster->model->switches & SWITCH_LDS_EARLY);
    for (unsigned i = 0; i < index && path != PATH_SCALAR; i++) {
        const struct request *older = &requests[i];
        bool is_vector_read =
            older->path == PATH_VECTOR && (request_reads(older) || request_invalidates(older));
        if (older->phase == PHASE_ISSUED && (older->path == path || (awaits_vector_reads && is_vector_read)))
            return roster->first[thread] + (int)i;
    }
    return AGENT_ENABLED;
}

static int blocker_of_request(const struct roster *roster, unsigned thread, unsigned index)
{
    struct model *model = roster->model;
    const struct thread_state *state = model_thread(model, thread);
    const struct request *request = &state->requests[index];
    if (request->phase == PHASE_ISSUED)
        return blocker_of_issued(roster, thread, state->requests, index);
    if (request->phase == PHASE_FLUSHING)
        return roster->line[__builtin_ctzll(request->awaited)];
    if (request_writes_back(request)) {
        if (request->awaited)
            return head_of_queue(roster, thread, __builtin_ctzll(request->awaited));
        int read = request_holding_write_back(model, state, index);
        return read < 0 ? AGENT_ENABLED : roster->first[thread] + read;
    }
    if ((model->switches & SWITCH_SYS_OVERTAKE) && request->kind == REQUEST_STORE &&
        request->scope == SCOPE_SYS)
        return AGENT_ENABLED;
    int head = head_of_queue(roster, thread, request->location);
    if (head != roster->first[thread] + (int)index)
        return head;
    bool needs_clean_line = request_reads(request) && request_is_far(model, request);
    return needs_clean_line && model_line(model, request->location)->head.is_dirty
               ? roster->line[request->location]
               : AGENT_ENABLED;
}

static int blocker_of_thread(const struct roster *roster, unsigned thread)
{
    const struct model *model = roster->model;
    if (model_has_ended(model, thread))
        return AGENT_STUCK;
    int request = request_holding_thread(model, thread);
    if (request >= 0)
        return roster->first[thread] + request;
    int peer = thread_holding_barrier(model, thread);
    return peer < 0 ? AGENT_STUCK : roster->first[peer] + model_thread(model, peer)->count;
}

static void reserve_agents(struct agenda *agenda, unsigned count)
{
    if (count <= agenda->agent_capacity)
        return;
    agenda->agent_capacity = count * 2;
    agenda->agents = g_renew(struct agent, agenda->agents, agenda->agent_capacity);
    g_free(agenda->marks);
    agenda->marks = g_new0(uint32_t, 3 * agenda->agent_capacity);
    agenda->members = agenda->marks + agenda->agent_capacity;
    agenda->chosen = agenda->members + agenda->agent_capacity;
}

void agenda_fill(struct agenda *agenda, struct model *model)
{
    struct roster roster;
    roster.model = model;
    unsigned count = 0;
    for (unsigned t = 0; t < model->test->thread_count; t++) {
        roster.first[t] = (int)count;
        count += model_thread(model, t)->count + 1;
    }
    reserve_agents(agenda, count + __builtin_popcountll(model->incoherent));

    /* A line that can do neither is left out: whatever could change that writes it, and conflicts already. */
    FOR_EACH_BIT(location, model->incoherent) {
        const struct line_head *head = &model_line(model, location)->head;
        struct location_use footprint = {.writes = LOCATION_BIT(location)};
        roster.line[location] = (int)count;
        if (head->is_dirty || head->gl2 != head->memory)
            agenda->agents[count++] =
                (struct agent){AGENT_LINE, 0, 0, location, AGENT_ENABLED, footprint, footprint};
    }
    for (unsigned t = 0; t < model->test->thread_count; t++) {
        const struct thread_state *state = model_thread(model, t);
        struct agent *agents = &agenda->agents[roster.first[t]];
        for (unsigned i = 0; i < state->count; i++) {
            const struct request *request = &state->requests[i];
            struct request_footprints footprints =
                request_footprints(model, t, request, LOCATION_BIT(request->location));
            agents[i] = (struct agent){
                AGENT_REQUEST, t, i, request->location, blocker_of_request(&roster, t, i), footprints.next,
                footprints.all};
        }
        agents[state->count] = (struct agent){AGENT_THREAD, t, .blocker = blocker_of_thread(&roster, t),
                                              .all = model_future(model, t)->footprint};
    }
    agenda->agent_count = count;
    agenda->move_count = 0;
}

static void add_move(struct agenda *agenda, const struct agent *agent, enum move_kind kind, unsigned choice)
{
    if (agenda->move_count == agenda->move_capacity) {
        agenda->move_capacity = agenda->move_capacity * 2 + 16;
        agenda->moves = g_renew(struct move, agenda->moves, agenda->move_capacity);
    }
    agenda->moves[agenda->move_count++] = (struct move){kind, agent->thread, agent->request, choice};
}

/* One move for GL2's value, and one for each stale value that the cache might answer with. */
static void add_reads(struct agenda *agenda, struct model *model, const struct agent *agent,
                      enum move_kind kind, enum cache_level level)
{
    const struct request *request = &model_thread(model, agent->thread)->requests[agent->request];
    unsigned oldest = 0;
    if (request_may_hit(model, request, level))
        oldest = model_line(model, agent->location)
                     ->stale[cache_slot(&model->test->threads[agent->thread], level)];
    for (unsigned age = 0; age <= oldest; age++)
        add_move(agenda, agent, kind, age);
}

static void add_hits(struct agenda *agenda, struct model *model, const struct agent *agent,
                     const struct request *request)
{
    const struct line_state *line = model_line(model, agent->location);
    struct queue_range range = line_queue(line, model->test, model->test->threads[agent->thread].cu);
    while (range.end > range.first && (line->queue[range.end - 1].kind == ENTRY_WIDE_LOAD ||
                                       line->queue[range.end - 1].kind == ENTRY_MARKER))
        range.end--;
    if (range.end == range.first) {
        add_reads(agenda, model, agent, MOVE_HIT, CACHE_GL0);
        return;
    }
    struct queue_entry youngest = line->queue[range.end - 1];
    if (youngest.kind == ENTRY_STORE &&
        (youngest.thread == agent->thread || (model->switches & SWITCH_EARLY_L0)) &&
        youngest_write(model, youngest.thread, agent->location)->size >= request->size)
        add_move(agenda, agent, MOVE_FORWARD, youngest.thread);
}

void agenda_add_moves(struct agenda *agenda, struct model *model, const struct agent *agent)
{
    if (agent->kind == AGENT_LINE) {
        bool is_dirty = model_line(model, agent->location)->head.is_dirty;
        add_move(agenda, agent, is_dirty ? MOVE_DRAIN : MOVE_REFRESH, agent->location);
        return;
    }
    const struct request *request = &model_thread(model, agent->thread)->requests[agent->request];
    if (request->path != PATH_VECTOR) {
        add_reads(agenda, model, agent, MOVE_EXECUTE, CACHE_SCALAR);
    } else if (request->phase == PHASE_ISSUED) {
        add_move(agenda, agent, MOVE_ENTER, 0);
        if (request_may_hit(model, request, CACHE_GL0))
            add_hits(agenda, model, agent, request);
    } else if (request_writes_back(request)) {
        add_move(agenda, agent, MOVE_FLUSH, 0);
    } else {
        add_reads(agenda, model, agent, MOVE_PERFORM, CACHE_GL1);
    }
}

void agenda_take_all(struct agenda *agenda, struct model *model)
{
    agenda->move_count = 0;
    for (unsigned i = 0; i < agenda->agent_count; i++)
        if (agenda->agents[i].blocker == AGENT_ENABLED)
            agenda_add_moves(agenda, model, &agenda->agents[i]);
}

void agenda_clear(struct agenda *agenda)
{
    g_free(agenda->agents);
    g_free(agenda->moves);
    g_free(agenda->marks);
    *agenda = (struct agenda){0};
}
