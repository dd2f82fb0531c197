#include "sim/litmus/explain/advice.h"

#include "sim/litmus/explain/history.h"
#include "sim/litmus/explain/words.h"
#include "traces/user_source.h"

struct adviser {
    const struct witness *witness;
    const struct model *model;
    const struct program *program;
    const struct obstacle *fault;
    const struct source_language *language; /* May be NULL. */
    struct finding *finding;
    const char *barrier; /* "a barrier", in that language. */
};

G_GNUC_PRINTF(3, 4)
static void advise(const struct adviser *adviser, uint32_t statement, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *advice = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (adviser->language)
        finding_advise_in_source(adviser->finding, adviser->program, statement, "%s", advice);
    else
        finding_add_note(adviser->finding, adviser->program, statement, "%s", advice);
}

static void advise_fence(const struct adviser *adviser, uint32_t statement, const char *kind,
                         const char *where, bool is_local)
{
    const struct source_language *language = adviser->language;
    where = language && clause_hides_line(adviser->program, statement) ? "after" : where;
    g_autofree char *advice =
        language
            ? missing_fence_advice(language_scope(language, is_local), kind, where)
            : g_strdup_printf("the %s is missing %s this; --repair says which instructions", kind, where);
    advise(adviser, statement, "%s", advice);
}

/* The last write with which the wave whose access is still in flight has overtaken one, or NULL. */
static const struct witness_step *early_write(const struct adviser *adviser)
{
    for (unsigned i = adviser->witness->steps->len; i-- > 0;) {
        const struct witness_step *step = witness_step(adviser->witness, i);
        if (step->order.kind == WEAK_OVERTAKES && request_writes(&step->request) &&
            step->move.thread == adviser->fault->other_thread)
            return step;
    }
    return NULL;
}

/* A read that has overtaken its wave's write of a flag, which no release or acquire prevents; or NULL. Only
 * in a shortest witness is that known to matter. */
static const struct witness_step *early_read(const struct witness *witness)
{
    for (unsigned i = 0; i < witness->steps->len && witness->is_shortest; i++) {
        const struct witness_step *step = witness_step(witness, i);
        if (step->order.kind == WEAK_OVERTAKES && step->request.kind == REQUEST_LOAD &&
            request_writes(&step->order.other) && !step->order.other.is_data)
            return step;
    }
    return NULL;
}

static unsigned barriers_passed(const struct witness *witness, unsigned thread, unsigned happenings_end)
{
    unsigned count = 0;
    for (unsigned i = 0; i < happenings_end; i++) {
        const struct happening *happening = witness_happening(witness, i);
        count +=
            happening->thread == thread && happening->event && happening->event->kind == EVENT_BARRIER_WAIT;
    }
    return count;
}

/* What a wave did at barriers after it issued the access that is still in flight. */
struct barrier_passage {
    uint32_t signal;  /* Its first to its workgroup's, or NO_STATEMENT. */
    bool is_passed;   /* By the wave that races with it, or by one whose step overtook it. */
    bool uses_others; /* Named barriers, or its cluster's. */
};

static struct barrier_passage passage_of_barriers(const struct adviser *adviser)
{
    const struct witness *witness = adviser->witness;
    const struct obstacle *fault = adviser->fault;
    struct barrier_passage passage = {NO_STATEMENT};
    unsigned signals = 0, signals_before = 0;
    for (unsigned i = 0; i < witness->happenings->len; i++) {
        const struct happening *happening = witness_happening(witness, i);
        const struct thread_event *event = happening->event;
        if (!event || happening->thread != fault->other_thread)
            continue;
        if (event->statement == fault->other_statement) {
            passage = (struct barrier_passage){NO_STATEMENT};
            signals_before = signals;
        }
        if (event->kind == EVENT_SIGNAL && signals++ == signals_before)
            passage.signal = event->statement;
        passage.uses_others |= event->kind == EVENT_BARRIER_REQUEST;
    }
    passage.is_passed = model_are_peers(adviser->model, fault->thread, fault->other_thread) &&
                        barriers_passed(witness, fault->thread, witness->happenings->len) > signals_before;
    for (unsigned i = 0; i < witness->steps->len; i++) {
        const struct weakness *order = &witness_step(witness, i)->order;
        passage.is_passed |= order->kind == WEAK_PAST_BARRIER && order->other_thread == fault->other_thread;
    }
    return passage;
}

static bool is_between_workgroups(const struct request *request)
{
    return request_is_access(request) && !request->is_data && request->path != PATH_LDS;
}

/* Whether the peer, so far into the witness, has passed just the barriers that the wave has at its end. */
static bool is_abreast(const struct adviser *adviser, unsigned wave, unsigned peer, unsigned happenings_end)
{
    const struct witness *witness = adviser->witness;
    return model_are_peers(adviser->model, wave, peer) &&
           barriers_passed(witness, peer, happenings_end) ==
               barriers_passed(witness, wave, witness->happenings->len);
}

static bool leaves_hand_offs_to_peers(const struct adviser *adviser, unsigned wave)
{
    for (unsigned i = 0; i < adviser->witness->steps->len; i++) {
        const struct witness_step *step = witness_step(adviser->witness, i);
        if (step->move.thread == wave && step_has_values(step) && is_between_workgroups(&step->request))
            return false;
    }
    return true;
}

static const char *name_of(const struct adviser *adviser, unsigned thread)
{
    return adviser->model->test->threads[thread].name;
}

static bool advise_on_early_signal(const struct adviser *adviser, unsigned wave)
{
    const struct witness *witness = adviser->witness;
    for (unsigned i = 0; i < witness->steps->len; i++) {
        const struct witness_step *step = witness_step(witness, i);
        if (step_changes_memory(step) && is_between_workgroups(&step->request) &&
            is_abreast(adviser, wave, step->move.thread, witness_happenings_before(witness, i))) {
            advise(adviser, step->cited,
                   "%s writes this without waiting for %s; if it signals for both, %s is missing before it",
                   name_of(adviser, step->move.thread), name_of(adviser, wave), adviser->barrier);
            return true;
        }
    }
    return false;
}

static bool advise_on_lone_wait(const struct adviser *adviser, unsigned wave)
{
    FOR_EACH_BIT(peer, adviser->model->peers[wave] & ~(1U << wave)) {
        const struct thread_state *state = model_thread(adviser->model, peer);
        for (const struct request *read = state->requests; read < state->requests + state->count; read++)
            if (read->returns && is_between_workgroups(read) &&
                is_abreast(adviser, wave, peer, adviser->witness->happenings->len)) {
                advise(adviser, witness_cited(adviser->witness, peer, read->statement),
                       "%s does not wait for %s, which is still here; if that waits for both, %s is missing "
                       "after its wait",
                       name_of(adviser, wave), name_of(adviser, peer), adviser->barrier);
                return true;
            }
    }
    return false;
}

/* One wave commonly signals or waits for its whole workgroup, which takes a barrier to the others. */
static bool advise_on_peers(const struct adviser *adviser)
{
    unsigned first = adviser->fault->other_thread, second = adviser->fault->thread;
    bool first_relies = leaves_hand_offs_to_peers(adviser, first),
         second_relies = leaves_hand_offs_to_peers(adviser, second);
    return (first_relies && advise_on_early_signal(adviser, first)) ||
           (second_relies &&
            (advise_on_early_signal(adviser, second) || advise_on_lone_wait(adviser, second))) ||
           (first_relies && advise_on_lone_wait(adviser, first));
}

static void advise_on_race(const struct adviser *adviser)
{
    const struct obstacle *fault = adviser->fault;
    bool is_local = model_are_peers(adviser->model, fault->thread, fault->other_thread);
    bool is_copy = opcode_copies(adviser->program->statements[fault->other_statement].instruction->opcode);
    const struct witness_step *write = early_write(adviser), *read = early_read(adviser->witness);
    struct barrier_passage passage = passage_of_barriers(adviser);
    uint32_t own = witness_cited(adviser->witness, fault->thread, fault->statement);
    if (passage.signal != NO_STATEMENT && passage.is_passed)
        advise(adviser, witness_cited(adviser->witness, fault->other_thread, passage.signal),
               "this barrier does not wait for that access: it needs %s",
               is_copy                                  ? "a wait for the copy before it"
               : place_space(fault->place) == SPACE_LDS ? "a fence for LDS"
                                                        : "a fence for global memory");
    else if (write && !is_copy)
        advise_fence(adviser, write->cited, "release", "before", is_local);
    else if (read)
        advise_fence(adviser, read->cited, "seq_cst fence", "before", is_local);
    else if (!is_local && !passage.uses_others && advise_on_peers(adviser))
        return;
    else if (witness_culprit(adviser->witness) || passage.uses_others)
        advise(adviser, own,
               "order them with %sa release after the one and an acquire before the other; --repair says "
               "whether waits would do",
               is_local ? "a barrier, or " : "");
    else
        advise(adviser, own,
               "nothing was reordered, so no fence would help: this takes %s, a lock or atomics",
               is_local ? adviser->barrier : "a flag");
}

/* The workgroup has learnt of the write by its last read of a word on which waves synchronise. */
static void advise_on_stale_read(const struct adviser *adviser)
{
    const struct obstacle *fault = adviser->fault;
    for (unsigned i = adviser->witness->steps->len; i-- > 0 && fault->level != CACHE_GL0;) {
        const struct witness_step *step = witness_step(adviser->witness, i);
        if (step->move.kind < MOVE_COMPLETE && step->request.returns && !step->request.is_data &&
            step->request.path != PATH_LDS && step->request.statement != fault->statement &&
            model_are_peers(adviser->model, fault->thread, step->move.thread)) {
            advise_fence(adviser, step->cited, "acquire", "after", false);
            return;
        }
    }
    if (fault->level == CACHE_GL0)
        advise_fence(adviser, witness_cited(adviser->witness, fault->thread, fault->statement), "acquire",
                     "before", true);
}

static bool advise_on_lanes(const struct adviser *adviser, unsigned thread)
{
    const struct endless_poll *poll = &adviser->witness->polls[thread];
    if (!poll->lanes_through)
        return false;
    uint32_t cited = witness_cited(adviser->witness, thread, poll->statement);
    advise(adviser, cited,
           "lane %d of %s has left this loop, but cannot go on until its other lanes have too, so it never "
           "releases what they wait for",
           __builtin_ctzll(poll->lanes_through), name_of(adviser, thread));
    advise(adviser, cited, "let one lane of a wave take the lock at a time%s",
           adviser->language ? "; a release inside the loop is no cure, as the compiler may move it out"
                             : "");
    return true;
}

/* The step that gave the word which the wave polls its value, or NULL. */
static const struct witness_step *last_change(const struct adviser *adviser, unsigned thread)
{
    uint64_t place = adviser->witness->polls[thread].place;
    for (unsigned i = adviser->witness->steps->len; i-- > 0;) {
        const struct witness_step *step = witness_step(adviser->witness, i);
        if (step_changes_memory(step) && byte_set_has(step->request.transfer->bytes, place) &&
            (place_space(place) != SPACE_LDS || model_are_peers(adviser->model, thread, step->move.thread)))
            return step;
    }
    return NULL;
}

static void advise_on_polled_word(const struct adviser *adviser, unsigned thread, uint32_t cited)
{
    const struct witness_step *change = last_change(adviser, thread);
    const uint32_t *block = adviser->model->test->launch->launch.block;
    if (!change)
        advise(adviser, cited, "nothing has changed the word that this polls%s",
               block[0] * block[1] * block[2] > 1 ? ", and no other lane of this wave can until the loop ends"
                                                  : "");
    else
        advise(adviser, change->cited, "the value that it keeps reading was written here by %s%s",
               change->move.thread == thread ? "the same wave" : name_of(adviser, change->move.thread),
               model_has_ended(adviser->model, change->move.thread) ? ", which has ended" : "");
}

static void advise_on_hang(const struct adviser *adviser)
{
    const struct hang *hang = &adviser->witness->exploration->hang;
    unsigned count = adviser->model->test->thread_count;
    uint32_t poll = adviser->witness->polls[hang->thread].statement;
    bool is_at_poll =
        poll == NO_STATEMENT ||
        action_accesses_memory(adviser->program->statements[hang->statement].instruction->opcode->action);
    uint32_t cited = witness_cited(adviser->witness, hang->thread, is_at_poll ? hang->statement : poll);
    place_set_origin(&adviser->finding->place, adviser->program, cited);
    for (unsigned i = 0; i < count && hang->kind == HANG_LOOP; i++)
        if (advise_on_lanes(adviser, (hang->thread + i) % count))
            return;
    if (adviser->language && hang->kind == HANG_STALE)
        advise(adviser, cited, "make this an atomic load at the device's scope");
    else if (hang->kind == HANG_LOOP && poll != NO_STATEMENT)
        advise_on_polled_word(adviser, hang->thread, cited);
    else if (adviser->language && hang->kind == HANG_LOOP)
        advise(adviser, cited,
               "the loop reads no memory as it is compiled; if it is to poll, make that read atomic");
}

static void cite_caller(const struct adviser *adviser, struct place *place, unsigned thread)
{
    if (place->statement != NO_STATEMENT && thread != NO_THREAD)
        place_set_origin(place, adviser->program, witness_cited(adviser->witness, thread, place->statement));
}

void witness_advise(const struct witness *witness, struct finding *finding)
{
    const struct exploration *exploration = witness->exploration;
    const struct obstacle *fault = &exploration->obstacle;
    const struct source_language *language = litmus_language(exploration->test, finding->place.statement);
    g_autofree char *barrier =
        language ? g_strdup_printf("a `%s`", language->barrier) : g_strdup("a barrier");
    struct adviser adviser = {witness, exploration->model, exploration->test->threads[0].program,
                              fault,   language,           finding,
                              barrier};
    /* A finding may stand at either of two accesses. */
    for (unsigned i = 0; i <= finding->notes->len; i++) {
        struct place *place = finding_place_at(finding, i);
        bool is_other = fault->kind >= OBSTACLE_RACE && place->statement == fault->other_statement &&
                        (i || fault->statement != fault->other_statement);
        cite_caller(&adviser, place,
                    witness_hangs(witness) ? exploration->hang.thread
                    : is_other             ? fault->other_thread
                                           : fault->thread);
    }
    if (witness_hangs(witness))
        advise_on_hang(&adviser);
    else if (fault->level == CACHE_GL2 && adviser.language)
        advise_fence(&adviser, fault->other_statement, "release", "after", false);
    else if (fault->kind == OBSTACLE_STALE_READ && adviser.language)
        advise_on_stale_read(&adviser);
    else if (fault->kind == OBSTACLE_RACE && fault->level != CACHE_GL2 &&
             fault->thread != fault->other_thread)
        advise_on_race(&adviser);
}
