#include "sim/litmus/model/moves.h"

#include "sim/litmus/model/barriers.h"
#include "sim/litmus/model/future.h"
#include "sim/litmus/model/issue.h"
#include "sim/litmus/model/kernel/data.h"
#include "sim/litmus/model/order.h"
#include "sim/litmus/model/reductions/waiting.h"

/* Where each thread's agents and each line's agent stand: the requests in order, and then the thread itself,
 * unless it has nothing left to do. */
struct roster {
    struct model *model;
    struct agenda *agenda;
    uint32_t invalidating; /* The threads that have an invalidate pending, or to come and peers. */
    int first[LITMUS_MAX_THREADS + 1];
    int line[LITMUS_MAX_LOCATIONS];
};

const struct request *youngest_write(const struct model *model, unsigned thread, unsigned location)
{
    const struct thread_state *state = model_thread(model, thread);
    const struct request *request = &state->requests[state->count - 1];
    while (!request_is_queued(request) || !request_writes(request) || request->location != location)
        request--;
    return request;
}

/* The agent at the head of the queue for `location` that the thread uses, which is not empty. */
static int head_of_queue(const struct roster *roster, unsigned thread, unsigned location)
{
    if (model_queue_sharers(roster->model, thread) == 1U << thread)
        return roster->first[thread] + (int)request_of_rank(model_thread(roster->model, thread), location, 0);
    const struct line_state *line = model_line(roster->model, location);
    unsigned head = line_queue(line, roster->model->test, thread).first;
    return roster->first[line->queue[head].thread] + (int)request_at_position(roster->model, location, head);
}

static int blocker_of_far_read(const struct roster *roster, const struct request *request)
{
    bool needs_clean_line = request_reads(request) && request_is_far(roster->model, request);
    return needs_clean_line && model_line(roster->model, request->location)->head.is_dirty
               ? roster->line[request->location]
               : AGENT_ENABLED;
}

/* On gfx1250 a read that leaves its shader engine joins no queue, but waits for that to be empty. */
static int blocker_of_issued(const struct roster *roster, unsigned thread, const struct request *requests,
                             unsigned index)
{
    struct model *model = roster->model;
    const struct request *request = &requests[index];
    if (request->path == PATH_BARRIER)
        return barrier_request_waits(model, thread, request) ? AGENT_WAITING : AGENT_ENABLED;
    for (unsigned i = 0; i < index; i++)
        if (!requests[i].is_data && request_follows(model, &requests[i], request))
            return roster->first[thread] + (int)i;
    if (!model->holds_stores || request->path != PATH_VECTOR || !request_reads(request) ||
        request_is_near(model, request))
        return AGENT_ENABLED;
    return engine_stores(model, thread, request->location) ? head_of_queue(roster, thread, request->location)
                                                           : blocker_of_far_read(roster, request);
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
    return head != roster->first[thread] + (int)index ? head : blocker_of_far_read(roster, request);
}

static void note_bound(struct agenda *agenda, unsigned thread, const struct request *request)
{
    agenda->is_bounded = true;
    agenda->bounded_thread = thread;
    agenda->bounded_statement = request->statement;
}

/* A poll at the head of a queue cannot wait if that would hold up anything but other such polls. */
static bool is_waiting(const struct roster *roster, unsigned thread, unsigned index)
{
    struct model *model = roster->model;
    const struct request *request = &model_thread(model, thread)->requests[index];
    if (!model->has_loop || !request->returns || !request_reads_next(model, request))
        return false;
    enum gain gain = best_gain(model, thread, index, level_read_last(model, request));
    if (gain == GAIN_SOME)
        return false;
    FOR_EACH_BIT(t, request->phase == PHASE_QUEUED ? model->neighbours[thread] & ~(1U << thread) : 0) {
        const struct thread_state *state = model_thread(model, t);
        for (unsigned i = 0; i < state->count; i++)
            if (request_is_queued(&state->requests[i]) && state->requests[i].location == request->location &&
                best_gain(model, t, i, CACHE_GL1) == GAIN_SOME)
                return false;
    }
    if (gain == GAIN_BEYOND_BOUND)
        note_bound(roster->agenda, thread, request);
    return true;
}

static int blocker_of_thread(const struct roster *roster, unsigned thread, const struct node_note *note)
{
    const struct model *model = roster->model;
    bool has_ended = note->statement == model->automata[thread]->program->statement_count;
    int request = has_ended && !model->is_kernel && !model_is_held(model, thread)
                      ? -1
                      : request_holding_thread(model, thread);
    if (request >= 0)
        return roster->first[thread] + request;
    if (has_ended || model_next_event(model, thread)->kind == EVENT_PAUSE)
        return has_ended ? AGENT_STUCK : AGENT_ENABLED;
    int peer = thread_holding_barrier(model, thread);
    return peer < 0 ? AGENT_STUCK : roster->first[peer] + model_thread(model, peer)->count;
}

static void add_data_use(const struct model *model, struct location_use *use, const struct request *request)
{
    /* A write-back covers it only once it is done. */
    use->queues |= request_is_near(model, request) && request_writes(request) ? request->transfer->homes : 0;
    use->reads |= request->transfer->homes;
    use->writes |= request_writes(request) ? request->transfer->homes : 0;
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

static void add_any_request_agent(struct roster *roster, unsigned thread, const struct thread_state *state,
                                  unsigned index, struct agent *agents)
{
    struct model *model = roster->model;
    const struct request *request = &state->requests[index];
    roster->invalidating |= (uint32_t)request_invalidates(request) << thread;
    struct request_uses uses = request_uses_of(model, thread, request);
    int blocker = blocker_of_request(roster, thread, index);
    if (blocker == AGENT_ENABLED && is_waiting(roster, thread, index)) {
        blocker = AGENT_WAITING;
        uses.next.queues |= request_homes(request);
    }
    if (model->holds_stores && write_back_waits(model, request) && request->phase == PHASE_ISSUED)
        uses.next.writes |= data_held_homes(model, thread);
    for (unsigned i = 0; i < index && model->is_kernel; i++)
        if (is_pushed_ahead(model, thread, &state->requests[i], request))
            add_data_use(model, &uses.next, &state->requests[i]);
    agents[index] =
        (struct agent){AGENT_REQUEST, thread, index, request->location, blocker, uses.next, uses.all};
}

/* Most requests of most tests are accesses at the head of a queue that no other wave uses. */
static inline void add_request_agent(struct roster *roster, unsigned thread, const struct thread_state *state,
                                     unsigned index, struct agent *agents)
{
    const struct model *model = roster->model;
    const struct request *request = &state->requests[index];
    if (request->phase != PHASE_QUEUED || request->rank || !request_is_access(request) || model->fine ||
        model->has_loop || model_queue_sharers(model, thread) != 1U << thread) {
        add_any_request_agent(roster, thread, state, index, agents);
        return;
    }
    struct location_use use = vector_access_use(request);
    agents[index] = (struct agent){AGENT_REQUEST, thread, index, request->location, AGENT_ENABLED, use, use};
}

/* A request to data is done only when its thread can get no further otherwise. The first that holds the
 * thread then stands for all that do. */
static void add_thread_agents(struct roster *roster, unsigned thread, struct agent *agents)
{
    struct model *model = roster->model;
    const struct thread_state *state = model_thread(model, thread);
    bool has_only_requests = roster->first[thread + 1] - roster->first[thread] == state->count;
    if (has_only_requests) {
        for (unsigned i = 0; i < state->count; i++)
            add_request_agent(roster, thread, state, i, agents);
        return;
    }
    const struct node_note *note = node_note(model->automata[thread], state->node);
    const struct future *future = note->future;
    int self = roster->first[thread] + state->count, blocker = blocker_of_thread(roster, thread, note);
    roster->invalidating |= (uint32_t)(future->invalidates && model_has_mates(model, thread)) << thread;
    agents[state->count] = (struct agent){AGENT_THREAD, thread, .blocker = blocker,
                                          future->use[state->releases ? FUTURE_ALL : FUTURE_BEFORE_BARRIER],
                                          future->use[FUTURE_ALL]};
    agents[state->count].all.queues |= model->mates[thread] != model->peers[thread] ? USES_CLUSTER : 0;
    bool is_held = blocker >= roster->first[thread] && blocker < self;
    struct agent *holder = is_held ? &agents[blocker - roster->first[thread]] : NULL;
    bool is_held_by_data = is_held && state->requests[blocker - roster->first[thread]].is_data;
    for (unsigned i = 0; i < state->count; i++) {
        const struct request *request = &state->requests[i];
        if (request->is_data)
            agents[i] = (struct agent){AGENT_REQUEST, thread, i, request->location,
                                       is_held_by_data && holder == &agents[i] ? AGENT_ENABLED : self};
        else
            add_request_agent(roster, thread, state, i, agents);
        if (!is_held || !(is_held_by_data || model_has_mates(model, thread)) ||
            !request_holds(model, thread, i))
            continue;
        agents[i].holds_barrier = !state->signals;
        if (is_held_by_data)
            add_data_use(model, &holder->next, request);
    }
}

/* An invalidate matters to whatever its shader engine may yet read from a cache. A lone wave's later
 * invalidates add nothing to its later reads. */
static void add_invalidates(const struct roster *roster, unsigned thread)
{
    const struct model *model = roster->model;
    const struct thread_state *state = model_thread(model, thread);
    struct agent *agents = &roster->agenda->agents[roster->first[thread]];
    uint64_t spans = model_has_mates(model, thread) ? model_node(model, thread)->future->invalidates : 0,
             cached = 0;
    FOR_EACH_BIT(peer, model->mates[thread])
        for (int i = roster->first[peer]; i < roster->first[peer + 1]; i++)
            cached |= roster->agenda->agents[i].all.cached;
    struct location_use use = {.reads = cached, .cached = cached};
    for (unsigned i = 0; i <= state->count && cached; i++) {
        const struct request *request = &state->requests[i];
        bool is_thread = i == state->count;
        if (is_thread ? !spans
                      : !request_invalidates(request) || !request->caches || request->phase != PHASE_ISSUED)
            continue;
        location_use_add(&agents[i].all, use);
        if (!is_thread || state->releases || (spans >> FUTURE_BEFORE_BARRIER & 1))
            location_use_add(&agents[i].next, use);
    }
}

void agenda_fill(struct agenda *agenda, struct model *model)
{
    struct roster roster;
    roster.model = model;
    roster.agenda = agenda;
    roster.invalidating = 0;
    agenda->is_bounded = false;
    unsigned count = 0;
    for (unsigned t = 0; t < model->test->thread_count; t++) {
        roster.first[t] = (int)count;
        /* A thread that has ended needs no agent, unless one has to stand for its data or its invalidates. */
        count += model_thread(model, t)->count +
                 (model->is_kernel || model_has_mates(model, t) || !model_has_ended(model, t));
    }
    roster.first[model->test->thread_count] = (int)count;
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
    for (unsigned t = 0; t < model->test->thread_count; t++)
        add_thread_agents(&roster, t, &agenda->agents[roster.first[t]]);
    FOR_EACH_BIT(t, roster.invalidating)
        add_invalidates(&roster, t);
    agenda->agent_count = count;
    agenda->move_count = 0;
}

void agenda_add_move(struct agenda *agenda, struct move move)
{
    if (agenda->move_count == agenda->move_capacity) {
        agenda->move_capacity = agenda->move_capacity * 2 + 16;
        agenda->moves = g_renew(struct move, agenda->moves, agenda->move_capacity);
    }
    agenda->moves[agenda->move_count++] = move;
}

static void add_move(struct agenda *agenda, const struct agent *agent, enum move_kind kind, unsigned choice)
{
    agenda_add_move(agenda, (struct move){kind, agent->thread, agent->request, choice});
}

/* One move for GL2's value, and one for each stale value that the cache might answer with. */
static void add_reads(struct agenda *agenda, struct model *model, const struct agent *agent,
                      enum move_kind kind, enum cache_level level)
{
    const struct request *request = &model_thread(model, agent->thread)->requests[agent->request];
    for (unsigned age = 0, oldest = oldest_age(model, agent->thread, request, level); age <= oldest; age++) {
        bool is_beyond =
            model->max_trips && read_gain(model, agent->thread, agent->request, age) == GAIN_BEYOND_BOUND;
        /* A poll that holds up others in its queue is enabled whatever it reads. */
        if (!is_beyond || (age == 0 && (kind != MOVE_HIT || model->holds_stores)))
            add_move(agenda, agent, kind, age);
        else
            note_bound(agenda, agent->thread, request);
    }
}

static bool covers(const struct transfer *write, const struct transfer *read)
{
    uint64_t unwritten = 0;
    for (const struct piece *piece = read->pieces; piece < read->pieces + read->piece_count; piece++)
        unwritten |= place_mask(piece->place, piece->size);
    for (const struct piece *piece = write->pieces; piece < write->pieces + write->piece_count; piece++)
        unwritten &= ~place_mask(piece->place, piece->size);
    return !unwritten;
}

static void add_hits(struct agenda *agenda, struct model *model, const struct agent *agent,
                     const struct request *request)
{
    const struct line_state *line = model_line(model, agent->location);
    struct queue_range range = line_queue(line, model->test, agent->thread);
    while (range.end > range.first && (line->queue[range.end - 1].kind == ENTRY_WIDE_LOAD ||
                                       line->queue[range.end - 1].kind == ENTRY_MARKER))
        range.end--;
    if (range.end == range.first) {
        /* An atomic that executes there writes its value back later, over whatever GL2 has by then. */
        if (request->kind == REQUEST_ATOMIC ||
            best_gain(model, agent->thread, agent->request, CACHE_GL0) != GAIN_NONE)
            add_reads(agenda, model, agent, MOVE_HIT, CACHE_GL0);
        return;
    }
    struct queue_entry youngest = line->queue[range.end - 1];
    if (youngest.kind == ENTRY_STORE &&
        (youngest.thread == agent->thread || (model->switches & SWITCH_EARLY_L0)) &&
        covers(youngest_write(model, youngest.thread, agent->location)->transfer, request->transfer))
        add_move(agenda, agent, MOVE_FORWARD, youngest.thread);
}

void agenda_add_moves(struct agenda *agenda, struct model *model, const struct agent *agent)
{
    if (agent->kind == AGENT_LINE) {
        bool is_dirty = model_line(model, agent->location)->head.is_dirty;
        add_move(agenda, agent, is_dirty ? MOVE_DRAIN : MOVE_REFRESH, agent->location);
        return;
    }
    if (agent->kind == AGENT_THREAD) {
        add_move(agenda, agent, MOVE_RESUME, 0);
        return;
    }
    const struct request *request = &model_thread(model, agent->thread)->requests[agent->request];
    if (request->is_data) {
        add_move(agenda, agent, MOVE_COMPLETE, 0);
    } else if (request->path != PATH_VECTOR) {
        add_reads(agenda, model, agent, MOVE_EXECUTE, CACHE_SCALAR);
    } else if (model->holds_stores && request->phase == PHASE_ISSUED && request_reads(request)) {
        add_reads(agenda, model, agent, request_is_near(model, request) ? MOVE_HIT : MOVE_PERFORM,
                  level_read_last(model, request));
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
