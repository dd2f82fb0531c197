#include "sim/litmus/model/stubborn.h"

static bool conflicts(const struct litmus_test *test, const struct agent *stepping, const struct agent *other)
{
    const struct location_use *a = &stepping->next, *b = &other->all;
    if ((a->writes & (b->reads | b->writes)) | (a->reads & b->writes))
        return true;
    const struct litmus_thread *mine = &test->threads[stepping->thread],
                               *theirs = &test->threads[other->thread];
    /* One wave's operations enter in a fixed order, so only another wave can compete for a queue. */
    return ((a->cached & b->cached) && mine->workgroup == theirs->workgroup) ||
           ((a->queues & b->queues) && mine->cu == theirs->cu && mine != theirs);
}

/* Gathers the stubborn set of `seed` in `members`. Returns how many of them are enabled, or gives up and
 * returns `limit` when there are that many. */
static unsigned close_over(struct agenda *agenda, const struct litmus_test *test, unsigned seed,
                           unsigned limit, unsigned *member_count)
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
    for (unsigned done = 0; done < count; done++) {
        const struct agent *agent = &agents[members[done]];
        if (agent->blocker == AGENT_STUCK)
            continue;
        bool is_blocked = agent->blocker != AGENT_ENABLED;
        unsigned first = is_blocked ? (unsigned)agent->blocker : 0;
        unsigned end = is_blocked ? first + 1 : agenda->agent_count;
        for (unsigned i = first; i < end; i++) {
            if (marks[i] == mark || !(is_blocked || conflicts(test, agent, &agents[i])))
                continue;
            /* Seeds are tried in order, and a set that holds an earlier one is no smaller than that one's. */
            if (agents[i].blocker == AGENT_ENABLED && (++enabled == limit || i < seed))
                return limit;
            marks[members[count++] = i] = mark;
        }
    }
    *member_count = count;
    return enabled;
}

/* An invalidate is weakest when it comes first, since more lines go stale after it, unless some read could
 * have used the stale lines that it drops. So in a workgroup of one wave it needs no other order. */
static bool is_best_taken_first(const struct model *model, const struct agent *agent)
{
    if (agent->kind != AGENT_REQUEST || agent->next.writes ||
        model->peers[agent->thread] != 1u << agent->thread)
        return false;
    const struct request *requests = model_thread(model, agent->thread)->requests;
    if (requests[agent->request].kind != REQUEST_INVALIDATE || requests[agent->request].path != PATH_VECTOR)
        return false;
    for (unsigned i = 0; i < agent->request; i++)
        if (requests[i].kind == REQUEST_LOAD && request_uses(&requests[i], CACHE_GL1))
            return false;
    return true;
}

void agenda_take_stubborn(struct agenda *agenda, struct model *model)
{
    unsigned fewest = UINT_MAX, chosen_count = 0;
    for (unsigned seed = 0; seed < agenda->agent_count && fewest > 1; seed++) {
        unsigned count;
        if (agenda->agents[seed].blocker != AGENT_ENABLED)
            continue;
        if (is_best_taken_first(model, &agenda->agents[seed])) {
            agenda->chosen[0] = seed;
            chosen_count = 1;
            break;
        }
        unsigned enabled = close_over(agenda, model->test, seed, fewest, &count);
        if (enabled < fewest) {
            fewest = enabled;
            chosen_count = count;
            memcpy(agenda->chosen, agenda->members, count * sizeof *agenda->chosen);
        }
    }
    agenda->move_count = 0;
    for (unsigned i = 0; i < chosen_count; i++)
        if (agenda->agents[agenda->chosen[i]].blocker == AGENT_ENABLED)
            agenda_add_moves(agenda, model, &agenda->agents[agenda->chosen[i]]);
}
