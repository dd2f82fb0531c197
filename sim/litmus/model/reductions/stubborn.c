#include "sim/litmus/model/reductions/stubborn.h"

#include "sim/litmus/model/barriers.h"
#include "sim/litmus/model/future.h"
#include "sim/litmus/model/kernel/data.h"
#include "sim/litmus/model/order.h"
#include "sim/litmus/model/reductions/waiting.h"

static uint64_t contested(const struct location_use *a, const struct location_use *b)
{
    return (a->writes & (b->reads | b->writes)) | (a->reads & b->writes);
}

static bool competes_for_queues(const struct model *model, const struct agent *stepping,
                                const struct agent *other)
{
    if (model->holds_stores)
        return true;
    uint32_t rivals = stepping->next.queues == USES_BARRIER ? model->peers[stepping->thread]
                                                            : model->neighbours[stepping->thread];
    return (rivals >> other->thread & 1) && stepping->thread != other->thread;
}

/* Of two agents in one shader engine. */
static bool conflicts_nearby(const struct model *model, const struct agent *stepping,
                             const struct agent *other)
{
    const struct location_use *a = &stepping->next, *b = &other->all;
    if (!model_are_peers(model, stepping->thread, other->thread))
        return (contested(a, b) & ~model->lds_homes) || (a->cached & b->cached) || (a->queues & b->queues);
    if (stepping->holds_barrier && other->kind == AGENT_THREAD)
        b = &other->next;
    /* On gfx120x a wave's operations enter in a fixed order, so it competes for a queue only with other
     * waves. */
    return contested(a, b) || ((a->cached & b->cached) ||
                               ((a->queues & b->queues) && competes_for_queues(model, stepping, other)));
}

static bool is_paused(const struct agent *agent)
{
    return agent->kind == AGENT_THREAD && agent->blocker == AGENT_ENABLED;
}

/* Gathers the stubborn set of `seed` in `members`. Returns how many of them are enabled, or gives up and
 * returns `limit` when there are that many. */
static unsigned close_over(struct agenda *agenda, const struct model *model, unsigned seed, unsigned limit,
                           unsigned *member_count)
{
    const struct agent *agents = agenda->agents;
    uint32_t *marks = agenda->marks, *members = agenda->members;
    if (++agenda->mark == 0) {
        memset(marks, 0, agenda->agent_capacity * sizeof *marks);
        agenda->mark = 1;
    }
    uint32_t mark = agenda->mark;
    unsigned count = 0, enabled = 1;
    marks[members[count++] = seed] = mark;
    /* Once every agent is in the set, nothing can add to it. */
    for (unsigned done = 0; done < count && count < agenda->agent_count; done++) {
        const struct agent *agent = &agents[members[done]];
        if (agent->blocker == AGENT_STUCK || is_paused(agent))
            continue;
        /* A poll that waits needs one of the agents that it conflicts with to go first. */
        bool is_blocked = agent->blocker >= 0;
        unsigned first = is_blocked ? (unsigned)agent->blocker : 0;
        unsigned end = is_blocked ? first + 1 : agenda->agent_count;
        uint64_t writes = agent->next.writes & ~model->lds_homes,
                 uses = writes | (agent->next.reads & ~model->lds_homes);
        uint32_t mates = model->mates[agent->thread];
        for (unsigned i = first; i < end; i++) {
            const struct agent *other = &agents[i];
            if (marks[i] == mark)
                continue;
            bool is_needed = is_blocked || (mates >> other->thread & 1
                                                ? conflicts_nearby(model, agent, other)
                                                : (writes & other->all.reads) | (uses & other->all.writes));
            if (!is_needed)
                continue;
            /* Seeds are tried in order, and a set that holds an earlier one is no smaller than that one's. */
            if (agents[i].blocker == AGENT_ENABLED &&
                (++enabled == limit || (i < seed && !is_paused(&agents[i]))))
                return limit;
            marks[members[count++] = i] = mark;
        }
    }
    *member_count = count;
    return enabled;
}

static bool drops_nothing(struct model *model, unsigned thread, const struct request *invalidate)
{
    for (unsigned location = 0; location < model->test->location_count; location++)
        if (location_is_stale(model, location, thread, invalidate))
            return false;
    return !data_is_stale(model, thread, invalidate);
}

/* An invalidate is weakest when it comes first, since more lines go stale after it, unless some read could
 * have used the stale lines that it drops. So it needs no other order if there are none, or if its workgroup
 * has one wave. */
static bool is_best_taken_first(struct model *model, unsigned thread, const struct request *requests,
                                const struct request *request)
{
    bool is_alone = !model_has_mates(model, thread);
    for (const struct request *older = requests; older < request; older++) {
        if (is_pushed_ahead(model, thread, older, request))
            return false;
        is_alone &= older->kind != REQUEST_LOAD || older->is_data || !request_uses(older, CACHE_GL1);
    }
    return is_alone || drops_nothing(model, thread, request);
}

/* Entering affects nobody else if the CU is the wave's own, and GL0 cannot answer. */
static bool enters_unseen(struct model *model, unsigned thread, const struct request *requests,
                          const struct request *request)
{
    if (!request_is_access(request) && !request->caches && model->holds_stores)
        return true;
    if (request_invalidates(request))
        return request->kind == REQUEST_INVALIDATE && !request->is_passable &&
               !(model->fine && request_uses(request, CACHE_GL2)) &&
               is_best_taken_first(model, thread, requests, request);
    return !model->holds_stores && model->neighbours[thread] == 1U << thread &&
           !request_may_hit(model, request, CACHE_GL0);
}

/* A store that gfx1250 holds may as well go on to GL2, if only its own shader engine uses the location. */
static int unseen_write(struct model *model, unsigned thread)
{
    const struct thread_state *state = model_thread(model, thread);
    for (unsigned i = 0; i < state->count; i++) {
        const struct request *request = &state->requests[i];
        if (request_is_queued(request) && !(model->incoherent & LOCATION_BIT(request->location)) &&
            !(model_users(model, request->location, false) & ~model->mates[thread]) &&
            request_position(model, thread, i) == 0)
            return (int)i;
    }
    return -1;
}

static bool take_only(struct agenda *agenda, struct move move)
{
    agenda->move_count = 0;
    agenda->is_bounded = false;
    agenda_add_move(agenda, move);
    return true;
}

/* Most steps are such, and need no agents. */
static bool take_obvious(struct agenda *agenda, struct model *model)
{
    for (unsigned t = 0; t < model->test->thread_count; t++) {
        const struct thread_state *state = model_thread(model, t);
        const struct request *request = state->requests, *end = request + state->count;
        while (request < end &&
               (request->phase != PHASE_ISSUED || request->path != PATH_VECTOR || request->is_data))
            request++;
        if (request < end && enters_unseen(model, t, state->requests, request))
            return take_only(agenda, (struct move){MOVE_ENTER, t, request - state->requests});
        int write = model->holds_stores ? unseen_write(model, t) : -1;
        if (write >= 0)
            return take_only(agenda, (struct move){MOVE_PERFORM, t, write});
    }
    return false;
}

/* A wave's own computing affects nothing, so by itself it is a stubborn set. It is taken only when something
 * needs it, and in turn with other waves, as it may be a poll of a word that is not yet known to be shared.
 */
static const struct agent *longest_paused(const struct agenda *agenda, const struct model *model,
                                          const uint32_t *members, unsigned count)
{
    const struct agent *found = NULL;
    for (unsigned i = 0; i < count; i++) {
        const struct agent *agent = &agenda->agents[members ? members[i] : i];
        if (is_paused(agent) &&
            (!found || model_thread(model, agent->thread)->node < model_thread(model, found->thread)->node))
            found = agent;
    }
    return found;
}

void agenda_take_reduced(struct agenda *agenda, struct model *model)
{
    if (take_obvious(agenda, model))
        return;
    agenda_fill(agenda, model);
    unsigned fewest = UINT_MAX, chosen_count = 0;
    for (unsigned seed = 0; seed < agenda->agent_count && fewest > 1; seed++) {
        unsigned count;
        if (agenda->agents[seed].blocker != AGENT_ENABLED || is_paused(&agenda->agents[seed]))
            continue;
        unsigned enabled = close_over(agenda, model, seed, fewest, &count);
        if (enabled < fewest) {
            fewest = enabled;
            chosen_count = count;
            memcpy(agenda->chosen, agenda->members, count * sizeof *agenda->chosen);
        }
    }
    agenda->move_count = 0;
    const struct agent *paused = !model->is_kernel ? NULL
                                 : chosen_count ? longest_paused(agenda, model, agenda->chosen, chosen_count)
                                                : longest_paused(agenda, model, NULL, agenda->agent_count);
    if (paused)
        agenda_add_moves(agenda, model, paused);
    for (unsigned i = 0; i < chosen_count && !paused; i++)
        if (agenda->agents[agenda->chosen[i]].blocker == AGENT_ENABLED)
            agenda_add_moves(agenda, model, &agenda->agents[agenda->chosen[i]]);
}
